#include "runtime/geometry/outline_triangles.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "runtime/geometry/outline_geos.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl {
namespace {

/// Gives equal points one index.
class TriangulationBuilder {
 public:
  explicit TriangulationBuilder(const Outline& outline) {
    for (const Ring& ring : outline.rings) {
      for (const Vec2& point : ring) {
        indices_.try_emplace({point.x, point.y}, static_cast<std::uint32_t>(result.points.size()));
        result.points.push_back(point);
      }
    }
  }

  void add(const Vec2& a, const Vec2& b, const Vec2& c) {
    if (wedge(b - a, c - a) > 0) result.triangles.push_back({index_of(a), index_of(b), index_of(c)});
  }

  Triangulation result;

 private:
  std::uint32_t index_of(const Vec2& point) {
    const auto [found, is_new] =
        indices_.try_emplace({point.x, point.y}, static_cast<std::uint32_t>(result.points.size()));
    if (is_new) result.points.push_back(point);
    return found->second;
  }

  std::map<std::pair<double, double>, std::uint32_t> indices_;
};

bool is_convex(const Ring& ring) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2& corner = ring[(i + 1) % ring.size()];
    if (wedge(corner - ring[i], ring[(i + 2) % ring.size()] - corner) <= 0) return false;
  }
  return true;
}

Triangulation fan_of(const Ring& ring) {
  Triangulation fan{.points = ring};
  for (std::uint32_t i = 2; i < ring.size(); ++i) fan.triangles.push_back({0, i - 1, i});
  return fan;
}

/// A quad for each edge, if the one hole has a corner for each corner of the outline, as that of a frame or a parapet
/// has. The corners of such a quad lie on a circle, and GEOS then flips its diagonal back and forth hundreds of times.
std::optional<Triangulation> band(const Outline& outline) {
  if (outline.rings.size() != 2 || outline.rings[0].size() != outline.rings[1].size()) return std::nullopt;
  const Ring& outer = outline.rings[0];
  const Ring& hole = outline.rings[1];
  const auto count = static_cast<std::uint32_t>(outer.size());
  const auto nearest = std::ranges::min_element(hole, {}, [&](const Vec2& at) { return glm::distance(at, outer[0]); });
  const auto opposite = [&](std::uint32_t corner) {
    return count + (static_cast<std::uint32_t>(nearest - hole.begin()) + count - corner) % count;
  };
  Triangulation quads{.points = outer};
  quads.points.insert(quads.points.end(), hole.begin(), hole.end());
  for (std::uint32_t corner = 0; corner < count; ++corner) {
    const std::uint32_t next = (corner + 1) % count;
    quads.triangles.push_back({corner, next, opposite(next)});
    quads.triangles.push_back({corner, opposite(next), opposite(corner)});
  }
  // Their free edges are the two rings, so they cover the outline exactly if none is turned over.
  const auto is_sound = [&](const Triangle& t) {
    const Vec2 first = quads.points[t[1]] - quads.points[t[0]];
    const Vec2 second = quads.points[t[2]] - quads.points[t[0]];
    return wedge(first, second) > 1e-9 * glm::length(first) * glm::length(second);
  };
  return std::ranges::all_of(quads.triangles, is_sound) ? std::optional(std::move(quads)) : std::nullopt;
}

/// Nothing if GEOS gives up, or if its triangles do not add up to the outline.
std::optional<Triangulation> delaunay(const Outline& outline) {
  // GEOS walks the whole outline for each hole, which takes seconds from here on.
  constexpr std::size_t most_steps = 10'000'000;
  if (outline.rings.size() * point_count(outline) > most_steps) return std::nullopt;
  const GeosGeometry polygon = to_geos(outline);
  const GeosGeometry pieces(polygon ? GEOSConstrainedDelaunayTriangulation_r(geos(), polygon.get()) : nullptr);
  if (!pieces) return std::nullopt;
  TriangulationBuilder builder(outline);
  double covered = 0;
  for (const Outline& piece : from_geos(*pieces)) {
    const Ring& corners = piece.rings[0];
    builder.add(corners[0], corners[1], corners[2]);
    covered += ring_area(corners);
  }
  const double area = outline_area(outline);
  if (std::abs(covered - area) > 1e-10 * area) return std::nullopt;
  return std::move(builder.result);
}

struct Span {
  Vec2 left, right;

  Vec2 at(double x) const {
    if (x == right.x) return right;
    return {x, left.y + (right.y - left.y) * ((x - left.x) / (right.x - left.x))};
  }
};

/// The edges that are not upright, from left to right.
std::vector<Span> spans_of(const Outline& outline) {
  std::vector<Span> spans;
  for (const Ring& ring : outline.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2& from = ring[i];
      const Vec2& to = ring[(i + 1) % ring.size()];
      if (from.x != to.x) spans.push_back(from.x < to.x ? Span{from, to} : Span{to, from});
    }
  }
  std::ranges::stable_sort(spans, {}, [](const Span& span) { return span.left.x; });
  return spans;
}

/// The strips between two edges are one trapezium for as long as those stay neighbours.
class StripCutter {
 public:
  explicit StripCutter(const Outline& outline) : builder_(outline), spans_(spans_of(outline)) {}

  Triangulation cut() && {
    std::vector<double> stops;
    stops.reserve(builder_.result.points.size());
    for (const Vec2& point : builder_.result.points) stops.push_back(point.x);
    std::ranges::sort(stops);
    stops.erase(std::ranges::unique(stops).begin(), stops.end());
    for (std::size_t i = 0; i < stops.size(); ++i) advance(stops[i], stops[std::min(i + 1, stops.size() - 1)]);
    return std::move(builder_.result);
  }

 private:
  /// From the lower and the upper edge to where the trapezium starts.
  using Open = std::map<std::pair<std::size_t, std::size_t>, double>;

  void advance(double x, double next_x) {
    std::erase_if(crossing_, [&](std::size_t span) { return spans_[span].right.x <= x; });
    while (next_span_ < spans_.size() && spans_[next_span_].left.x <= x) crossing_.push_back(next_span_++);
    std::ranges::stable_sort(crossing_, {},
                             [&](std::size_t span) { return spans_[span].at(x).y + spans_[span].at(next_x).y; });
    Open still_open;
    for (std::size_t i = 1; i < crossing_.size(); i += 2) {
      const std::pair edges(crossing_[i - 1], crossing_[i]);
      const auto earlier = open_.extract(edges);
      still_open[edges] = earlier ? earlier.mapped() : x;
    }
    for (const auto& [edges, start] : open_) {
      const Span& lower = spans_[edges.first];
      const Span& upper = spans_[edges.second];
      builder_.add(lower.at(start), lower.at(x), upper.at(x));
      builder_.add(lower.at(start), upper.at(x), upper.at(start));
    }
    open_ = std::move(still_open);
  }

  TriangulationBuilder builder_;
  std::vector<Span> spans_;
  std::size_t next_span_ = 0;
  std::vector<std::size_t> crossing_;
  Open open_;
};

}  // namespace

Triangulation triangulate_outline(const Outline& outline) {
  if (outline.rings.size() == 1 && is_convex(outline.rings[0])) return fan_of(outline.rings[0]);
  if (std::optional<Triangulation> quads = band(outline)) return std::move(*quads);
  if (std::optional<Triangulation> triangulation = delaunay(outline)) return std::move(*triangulation);
  return triangulate_in_strips(outline);
}

Triangulation triangulate_in_strips(const Outline& outline) { return StripCutter(outline).cut(); }

}  // namespace pfl
