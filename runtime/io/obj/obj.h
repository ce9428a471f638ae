// Wavefront OBJ with MTL. Reading goes through glTF, so that a scene from an OBJ file is like any other.
#pragma once

#include <string>
#include <string_view>

#include "runtime/io/linked_files.h"
#include "runtime/io/scene_file.h"
#include "runtime/io/side_files.h"

namespace pfl::obj {

std::string convert_to_glb(std::string_view text, LinkedFiles& links, Warnings& warnings);

/// Writes each object's mesh in world space. Merged objects are written as faces of their host.
void save(const Scene& scene, Merging merging, SideFiles& side_files, Warnings& warnings);

}  // namespace pfl::obj
