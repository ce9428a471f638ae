// Where to put the camera. All is in the stage's coordinates.
#pragma once

#include <vector>

#include "runtime/render/stage.h"

namespace pfl::rendering {

/// Throws if the view cannot be had.
Viewpoint choose_viewpoint(const Stage& stage, const RenderSettings& settings);

/// How much a viewpoint shows. Each face counts by the root of its share of the picture, so many faces count for more
/// than one that fills it.
struct Showing {
  double detail = 0;
  /// The share of what shows that is the back of a face.
  double backs = 0;
  /// The distance to what shows at each of a few pixels. Infinite for the sky.
  std::vector<float> distances;
};

Showing judge(const Stage& stage, const Viewpoint& viewpoint, ImageSize rays);

struct Interior {
  Viewpoint viewpoint;
  /// The share of directions in which there is a wall, a floor or a ceiling.
  double enclosure = 0;
};

/// Clear viewpoints in rooms, the best first. Each shows something else. With `uses_classes`, objects that are known
/// to be rooms are searched first.
std::vector<Interior> find_interiors(const Stage& stage, double field_of_view, ImageSize rays, bool uses_classes,
                                     bool is_fast);

}  // namespace pfl::rendering
