#include "runtime/geometry/plan_hull.h"

#include <algorithm>
#include <tuple>

#include "runtime/math/planar.h"

namespace pfl {
namespace {

TurnedRectangle rectangle_along(const Ring& hull, const Vec2& axis) {
  const Vec2 across = left_of(axis);
  Vec2 low(std::numeric_limits<double>::infinity());
  Vec2 high = -low;
  for (const Vec2& point : hull) {
    const Vec2 turned(glm::dot(point, axis), glm::dot(point, across));
    low = glm::min(low, turned);
    high = glm::max(high, turned);
  }
  const Vec2 middle = (low + high) / 2.0;
  const Vec2 size = high - low;
  const Vec2 center = axis * middle.x + across * middle.y;
  return size.x >= size.y ? TurnedRectangle{center, axis, size} : TurnedRectangle{center, across, {size.y, size.x}};
}

}  // namespace

// Andrew's monotone chain.
Ring convex_hull(std::vector<Vec2> points) {
  std::ranges::sort(points, {}, [](const Vec2& point) { return std::tie(point.x, point.y); });
  points.erase(std::ranges::unique(points).begin(), points.end());
  if (points.size() < 3) return points;
  Ring hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = hull.size();
    for (const Vec2& point : points) {
      while (hull.size() >= start + 2 && doubled_area(hull[hull.size() - 2], hull.back(), point) <= 1e-12)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

TurnedRectangle smallest_rectangle(const Ring& hull) {
  constexpr std::size_t most_sides_tried = 128;
  if (hull.empty()) return {};
  TurnedRectangle best = rectangle_along(hull, {1, 0});
  for (std::size_t i = 0; hull.size() > 1 && i < hull.size(); i += hull.size() / most_sides_tried + 1) {
    const TurnedRectangle tried = rectangle_along(hull, glm::normalize(hull[(i + 1) % hull.size()] - hull[i]));
    // Rounding must not choose among the equal rectangles of something round.
    if (tried.size.x * tried.size.y < best.size.x * best.size.y * 0.999) best = tried;
  }
  return best;
}

}  // namespace pfl
