// What a drawing shows, and from which side.
#pragma once

#include <vector>

#include "runtime/scene/line_geometry.h"
#include "runtime/scene/scene.h"

namespace pfl::svg {

/// One surface at one place.
struct Figure {
  ObjectId object;
  const Surface* surface;
  /// To world space, and once the view is chosen to x right, y down and z towards the viewer.
  Mat4 transform;

  /// Null for a plain mesh.
  const CenterLines* lines() const;
  /// What the widths of its lines are multiplied by.
  double width_scale() const;
};

struct View {
  /// The farthest first.
  std::vector<Figure> figures;
  /// With the widths of lines. Empty if there is nothing to draw.
  Bounds bounds;
};

/// Looks straight at the plane in which the scene is flattest: with +y up, or from above with -z up.
View view_of(const Scene& scene);

}  // namespace pfl::svg
