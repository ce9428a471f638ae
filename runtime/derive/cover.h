// How much of a region of the plane other regions cover, without sampling: the plane is cut into trapezoids that no
// edge runs through.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/math/vectors.h"

namespace pfl {

enum class Occlusion : std::uint8_t { None, Part, Full };

/// Of a whole, from those of two of its parts.
constexpr Occlusion together(Occlusion a, Occlusion b) { return a == b ? a : Occlusion::Part; }

/// Each region is a set of edges that close, and holds the points that have an odd number of them below.
class Cover {
 public:
  using Region = std::uint32_t;
  /// The region that is asked about.
  static constexpr Region subject = 0;

  /// Looks only between these corners. Whatever is narrower than `sliver` is rounding.
  Cover(const Vec2& low, const Vec2& high, double sliver);

  Region new_region() { return region_count_++; }
  void add_edge(Region region, Vec2 from, Vec2 to);
  /// Ignores z.
  void add_ring(Region region, std::span<const Vec3> ring);
  /// A region just wide enough to count.
  void add_line(const Vec2& from, const Vec2& to);

  /// `is_hidden`, if given, is asked about the middle of each trapezoid of the subject that no region covers.
  Occlusion measure(const Budget& budget, const std::function<bool(const Vec2&)>& is_hidden = {});

 private:
  struct Edge {
    Vec2 left, right;
    Region region;

    double y_at(double x) const { return left.y + (right.y - left.y) * ((x - left.x) / (right.x - left.x)); }
  };
  class Sweep;

  /// Of the top and bottom of what is looked at.
  static constexpr Region window = 1;

  Vec2 low_, high_;
  double sliver_;
  Region region_count_ = 2;
  std::vector<Edge> edges_;
};

}  // namespace pfl
