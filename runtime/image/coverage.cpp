#include "runtime/image/coverage.h"

#include <algorithm>
#include <cmath>

namespace pfl {
namespace {

/// The pixels along one side that the stretch between two places touches.
struct PixelRange {
  std::size_t first, end;

  PixelRange(double from, double to, std::size_t length)
      : first(static_cast<std::size_t>(std::clamp(from, 0.0, static_cast<double>(length)))),
        end(static_cast<std::size_t>(std::clamp(std::ceil(to), 0.0, static_cast<double>(length)))) {}
};

/// A straight piece of a stroke, in pixels.
struct Dash {
  Vec2 from, along;
  double first_radius, last_radius;

  double reach() const { return std::max(first_radius, last_radius) + 1; }

  /// The overlap of the line's cross-section with the pixel's.
  float cover_at(Vec2 point) const {
    const double squared_length = glm::dot(along, along);
    const double t = squared_length > 0 ? std::clamp(glm::dot(point - from, along) / squared_length, 0.0, 1.0) : 0;
    const double radius = first_radius + (last_radius - first_radius) * t;
    const double distance = glm::length(point - from - along * t);
    return static_cast<float>(std::min(distance + 0.5, radius) - std::max(distance - 0.5, -radius));
  }

  /// Those that are near it in a row, so that a long diagonal does not cost its whole box.
  PixelRange columns_at(double y, std::size_t width) const {
    const auto x_at = [&](double level, double if_flat) {
      return from.x + along.x * (along.y == 0 ? if_flat : std::clamp((level - from.y) / along.y, 0.0, 1.0));
    };
    const double a = x_at(y - reach(), 0);
    const double b = x_at(y + reach(), 1);
    return {std::min(a, b) - reach(), std::max(a, b) + reach(), width};
  }

  Vec2 low() const { return glm::min(from, from + along) - reach(); }
  Vec2 high() const { return glm::max(from, from + along) + reach(); }
};

void draw(Grid& grid, const Dash& dash, const Budget& budget) {
  budget.poll();
  const PixelRange rows(dash.low().y, dash.high().y, grid.size.height);
  for (std::size_t y = rows.first; y < rows.end; ++y) {
    const PixelRange columns = dash.columns_at(static_cast<double>(y) + 0.5, grid.size.width);
    for (std::size_t x = columns.first; x < columns.end; ++x)
      *grid.at(x, y) = std::max(*grid.at(x, y), dash.cover_at(extent_of({x, y}) + 0.5));
  }
}

void draw_wrapped(Grid& grid, const Dash& dash, const Budget& budget) {
  const Vec2 extent = extent_of(grid.size);
  const glm::ivec2 first(glm::floor(dash.low() / extent));
  const glm::ivec2 last(glm::floor(dash.high() / extent));
  for (int y = first.y; y <= last.y; ++y)
    for (int x = first.x; x <= last.x; ++x)
      draw(grid, {dash.from - Vec2(x, y) * extent, dash.along, dash.first_radius, dash.last_radius}, budget);
}

/// From its top down, in pixels.
struct Edge {
  Vec2 top, bottom;
  int winding;
};

std::vector<Edge> edges_of(std::span<const std::vector<Vec2>> rings, Vec2 extent) {
  std::vector<Edge> edges;
  for (const std::vector<Vec2>& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 a = ring[i] * extent;
      const Vec2 b = ring[(i + 1) % ring.size()] * extent;
      if (a.y != b.y) edges.push_back(a.y < b.y ? Edge{a, b, 1} : Edge{b, a, -1});
    }
  }
  return edges;
}

/// Adds what is inside along one level line, exactly.
void add_scanline(std::span<float> row, std::span<const Edge> edges, double y, double weight) {
  std::vector<std::pair<double, int>> crossings;
  for (const auto& [top, bottom, winding] : edges)
    if (top.y <= y && y < bottom.y)
      crossings.emplace_back(top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y)), winding);
  std::ranges::sort(crossings);
  int winding = 0;
  for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
    winding += crossings[i].second;
    if (winding == 0) continue;
    const double from = crossings[i].first;
    const double to = crossings[i + 1].first;
    const PixelRange columns(from, to, row.size());
    for (std::size_t x = columns.first; x < columns.end; ++x) {
      const auto left = static_cast<double>(x);
      row[x] += static_cast<float>((std::min(to, left + 1) - std::max(from, left)) * weight);
    }
  }
}

}  // namespace

Grid stroke_coverage(ImageSize size, std::span<const PenStroke> strokes, bool wraps, const Budget& budget) {
  Grid grid(size);
  const Vec2 extent = extent_of(size);
  for (const auto& [points, widths] : strokes) {
    // A single point makes a dot.
    for (std::size_t end = points.size() == 1 ? 0 : 1; end < points.size(); ++end) {
      const std::size_t start = std::max<std::size_t>(end, 1) - 1;
      const Dash dash{points[start] * extent, (points[end] - points[start]) * extent,
                      widths[start % widths.size()] * extent.x / 2, widths[end % widths.size()] * extent.x / 2};
      (wraps ? draw_wrapped : draw)(grid, dash, budget);
    }
  }
  return grid;
}

Grid ring_coverage(ImageSize size, std::span<const std::vector<Vec2>> rings, const Budget& budget) {
  constexpr int scanlines = 16;
  Grid grid(size);
  const std::vector<Edge> edges = edges_of(rings, extent_of(size));
  std::vector<Edge> in_row;
  for (std::size_t y = 0; y < size.height; ++y) {
    budget.poll();
    const auto top = static_cast<double>(y);
    in_row.clear();
    std::ranges::copy_if(edges, std::back_inserter(in_row),
                         [&](const Edge& edge) { return edge.top.y < top + 1 && edge.bottom.y > top; });
    for (int line = 0; line < scanlines; ++line)
      add_scanline({grid.at(0, y), size.width}, in_row, top + (line + 0.5) / scanlines, 1.0 / scanlines);
  }
  return grid;
}

}  // namespace pfl
