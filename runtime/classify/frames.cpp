// From the signs of a window or door to all of its patches.
#include <algorithm>
#include <set>

#include "runtime/classify/opening.h"

namespace pfl::classify {
namespace {

/// How far a frame, a sill or a lintel reaches beyond its opening.
constexpr double frame_width = 0.36;

Bounds box_in(const Opening& frame, const Opening& other) {
  return transformed(other.box, glm::transpose(frame.axes) * other.axes);
}

bool are_one(const Opening& a, const Opening& b) {
  if (std::abs(glm::dot(a.axes[2], b.axes[2])) < 0.9) return false;
  // A shop's window is often right beside its door.
  const bool are_panes = !a.panes.empty() && !b.panes.empty();
  const Bounds other = box_in(a, b);
  if (are_panes) return touches(grown(a.box, Vec3(0.16, 0.16, 0.4)), other);
  const auto holds_middle = [](const Bounds& outer, const Bounds& inner) {
    return touches(grown(outer, Vec3(0, 0, 0.7)), {inner.center(), inner.center()});
  };
  return holds_middle(a.box, other) || holds_middle(other, a.box);
}

std::vector<Opening> join(const Reading& reading, std::vector<Opening> signs) {
  std::vector<BoxIndex::Entry> boxes;
  boxes.reserve(signs.size());
  for (Index id = 0; id < signs.size(); ++id) boxes.push_back({transformed(signs[id].box, signs[id].axes), id});
  const BoxIndex tree(boxes);
  DisjointSets sets(signs.size());
  for (const auto& [box, id] : boxes)
    for (const Index other : tree.touching(grown(box, 0.7)))
      if (other > id && are_one(signs[id], signs[other])) sets.join(id, other);

  std::vector<Opening> joined;
  for (const Indices& set : sets.sort_into_sets(indices_below(signs.size()))) {
    const auto rank = [&](Index id) {
      const Claim& claim = signs[id].claim;
      return std::tuple(claim.evidence, claim.use == Use::Door, claim.confidence);
    };
    Opening whole = signs[*std::ranges::max_element(set, {}, rank)];
    for (const Index id : set) {
      const Opening& sign = signs[id];
      whole.box.include(box_in(whole, sign));
      whole.panes.insert(whole.panes.end(), sign.panes.begin(), sign.panes.end());
      if (!whole.wall) whole.wall = sign.wall;
      // The panes and the frame may each have a material that names them.
      if (sign.element != no_id && reading.elements[sign.element].claimant == no_id && !sign.claim.is_settled())
        whole.panes.insert(whole.panes.end(), reading.elements[sign.element].seeds.begin(),
                           reading.elements[sign.element].seeds.end());
    }
    if (whole.claim.evidence == Evidence::Shape && whole.claim.use == Use::Window && is_doorway(reading, whole, 0.35) &&
        whole.box.size().y > 1.9)
      whole.claim = reading.by_shape("Door", 0.65, "it is an opening of a door's size at the foot of a wall");
    if (whole.element != no_id || std::min(whole.box.size().x, whole.box.size().y) >= 0.3)
      joined.push_back(std::move(whole));
  }
  return joined;
}

class FrameFitter {
 public:
  FrameFitter(const Reading& reading, const Opening& opening)
      : reading_(reading), survey_(reading.survey), opening_(opening) {
    Bounds core = opening.box;
    if (opening.wall) core.include(Vec3(Vec2(core.center()), glm::dot(reading[*opening.wall].point, opening.axes[2])));
    const double margin = opening.claim.use == Use::Door ? 0.2 : frame_width;
    reach_ = grown(core, Vec3(margin, margin, 0.35));
    for (const Index patch : survey_.patches_touching(transformed(grown(reach_, 0.3), opening.axes)))
      if (is_takeable(patch)) nearby_[reading[patch].piece].push_back(patch);
  }

  Indices fit() {
    Indices taken = opening_.panes;
    Bounds covered = opening_.box;
    // Twice, as a sill touches the frame rather than the pane.
    for (int round = 0; round < 2; ++round) {
      const Bounds near = grown(covered, Vec3(0.06, 0.06, 1));
      for (auto& [piece, patches] : nearby_) {
        if (patches.size() != survey_.pieces[piece].patches.size()) continue;
        if (opening_.wall && piece == reading_[*opening_.wall].piece) continue;
        const Bounds box = box_of(patches);
        if (!(encloses(reach_, box) || surrounds(box)) || !touches(near, box) || is_beside(box)) continue;
        covered.include(box);
        taken.insert(taken.end(), patches.begin(), patches.end());
        patches.clear();
      }
    }
    for (const auto& [piece, patches] : nearby_)
      std::ranges::copy_if(patches, std::back_inserter(taken), [this](Index patch) { return is_welded_frame(patch); });
    if (taken.empty()) taken = reveals();
    return taken;
  }

