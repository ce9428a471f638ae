// Finds, among many points, the nearest to another.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

/// A k-d tree in one array: the middle of each range divides it.
class PointIndex {
 public:
  explicit PointIndex(std::span<const Vec3> points) {
    entries_.reserve(points.size());
    for (const Vec3& point : points) entries_.push_back({point, static_cast<std::uint32_t>(entries_.size())});
    build(entries_);
  }

  /// The number of the nearest point that `is_wanted` takes. Of equally near ones, the lowest.
  template <typename Filter>
  std::optional<std::uint32_t> nearest(const Vec3& point, double within, const Filter& is_wanted) const {
    Found found{within * within};
    search(entries_, point, is_wanted, found);
    return found.number;
  }
  /// There must be one.
  std::uint32_t nearest(const Vec3& point) const {
    return nearest(point, std::numeric_limits<double>::infinity(), [](std::uint32_t) { return true; }).value_or(0);
  }

 private:
  struct Entry {
    Vec3 point;
    std::uint32_t number;
    int axis = 0;
  };
  struct Found {
    double squared_distance;
    std::optional<std::uint32_t> number;
  };

  static void build(std::span<Entry> entries) {
    if (entries.size() < 2) return;
    Bounds bounds;
    for (const Entry& entry : entries) bounds.include(entry.point);
    const Vec3 size = bounds.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::span<Entry> low = entries.first(entries.size() / 2);
    std::ranges::nth_element(entries, low.end(), {}, [axis](const Entry& entry) { return entry.point[axis]; });
    entries[low.size()].axis = axis;
    build(low);
    build(entries.subspan(low.size() + 1));
  }

  template <typename Filter>
  static void search(std::span<const Entry> entries, const Vec3& point, const Filter& is_wanted, Found& found) {
    if (entries.empty()) return;
    const std::size_t half = entries.size() / 2;
    const Entry& middle = entries[half];
    const Vec3 way = point - middle.point;
    const double squared = glm::dot(way, way);
    const bool wins_tie = squared == found.squared_distance && (!found.number || middle.number < *found.number);
    if ((squared < found.squared_distance || wins_tie) && is_wanted(middle.number)) found = {squared, middle.number};
    const double beyond = way[middle.axis];
    search(beyond < 0 ? entries.first(half) : entries.subspan(half + 1), point, is_wanted, found);
    if (beyond * beyond <= found.squared_distance)
      search(beyond < 0 ? entries.subspan(half + 1) : entries.first(half), point, is_wanted, found);
  }

  std::vector<Entry> entries_;
};

}  // namespace pfl
