// The sides of a form that fills its scope, without allocation.
#pragma once

#include "runtime/geometry/form_scopes.h"

namespace pfl {

struct BoxSide {
  /// Anticlockwise from outside.
  std::array<Vec3, 4> corners;
  Vec3 normal;
};

inline BoxSide box_side(const Vec3& size, int axis, bool is_backwards) {
  BoxSide side{.normal = Vec3(0)};
  side.normal[axis] = is_backwards ? -1 : 1;
  Vec3 start(0);
  start[axis] = is_backwards ? 0 : size[axis];
  const auto edge = [&](int turns) {
    Vec3 along(0);
    along[(axis + turns) % 3] = size[(axis + turns) % 3];
    return along;
  };
  const Vec3 first = edge(is_backwards ? 2 : 1);
  const Vec3 second = edge(is_backwards ? 1 : 2);
  side.corners = {start, start + first, start + first + second, start + second};
  return side;
}

/// The six of a box in the order of their middles by y, z and x, or the one of a rectangle.
template <typename Visit>
void visit_box_sides(const Form& form, const Visit& visit) {
  if (const std::optional<int> across = rectangle_axis(form)) {
    visit(box_side(form.size, *across, form.faces_backwards));
  } else if (is_solid(form)) {
    for (const int axis : {1, 2, 0}) visit(box_side(form.size, axis, true));
    for (const int axis : {0, 2, 1}) visit(box_side(form.size, axis, false));
  }
}

}  // namespace pfl
