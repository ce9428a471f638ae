#include "runtime/direction/selection.h"

#include <algorithm>
#include <numeric>

#include "runtime/base/text.h"
#include "runtime/direction/census.h"
#include "runtime/scene/engine_names.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/short_id.h"

namespace pfl {
namespace {

std::vector<ObjectId> look_up(const std::multimap<std::string, ObjectId>& index, const std::string& key) {
  std::vector<ObjectId> found;
  for (auto [next, end] = index.equal_range(key); next != end; ++next) found.push_back(next->second);
  return found;
}

}  // namespace

bool has_wildcard(std::string_view pattern) { return pattern.find_first_of("*?") != std::string_view::npos; }

std::vector<ObjectId> Selection::with_id(const std::string& id) {
  if (by_id_.empty())
    for (ObjectId one = 0; one < scene_.id_count(); ++one)
      if (!scene_[one].is_removed) by_id_.emplace(short_id(scene_, one), one);
  return look_up(by_id_, id);
}

std::vector<ObjectId> Selection::with_name(const std::string& pattern) {
  const auto key_of = [](std::string_view name) { return ascii_lower(without_copy_number(trim(name))); };
  std::vector<ObjectId> candidates;
  if (has_wildcard(pattern)) {
    candidates.resize(scene_.id_count() - 1);
    std::iota(candidates.begin(), candidates.end(), 1);
  } else {
    if (by_name_.empty())
      for (ObjectId id = 1; id < scene_.id_count(); ++id) by_name_.emplace(key_of(scene_[id].name), id);
    candidates = look_up(by_name_, key_of(pattern));
  }
  std::vector<ObjectId> found;
  std::ranges::copy_if(candidates, std::back_inserter(found), [&](ObjectId id) {
    return !scene_[id].is_removed && matches_pattern(trim(scene_[id].name), pattern);
  });
  const auto is_inferred = [&](ObjectId id) { return scene_[id].kind != ObjectKind::Node; };
  if (!std::ranges::all_of(found, is_inferred)) {
    std::erase_if(found, is_inferred);
  } else if (!has_wildcard(pattern)) {
    // An export may have given the one object of that name a copy's number, or another one.
    std::erase_if(candidates, [&](ObjectId id) { return is_inferred(id) || scene_[id].is_removed; });
    if (candidates.size() == 1) return candidates;
  }
  return found;
}

std::vector<MaterialId> Selection::materials_named(const std::string& pattern) const {
  std::vector<MaterialId> found;
  for (MaterialId id = 0; id < scene_.material_count(); ++id)
    if (matches_pattern(trim(scene_.material(id).name), pattern)) found.push_back(id);
  if (!found.empty()) return found;
  for (MaterialId id = 0; id < scene_.material_count(); ++id)
    if (matches_pattern(without_copy_number(scene_.material(id).name), without_copy_number(pattern)))
      found.push_back(id);
  return found.size() == 1 ? found : std::vector<MaterialId>();
}

bool Selection::lies_in(ObjectId id, const Bounds& box) {
  // `pfl inspect` rounds to this.
  constexpr double slack = 0.01;
  if (bounds_.empty()) bounds_ = all_world_bounds(scene_);
  const Bounds& bounds = bounds_[id];
  return has_own_mesh(scene_, id) && !bounds.is_empty() && glm::all(glm::lessThanEqual(box.min - slack, bounds.min)) &&
         glm::all(glm::lessThanEqual(bounds.max, box.max + slack));
}

std::vector<ObjectId> Selection::matching(const RowSelector& selector, std::vector<ObjectId> with_its_id) {
  scene_.budget().poll();
  // A material belongs to a mesh, while its name may be on a node above that, or on the host of a part.
  const bool reaches_below = !selector.material.empty();
  std::optional<std::vector<ObjectId>> found;
  const auto keep_only = [&](std::vector<ObjectId> ids) {
    for (std::size_t i = 0, count = ids.size(); reaches_below && i < count; ++i)
      for (ObjectId id = scene_.next_in(ids[i], ids[i]); id != no_id; id = scene_.next_in(ids[i], id))
        ids.push_back(id);
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    if (found) std::erase_if(ids, [&](ObjectId id) { return !std::ranges::binary_search(*found, id); });
    found = std::move(ids);
  };
  if (!selector.id.empty()) keep_only(std::move(with_its_id));
  if (!selector.name.empty()) keep_only(with_name(selector.name));
  if (!found) {
    found.emplace(scene_.id_count() - 1);
    std::iota(found->begin(), found->end(), 1);
  }
  if (!selector.material.empty()) {
    const std::vector<MaterialId> materials = materials_named(selector.material);
    std::erase_if(*found, [&](ObjectId id) {
      return scene_[id].is_removed || scene_[id].model == no_id ||
             std::ranges::none_of(scene_.model(scene_[id].model).surfaces, [&](const Surface& surface) {
               return std::ranges::binary_search(materials, surface.material);
             });
    });
  }
  if (selector.box) std::erase_if(*found, [&](ObjectId id) { return !lies_in(id, *selector.box); });
  return *found;
}

std::vector<std::string> Selection::names(bool of_materials) const {
  std::vector<std::string> all(of_materials ? scene_.material_count() : scene_.id_count());
  for (std::uint32_t id = 0; id < all.size(); ++id) all[id] = of_materials ? scene_.material(id).name : scene_[id].name;
  return all;
}

}  // namespace pfl
