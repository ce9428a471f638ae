#include "runtime/geometry/voronoi.h"

#include <algorithm>
#include <numeric>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/geometry/box_index.h"
#include "runtime/geometry/proximity.h"

namespace pfl {
namespace {

constexpr unsigned axis_bits = 21;
constexpr CellId axis_mask = (CellId{1} << axis_bits) - 1;
constexpr double axis_middle = 1 << (axis_bits - 1);
/// A site lies in this middle share of its box.
constexpr double jitter = 0.8;
/// No point is further than this from the site of its own box, so no cell reaches further from its site. In boxes.
constexpr double cell_reach = 1.56;

Vec3 unpacked(CellId bits) {
  return {bits & axis_mask, bits >> axis_bits & axis_mask, bits >> (2 * axis_bits) & axis_mask};
}

/// As far as `reach` from the point of the plane that is nearest to `near`.
LabelledPolygon square_on(const HalfSpace& space, const Vec3& near, double reach) {
  const Vec3 middle = near - space.normal * space.height_of(near);
  const Vec3 u = direction_in_plane(space.normal);
  const Vec3 v = glm::cross(space.normal, u);
  return {{middle + u * reach}, {middle + v * reach}, {middle - u * reach}, {middle - v * reach}};
}

void add_side(VoronoiCell& cell, VoronoiCell::Side added) {
  for (VoronoiCell::Side& side : cell.sides) {
    clip_polygon(side.outline, added.space);
    clip_polygon(added.outline, side.space);
  }
  cell.sides.push_back(std::move(added));
  std::erase_if(cell.sides, [](const VoronoiCell::Side& side) { return side.outline.empty(); });
}

bool reaches_beyond(const VoronoiCell& cell, const HalfSpace& space) {
  return std::ranges::any_of(cell.sides, [&](const VoronoiCell::Side& side) {
    return std::ranges::any_of(side.outline, [&](const LabelledCorner& one) { return space.height_of(one.point) > 0; });
  });
}

}  // namespace

void clip_polygon(LabelledPolygon& polygon, const HalfSpace& space, std::int32_t label) {
  const auto is_out = [&](const LabelledCorner& corner) { return space.height_of(corner.point) > 0; };
  const auto outside = static_cast<std::size_t>(std::ranges::count_if(polygon, is_out));
  if (outside == 0) return;
  // Reused, as allocating took longer than clipping.
  thread_local LabelledPolygon kept;
  kept.clear();
  for (std::size_t i = 0; outside < polygon.size() && i < polygon.size(); ++i) {
    const LabelledCorner& from = polygon[i];
    const Vec3& to = polygon[i + 1 < polygon.size() ? i + 1 : 0].point;
    const double start = space.height_of(from.point);
    const double end = space.height_of(to);
    if (start <= 0) kept.push_back(from);
    if ((start > 0) != (end > 0))
      kept.push_back({from.point + (to - from.point) * (start / (start - end)), start > 0 ? from.label : label});
  }
  polygon = kept;
}

Vec3 Voronoi::site(CellId id) const {
  if (!is_lattice()) return sites_[id];
  const Vec3 draws = unpacked(hash_combine(seed_, id)) / (2 * axis_middle);
  return (unpacked(id) - axis_middle + 0.5 + (draws - 0.5) * jitter) * size_;
}

std::vector<CellId> Voronoi::cells_near(const Bounds& box) const {
  constexpr double most_cells = 4e6;
  std::vector<CellId> ids(sites_.size());
  std::iota(ids.begin(), ids.end(), CellId{0});
  if (!is_lattice()) return ids;
  const Vec3 low = glm::floor(box.min / size_ - cell_reach) + axis_middle;
  const Vec3 high = glm::floor(box.max / size_ + cell_reach) + axis_middle;
  const Vec3 counts = high - low + 1.0;
  if (counts.x * counts.y * counts.z > most_cells || largest(-low) > 0 || largest(high) > axis_mask)
    throw Error("the pieces are too small for something so large, or so far from the origin",
                "give them a larger `size`, or break less at a time");
  const glm::u64vec3 first(low);
  const glm::u64vec3 last(high);
  for (CellId z = first.z; z <= last.z; ++z)
    for (CellId y = first.y; y <= last.y; ++y)
      for (CellId x = first.x; x <= last.x; ++x) ids.push_back(x | y << axis_bits | z << (2 * axis_bits));
  return ids;
}

Bounds Voronoi::rough_box(CellId id) {
  return is_lattice() ? grown({site(id), site(id)}, size_ * cell_reach) : cell(id).box;
}

const VoronoiCell& Voronoi::cell(CellId id) {
  const auto known = cells_.find(id);
  return known != cells_.end() ? known->second : cells_.emplace(id, build(id)).first->second;
}

VoronoiCell Voronoi::build(CellId id) const {
  const Vec3 own = site(id);
  const Bounds box = is_lattice() ? grown({own, own}, size_ * cell_reach) : bounds_;
  const double reach = 3 * glm::length(box.size());
  VoronoiCell cell;
  for (int i = 0; i < 6; ++i) {
    Vec3 normal(0);
    normal[i / 2] = i % 2 == 0 ? 1 : -1;
    const HalfSpace space{normal, glm::dot(normal, i % 2 == 0 ? box.max : box.min)};
    add_side(cell, {no_cell, space, square_on(space, own, reach)});
  }
  std::vector<std::pair<double, CellId>> others;
  for (const CellId other : cells_near(grown({own, own}, size_ / 2.0)))
    if (other != id) others.emplace_back(glm::length((site(other) - own) / size_), other);
  std::ranges::sort(others);
  for (const auto& [distance, other] : others) {
    // Distances count in boxes, so that a lattice of long boxes gives long cells.
    const Vec3 normal = glm::normalize((site(other) - own) / (size_ * size_));
    const HalfSpace space{normal, glm::dot(normal, (site(other) + own) / 2.0)};
    if (reaches_beyond(cell, space)) add_side(cell, {other, space, square_on(space, own, reach)});
  }
  for (const VoronoiCell::Side& side : cell.sides)
    for (const LabelledCorner& corner : side.outline) cell.box.include(corner.point);
  return cell;
}

}  // namespace pfl
