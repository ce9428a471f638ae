// A name read in the light of the names and sizes around it.
#include <algorithm>

#include "runtime/base/disjoint_sets.h"
#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/classify/naming.h"
#include "runtime/geometry/box_index.h"
#include "runtime/geometry/proximity.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/overlay.h"

namespace pfl::classify {
namespace {

/// Converters name the top node after the file, which says what the scene is about rather than what the node is.
bool is_file_name(std::string_view name) {
  constexpr std::string_view endings[] = {"*.fbx*", "*.obj*", "*.3ds", "*.dae", "*.blend", "*.glb", "*.gltf", "*.skp"};
  return std::ranges::any_of(endings, [name](std::string_view ending) { return matches_pattern(name, ending); });
}

double plan_area(const Bounds& box) { return box.is_empty() ? 0 : box.size().x * box.size().z; }

class NameWeigher {
 public:
  NameWeigher(const Scene& scene, const Classes& classes, Lengths lengths, Naming& naming)
      : scene_(scene), classes_(classes), lengths_(lengths), result_(naming) {}

  void weigh_all() {
    // Parents come first, so each object meets ancestors that are decided, and descendants as they are named.
    for (ObjectId id = 0; id < result_.claims.size(); ++id) {
      scene_.budget().poll();
      if (id != Scene::root) {
        if (!result_.claims[id].is_settled()) weigh(id);
        result_.owners[id] = result_.claims[id] ? id : result_.owners[scene_[id].parent];
      }
      if (result_.owners_claim(id).use != Use::Thing) join_pieces_below(id);
    }
  }

 private:
  /// The thing that the object is named as, or as a piece of.
  const Claim* thing_named(ObjectId id) const {
    const Claim& claim = result_.claims[id];
    const auto second = result_.second_readings.find(id);
    if (claim.is_settled()) return nullptr;
    if (claim.use == Use::Thing) return claim.is_plural || claim.confidence < 0.5 ? nullptr : &claim;
    const bool is_piece =
        claim.use == Use::Component && second != result_.second_readings.end() && second->second.use == Use::Thing;
    return is_piece ? &second->second : nullptr;
  }

  /// Siblings called `car_body` and `car_wheel`, or `van_1` within `van_2`, are one thing.
  void join_pieces_below(ObjectId parent) {
    std::vector<ObjectId> children;
    std::vector<BoxIndex::Entry> boxes;
    std::size_t shown = 0;
    for (ObjectId id = scene_[parent].first_child; id != no_id; id = scene_[id].next_sibling) {
      if (result_.bounds[id].is_empty()) continue;
      ++shown;
      if (!thing_named(id)) continue;
      boxes.push_back({grown(result_.bounds[id], 0.02 * largest(result_.bounds[id].size())),
                       static_cast<std::uint32_t>(children.size())});
      children.push_back(id);
    }
    if (children.size() < 2) return;
    const BoxIndex index(boxes);
    DisjointSets sets(children.size());
    for (const auto& [box, i] : boxes) {
      scene_.budget().poll();
      for (const std::uint32_t j : index.touching(box)) {
        const Bounds& inner = result_.bounds[children[j]];
        const bool is_within =
            encloses(grown(box, 0.1 * box.size()), inner) && glm::length(inner.size()) < 0.9 * glm::length(box.size());
        const bool are_pieces = result_.claims[children[j]].use == Use::Component || is_within;
        if (are_pieces && thing_named(children[i])->class_id == thing_named(children[j])->class_id) sets.join(i, j);
      }
    }
    for (const Indices& set : sets.sort_into_sets(indices_below(children.size()))) {
      if (set.size() < 2) continue;
      Naming::Assembly assembly{*thing_named(children[set[0]])};
      for (const std::uint32_t i : set) assembly.pieces.push_back(children[i]);
      for (const ObjectId id : assembly.pieces) {
        result_.second_readings.erase(id);
        is_assembled_[id] = true;
        if (Claim& claim = result_.claims[id]; claim.use == Use::Thing) {
          claim.class_id = classes_["Component"];
          claim.use = Use::Component;
        }
      }
      if (set.size() == shown && parent != Scene::root && !result_.claims[parent] && scene_[parent].model == no_id) {
        assembly.claim.reason = "the names below it say so";
        result_.claims[parent] = assembly.claim;
        result_.owners[parent] = parent;
      } else {
        result_.assemblies.push_back(std::move(assembly));
      }
    }
  }

