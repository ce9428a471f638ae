#include "runtime/classify/assembly.h"

#include <algorithm>
#include <set>

#include "runtime/scene/class_names.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/parts.h"

namespace pfl::classify {
namespace {

bool is_level(Use use) { return use == Use::Floor || use == Use::Land; }
/// Each node of a wall is a wall, but no node of a window or a chair is one.
bool is_surface(const Classes& classes, const Claim& claim) {
  return (is_structural(claim.use) && !is_opening(claim.use)) || classes.is(claim.class_id, "Framing") ||
         claim.use == Use::Component;
}

/// What an element has of one object's mesh.
struct Share {
  Index element = 0;
  Indices patches;
  double area = 0;
  ObjectId object = no_id;
};

class Assembler {
 public:
  Assembler(Scene& scene, const Reading& reading)
      : scene_(scene),
        reading_(reading),
        survey_(reading.survey),
        naming_(reading.naming),
        objects_(reading.elements.size()),
        host_counts_(reading.elements.size()),
        areas_(scene.id_count()) {}

  ElementObjects assemble() {
    gather_shares();
    class_named_objects();
    settle_doubts();
    for (const Naming::Assembly& assembly : naming_.assemblies) group_of(scene_, assembly.pieces, assembly.claim);
    for (auto& [host, shares] : shares_) {
      scene_.budget().poll();
      class_host(host, shares);
      make_parts(host, shares);
      for (const Share& share : shares)
        if (share.object != no_id) objects_[share.element].push_back(share.object);
    }
    for (Index element = 0; element < objects_.size(); ++element) unite(element);
    return std::move(objects_);
  }

 private:
  const Claim& claim_of(const Share& share) const { return reading_.elements[share.element].claim; }
  bool is_spread(Index element) const {
    return host_counts_[element] > 1 && !is_surface(reading_.classes, reading_.elements[element].claim);
  }

  void gather_shares() {
    for (Index patch = 0; patch < survey_.patches.size(); ++patch)
      areas_[survey_.placement_of(patch).object] += reading_[patch].area;
    const std::vector<Indices> patches = reading_.patches_of_elements();
    for (Index element = 0; element < patches.size(); ++element) {
      for (const Index patch : patches[element]) {
        std::vector<Share>& shares = shares_[survey_.placement_of(patch).object];
        if (shares.empty() || shares.back().element != element) {
          shares.push_back({element});
          ++host_counts_[element];
        }
        shares.back().patches.push_back(patch);
        shares.back().area += reading_[patch].area;
      }
    }
  }

  /// A node called `Walls` is no wall, and one called `Floor` that a town stands on is no floor.
  void class_named_objects() {
    struct Tally {
      std::set<Index> instances;
      /// Of floors and land alone.
      double as_named = 0, all = 0;
    };
    std::map<ObjectId, Tally> tallies;
    for (const auto& [host, shares] : shares_) {
      const ObjectId owner = naming_.owners[host];
      if (owner == no_id) continue;
      for (const Share& share : shares) {
        if (reading_.elements[share.element].claimant == owner) tallies[owner].instances.insert(share.element);
        if (!is_level(claim_of(share).use)) continue;
        tallies[owner].as_named += claim_of(share).use == naming_.claims[owner].use ? share.area : 0;
        tallies[owner].all += share.area;
      }
    }
    for (ObjectId id = 1; id < naming_.claims.size(); ++id) {
      const Claim& claim = naming_.claims[id];
      if (!claim || claim.is_settled()) continue;
      const auto tally = tallies.find(id);
      const bool holds_several = tally != tallies.end() && tally->second.instances.size() > 1 &&
                                 (claim.is_plural || (is_opening(claim.use) && are_far_apart(tally->second.instances)));
      const bool is_misnamed =
          tally != tallies.end() && is_level(claim.use) && tally->second.as_named < 0.5 * tally->second.all;
      const bool holds_buildings = claim.use == Use::Whole && claim.is_plural && scene_[id].model != no_id;
      if (!holds_several && !is_misnamed && !holds_buildings) give_class(scene_, id, claim);
    }
  }

