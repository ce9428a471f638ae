#include "compiler/cli/shared_options.h"

#include "runtime/base/text.h"
#include "runtime/io/geo/reprojection.h"

namespace pfl::cli {
namespace {

using Text = const std::string&;

HeightRange read_height_range(Text text) {
  const auto ends = read_numbers(text, ',', 2);
  if (!ends || (*ends)[0] >= (*ends)[1]) fail("a lower and a higher number, as 200,1100");
  return {(*ends)[0], (*ends)[1]};
}

}  // namespace

void declare_modules(Options& declared, ModuleOptions& modules) {
  const auto add_paths = [&](Text flag, Text value_name, Text help, std::vector<Path>& paths) {
    const auto store = [&paths](Text path) {
      if (path.empty()) fail("a path");
      paths.emplace_back(path);
    };
    declared.add(flag, value_name, help + "; may be repeated", store).may_repeat = true;
  };
  add_paths("--module-path", "FOLDER", "Where to look for modules, before $PFL_PATH", modules.search_path);
  add_paths("--allow-read", "PATH", "A file or folder that modules may read", modules.readable);
}

void declare_engine(Options& declared, EngineKind& engine) {
  declared.add("--engine", "jit|interp", "Machine code (default), or the interpreter",
               [&engine](Text text) { engine = static_cast<EngineKind>(one_of(text, {"jit", "interp"})); });
}

void declare_seed(Options& declared, std::uint64_t& seed) {
  declared.add("--seed", "N", "Chooses the random draws (default 0)",
               [&seed](Text text) { seed = static_cast<std::uint64_t>(whole_number(text, INT64_MIN, INT64_MAX)); });
}

void declare_guidance(Options& declared, Guidance& guidance, LoadOptions& loading) {
  declared.add("--scale", "S", "Metres for each unit of the input (default: 1, unless sizes clearly disagree)",
               [&](Text text) { guidance.scale = loading.metres_per_unit = positive_number(text); });
  declared.add("--cell-size", "METRES", "From one pixel of a heightmap to the next (default: a guess)",
               [&loading](Text text) { loading.heightmap.cell = positive_number(text); });
  declared.add("--height-range", "BLACK,WHITE",
               "The heights in metres of a heightmap's black and white (default: a guess)",
               [&loading](Text text) { loading.heightmap.range = read_height_range(text); });
  declared.add("--crs", "CODE", "The projection of GeoJSON, as EPSG:3067, or `local` for plain metres", [&](Text text) {
    try {
      guidance.layer_options.crs = loading.map.crs = geo::canonical_crs(text);
    } catch (const Error&) {
      fail("a code such as EPSG:3067, or `local`");
    }
  });
  declared.add("--origin", "X,Y", "The place on the map that is the scene's origin (default: its middle)",
               [&](Text text) {
                 const auto place = read_numbers(text, ',', 2);
                 if (!place) fail("an easting and a northing, or a longitude and a latitude");
                 guidance.layer_options.origin = loading.map.origin = Vec2((*place)[0], (*place)[1]);
               });
  declared.add("--map", "FILE", "Classes, locks and strengths for the input's objects: .csv or .json",
               [&guidance](Text path) { guidance.map = path; });
}

void declare_settings(Options& declared, RunOptions& run) {
  const auto add_setting = [&run](Text setting) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) fail("NAME=VALUE");
    run.settings.emplace_back(trim(setting.substr(0, equals)), setting.substr(equals + 1));
  };
  declared.add("--set", "NAME=VALUE", "Give a param a value; may be repeated", add_setting).may_repeat = true;
}

void declare_reach(Options& declared, RunOptions& run) {
  declared.add_list("--only", "WHAT", "Change only this class, name pattern or id; may be repeated", run.guidance.only);
  declared.add_list("--except", "WHAT", "Leave this class, name pattern or id as it is; may be repeated",
                    run.guidance.except);
  declared.add("--density", "N", "Texels to the metre for paint, where the budget allows (default 128)",
               [&run](Text text) { run.baking.density = positive_number(text); });
  declared.add("--texture-budget", "N", "Millions of texels for all paint together (default: 8 to 20, by its extent)",
               [&run](Text text) { run.baking.texel_budget = positive_number(text); });
}

void declare_saving(Options& declared, SaveOptions& saving) {
  declared.add_flag("--prune", "Drop data that nothing uses any more", saving.prune);
  declared.add(
      "--merge", "auto|always|never",
      "Whether generated objects are saved in few meshes (default: when there are many)",
      [&saving](Text text) { saving.merging = static_cast<Merging>(one_of(text, {"auto", "always", "never"})); });
}

void declare_tile_size(Options& declared, std::string help, double& metres) {
  declared.add("--tile-size", "METRES", std::move(help), [&metres](Text text) {
    metres = positive_number(text);
    if (metres < 1 || metres > 1e6) fail("a length from 1 to 1000000");
  });
}

}  // namespace pfl::cli