  /// The highest objects below `top` whose names make them its kin.
  std::vector<ObjectId> kin_below(ObjectId top) const {
    std::vector<ObjectId> found;
    std::vector<ObjectId> pending = {top};
    while (!pending.empty()) {
      const ObjectId parent = pending.back();
      pending.pop_back();
      for (ObjectId id = scene_[parent].first_child; id != no_id; id = scene_[id].next_sibling) {
        const Claim& claim = result_.claims[id];
        if (!claim) pending.push_back(id);
        if (claim && classes_.are_kin(claim.class_id, result_.claims[top].class_id)) found.push_back(id);
      }
    }
    return found;
  }

  /// As opposed to being the pieces of one thing, which overlap or lie above each other.
  bool stand_apart(const std::vector<ObjectId>& objects) const {
    if (objects.size() < 2) return false;
    const auto bulk = [this](ObjectId id) { return glm::length(result_.bounds[id].size()); };
    const ObjectId bulkiest = *std::ranges::max_element(objects, {}, bulk);
    const Bounds& first = result_.bounds[bulkiest];
    return std::ranges::any_of(objects, [&](ObjectId other) {
      const Bounds& second = result_.bounds[other];
      if (other == bulkiest || second.is_empty() || bulk(other) < 0.25 * bulk(bulkiest)) return false;
      const Bounds shared{glm::max(first.min, second.min), glm::min(first.max, second.max)};
      return shared.size().x < 0 || shared.size().z < 0 ||
             plan_area(shared) <= 0.2 * std::min(plan_area(first), plan_area(second));
    });
  }

  void visit_open_meshes(ObjectId top, const MeshVisitor& visit) const {
    for (ObjectId id = top; id != no_id; id = scene_.next_in(top, id))
      if (!scene_[id].is_derived && scene_[id].model != no_id)
        visit_own_meshes(scene_, id, scene_.world_transform(id), visit);
  }

  bool has_open_children(ObjectId id) const {
    ObjectId child = scene_[id].first_child;
    while (child != no_id && scene_[child].is_derived) child = scene_[child].next_sibling;
    return child != no_id;
  }

  double upright_share(ObjectId top) const {
    double upright = 0;
    double all = 0;
    visit_open_meshes(top, [&](const Mesh& mesh, const Mat4& frame) {
      for (const Triangle& triangle : mesh.triangles) {
        const Vec3& first = mesh.positions[triangle[0]];
        const Vec3 normal = glm::cross(Mat3(frame) * (mesh.positions[triangle[1]] - first),
                                       Mat3(frame) * (mesh.positions[triangle[2]] - first));
        const double area = glm::length(normal);
        all += area;
        if (std::abs(normal.y) < 0.2 * area) upright += area;
      }
    });
    return all > 0 ? upright / all : 0;
  }

  /// A `street` with its houses, or a `floor` with its walls.
  bool is_more_than_a_surface(ObjectId id) const {
    std::size_t triangles = 0;
    visit_open_meshes(id, [&](const Mesh& mesh, const Mat4&) { triangles += mesh.triangles.size(); });
    constexpr std::size_t of_a_box = 12;
    const bool is_low = lengths_ == Lengths::Metres && result_.bounds[id].size().y < 1.8;
    return triangles > of_a_box && !is_low && upright_share(id) > 0.35;
  }

