#include "runtime/derive/figures/matching.h"

#include <tuple>

#include "runtime/base/hash.h"

namespace pfl::figures {
namespace {

/// In tolerances. Anything would match at a size that the figure cannot resolve, as where three lines meet.
constexpr double smallest_image = 1000;
/// With what a script makes of it.
constexpr std::size_t bytes_per_match = 1024;

/// Falls with mirroring and turning. It is measured from a little askew, so that turns to either side do not tie.
double uprightness(bool is_mirrored, const Vec2& turn) { return turn.x + 0.00123 * turn.y - (is_mirrored ? 3 : 0); }

bool maps_into(const Similarity& similarity, const Figure& part, const Figure& whole) {
  return std::ranges::all_of(part.elements(), [&](const Element& element) {
    return whole.covers(element, similarity(element.from), similarity(element.to), whole.tolerance());
  });
}

/// Tries each choice of partners for the anchors.
class Search {
 public:
  Search(const Figure& figure, const Figure& left, const Freedoms& freedoms, std::vector<Similarity> symmetries,
         const Budget& budget)
      : figure_(figure),
        left_(left),
        registration_(left, figure, freedoms),
        symmetries_(std::move(symmetries)),
        budget_(budget),
        neighbours_(figure.elements().size()) {
    Bounds held = left.bounds();
    if (!freedoms.translate) held.include(Vec3(0));
    if (freedoms.scale) least_scale_ = smallest_image * figure.tolerance() / glm::length(held.size());
    for (const Registration::Anchor& anchor : registration_.anchors()) {
      Elements& candidates = of_its_kind_.emplace_back();
      if (anchor.meets) continue;
      for (const Element& element : figure.elements())
        if (element.is_kind_of(*anchor.element)) candidates.push_back(&element);
    }
  }

  std::vector<Similarity> run() && {
    choose_partner();
    return std::move(found_);
  }

 private:
  using Elements = std::vector<const Element*>;

  void choose_partner() {
    const std::size_t next = partners_.size();
    if (next == registration_.anchors().size()) {
      try_partners();
      return;
    }
    budget_.poll();
    const Registration::Anchor& anchor = registration_.anchors()[next];
    for (const Element* partner : anchor.meets ? neighbours_of(*partners_[*anchor.meets]) : of_its_kind_[next]) {
      if (!partner->is_kind_of(*anchor.element) || !keeps_angles(*anchor.element, *partner)) continue;
      partners_.push_back(partner);
      choose_partner();
      partners_.pop_back();
    }
  }

  bool keeps_angles(const Element& anchor, const Element& partner) const {
    if (anchor.is_point) return true;
    const auto sine = [](const Element& a, const Element& b) { return std::abs(wedge(a.direction(), b.direction())); };
    for (std::size_t i = 0; i < partners_.size(); ++i)
      if (!partners_[i]->is_point)
        return std::abs(sine(anchor, *registration_.anchors()[i].element) - sine(partner, *partners_[i])) < 1e-3;
    return true;
  }

  const Elements& neighbours_of(const Element& element) {
    std::optional<Elements>& known = neighbours_[static_cast<std::size_t>(&element - figure_.elements().data())];
    if (known) return *known;
    known.emplace();
    for (const std::uint32_t index : figure_.near(element.box(), figure_.tolerance()))
      if (const Element& other = figure_.elements()[index]; meets(element, other, figure_.tolerance()))
        known->push_back(&other);
    neighbour_count_ += known->size();
    budget_.check_room(neighbour_count_, 2 * sizeof(void*), "the crossings of this figure");
    return *known;
  }

  void try_partners() {
    solutions_.clear();
    registration_.solve(partners_, solutions_);
    for (const Similarity& one : solutions_) {
      if (one.scale < least_scale_ || !is_most_upright(one) || !lands_on_partners(one)) continue;
      if (!maps_into(one, left_, figure_)) continue;
      budget_.check_room(found_.size() + 1, bytes_per_match, "the matches");
      found_.push_back(one);
    }
  }

