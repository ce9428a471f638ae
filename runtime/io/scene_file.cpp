#include "runtime/io/scene_file.h"

#include <cmath>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/geo/map_layer.h"
#include "runtime/io/gltf/load.h"
#include "runtime/io/gltf/pack.h"
#include "runtime/io/gltf/prune.h"
#include "runtime/io/gltf/save.h"
#include "runtime/io/heightmap.h"
#include "runtime/io/obj/obj.h"
#include "runtime/io/recipe_json.h"
#include "runtime/io/svg/svg.h"

namespace pfl {
namespace {

/// The `paths` of each file that something in the scene came from.
std::vector<std::vector<Path>> source_files(const Scene& scene) {
  std::set<const Document*> documents = {scene.document().get()};
  for (MaterialId id = 0; id < scene.material_count(); ++id) documents.insert(scene.material(id).origin.document.get());
  for (ModelId id = 0; id < scene.model_count(); ++id) documents.insert(scene.model(id).origin.document.get());
  std::vector<std::vector<Path>> paths;
  for (const Document* document : documents)
    if (document) paths.push_back(static_cast<const gltf::File*>(document)->paths);
  return paths;
}

bool is_as_loaded(const Scene& scene, const gltf::Draft& draft) {
  const auto* source = static_cast<const gltf::File*>(scene.document().get());
  if (!source) return false;
  auto node = source->nodes.begin();
  for (std::string_view run : draft.nodes) {
    for (; !run.empty(); ++node) {
      if (node == source->nodes.end() || !run.starts_with(node->text)) return false;
      run.remove_prefix(node->text.size() + 1);
    }
  }
  return node == source->nodes.end() && draft.json == gltf::Draft(source).json;
}

}  // namespace

Scene load_scene(const Files& files, const Path& path, Budget& budget, const LoadOptions& options, Warnings& warnings) {
  const Progress progress(budget, "loading");
  if (!std::isfinite(options.metres_per_unit) || options.metres_per_unit <= 0)
    fail("the scale of {} must be a number above 0", path.string());
  std::string bytes = files.read(path, budget);
  if (bytes.empty()) fail("{}: the file is empty", path.string());
  if (image_size(bytes)) return load_heightmap(bytes, path, budget, options.heightmap, warnings);
  if (options.heightmap.cell || options.heightmap.range)
    fail("{} is not a heightmap, so it has no cell size or height range", path.string());
  if (is_geojson(path, bytes)) {
    if (options.metres_per_unit != 1)
      throw Error(fmt::format("{} is a map, so it has no scale", path.string()), "--crs names its projection");
    Scene scene(budget);
    add_map_layer(scene, bytes, path, std::nullopt, options.map, warnings);
    return scene;
  }
  LinkedFiles links(files, path, budget);
  const std::string extension = lower_extension(path);
  const bool is_gltf = bytes.starts_with("glTF") || trim(without_byte_order_mark(bytes)).starts_with('{');
  if (!is_gltf && extension == ".obj") {
    bytes = obj::convert_to_glb(bytes, links, warnings);
  } else if (!is_gltf && extension != ".gltf") {
    throw Error(fmt::format("{}: this is not a glTF file", path.string()),
                bytes.starts_with("version https://git-lfs")
                    ? "it is a Git LFS pointer: run `git lfs pull`"
                    : "scenes are read from .glb, .gltf, .obj and .geojson files, and from heightmaps");
  }
  return gltf::build_scene(gltf::read_file(std::move(bytes), links, options.metres_per_unit), warnings);
}

void save_scene(const Scene& scene, Files& files, const Path& path, const SaveOptions& options, Warnings& warnings) {
  const Progress progress(scene.budget(), "saving");
  check_output_format(path);
  SideFiles side_files(files, path, source_files(scene), scene.budget());
  const std::string extension = lower_extension(path);
  if (extension == ".obj") {
    obj::save(scene, options.merging, side_files, warnings);
    return;
  }
  if (extension == ".svg") {
    side_files.write_with({within(path.string(), [&] { return svg::draw(scene); })});
    return;
  }
  gltf::Draft draft = within(path.string(), [&] { return gltf::draft_scene(scene, options.merging); });
  if (options.recipe && !is_as_loaded(scene, draft)) add_recipe(draft.json, *options.recipe);
  if (options.prune) gltf::prune(draft, path, warnings);
  const auto pieces = within(
      path.string(), [&] { return extension == ".glb" ? gltf::pack_glb(draft) : gltf::pack_gltf(draft, side_files); });
  side_files.write_with(pieces);
}

void check_output_format(const Path& path) {
  const std::string extension = lower_extension(path);
  if (extension != ".glb" && extension != ".gltf" && extension != ".obj" && extension != ".svg")
    throw Error(fmt::format("cannot save a scene as {}", path.string()), "end the name with .glb, .gltf, .obj or .svg");
}

}  // namespace pfl
