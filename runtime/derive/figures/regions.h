// The areas that a figure's lines enclose, and those that they cover when they have a width.
#pragma once

#include "runtime/derive/figures/figure.h"
#include "runtime/geometry/mesh.h"
#include "runtime/geometry/outline.h"

namespace pfl::figures {

/// Lists of regions are in the order of their first sides.
struct Region {
  /// Each ring starts at its corner of least x and then y, and has no point where it runs straight on.
  Outline outline;
  /// The figure's labelled points that are inside, and not on a side.
  std::vector<const Element*> marks;
  double area = 0;
  /// The centroid if that is inside, and else another point that is.
  Vec2 center{0};
};

/// The faces between all the lines. A line that divides nothing is ignored.
std::vector<Region> regions_of(const Figure& figure, const Budget& budget);
/// The lines as strips, all united. Corners are mitred, or blunt if they are very sharp, and loose ends are square.
std::vector<Region> widened(const Figure& figure, double width, const Budget& budget);

std::vector<Region> tidied(const std::vector<Outline>& outlines);
/// The ring may cross itself.
std::vector<Region> enclosed_by(const Ring& points);

/// From the rings of a region that a script may have changed. Throws if they are no longer an outline.
Outline checked_outline(const Ring& corners, const std::vector<Ring>& holes);
/// What is left when each side moves inwards by `distance`, or outwards if that is negative.
std::vector<Region> inset(const Outline& outline, double distance);
/// On the ground, where (x, y) is (x, 0, y). Without a height it is one face, upwards.
Mesh slab_mesh(const Outline& outline, double height);

}  // namespace pfl::figures
