#include "runtime/derive/figures/regions.h"

#include <map>

#include "runtime/base/error.h"
#include "runtime/derive/figures/network.h"
#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/outline_algebra.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl::figures {
namespace {

bool is_clearly_inside(const Outline& outline, const Vec2& point, double tolerance) {
  for (const Ring& ring : outline.rings)
    for (std::size_t i = 0; i < ring.size(); ++i)
      if (distance_to_segment(point, ring[i], ring[(i + 1) % ring.size()]) <= tolerance) return false;
  return outline_contains(outline, point, 0);
}

/// Leaves out slivers, and all trace of the order in which GEOS has found things.
std::vector<Region> tidied(const std::vector<Outline>& outlines, const Grain& grain) {
  const auto cell_of = [&](const Vec2& point) { return grain.cell_of(point); };
  const auto first_side = [&](const Ring& ring) { return std::pair(cell_of(ring[0]), cell_of(ring[1])); };
  std::vector<Region> regions;
  for (const Outline& rough : outlines) {
    Outline outline = straightened(rough, {.distance = 2 * grain.tolerance()});
    if (outline.rings.empty()) continue;
    for (Ring& ring : outline.rings) std::ranges::rotate(ring, std::ranges::min_element(ring, {}, cell_of));
    std::ranges::stable_sort(outline.rings.begin() + 1, outline.rings.end(), {}, first_side);
    Vec2 center = outline_centroid(outline);
    if (!is_clearly_inside(outline, center, 2 * grain.tolerance())) center = point_inside(outline);
    const double area = outline_area(outline);
    regions.push_back({std::move(outline), {}, area, center});
  }
  std::ranges::stable_sort(regions, {}, [&](const Region& region) { return first_side(region.outline.rings[0]); });
  return regions;
}

void check_length(std::string_view name, double value) {
  if (!(std::abs(value) <= farthest)) fail("the `{}` must be finite and not huge, but is {}", name, value);
}

/// Where all lines leave a point within half a turn, the strips leave a notch on the other side. This line fills it.
std::optional<Polyline> corner_at(const Vec2& point, const std::vector<Vec2>& neighbours, double width) {
  const auto outermost = [&](double side) {
    return std::ranges::find_if(neighbours, [&](const Vec2& one) {
      return std::ranges::all_of(neighbours, [&](const Vec2& other) {
        return &one == &other || side * wedge(glm::normalize(one - point), glm::normalize(other - point)) > 1e-9;
      });
    });
  };
  const auto first = outermost(1);
  const auto last = outermost(-1);
  if (first == neighbours.end() || last == neighbours.end() || first == last) return std::nullopt;
  const Vec2 a = glm::normalize(*first - point);
  const Vec2 b = glm::normalize(*last - point);
  // At 30 degrees, a mitre sticks out by two widths.
  constexpr double sharpest_cosine = 0.87;
  if (glm::dot(a, b) < sharpest_cosine) return Polyline{*first, point, *last};
  const Vec2 inwards = glm::normalize(a + b) * (width / 4);
  return Polyline{point + inwards, point - inwards};
}

}  // namespace

std::vector<Region> regions_of(const Figure& figure, const Budget& budget) {
  std::vector<Region> regions = tidied(enclosed_outlines(edges_of(figure, budget)), figure.grain());
  for (Region& region : regions) {
    budget.poll();
    for (const std::uint32_t index : figure.near(outline_bounds({&region.outline, 1}), 0))
      if (const Element& element = figure.elements()[index];
          element.is_point && is_clearly_inside(region.outline, element.from, figure.tolerance()))
        region.marks.push_back(&element);
  }
  return regions;
}

std::vector<Region> widened(const Figure& figure, double width, const Budget& budget) {
  check_length("width", width);
  if (width <= 0) fail("the `width` of lines must be more than 0, but is {}", width);
  // Lines that continue each other under different labels must leave no crack.
  std::vector<Element> unlabelled;
  for (const Element& element : figure.elements())
    if (!element.is_point) unlabelled.push_back({element.from, element.to});
  const SharedFigure plain = make_figure(std::move(unlabelled), budget);

  std::map<std::pair<double, double>, std::vector<Vec2>> neighbours;
  for (const Polyline& edge : edges_of(*plain, budget)) {
    neighbours[{edge[0].x, edge[0].y}].push_back(edge[1]);
    neighbours[{edge[1].x, edge[1].y}].push_back(edge[0]);
  }
  std::vector<Polyline> strips;
  for (const Element& line : plain->elements()) strips.push_back({line.from, line.to});
  for (const auto& [point, around] : neighbours)
    if (std::optional<Polyline> corner = corner_at({point.first, point.second}, around, width))
      strips.push_back(std::move(*corner));
  return tidied(widened_lines(strips, width));
}

Outline checked_outline(const Ring& corners, const std::vector<Ring>& holes) {
  Outline outline{{corners}};
  outline.rings.insert(outline.rings.end(), holes.begin(), holes.end());
  for (Ring& ring : outline.rings) {
    for (const Vec2& point : ring) check_point(point);
    if (ring.size() < 3) fail("the outline of a region needs at least 3 corners, but has {}", ring.size());
    if ((ring_area(ring) > 0) != (&ring == outline.rings.data())) std::ranges::reverse(ring);
  }
  if (!is_simple(outline))
    throw Error("the outline of this region crosses itself, or has a hole that is not inside it",
                "`region.boundary().regions()` gives the faces that it encloses");
  return outline;
}

std::vector<Region> tidied(const std::vector<Outline>& outlines) {
  return tidied(outlines, Grain(outline_bounds(outlines)));
}

std::vector<Region> enclosed_by(const Ring& points) {
  std::ranges::for_each(points, check_point);
  return points.size() < 3 ? std::vector<Region>() : tidied(inside_of_ring(points));
}

std::vector<Region> inset(const Outline& outline, double distance) {
  check_length("distance", distance);
  return tidied(offset_outlines({&outline, 1}, -distance));
}

Mesh slab_mesh(const Outline& outline, double height) {
  check_length("height", height);
  if (height < 0) fail("the `height` of a slab cannot be negative, but is {}", height);
  // Seen from above, the ground's z points down the page.
  Flat flat{{.axes = Mat3(Vec3(1, 0, 0), Vec3(0, 0, -1), Vec3(0, 1, 0))}, {outline}};
  for (Ring& ring : flat.outlines[0].rings) {
    for (Vec2& point : ring) point.y = -point.y;
    std::ranges::reverse(ring);
  }
  const Form face = form_of_flats({}, {&flat, 1});
  const Form form = height > 0 ? extruded(face, height) : face;
  Mesh mesh;
  append_mesh(mesh, mesh_of(form), form.frame.matrix());
  return mesh;
}

}  // namespace pfl::figures
