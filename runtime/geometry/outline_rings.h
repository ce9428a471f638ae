// Measures of rings and outlines, and the tidying of their points.
#pragma once

#include <span>

#include "runtime/geometry/outline.h"
#include "runtime/math/planar.h"

namespace pfl {

/// Positive if it runs anticlockwise.
double ring_area(const Ring& ring);
double outline_area(const Outline& outline);
std::size_t point_count(const Outline& outline);
/// With a z of 0.
Bounds outline_bounds(std::span<const Outline> outlines);
Vec2 outline_centroid(const Outline& outline);
/// Anticlockwise.
Outline rectangle_outline(const Vec2& low, const Vec2& high);

bool ring_contains(const Ring& ring, const Vec2& point);
/// Also if the point is within `tolerance` of an edge.
bool outline_contains(const Outline& outline, const Vec2& point, double tolerance);

/// When a point makes no corner: it is within `distance` of the line between its neighbours, or within `bend_distance`
/// if the ring also turns there by an angle whose sine is below `bend_sine`. A run of such turns to one side is a
/// curve, and stays.
struct Straightness {
  double distance = 0;
  double bend_distance = 0, bend_sine = 0;
};

/// The indices of the points that make corners, from the leftmost on, wherever the ring starts. None if it has no area.
std::vector<std::size_t> corners_of(const Ring& ring, const Straightness& straightness);
/// With only those points. It has no rings if the first has no area.
Outline straightened(const Outline& outline, const Straightness& straightness);

/// For each anticlockwise ring, its index and then those of the clockwise ones that are its holes.
std::vector<std::vector<std::size_t>> nest_rings(std::span<const Ring> rings);

}  // namespace pfl