  bool is_far_too_large(ObjectId id) const {
    const ClassFacts& facts = classes_.facts(result_.claims[id].class_id);
    if (lengths_ == Lengths::Unknown || !facts.usual_size) return false;
    const bool is_doubtful = result_.claims[id].confidence < 0.7 && largest(result_.bounds[id].size()) > 2.5;
    const ModelId model = scene_[id].model;
    const bool is_plain_mesh = model != no_id && !has_open_children(id) && surface_count(scene_.model(model)) < 4;
    if (!is_doubtful && is_plain_mesh) return false;
    return largest(result_.bounds[id].size()) >
           (is_doubtful ? 1.3 : 2.5) * facts.size_spread * largest(*facts.usual_size);
  }

  /// What the word means as a piece of a thing: a fridge's door is no way in.
  void read_as_component(Claim& claim) const {
    if (is_opening(claim.use)) {
      claim.class_id = classes_[claim.use == Use::Door ? "Hatch" : "Pane"];
      claim.use = Use::Component;
    } else if (claim.use != Use::Thing && claim.use != Use::Component) {
      claim = {};
    }
  }

  /// Each unnamed child of `Trees` is a tree.
  void hand_down(ObjectId id, const std::vector<ObjectId>& children) {
    Claim single = std::exchange(result_.claims[id], {});
    single.confidence *= 0.85;
    single.reason = fmt::format("it is one of `{}`", printable(scene_[id].name));
    for (const ObjectId child : children)
      if (!result_.claims[child]) result_.claims[child] = single;
  }

  /// Takes the claim of an object that only holds several of its kind.
  void weigh_as_folder(ObjectId id) {
    Claim& claim = result_.claims[id];
    std::vector<ObjectId> children;
    for (ObjectId child = scene_[id].first_child; child != no_id; child = scene_[child].next_sibling)
      if (!result_.bounds[child].is_empty()) children.push_back(child);
    const std::vector<ObjectId> kin = kin_below(id);
    const bool names_a_sort = claim.use == Use::Thing && !classes_.facts(claim.class_id).usual_size;
    if ((claim.is_plural || names_a_sort) && (children.size() == 1 || stand_apart(children))) {
      hand_down(id, children);
    } else if (stand_apart(kin) ||
               (!kin.empty() && (claim.is_plural || claim.use == Use::Land || is_file_name(scene_[id].name)))) {
      claim = {};
    }
  }

  /// `chairCushion` is a chair with a cushion if it is that large, and has no larger piece of a chair beside it.
  bool is_whole_thing(ObjectId id, const Claim& whole) const {
    const std::optional<Vec3>& usual = classes_.facts(whole.class_id).usual_size;
    const Bounds& bounds = result_.bounds[id];
    if (whole.use != Use::Thing || !usual || (lengths_ == Lengths::Metres && bounds.size().y < 0.5 * usual->y))
      return false;
    for (const auto link : {&Object::previous_sibling, &Object::next_sibling}) {
      ObjectId other = scene_[id].*link;
      for (int count = 0; count < 12 && other != no_id; ++count, other = scene_[other].*link) {
        const auto second = result_.second_readings.find(other);
        const bool is_kin = result_.claims[other].class_id == whole.class_id ||
                            (second != result_.second_readings.end() && second->second.class_id == whole.class_id);
        if (is_kin && touches(result_.bounds[other], bounds)) return false;
      }
    }
    return lengths_ == Lengths::Metres || bounds.size().y > 0.5 * largest(bounds.size());
  }

