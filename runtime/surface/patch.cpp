#include "runtime/surface/patch.h"

#include <algorithm>
#include <cmath>

namespace pfl::baking {
namespace {

constexpr int widest_padding = 4;
constexpr double most_steps = longest_page_side - 2 * widest_padding - 4;

Bounds bounds_of(const Canvas& canvas, const Chart& chart) {
  Bounds bounds;
  for (const Facet& facet : chart.facets) {
    const Corners corners = canvas.place.corners(facet.triangle);
    for (const glm::vec2& weights : facet.weights) bounds.include(point_at(corners, weights));
  }
  return bounds;
}

double texels_at(std::span<Patch> patches, double factor) {
  double texels = 0;
  for (Patch& patch : patches) {
    const double highest = most_steps / std::max(patch.chart.size.x, patch.chart.size.y);
    patch.density = std::min(patch.wanted, highest) * std::min(factor * patch.weight, 1.0);
    const Vec2 room(patch.room());
    texels += room.x * room.y;
  }
  return texels;
}

}  // namespace

Patch::Patch(const Canvas& whole, Chart own_chart, double wanted_density)
    : canvas(&whole), chart(std::move(own_chart)), bounds(bounds_of(whole, chart)), wanted(wanted_density) {}

Patch Patch::piece(Chart own_chart) const {
  Patch part(*canvas, std::move(own_chart), wanted);
  part.weight = weight;
  part.density = density;
  part.is_overlay = is_overlay;
  part.is_filtered = is_filtered;
  return part;
}

glm::ivec2 Patch::steps() const { return glm::clamp(glm::ceil(chart.size * density - 0.01), 1.0, most_steps); }

int Patch::padding() const {
  const glm::ivec2 size = steps();
  const int shorter = std::min(size.x, size.y);
  if (std::max(size.x, size.y) <= 3) return 0;
  if (shorter < 12) return 1;
  return shorter < 64 ? 2 : widest_padding;
}

Chart part_within(const Patch& patch, const Bounds& box) {
  if (!touches(patch.bounds, box)) return {};
  Chart part = patch.chart;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cut = [&](double limit, double side) {
      part = clipped(part, [&](const Vec2&, std::uint32_t triangle, const Vec2& weights) {
        return (point_at(patch.canvas->place.corners(triangle), weights)[axis] - limit) * side;
      });
    };
    if (box.min[axis] > patch.bounds.min[axis]) cut(box.min[axis], 1);
    if (box.max[axis] < patch.bounds.max[axis]) cut(box.max[axis], -1);
  }
  return part;
}

double share_out(std::span<Patch> patches, double texels, double finest) {
  // In steps, so that a small change of the scene mostly leaves the other objects' texels as they were.
  constexpr double step = 0.92;
  std::array<double, 192> factors{128.0};
  for (std::size_t i = 1; i < factors.size(); ++i) factors[i] = factors[i - 1] * step;
  auto* const chosen = std::partition_point(factors.begin(), factors.end() - 1, [&](double factor) {
    return factor > finest || texels_at(patches, factor) > texels;
  });
  texels_at(patches, *chosen);
  return *chosen;
}

std::vector<std::size_t> runs_of(std::span<const Patch> patches, double cost,
                                 const std::function<double(const Patch&)>& cost_of) {
  std::vector<std::size_t> starts;
  double sum = 0;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    if (i == 0 || sum >= cost || patches[i].canvas != patches[i - 1].canvas) {
      starts.push_back(i);
      sum = 0;
    }
    sum += cost_of(patches[i]);
  }
  starts.push_back(patches.size());
  return starts;
}

}  // namespace pfl::baking
