// A picture of heights as a scene. It has no document, so all of it is saved as a script's objects are.
#pragma once

#include "runtime/io/scene_file.h"

namespace pfl {

/// One `Ground`, named after the file. What `known` leaves open is guessed, with a warning.
Scene load_heightmap(std::string_view bytes, const Path& path, Budget& budget, const HeightmapScale& known,
                     Warnings& warnings);

}  // namespace pfl