  bool is_most_upright(const Similarity& one) const {
    const double own = uprightness(one.is_mirrored, one.turn);
    return std::ranges::none_of(symmetries_, [&](const Similarity& symmetry) {
      const Vec2 turn(symmetry.turn.x, one.is_mirrored ? -symmetry.turn.y : symmetry.turn.y);
      return uprightness(one.is_mirrored != symmetry.is_mirrored, turned(turn, one.turn)) > own;
    });
  }

  /// Other lines may run along the same carrier, and must not find the same match again.
  bool lands_on_partners(const Similarity& one) const {
    for (std::size_t i = 0; i < partners_.size(); ++i) {
      const Element& anchor = *registration_.anchors()[i].element;
      for (const Vec2& end : {anchor.from, anchor.to})
        if (!(partners_[i]->distance_to(one(end)) <= figure_.tolerance())) return false;
    }
    return true;
  }

  const Figure& figure_;
  const Figure& left_;
  Registration registration_;
  /// Without the identity.
  std::vector<Similarity> symmetries_;
  const Budget& budget_;
  double least_scale_ = 0;
  /// For each anchor that meets no earlier one.
  std::vector<Elements> of_its_kind_;
  std::vector<std::optional<Elements>> neighbours_;
  std::size_t neighbour_count_ = 0;
  Elements partners_;
  std::vector<Similarity> solutions_, found_;
};

std::vector<Similarity> shared_symmetries(const Figure& left, const Figure& right, Freedoms freedoms,
                                          const Budget& budget) {
  freedoms.scale = false;
  std::vector<Similarity> symmetries = Search(left, left, freedoms, {}, budget).run();
  std::erase_if(symmetries, [&](const Similarity& one) {
    const bool is_identity = !one.is_mirrored && glm::distance(one.turn, Vec2(1, 0)) < 1e-7;
    return is_identity || !maps_into(one, right, right);
  });
  return symmetries;
}

std::int64_t place_of(const Similarity& similarity, const Figure& left, const Figure& figure) {
  const auto hash_of = [&](const Vec2& point) {
    const GridCell cell = figure.grain().cell_of(similarity(point));
    return hash_combine(static_cast<std::uint64_t>(cell[0]), static_cast<std::uint64_t>(cell[1]));
  };
  // Sums, because neither the order of the elements nor that of a line's ends may count.
  std::uint64_t hash = 0;
  for (const Element& element : left.elements())
    hash += hash_combine(hash_of(element.from) + hash_of(element.to), hash_text(element.label));
  return static_cast<std::int64_t>(hash >> 1U);
}

}  // namespace

std::vector<Match> find_matches(const Figure& figure, const Figure& left, const Figure* right, const Freedoms& freedoms,
                                const Budget& budget) {
  std::vector<Similarity> symmetries;
  if (right) symmetries = shared_symmetries(left, *right, freedoms, budget);
  const std::vector<Similarity> found = Search(figure, left, freedoms, std::move(symmetries), budget).run();

  using Key = std::tuple<GridCell, bool, GridCell, double>;
  std::vector<std::pair<Key, const Similarity*>> ordered;
  ordered.reserve(found.size());
  for (const Similarity& one : found) {
    const Key key(figure.grain().cell_of(one(Vec2(left.bounds().center()))), one.is_mirrored,
                  figure.grain().cell_of(one(left.elements()[0].from)), -uprightness(false, one.turn));
    ordered.emplace_back(key, &one);
  }
  std::ranges::stable_sort(ordered, {}, [](const auto& entry) -> const Key& { return entry.first; });
  std::vector<Match> matches;
  matches.reserve(found.size());
  for (const auto& [key, one] : ordered) matches.push_back({*one, place_of(*one, left, figure)});
  return matches;
}

}  // namespace pfl::figures