  /// Loose panels of the window's height, on both sides of it.
  std::vector<Indices> shutters(const Indices& window) const {
    const Bounds own = box_of(window);
    const double width = std::min(0.6 * own.size().x, 0.8) + 0.15;
    std::vector<Indices> found;
    for (const double from : {own.min.x - width, own.max.x - 0.05}) {
      const Bounds place{Vec3(from, own.min.y - 0.1, reach_.min.z),
                         Vec3(from + width + 0.05, own.max.y + 0.1, reach_.max.z)};
      std::set<Index> pieces;
      for (const Index patch : reading_.free_patches(survey_.patches_touching(transformed(place, opening_.axes))))
        pieces.insert(reading_[patch].piece);
      Indices patches;
      double face = 0;
      for (const Index piece : pieces) {
        const Indices& all = survey_.pieces[piece].patches;
        if (!encloses(place, box_of(all)) || !reading_.are_free(all)) continue;
        patches.insert(patches.end(), all.begin(), all.end());
        for (const Index patch : all)
          face += reading_[patch].area * std::max(glm::dot(reading_[patch].normal, opening_.axes[2]), 0.0);
      }
      const Vec3 size = box_of(patches).size();
      if (patches.empty() || size.x < 0.22 || size.y < 0.7 * own.size().y || face < 0.8 * size.x * size.y) return {};
      found.push_back(std::move(patches));
    }
    return found;
  }

 private:
  bool is_takeable(Index patch) const {
    const Placement& placement = survey_.placement_of(patch);
    if (placement.claim->is_settled() && placement.claim->use != Use::Whole) return false;
    return (reading_.is_free(patch) || reading_.use_of(patch) == Use::Wall) && reading_.named_use(patch) != Use::Roof;
  }

  Bounds box_of(const Indices& patches) const {
    Bounds box;
    for (const Index patch : patches) box.include(survey_.bounds_along(patch, opening_.axes));
    return box;
  }

  /// A frame that goes all round may be heavier than a loose sill or bar.
  bool surrounds(const Bounds& box) const {
    const Vec3 size = opening_.box.size();
    return encloses(grown(box, Vec3(0.05, 0.05, 1)), opening_.box) && encloses(grown(reach_, 0.3), box) &&
           box.size().x * box.size().y < 3.5 * size.x * size.y && opening_.claim.use == Use::Window;
  }

  /// As a shutter is.
  bool is_beside(const Bounds& box) const {
    const double shared = std::min(box.max.x, opening_.box.max.x) - std::max(box.min.x, opening_.box.min.x);
    return shared < 0.02 && box.size().x > 0.22;
  }

  bool has_walls_look(Index patch) const {
    return opening_.wall && look_alike(reading_[patch].tint, reading_[*opening_.wall].tint);
  }

  /// Of one piece with the wall or with other windows, so that only its place and colour tell it apart.
  bool is_welded_frame(Index patch) const {
    const Bounds box = box_of({patch});
    const Bounds inner = grown(opening_.box, Vec3(-0.03, -0.03, 0.35));
    const Bounds opening = grown(opening_.box, Vec3(0.02, 0.02, 0.35));
    if (encloses(opening, box) && touches(inner, {box.center(), box.center()})) return true;
    if (reading_.use_of(patch) == Use::Wall &&
        reading_[patch].area > 0.1 * opening_.box.size().x * opening_.box.size().y)
      return false;
    const bool is_of_wall_piece = opening_.wall && reading_[patch].piece == reading_[*opening_.wall].piece;
    return (is_of_wall_piece || reading_.is_pane[survey_.pieces[reading_[patch].piece].patches[0]]) &&
           encloses(reach_, box) && !has_walls_look(patch) && !is_beside(box);
  }

  /// All that there is of a bare hole.
  Indices reveals() const {
    Indices found;
    for (const auto& [piece, patches] : nearby_)
      for (const Index patch : patches)
        if (reading_.is_free(patch) && encloses(grown(opening_.box, Vec3(0.02, 0.02, 0.8)), box_of({patch})))
          found.push_back(patch);
    return found;
  }

  const Reading& reading_;
  const Survey& survey_;
  const Opening& opening_;
  Bounds reach_;
  /// By piece.
  std::map<Index, Indices> nearby_;
};

}  // namespace

void fit_openings(Reading& reading, std::vector<Opening> signs) {
  std::vector<Opening> openings = join(reading, std::move(signs));
  Indices structures;
  for (const Opening& opening : openings)
    structures.push_back(opening.wall ? reading.elements[reading.element_of[*opening.wall]].structure : no_id);
  for (std::size_t i = 0; i < openings.size(); ++i) {
    reading.survey.scene.budget().poll();
    const Opening& opening = openings[i];
    Index element = opening.element;
    // A node that is named as a window has all that belongs to it.
    const bool is_complete =
        element != no_id && (reading.elements[element].claimant != no_id || opening.claim.is_settled());
    FrameFitter fitter(reading, opening);
    const Indices patches = is_complete ? Indices() : fitter.fit();
    if (element == no_id && patches.empty()) continue;
    if (element == no_id) element = reading.add(opening.claim, patches);
    for (const Index patch : patches) reading.element_of[patch] = element;
    reading.elements[element].structure = structures[i];
    if (opening.claim.use == Use::Window)
      for (const Indices& shutter : fitter.shutters(patches.empty() ? reading.elements[element].seeds : patches))
        reading.add(reading.by_shape("Shutter", 0.7, "it is one of two panels beside a window"), shutter,
                    structures[i]);
    if (structures[i] != no_id) ++reading.structures[structures[i]].opening_count;
  }
}

}  // namespace pfl::classify
