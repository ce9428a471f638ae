#include "runtime/scene/variants.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

constexpr std::size_t most_variants = 64;

bool differ_only_in_materials(const Scene& scene, ModelId a, ModelId b) {
  return a != no_id && b != no_id &&
         std::ranges::equal(scene.model(a).surfaces, scene.model(b).surfaces, {}, &Surface::geometry,
                            &Surface::geometry);
}

}  // namespace

Material invisible_material(bool is_overlay) {
  return {.name = "invisible",
          .color = {0, 0, 0, 0},
          .maps = std::make_shared<const Maps>(Maps{.alpha_mode = AlphaMode::Mask, .is_overlay = is_overlay})};
}

Material with_variants(std::vector<Variant> variants) {
  Material material = variants.at(0).material;
  if (std::ranges::all_of(variants, [&](const Variant& other) { return is_alike(other.material, material); }))
    return material;
  Maps maps = material.maps ? *material.maps : Maps();
  maps.variants = std::move(variants);
  material.maps = std::make_shared<const Maps>(std::move(maps));
  return material;
}

Material look_in(const Material& material, std::string_view variant) {
  if (!material.maps || material.maps->variants.empty()) return material;
  const std::vector<Variant>& variants = material.maps->variants;
  const auto found = std::ranges::find(variants, variant, &Variant::name);
  return (found == variants.end() ? variants.front() : *found).material;
}

void VariantRecorder::start(Scene& scene, const std::string& name) {
  if (name.empty()) fail("a variant needs a name");
  if (name == original_variant)
    throw Error(fmt::format("`{}` is the name of the untouched look", name), "give the variant another name");
  if (name == current()) return;
  if (std::ranges::count(names_, name) > 0)
    throw Error(fmt::format("the variant `{}` has ended already", printable(name)), "keep its filters together");
  if (names_.size() == most_variants) fail("a scene can have at most {} variants", most_variants);
  end(scene);
  names_.push_back(name);
  scene.budget().check_room(scene.id_count(), sizeof(State), "the variants");
  before_.clear();
  before_.reserve(scene.id_count());
  for (ObjectId id = 0; id < scene.id_count(); ++id)
    before_.push_back({scene[id].model, scene[id].transform, scene[id].is_removed});
}

void VariantRecorder::end(Scene& scene) {
  if (names_.empty()) return;
  for (ObjectId id = 0; id < before_.size(); ++id) {
    const State& old = before_[id];
    const Object& object = scene[id];
    if (old.is_removed) continue;
    const bool is_remodelled = object.model != old.model;
    const bool is_repainted = is_remodelled && differ_only_in_materials(scene, object.model, old.model);
    if (object.is_removed || is_remodelled != is_repainted || object.transform.matrix() != old.transform.matrix())
      lasting_.try_emplace(current(), object.name);
    if (!is_repainted || object.is_removed) continue;
    looks_[id][current()] = object.model;
    scene.set_model(id, old.model);
  }
  for (auto id = static_cast<ObjectId>(before_.size()); id < scene.id_count(); ++id) {
    const bool shows = is_drawn(scene[id].role) || scene[id].role == Role::LowerDetail;
    if (scene[id].is_removed || scene[id].model == no_id || !shows) continue;
    looks_[id][current()] = scene[id].model;
    additions_[id] = scene[id].role;
    scene.set_role(id, Role::Helper);
  }
}

std::vector<std::string> VariantRecorder::finish(Scene& scene, std::vector<std::string>& warnings) {
  if (names_.empty()) return {};
  end(scene);
  names_.emplace_back(original_variant);
  for (const auto& [id, models] : looks_)
    if (!scene[id].is_removed && scene[id].model != no_id) dress(scene, id, models);
  for (const auto& [variant, object] : lasting_)
    warnings.push_back(
        fmt::format("the variant `{}` moves, removes or reshapes objects, such as `{}`: that shows in every variant",
                    printable(variant), printable(object)));
  return names_;
}

void VariantRecorder::dress(Scene& scene, ObjectId id, const std::map<std::string, ModelId>& models) const {
  Model model = scene.model(scene[id].model);
  const Material invisible = invisible_material();
  for (std::size_t i = 0; i < model.surfaces.size(); ++i) {
    const Material& usual = additions_.contains(id) ? invisible : scene.material(model.surfaces[i].material);
    std::vector<Variant> variants;
    variants.reserve(names_.size());
    for (const std::string& name : names_) {
      const auto own = models.find(name);
      const bool differs = own != models.end() && i < scene.model(own->second).surfaces.size();
      variants.push_back({name, differs ? scene.material(scene.model(own->second).surfaces[i].material) : usual});
    }
    model.surfaces[i].material = scene.intern(with_variants(std::move(variants)));
  }
  scene.set_model(id, scene.intern(model));
}

void VariantRecorder::reveal_additions(Scene& scene) const {
  for (const auto& [id, role] : additions_) scene.set_role(id, role);
}

}  // namespace pfl
