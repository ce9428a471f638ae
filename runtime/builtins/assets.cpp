// Other files as parts of the scene.
#include "runtime/scene/assets.h"

#include "runtime/builtins/sandbox.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/io/scene_file.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

/// Shapes with equal materials become one surface.
Asset asset_of(RunContext& run, const std::vector<Shape>& shapes, const std::vector<MaterialValue>& materials,
               std::string_view name) {
  if (shapes.size() != materials.size())
    fail("`asset` has {} shapes, but {} materials", shapes.size(), materials.size());
  auto asset = std::make_shared<Scene>(run.budget());
  std::map<MaterialId, Mesh> meshes;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (shapes[i]->mesh().triangles.empty()) continue;
    run.budget().charge(1, shapes[i]->mesh().byte_size(), "this asset");
    append_mesh(meshes[asset->intern(material_of(run.scene, materials[i]))], shapes[i]->mesh());
  }
  Model model{.name = std::string(name)};
  for (auto& [material, mesh] : meshes) model.surfaces.push_back({shape_of(std::move(mesh)), material});
  if (!meshes.empty()) asset->add(Scene::root, {.name = model.name, .model = asset->intern(model)});
  return asset;
}

}  // namespace

void add_assets(Registry& registry) {
  registry.start_topic("Assets");
  registry.add_type<Asset>("Asset");
  registry.add({"load(path)", "A glTF or OBJ file. It is read once, however often it is asked for.",
                R"(load("stool.obj").size.y)", "0.5"},
               [](RunContext& run, const NativeCall& call, std::string_view name) {
                 const auto [files, path] = locate_data_file(run, call, name);
                 Asset& asset = run.shared.assets[files.resolve(path)];
                 if (!asset)
                   asset = std::make_shared<const Scene>(load_scene(files, path, run.budget(), {}, run.warnings));
                 return asset;
               });
  registry.add({R"(asset(shapes, materials, name = ""))",
                "An asset of one mesh, in which each shape has the material at its index.",
                "asset([box(1, 1, 1), sphere(2)], [Material(), Material(metallic = 1)]).size.y", "4"},
               [](RunContext& run, const std::vector<Shape>& shapes, const std::vector<MaterialValue>& materials,
                  std::string_view name) { return asset_of(run, shapes, materials, name); });
  registry.add({".bounds(asset)", "Its `min` and `max` corners.", R"(load("stool.obj").bounds.min.y)", "0"},
               [](const Asset& asset) { return world_bounds(*asset, Scene::root); });
  registry.add({".size(asset)", "The size of its bounds.", R"(load("stool.obj").size.x)", "0.5"},
               [](const Asset& asset) { return world_bounds(*asset, Scene::root).size(); });
  registry.add({"instance(parent, class, asset, name = none, at = none)",
                "Adds an object with a copy of the asset below it. All copies share their meshes and textures.",
                R"(scene.instance(Chair, load("stool.obj"), at = vec3(0, 1, 0)).bounds.max.y)", "1.5"},
               [](RunContext& run, Target parent, ClassValue kind, const Asset& asset,
                  std::optional<std::string_view> name, const std::optional<Vec3>& at) {
                 const Instance added = add_object(run, parent, kind.info, name, at);
                 copy_asset(run.scene, added.id, *asset);
                 return added;
               });
  registry.add(
      {"swap_model(object, asset, stretch = false)",
       "Replaces its mesh and all below it by the asset, standing where they stood and as large as fits their bounds. "
       "With `stretch` it fills them.",
       R"(let a = scene.add(Chair, box(1, 3, 1)); a.swap_model(load("stool.obj")); print(a.size.y);)", "1"},
      [](RunContext& run, Target object, const Asset& asset, bool stretch) {
        if (run.director.allows(Change::Reshape, object.id)) swap_model(object.scene, object.id, *asset, stretch);
      });
  registry.having(Effects::ChangesScene, {"instance", "swap_model"});
  registry.needing(Insight::Scale, {"instance", "swap_model"});
}

}  // namespace pfl
