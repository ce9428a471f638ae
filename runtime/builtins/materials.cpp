// A material is a value: reading one copies it, and assigning it changes one object alone.
#include <algorithm>
#include <cmath>

#include "runtime/base/text.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"

namespace pfl {
namespace {

MaterialValue material_value(const Scene& scene, MaterialId id) {
  const Material& material = scene.material(id);
  const Color emissive{material.emissive.r, material.emissive.g, material.emissive.b};
  return {material.name, material.color, material.metallic, material.roughness, emissive, material.double_sided, id};
}

std::vector<MaterialValue> materials_of(Target object) {
  std::vector<MaterialValue> materials;
  if (object->model != no_id)
    for (const Surface& surface : object.scene.model(object->model).surfaces)
      materials.push_back(material_value(object.scene, surface.material));
  return materials;
}

std::vector<MaterialValue> materials_or_default(Target object) {
  std::vector<MaterialValue> materials = materials_of(object);
  if (materials.empty()) materials.push_back(material_value(object.scene, Scene::default_material));
  return materials;
}

void set_materials(RunContext& run, Target object, const std::vector<MaterialValue>& materials) {
  run.painted.insert(object.id);
  Model model = object->model == no_id ? Model{} : object.scene.model(object->model);
  if (materials.size() != model.surfaces.size())
    fail("`{}` has {}, so it cannot be given {}", object->name, counted(model.surfaces.size(), "material"),
         materials.size());
  if (materials.empty()) return;
  for (std::size_t i = 0; i < materials.size(); ++i)
    model.surfaces[i].material = intern_material(object.scene, materials[i]);
  object.scene.set_model(object.id, object.scene.intern(model));
}

}  // namespace

MaterialId intern_material(Scene& scene, const MaterialValue& value) {
  Material material = scene.material(static_cast<MaterialId>(value.source));
  // Clamped rather than refused, as `roughness += 0.3` should not fail on what was rough already.
  const auto assign = [](double& stored, double given, std::string_view field, double highest = 1) {
    if (std::isnan(given)) fail("the {} of a material cannot be nan", field);
    if (given != stored) stored = std::clamp(given, 0.0, highest);
  };
  for (const auto channel : {&Color::r, &Color::g, &Color::b, &Color::a})
    assign(material.color.*channel, value.color.*channel, "color");
  const Vec3 emissive(value.emissive.r, value.emissive.g, value.emissive.b);
  for (int i = 0; i < 3; ++i) assign(material.emissive[i], emissive[i], "emissive colour", 1e30);
  assign(material.metallic, value.metallic, "metallic value");
  assign(material.roughness, value.roughness, "roughness");
  material.name = value.name;
  material.double_sided = value.double_sided;
  return scene.intern(material);
}

void add_materials(Registry& registry) {
  registry.start_topic("Materials");
  registry.add_type<MaterialValue>("Material");
  registry.add(
      {R"(Material(color = none, metallic = 0, roughness = 0.8, emissive = none, double_sided = false, name = ""))",
       "A physically based material, with fields of these names. It is white and gives no light unless told.",
       R"(Material(color("#b87333"), metallic = 1).metallic)", "1"},
      [](std::optional<Color> color, double metallic, double roughness, std::optional<Color> emissive,
         bool double_sided, std::string_view name) {
        return MaterialValue{
            std::string(name), color.value_or(Color{1, 1, 1}), metallic, roughness, emissive.value_or(Color{}),
            double_sided,      Scene::default_material};
      });
  registry
      .add({".material(object)",
            "The first material of its own mesh. Assigning replaces them all; assigning to a field changes that field "
            "of each, and keeps their textures.",
            "let a = scene.add(Prop, box(1, 1, 1)); a.material.roughness = 0.2; print(a.material.roughness);", "0.2"},
           [](Target object) { return materials_or_default(object)[0]; })
      .stands_for_each_of = "$each_material";
  registry.add({"$each_material(object)"}, [](Target object) { return materials_or_default(object); });
  registry.add({"$each_material=(object, materials)"},
               [](RunContext& run, Target object, std::vector<MaterialValue> materials) {
                 materials.resize(materials_of(object).size());
                 set_materials(run, object, materials);
               });
  registry.add({".material=(object, material)"}, [](RunContext& run, Target object, const MaterialValue& material) {
    set_materials(run, object, std::vector(materials_of(object).size(), material));
  });
  registry.add(
      {".materials(object)", "One for each part of its own mesh.", "len(scene.add(Prop, box(1, 1, 1)).materials)", "1"},
      [](Target object) { return materials_of(object); });
  registry.add({".materials=(object, materials)"},
               [](RunContext& run, Target object, const std::vector<MaterialValue>& materials) {
                 set_materials(run, object, materials);
               });
}

}  // namespace pfl