  void settle_doubts() {
    for (const auto& [id, claim] : naming_.doubts) {
      std::set<Use> uses;
      for (const Share& share : shares_[id]) uses.insert(claim_of(share).use);
      const bool is_lived_in = claim.use != Use::Thing || uses.contains(Use::Window) || uses.contains(Use::Door);
      if (uses.contains(Use::Wall) && uses.contains(Use::Roof) && is_lived_in) continue;
      shares_.erase(id);
      give_class(scene_, id, claim);
    }
  }

  /// As opposed to being the sashes of one window.
  bool are_far_apart(const std::set<Index>& elements) const {
    Indices seeds;
    for (const Index element : elements)
      seeds.insert(seeds.end(), reading_.elements[element].seeds.begin(), reading_.elements[element].seeds.end());
    return survey_.clusters(seeds, 0.3).size() > 1;
  }

  bool is_slab(const std::vector<Share>& shares) const {
    const Patch* first = nullptr;
    double parallel = 0;
    double all = 0;
    for (const Share& share : shares)
      for (const Index id : share.patches)
        if (reading_[id].facing == Facing::Upright && (!first || reading_[id].area > first->area))
          first = &reading_[id];
    if (!first) return true;
    Bounds box;
    for (const Share& share : shares) {
      for (const Index id : share.patches) {
        if (reading_[id].facing != Facing::Upright) continue;
        box.include(survey_.bounds_along(id, axes_facing(first->normal)));
        all += reading_[id].area;
        if (std::abs(glm::dot(reading_[id].normal, first->normal)) > 0.9) parallel += reading_[id].area;
      }
    }
    return box.size().z < 1.2 || parallel > 0.9 * all;
  }

  /// Lets the host, or the object that names it, stand for the shares that it is as a whole.
  void class_host(ObjectId host, std::vector<Share>& shares) {
    const ObjectId owner = naming_.owners[host];
    if (owner != no_id && scene_[owner].class_id != object_class) {
      const Claim& claim = naming_.claims[owner];
      for (Share& share : shares)
        if (reading_.elements[share.element].claimant == owner ||
            (claim.use == claim_of(share).use && claim_of(share).evidence != Evidence::Map))
          share.object = owner;
      if (owner == host || claim.use != Use::Whole) return;
    }
    const auto weight = [this](const Share& share) { return std::pair(!is_opening(claim_of(share).use), share.area); };
    Share& main = *std::ranges::max_element(shares, {}, weight);
    const bool is_wall = claim_of(main).use == Use::Wall && is_slab(shares);
    const auto is_alike = [&](const Share& share) {
      return &share == &main || (is_wall && claim_of(share).use == Use::Wall);
    };
    double covered = 0;
    for (const Share& share : shares)
      if (is_alike(share) || reading_.elements[share.element].within == main.element ||
          (is_wall && is_opening(claim_of(share).use)))
        covered += share.area;
    // What its saved parts have left of a host is not all of it.
    if (scene_.division(host) || covered < (can_divide(scene_, host) ? 0.95 : 0.6) * areas_[host]) return;
    for (Share& share : shares)
      if (is_alike(share)) share.object = host;
    if (!is_spread(main.element)) give_class(scene_, host, claim_of(main));
  }

  std::vector<TriangleSet> triangles_of(const Share& share) const {
    std::map<Index, Indices> by_surface;
    for (const Index patch : share.patches) {
      Indices& triangles = by_surface[survey_.placement_of(patch).surface];
      triangles.insert(triangles.end(), survey_.region_of(patch).triangles.begin(),
                       survey_.region_of(patch).triangles.end());
    }
    std::vector<TriangleSet> sets;
    for (auto& [surface, triangles] : by_surface) {
      std::ranges::sort(triangles);
      sets.push_back({surface, std::move(triangles)});
    }
    return sets;
  }

  Claim component_claim(const Share& share) const {
    Claim claim = claim_of(share);
    const bool has_pane = std::ranges::any_of(
        share.patches, [this](Index patch) { return reading_.is_pane[patch] && survey_.placement_of(patch).is_glass; });
    const std::string_view name = has_pane ? "Pane" : claim.use == Use::Window ? "Frame" : "Component";
    claim.reason = "it is a piece of a " + name_for(scene_, claim.class_id);
    claim.class_id = reading_.classes[name];
    return claim;
  }

