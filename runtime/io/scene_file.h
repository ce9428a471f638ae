// Loading and saving scenes: glTF 2.0 as .glb or .gltf, and OBJ with MTL. SVG is only saved, and heightmaps and
// GeoJSON are only loaded. docs/files.md says what is kept and checked.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/files.h"
#include "runtime/io/geo/map_options.h"
#include "runtime/scene/scene.h"
#include "runtime/terrain/heightmap_scale.h"

namespace pfl {

struct Recipe;

struct LoadOptions {
  /// The scene holds the file's lengths multiplied by this, and is saved in the file's units again.
  double metres_per_unit = 1;
  HeightmapScale heightmap;
  MapOptions map;
};

/// Whether what generators have made is saved in few meshes, or as a node for each object.
enum class Merging : std::uint8_t { Auto, Always, Never };

struct SaveOptions {
  /// Drops what nothing uses, and renumbers the rest.
  bool prune = false;
  Merging merging = Merging::Auto;
  /// If there is one, a glTF file lists it after those of earlier runs, unless the scene is as it was loaded.
  const Recipe* recipe = nullptr;
};

using Warnings = std::vector<std::string>;

/// Reads the file and all that it names. The budget must outlive the scene and everything taken from it.
Scene load_scene(const Files& files, const Path& path, Budget& budget, const LoadOptions& options, Warnings& warnings);

/// Writes the file and its side files, or nothing.
void save_scene(const Scene& scene, Files& files, const Path& path, const SaveOptions& options, Warnings& warnings);

/// Throws if no scene can be saved with this extension, so that a run fails before its work.
void check_output_format(const Path& path);

}  // namespace pfl
