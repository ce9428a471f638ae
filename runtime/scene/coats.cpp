#include "runtime/scene/coats.h"

#include <map>

#include "runtime/scene/groups.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/parts.h"

namespace pfl {
namespace {

/// Finds the coat of a material, or starts one.
class CoatFinder {
 public:
  explicit CoatFinder(std::vector<Coat>& coats) : coats_(coats) {}

  Coat& operator[](MaterialId material) {
    const auto [known, is_new] = places_.try_emplace(material, coats_.size());
    if (is_new) coats_.push_back({material});
    return coats_[known->second];
  }

 private:
  std::vector<Coat>& coats_;
  std::map<MaterialId, std::size_t> places_;
};

}  // namespace

std::span<const Surface> surfaces_of(const Scene& scene, ObjectId id) {
  return scene[id].model == no_id ? std::span<const Surface>() : scene.model(scene[id].model).surfaces;
}

std::vector<Coat> own_coats(const Scene& scene, ObjectId id) {
  const std::span<const Surface> own = surfaces_of(scene, id);
  std::vector<Coat> coats(own.size());
  for (std::uint32_t i = 0; i < own.size(); ++i) coats[i] = {own[i].material, {{id, i}}};
  CoatFinder others(coats);
  for (const ObjectId part : parts_of(scene, id)) {
    const Division& division = *scene.division(id);
    const std::vector<std::uint32_t>& sources = division.parts[part - division.first_part].surfaces;
    const std::span<const Surface> surfaces = surfaces_of(scene, part);
    const bool has_sources = has_first_shape(scene, part);
    for (std::uint32_t i = 0; i < surfaces.size(); ++i) {
      if (is_overlay(surfaces[i])) continue;
      const bool is_as_host = has_sources && i < sources.size() && surfaces[i].material == own[sources[i]].material;
      (is_as_host ? coats[sources[i]] : others[surfaces[i].material]).places.push_back({part, i});
    }
  }
  for (std::size_t i = own.size(); i-- > 0;)
    if (is_overlay(own[i])) coats.erase(coats.begin() + static_cast<std::ptrdiff_t>(i));
  return coats;
}

std::vector<Coat> coats_within(const Scene& scene, ObjectId top) {
  std::vector<Coat> coats;
  CoatFinder finder(coats);
  for (const ObjectId id : contents_of(scene, top)) {
    if (!is_drawn(scene[id].role) && scene[id].role != Role::LowerDetail) continue;
    const std::span<const Surface> surfaces = surfaces_of(scene, id);
    for (std::uint32_t i = 0; i < surfaces.size(); ++i)
      if (!is_overlay(surfaces[i])) finder[surfaces[i].material].places.push_back({id, i});
  }
  return coats;
}

void apply_coats(Scene& scene, std::span<const Coat> coats) {
  std::map<ObjectId, Model> models;
  for (const Coat& coat : coats) {
    for (const auto& [object, surface] : coat.places) {
      if (surfaces_of(scene, object)[surface].material == coat.material) continue;
      Model& model = models.try_emplace(object, scene.model(scene[object].model)).first->second;
      model.surfaces[surface].material = coat.material;
    }
  }
  for (const auto& [object, model] : models) scene.set_model(object, scene.intern(model));
}

}  // namespace pfl
