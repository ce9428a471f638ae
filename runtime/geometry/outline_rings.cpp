#include "runtime/geometry/outline_rings.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <tuple>

#include "runtime/geometry/crossings.h"

namespace pfl {
namespace {

/// Takes the flattest point out of a ring again and again, so that the result does not depend on where it starts.
class Straightener {
 public:
  Straightener(const Ring& ring, const Straightness& straightness)
      : ring_(ring), straightness_(straightness), links_(ring.size()) {
    for (std::size_t i = 0; i < ring.size(); ++i)
      links_[i] = {.before = (i + ring.size() - 1) % ring.size(), .after = (i + 1) % ring.size()};
    if (straightness.bend_sine > 0) find_curves();
    for (std::size_t i = 0; i < ring.size(); ++i) judge(i);
  }

  std::vector<std::size_t> corners() && {
    for (std::size_t left = ring_.size(); !queue_.empty(); --left) {
      if (left <= 3) return {};
      drop(std::get<3>(*queue_.begin()));
    }
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < ring_.size(); ++i)
      if (!links_[i].is_dropped) kept.push_back(i);
    return kept;
  }

 private:
  struct Link {
    std::size_t before = 0, after = 0;
    double height = 0;
    /// At most how far the points that were dropped between this and the next are from that edge.
    double error = 0;
    bool is_on_curve = false, is_dropped = false;
  };
  using Entry = std::tuple<double, double, double, std::size_t>;

  Entry entry(std::size_t i) const { return {links_[i].height, ring_[i].x, ring_[i].y, i}; }

  /// 1 or -1 for a slight bend to the left or the right, and else 0.
  int slight_bend_at(std::size_t i) const {
    const Vec2 in = ring_[i] - ring_[links_[i].before];
    const Vec2 out = ring_[links_[i].after] - ring_[i];
    const double turn = wedge(in, out);
    if (glm::dot(in, out) <= 0 || std::abs(turn) >= straightness_.bend_sine * glm::length(in) * glm::length(out))
      return 0;
    return (turn > 0) - (turn < 0);
  }

  /// Errors bend a line this way and that, and a curve always the same way.
  void find_curves() {
    constexpr std::size_t least_run = 6;
    const std::size_t count = ring_.size();
    std::size_t run = 0;
    int last = 0;
    for (std::size_t i = 0; i < count + least_run; ++i) {
      const int bend = slight_bend_at(i % count);
      run = bend != 0 && bend == last ? run + 1 : 1;
      last = bend;
      for (std::size_t back = 0; run >= least_run && back < least_run; ++back)
        links_[(i - back) % count].is_on_curve = true;
    }
  }

  void judge(std::size_t i) {
    Link& link = links_[i];
    if (link.is_on_curve) return;
    queue_.erase(entry(i));
    const Vec2 in = ring_[i] - ring_[link.before];
    const Vec2 out = ring_[link.after] - ring_[i];
    // Measured against the longest side, the tip of a spike without width is flat too.
    const double longest = std::max({glm::length(in + out), glm::length(in), glm::length(out)});
    const double doubled_area = std::abs(wedge(in, out));
    link.height = (longest == 0 ? 0 : doubled_area / longest) + std::max(link.error, links_[link.before].error);
    if (link.height <= straightness_.distance || (link.height <= straightness_.bend_distance && slight_bend_at(i) != 0))
      queue_.insert(entry(i));
  }

  void drop(std::size_t i) {
    queue_.erase(entry(i));
    Link& link = links_[i];
    link.is_dropped = true;
    links_[link.before].after = link.after;
    links_[link.before].error = link.height;
    links_[link.after].before = link.before;
    judge(link.before);
    judge(link.after);
  }

  const Ring& ring_;
  Straightness straightness_;
  std::vector<Link> links_;
  std::set<Entry> queue_;
};

/// A hole may touch the ring around it at a vertex, but not along an edge.
bool surrounds(const Ring& outer, const Ring& hole) {
  constexpr double uneven_share = 0.437;
  return ring_contains(outer, glm::mix(hole[0], hole[1], uneven_share));
}

}  // namespace