  void make_parts(ObjectId host, std::vector<Share>& shares) {
    if (!can_divide(scene_, host)) return;
    std::vector<PartPlan> plans;
    std::vector<std::pair<Share*, Claim>> planned;
    for (Share& share : shares) {
      if (share.object != no_id || share.area == 0) continue;
      const Claim& claim =
          planned.emplace_back(&share, is_spread(share.element) ? component_claim(share) : claim_of(share)).second;
      plans.push_back({name_for(scene_, claim.class_id), claim.class_id, triangles_of(share)});
    }
    if (plans.empty()) return;
    const std::vector<ObjectId> parts = divide(scene_, host, plans);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      planned[i].first->object = parts[i];
      give_class(scene_, parts[i], planned[i].second);
    }
  }

  /// Whether the object has no mesh in or below it but those of the given ones.
  bool holds_only(ObjectId top, const std::vector<ObjectId>& sorted) const {
    for (ObjectId id = top; id != no_id; id = scene_.next_in(top, id))
      if (scene_[id].model != no_id && is_open_to_inference(scene_[id]) && scene_[id].kind == ObjectKind::Node &&
          !std::ranges::binary_search(sorted, id))
        return false;
    return true;
  }

  /// Leaves one object for a thing that has several meshes.
  void unite(Index id) {
    std::vector<ObjectId>& objects = objects_[id];
    std::ranges::sort(objects);
    objects.erase(std::ranges::unique(objects).begin(), objects.end());
    const Claim& claim = reading_.elements[id].claim;
    if (!is_spread(id) || objects.empty()) return;
    if (const ObjectId named = reading_.elements[id].claimant;
        std::ranges::binary_search(objects, named) && scene_[named].class_id != object_class) {
      objects = {named};
      return;
    }
    const ObjectId top = common_ancestor(scene_, objects);
    if (top != Scene::root &&
        (objects.size() == 1 || (scene_[top].class_id == object_class && holds_only(top, objects)))) {
      give_class(scene_, top, claim);
      objects = {top};
      return;
    }
    for (const ObjectId object : objects)
      if (scene_[object].class_id == object_class)
        give_class(scene_, object, component_claim(*std::ranges::find(shares_[object], id, &Share::element)));
    const ObjectId group = group_of(scene_, objects, claim);
    if (group != no_id) objects = {group};
  }

  Scene& scene_;
  const Reading& reading_;
  const Survey& survey_;
  const Naming& naming_;
  ElementObjects objects_;
  Indices host_counts_;
  /// Both are by host.
  std::vector<double> areas_;
  std::map<ObjectId, std::vector<Share>> shares_;
};

}  // namespace

void give_class(Scene& scene, ObjectId id, const Claim& claim) {
  scene.infer_class(id, claim.class_id);
  Finding& finding = scene.findings[id];
  finding.evidence = claim.evidence;
  finding.confidence = claim.confidence;
  finding.reason = claim.reason;
}

std::string name_for(const Scene& scene, ClassId class_id) {
  return std::string(unqualified(scene.vocabulary().class_name(class_id)));
}

ObjectId common_ancestor(const Scene& scene, std::span<const ObjectId> objects) {
  ObjectId common = objects[0];
  // A parent's id is below its children's.
  for (ObjectId other : objects)
    while (other != common) other > common ? other = scene[other].parent : common = scene[common].parent;
  return common;
}

ObjectId group_of(Scene& scene, std::vector<ObjectId> objects, const Claim& claim) {
  std::erase_if(objects, [&](ObjectId id) { return scene[id].group != no_id; });
  const std::set<ObjectId> all(objects.begin(), objects.end());
  objects.clear();
  for (const ObjectId id : all) {
    ObjectId above = scene[id].parent;
    while (above != no_id && !all.contains(above)) above = scene[above].parent;
    if (above == no_id) objects.push_back(id);
  }
  if (objects.empty()) return no_id;
  const ObjectId group = add_group(scene, name_for(scene, claim.class_id), claim.class_id, objects);
  give_class(scene, group, claim);
  return group;
}

ElementObjects make_objects(Scene& scene, const Reading& reading) { return Assembler(scene, reading).assemble(); }

}  // namespace pfl::classify
