#include "runtime/scene/differences.h"

#include <algorithm>
#include <tuple>

#include "runtime/scene/likeness.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

bool is_there(const Scene& scene, ObjectId id) { return id < scene.id_count() && !scene[id].is_removed; }
bool is_node(const Scene& scene, ObjectId id) { return is_there(scene, id) && scene[id].kind == ObjectKind::Node; }

std::map<std::string_view, const Datum*> named_attributes(const Scene& scene, ObjectId id) {
  std::map<std::string_view, const Datum*> named;
  for (const auto& [attribute, value] : scene.own_attributes(id))
    named[scene.vocabulary().attribute_name(attribute)] = &value;
  return named;
}

class Comparison {
 public:
  Comparison(const Scene& before, const Scene& after, bool of_files)
      : before_(before),
        after_(after),
        of_files_(of_files),
        old_worlds_(world_transforms(before)),
        new_worlds_(world_transforms(after)),
        old_likenesses_(before, of_files),
        new_likenesses_(after, of_files) {}

  /// Either may be `no_id`.
  void compare(ObjectId was, ObjectId is) {
    after_.budget().poll();
    const auto note = [&](Deed deed) { found_.push_back({deed, was, is}); };
    if (was == no_id || is == no_id) {
      if (was != is) note(was == no_id ? Deed::Added : Deed::Removed);
      return;
    }
    if (!stays_in_place(was, is) && !is_same_place(before_[was].transform.matrix(), after_[is].transform.matrix()))
      note(Deed::Moved);
    const bool has_other_model = of_files_ || !has_same_surfaces(was, is);
    if (has_other_model && !is_same_shape(old_likenesses_.of(was), new_likenesses_.of(is), new_worlds_[is]))
      note(Deed::Reshaped);
    if ((has_other_model && !is_same_look(old_likenesses_.of(was), new_likenesses_.of(is), new_worlds_[is])) ||
        !has_same_light(was, is))
      note(Deed::Repainted);
    if (!has_same_labels(was, is)) note(Deed::Relabelled);
  }

  bool stays_in_place(ObjectId was, ObjectId is) const { return is_same_place(old_worlds_[was], new_worlds_[is]); }
  std::vector<Difference> take_result() { return std::move(found_); }

 private:
  bool has_same_surfaces(ObjectId was, ObjectId is) const {
    if (before_.placements.contains(was) || after_.placements.contains(is)) return false;
    if (before_[was].model == no_id || after_[is].model == no_id) return before_[was].model == after_[is].model;
    const auto is_same = [this](const Surface& a, const Surface& b) {
      return a.geometry == b.geometry && before_.material(a.material) == after_.material(b.material);
    };
    return std::ranges::equal(before_.model(before_[was].model).surfaces, after_.model(after_[is].model).surfaces,
                              is_same);
  }

  bool has_same_light(ObjectId was, ObjectId is) const {
    if (!before_.lights.contains(was) || !after_.lights.contains(is))
      return before_.lights.contains(was) == after_.lights.contains(is);
    Light light = before_.lights.at(was);
    light.origin = after_.lights.at(is).origin;
    return light == after_.lights.at(is);
  }

  bool has_same_labels(ObjectId was, ObjectId is) const {
    const ClassId old_class = before_[was].class_id;
    const ClassId new_class = after_[is].class_id;
    // A file names the class only of what a run has touched.
    const bool is_unsaid = of_files_ && (old_class == object_class || new_class == object_class);
    const auto is_same = [](const auto& a, const auto& b) { return a.first == b.first && *a.second == *b.second; };
    return before_[was].name == after_[is].name &&
           (is_unsaid || before_.vocabulary().class_name(old_class) == after_.vocabulary().class_name(new_class)) &&
           std::ranges::equal(named_attributes(before_, was), named_attributes(after_, is), is_same);
  }