double ring_area(const Ring& ring) {
  double doubled = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) doubled += wedge(ring[i - 1] - ring[0], ring[i] - ring[0]);
  return doubled / 2;
}

double outline_area(const Outline& outline) {
  double area = 0;
  for (const Ring& ring : outline.rings) area += ring_area(ring);
  return area;
}

std::size_t point_count(const Outline& outline) {
  std::size_t count = 0;
  for (const Ring& ring : outline.rings) count += ring.size();
  return count;
}

Bounds outline_bounds(std::span<const Outline> outlines) {
  Bounds bounds;
  for (const Outline& outline : outlines)
    for (const Ring& ring : outline.rings)
      for (const Vec2& point : ring) bounds.include(Vec3(point, 0));
  return bounds;
}

Vec2 outline_centroid(const Outline& outline) {
  const Vec2 origin = outline.rings[0][0];
  Vec2 moment(0);
  for (const Ring& ring : outline.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 from = ring[i] - origin;
      const Vec2 to = ring[(i + 1) % ring.size()] - origin;
      moment += (from + to) * wedge(from, to);
    }
  }
  return origin + moment / (6 * outline_area(outline));
}

Outline rectangle_outline(const Vec2& low, const Vec2& high) {
  return {{Ring{low, {high.x, low.y}, high, {low.x, high.y}}}};
}

bool ring_contains(const Ring& ring, const Vec2& point) {
  bool is_inside = false;
  for (std::size_t i = 0; i < ring.size(); ++i)
    if (ray_meets(point, ring[i], ring[(i + 1) % ring.size()])) is_inside = !is_inside;
  return is_inside;
}

bool outline_contains(const Outline& outline, const Vec2& point, double tolerance) {
  bool is_inside = false;
  for (const Ring& ring : outline.rings) {
    is_inside = is_inside != ring_contains(ring, point);
    for (std::size_t i = 0; i < ring.size(); ++i)
      if (distance_to_segment(point, ring[i], ring[(i + 1) % ring.size()]) <= tolerance) return true;
  }
  return is_inside;
}

std::vector<std::size_t> corners_of(const Ring& ring, const Straightness& straightness) {
  if (ring.size() < 3) return {};
  std::vector<std::size_t> corners = Straightener(ring, straightness).corners();
  const auto place = [&](std::size_t i) { return std::pair(ring[i].x, ring[i].y); };
  std::ranges::rotate(corners, std::ranges::min_element(corners, {}, place));
  return corners;
}

Outline straightened(const Outline& outline, const Straightness& straightness) {
  Outline result;
  for (const Ring& ring : outline.rings) {
    Ring kept;
    for (const std::size_t corner : corners_of(ring, straightness)) kept.push_back(ring[corner]);
    if (!kept.empty()) result.rings.push_back(std::move(kept));
    if (result.rings.empty()) break;
  }
  return result;
}

std::vector<std::vector<std::size_t>> nest_rings(std::span<const Ring> rings) {
  std::vector<double> areas;
  std::vector<std::vector<std::size_t>> nests;
  for (std::size_t i = 0; i < rings.size(); ++i)
    if (areas.emplace_back(ring_area(rings[i])) > 0) nests.push_back({i});
  for (std::size_t hole = 0; hole < rings.size(); ++hole) {
    if (areas[hole] >= 0) continue;
    std::vector<std::size_t>* smallest = nullptr;
    for (std::vector<std::size_t>& nest : nests) {
      const double area = areas[nest[0]];
      if (area <= -areas[hole] || (smallest && area >= areas[smallest->front()])) continue;
      if (nests.size() == 1 || surrounds(rings[nest[0]], rings[hole])) smallest = &nest;
    }
    if (smallest) smallest->push_back(hole);
  }
  return nests;
}

}  // namespace pfl
