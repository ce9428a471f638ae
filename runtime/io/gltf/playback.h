// Reading the animations of a file, to add to them or to show a moment of them.
#pragma once

#include "runtime/io/gltf/file.h"
#include "runtime/scene/curve.h"

namespace pfl::gltf {

/// Whether an earlier run saved it for the motion that its script added.
bool is_added_motion(const Json& animation);
const Json& sampler_of(const Json& animation, const Json& channel);
/// In seconds.
double length_of(const File& file, const Json& animation);
/// The keys of a sampler as they are stored, so for a spline with their tangents. Throws if they are damaged.
Curve read_keys(const File& file, const Json& sampler);

/// Poses the scene as at that time of its file's first own animation and of added motion, each of which loops. Returns
/// whether there is any. The result is for pictures, and not to be saved.
bool play_until(Scene& scene, double seconds);

}  // namespace pfl::gltf
