#include "runtime/base/hash.h"
#include "runtime/direction/map_writer.h"
#include "runtime/io/geo/feature_table.h"
#include "runtime/render/render.h"
#include "runtime/scene/differences.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/trial.h"

namespace pfl::fuzz {
namespace {

/// It reads every mesh, and makes each kind of change that is saved in a way of its own.
constexpr auto editing = R"(
var count = 0;
for one: Object in scene {
  count += 1;
  print("{one.name} {one.area} {one.volume} {one.bounds} {one.materials} {one.age}");
  if one == scene { continue; }
  if count % 2 == 0 { one.rotate(vec3(10, 20, 0)); one.age = 3; }
  if count % 3 == 0 { one.material.roughness = 0.3; }
  if count % 5 == 0 { one.remove(); }
}
scene.add(Object, box(1, 1, 1));)";

constexpr auto reading_tables = R"(
enum Kind { oak, birch }
struct Row { kind: Kind?; name: string = ""; height: float = 1; count: int?; lock: bool?; bark: color?; at: vec3?; }
param is_json: bool = false;
if is_json {
  let rows: [string: [Row]] = read_json("input.json");
  print(rows);
} else {
  print(read_csv("input.csv"));
  let rows: [Row] = read_csv("input.csv");
  print(rows);
})";

bool infer(Trial& trial, Scene& scene, const Guidance& guidance, Insight known = Insight::None) {
  static const Catalog catalog = fixed_program("").catalog();
  return accepts([&](Diagnostics& diagnostics) {
    Understanding understanding{.insight = known};
    Directions directions;
    const UnderstandingTask task{Insight::Classes, guidance, trial.files, [] { return catalog; }};
    if (understand(scene, task, understanding, directions, diagnostics))
      map_text(scene, Census(scene), understanding.corrected_rows, guidance.map.value_or("map.csv"));
  });
}

void read_scene(std::string_view input, const Path& name) {
  const Program& edit = fixed_program(editing);
  Trial trial;
  // What follows this line in an OBJ file is its library of materials.
  const std::size_t materials = name.extension() == ".obj" ? input.find("# input.mtl\n") : std::string_view::npos;
  trial.files.add(name, input.substr(0, materials));
  if (materials != std::string_view::npos) trial.files.add("input.mtl", input.substr(materials));
  std::optional<Scene> scene = trial.load(name);
  if (!scene) return;
  // The slow steps take turns, so that most of the time goes to the readers.
  const std::uint64_t turn = hash_text(input) % 8;
  if (turn == 0 && !infer(trial, *scene, {})) return;
  if (turn == 1) accepts([&](Diagnostics&) { render(*scene, {.size = {8, 8}, .is_fast = true}); });
  const Scene before = *scene;
  run(edit, *scene);
  trial.save_and_load(*scene, "out.glb", turn % 2 == 0);
  if (turn == 2) trial.save_and_load(*scene, "out.gltf");
  if (turn == 3) trial.save_and_load(*scene, "out.obj");
  if (turn == 4) trial.save_and_load(*scene, "out.svg");
  if (turn == 5) accepts([&](Diagnostics&) { differences_of_files(before, *scene); });
  for (const char* table : {"out.csv", "out.geojson"}) {
    std::vector<std::string> warnings;
    accepts([&](Diagnostics&) { feature_table(*scene, table, warnings); });
  }
}

}  // namespace

void read_gltf(std::string_view input) { read_scene(input, "input.gltf"); }
void read_obj(std::string_view input) { read_scene(input, "input.obj"); }
void read_geojson(std::string_view input) { read_scene(input, "input.geojson"); }

void read_table(std::string_view input) {
  const Program& reader = fixed_program(reading_tables);
  const bool is_json = input.starts_with('{') || input.starts_with('[');
  const Path name = is_json ? "input.json" : "input.csv";
  Trial trial;
  trial.files.add(name, input);
  Scene empty(trial.budget);
  run(reader, empty, {.settings = {{"is_json", is_json ? "true" : "false"}}});
  // Inference is slow, and has little to do with reading the map.
  const Insight known = hash_text(input) % 8 == 0 ? Insight::None : Insight::Classes;
  if (std::optional<Scene> hut = trial.load("hut.gltf"); hut && infer(trial, *hut, {.map = name}, known))
    trial.save_and_load(*hut, "out.glb");
}

}  // namespace pfl::fuzz
