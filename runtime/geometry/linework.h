// From lines in a plane to outlines.
#pragma once

#include <span>

#include "runtime/geometry/outline.h"

namespace pfl {

/// Two or more points.
using Polyline = std::vector<Vec2>;

/// The faces between lines that meet only at their ends, and exactly. Lines that divide nothing are left out.
std::vector<Outline> enclosed_outlines(std::span<const Polyline> lines);
/// The union of strips along the lines, with mitred corners and square ends.
std::vector<Outline> widened_lines(std::span<const Polyline> lines, double width);
/// Whether no rings cross, and the holes are inside the first.
bool is_simple(const Outline& outline);
/// Well away from its sides, where that can be.
Vec2 point_inside(const Outline& outline);

}  // namespace pfl
