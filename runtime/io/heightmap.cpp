#include "runtime/io/heightmap.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/image/sampling.h"
#include "runtime/io/context.h"
#include "runtime/terrain/ground.h"

namespace pfl {
namespace {

/// Compression tints a grey picture a little.
bool is_grey(const Image16& image) {
  constexpr std::size_t tint = 1000;
  std::size_t spread = 0;
  for (std::size_t i = 0; i < image.samples.size(); i += 4) {
    const auto [low, high] = std::minmax({image.samples[i], image.samples[i + 1], image.samples[i + 2]});
    spread += static_cast<std::size_t>(high - low);
  }
  return spread <= tint * image.size.area();
}

Grid read_greys(std::string_view bytes, const Budget& budget) {
  const std::optional<Image16> pixels = decode_image16(bytes, budget);
  if (!pixels) fail("the image is damaged or cut short");
  if (!is_grey(*pixels))
    throw Error("the image has colours, so it is no heightmap",
                "scenes are read from .glb, .gltf and .obj files, and from grey pictures of heights");
  return decoded_grid(*pixels);
}

}  // namespace

Scene load_heightmap(std::string_view bytes, const Path& path, Budget& budget, const HeightmapScale& known,
                     Warnings& warnings) {
  const Heightmap map = within(path.string(), [&] { return scaled_heightmap(read_greys(bytes, budget), known); });
  std::vector<std::string> guesses;
  if (!known.cell) guesses.push_back(fmt::format("--cell-size {}", map.cell));
  if (!known.range) guesses.push_back(fmt::format("--height-range {},{}", map.range.black, map.range.white));
  if (!guesses.empty()) {
    const auto [low, high] = std::ranges::minmax(map.heights.samples);
    warnings.push_back(fmt::format("{} is read with {}, so it is {:g} m wide and from {:g} to {:g} m high",
                                   path.string(), list_in_words(guesses, "and"),
                                   map.cell * static_cast<double>(map.heights.size.width - 1), low, high));
  }

  Scene scene(budget);
  Vocabulary& vocabulary = scene.vocabulary();
  const ClassId ground_class = vocabulary.class_named("std.Ground");
  vocabulary.set_parent(ground_class, vocabulary.class_named("std.Land"));
  // The identity is not the file's name, so that renaming the file moves no tree.
  const ObjectId ground = scene.add(
      Scene::root,
      {.name = printable(path.stem().string()), .identity = hash_text("heightmap"), .class_id = ground_class});
  const MaterialId soil = scene.intern(Material{.name = "ground", .color = {0.27, 0.23, 0.17, 1}});
  add_chunks(scene, ground, map.heights, map.cell, {}, soil);
  return scene;
}

}  // namespace pfl
