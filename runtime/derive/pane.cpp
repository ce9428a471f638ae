#include "runtime/derive/pane.h"

#include <algorithm>

#include "runtime/geometry/box_index.h"

namespace pfl {
namespace {

/// The same for both ways along an edge, so that the faces that share it agree.
Vec3 passage(Vec3 a, Vec3 b, double depth) {
  if (a.z > b.z) std::swap(a, b);
  return a + (b - a) * ((depth - a.z) / (b.z - a.z));
}

std::vector<Vec3> clipped(std::span<const Vec3> ring, double depth, bool keeps_beyond) {
  std::vector<Vec3> kept;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec3& from = ring[i];
    const Vec3& to = ring[(i + 1) % ring.size()];
    if ((from.z > depth) == keeps_beyond) kept.push_back(from);
    if ((from.z > depth) != (to.z > depth)) kept.push_back(passage(from, to, depth));
  }
  return kept;
}

}  // namespace

Cover Pane::cover() const {
  const Vec2 size = box.size();
  const double sliver = std::max(std::min(flush, std::min(size.x, size.y) / 16), (size.x + size.y) * 1e-12);
  // What only touches the rim hides nothing.
  Cover result(Vec2(box.min) + 2 * sliver, Vec2(box.max) - 2 * sliver, sliver);
  for (const std::vector<Vec3>& ring : rings) result.add_ring(Cover::subject, ring);
  return result;
}

std::vector<Vec3> between_depths(std::span<const Vec3> ring, double least, double most) {
  return clipped(clipped(ring, least, true), most, false);
}

void add_passages(std::span<const Vec3> ring, double depth, std::vector<Vec2>& points) {
  for (std::size_t i = 0; i < ring.size(); ++i)
    if (const Vec3& next = ring[(i + 1) % ring.size()]; (ring[i].z > depth) != (next.z > depth))
      points.emplace_back(passage(ring[i], next, depth));
}

bool solid_contains(const Form& solid, const Vec3& point) {
  const Vec3 local = solid.frame.local(point);
  if (!touches({Vec3(0), solid.size}, {local, local})) return false;
  if (!solid.faces) return true;
  std::vector<Vec2> ends;
  for (const Face& face : solid.faces->faces)
    for (const std::vector<Vec3>& ring : face.rings) add_passages(ring, local.z, ends);
  bool is_inside = false;
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    const Vec2& a = ends[i];
    const Vec2& b = ends[i + 1];
    if ((a.x > local.x) != (b.x > local.x) && a.y + (b.y - a.y) * (local.x - a.x) / (b.x - a.x) < local.y)
      is_inside = !is_inside;
  }
  return is_inside;
}

}  // namespace pfl