  /// Where the size of the object speaks against the first reading of its name.
  void reread(ObjectId id, bool is_in_thing) {
    Claim& claim = result_.claims[id];
    const auto found = result_.second_readings.find(id);
    const Claim second = found == result_.second_readings.end() ? Claim() : found->second;
    const bool is_small_sky = claim.use == Use::Unseen &&
                              largest(result_.bounds[id].size()) < 0.5 * largest(result_.bounds[Scene::root].size());
    if (is_small_sky || (claim.use == Use::Unseen && second.use == Use::Whole) ||
        (claim.use == Use::Component && !is_in_thing && !classes_.is(claim.class_id, "Wheel") &&
         is_whole_thing(id, second)))
      claim = second;
    // `Floor_2` may be a slab or a whole storey.
    if ((claim.use == Use::Floor || classes_.is(claim.class_id, "Storey")) &&
        claim.reason.find("floor") != std::string::npos)
      claim.class_id = classes_[is_more_than_a_surface(id) ? "Storey" : "Floor"];
    claim.use = classes_.use_of(claim.class_id);
  }

  bool may_be_a_building(ObjectId id) const {
    const Claim& claim = result_.claims[id];
    const Vec3 size = result_.bounds[id].size();
    if (!claim || claim.use == Use::Whole || claim.use == Use::Unseen || claim.use == Use::Land ||
        scene_[id].model == no_id || std::min({size.x, size.y, size.z}) < 0.25 * largest(size) ||
        (lengths_ == Lengths::Metres && size.y < 3))
      return false;
    const auto second = result_.second_readings.find(id);
    if (second != result_.second_readings.end() && second->second.use == Use::Whole &&
        !classes_.is(second->second.class_id, "Room"))
      return true;
    const std::vector<Surface>& surfaces = scene_.model(scene_[id].model).surfaces;
    const auto is_roofing = [this](const Surface& surface) {
      return !is_overlay(surface) && result_.materials[surface.material].claim.use == Use::Roof;
    };
    return surface_count(scene_.model(scene_[id].model)) >= 4 &&
           (claim.use == Use::Fitting || (claim.use != Use::Roof && std::ranges::any_of(surfaces, is_roofing)));
  }

  void weigh(ObjectId id) {
    Claim& claim = result_.claims[id];
    if (!claim) return;
    const ObjectId owner = result_.owners[scene_[id].parent];
    const Claim& above = result_.owners_claim(scene_[id].parent);
    const bool is_in_thing = above.use == Use::Thing || above.use == Use::Component;
    reread(id, is_in_thing);
    if (is_in_thing) read_as_component(claim);
    // Among the parts of a building, the shape tells better whose frame or pane this is.
    if (claim.use == Use::Component && !is_in_thing && !is_assembled_[id] && (above || claim.confidence < 0.6))
      claim = {};
    if (claim && above && classes_.are_kin(claim.class_id, above.class_id) && !stands_on(id, owner)) {
      if (!above.is_settled() && claim.class_id != above.class_id && classes_.is(claim.class_id, above.class_id))
        result_.claims[owner] = claim;
      claim = {};
    }
    if (claim && scene_[id].model == no_id) weigh_as_folder(id);
    if (claim.use == Use::Thing && !claim.is_plural && is_far_too_large(id)) claim = {};
    if (claim.use == Use::Land && is_more_than_a_surface(id)) claim = {};
    if (!above && may_be_a_building(id)) result_.doubts[id] = std::exchange(claim, {});
  }

  /// A box on a box is a thing of its own, and a `House01Mesh` in `House01` is not.
  bool stands_on(ObjectId id, ObjectId owner) const {
    const Bounds& own = result_.own_bounds[owner];
    const Bounds& box = result_.bounds[id];
    return !own.is_empty() && !touches(own, {box.center(), box.center()}) &&
           glm::length(box.size()) > 0.6 * glm::length(own.size()) && box.size().y >= 0.6 * own.size().y;
  }

  const Scene& scene_;
  const Classes& classes_;
  Lengths lengths_;
  Naming& result_;
  std::vector<bool> is_assembled_ = std::vector<bool>(scene_.id_count());
};

}  // namespace

void weigh_names(const Scene& scene, const Classes& classes, Lengths lengths, Naming& naming) {
  NameWeigher(scene, classes, lengths, naming).weigh_all();
}

}  // namespace pfl::classify