  const Scene& before_;
  const Scene& after_;
  bool of_files_;
  std::vector<Mat4> old_worlds_, new_worlds_;
  Likenesses old_likenesses_, new_likenesses_;
  std::vector<Difference> found_;
};

/// Pairs the nodes of two files, by ever weaker signs.
class Pairing {
 public:
  Pairing(const Scene& before, const Scene& after)
      : before_(before), after_(after), old_of_(after.id_count(), no_id), is_paired_(before.id_count()) {
    old_of_[Scene::root] = Scene::root;
    is_paired_[Scene::root] = true;
  }

  /// `key_of` gets a scene, a node, and the node's parent as an id of the old scene. Equal keys are paired in order.
  void pair_by(const auto& key_of, const auto& is_plausible) {
    std::multimap<decltype(key_of(before_, 0, 0)), ObjectId> waiting;
    for (ObjectId was = 1; was < before_.id_count(); ++was)
      if (!is_paired_[was] && is_node(before_, was)) waiting.emplace(key_of(before_, was, before_[was].parent), was);
    for (ObjectId is = 1; is < after_.id_count(); ++is) {
      if (old_of_[is] != no_id || !is_node(after_, is)) continue;
      const auto [first, end] = waiting.equal_range(key_of(after_, is, old_of_[after_[is].parent]));
      if (first == end || !is_plausible(first->second, is)) continue;
      is_paired_[old_of_[is] = first->second] = true;
      waiting.erase(first);
    }
  }

  ObjectId old_of(ObjectId is) const { return old_of_[is]; }
  bool is_paired(ObjectId was) const { return is_paired_[was]; }

 private:
  const Scene& before_;
  const Scene& after_;
  std::vector<ObjectId> old_of_;
  std::vector<bool> is_paired_;
};

}  // namespace

bool is_same_place(const Mat4& a, const Mat4& b) {
  constexpr double tolerance = 2e-6;
  for (int column = 0; column < 4; ++column) {
    const double size = column == 3 ? 1 + glm::length(a[3]) / 8 : 4 * glm::length(a[column]);
    if (glm::distance(a[column], b[column]) > tolerance * size) return false;
  }
  return true;
}

std::vector<Difference> differences_in_run(const Scene& before, const Scene& after) {
  Comparison comparison(before, after, false);
  for (ObjectId id = 0; id < std::max(before.id_count(), after.id_count()); ++id)
    comparison.compare(is_there(before, id) ? id : no_id, is_there(after, id) ? id : no_id);
  return comparison.take_result();
}

std::vector<Difference> differences_of_files(const Scene& before, const Scene& after) {
  Comparison comparison(before, after, true);
  Pairing pairing(before, after);
  const auto always = [](ObjectId, ObjectId) { return true; };
  const auto is_in_place = [&](ObjectId was, ObjectId is) { return comparison.stays_in_place(was, is); };
  pairing.pair_by([](const Scene& scene, ObjectId id, ObjectId) { return scene[id].identity; }, always);
  // Saving keeps the numbers of nodes.
  pairing.pair_by([](const Scene& scene, ObjectId id,
                     ObjectId parent) { return std::tuple(parent, scene[id].node, std::string_view(scene[id].name)); },
                  always);
  pairing.pair_by([](const Scene& scene, ObjectId id,
                     ObjectId parent) { return std::pair(parent, std::string_view(scene[id].name)); },
                  always);
  pairing.pair_by([](const Scene& scene, ObjectId id, ObjectId parent) { return std::pair(parent, scene[id].node); },
                  is_in_place);

  for (ObjectId was = 0; was < before.id_count(); ++was)
    if (is_node(before, was) && !pairing.is_paired(was)) comparison.compare(was, no_id);
  for (ObjectId is = 0; is < after.id_count(); ++is)
    if (is_node(after, is)) comparison.compare(pairing.old_of(is), is);
  return comparison.take_result();
}

}  // namespace pfl
