#include "runtime/surface/tiles.h"

#include <algorithm>
#include <cmath>

#include "runtime/math/planar.h"

namespace pfl::baking {
namespace {

constexpr int tile_side = 64;
/// In texels. A lookup on the chart reads none that is farther from it.
constexpr double rim = 1.5;

/// Of the second and third corners, for the point of the triangle's edges that is nearest.
Vec2 nearest_on_edges(const std::array<Vec2, 3>& corners, const Vec2& point) {
  constexpr std::array<Vec2, 3> weights{{{0, 0}, {1, 0}, {0, 1}}};
  Vec2 best(0);
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2 edge = corners[(i + 1) % 3] - corners[i];
    const double share = std::clamp(glm::dot(point - corners[i], edge) / glm::dot(edge, edge), 0.0, 1.0);
    const Vec2 away = corners[i] + edge * share - point;
    if (glm::dot(away, away) < least) {
      least = glm::dot(away, away);
      best = glm::mix(weights[i], weights[(i + 1) % 3], share);
    }
  }
  return best;
}

Vec2 texels_to_the_metre(const Patch& patch) { return Vec2(patch.steps()) / patch.chart.size; }

std::array<Vec2, 3> scaled_corners(const Facet& facet, const Vec2& scale) {
  return {facet.corners[0] * scale, facet.corners[1] * scale, facet.corners[2] * scale};
}

/// Makes the spots of one facet.
struct FacetMap {
  FacetMap(const Patch& patch, const Facet& mapped)
      : facet(&mapped),
        flat(texel_corners(patch, mapped)),
        corners(patch.canvas->place.corners(mapped.triangle)),
        to_weights(glm::inverse(glm::dmat2(flat[1] - flat[0], flat[2] - flat[0]))) {}

  Spot spot_at(const Vec2& texel) const {
    // Right on an edge, a texture that is a palette would give the colour of the next field.
    constexpr double inset = 1e-4;
    const Vec2 own = to_weights * (texel - flat[0]);
    const bool is_inside = own.x >= 0 && own.y >= 0 && own.x + own.y <= 1;
    const Vec2 kept = glm::mix(is_inside ? own : nearest_on_edges(flat, texel), Vec2(1.0 / 3), inset);
    return {facet->triangle, facet->weights_at(kept), point_at(corners, facet->weights_at(own))};
  }

  const Facet* facet;
  std::array<Vec2, 3> flat;
  Corners corners;
  glm::dmat2 to_weights;
};

}  // namespace

std::array<Vec2, 3> texel_corners(const Patch& patch, const Facet& facet) {
  return scaled_corners(facet, texels_to_the_metre(patch));
}

TileSpots::TileSpots(const Tile& tile, std::vector<Spot>& spots)
    : low_(glm::max(tile.low - 1, 0)),
      high_(glm::min(tile.high + 1, tile.patch->steps())),
      texels_(index_of(high_.x, high_.y) + 1, {.distance = rim}) {
  const Patch& patch = *tile.patch;
  const std::vector<Facet>& facets = patch.chart.facets;
  const Vec2 scale = texels_to_the_metre(patch);
  for (std::uint32_t i = 0; i < facets.size(); ++i) claim(i, scaled_corners(facets[i], scale));
  std::optional<FacetMap> map;
  for (int y = low_.y; y <= high_.y; ++y) {
    for (int x = low_.x; x <= high_.x; ++x) {
      Texel& texel = texels_[index_of(x, y)];
      if (texel.distance >= rim) continue;
      if (!map || map->facet != &facets[texel.facet]) map.emplace(patch, facets[texel.facet]);
      texel.spot = static_cast<std::uint32_t>(spots.size());
      spots.push_back(map->spot_at({x, y}));
    }
  }
}

void TileSpots::claim(std::uint32_t facet, const std::array<Vec2, 3>& corners) {
  const Vec2 least = glm::min(corners[0], glm::min(corners[1], corners[2]));
  const Vec2 most = glm::max(corners[0], glm::max(corners[1], corners[2]));
  const glm::ivec2 from = glm::max(glm::ivec2(glm::ceil(least - rim)), low_);
  const glm::ivec2 to = glm::min(glm::ivec2(glm::floor(most + rim)), high_);
  if (from.x > to.x || from.y > to.y) return;
  const double side = wedge(corners[1] - corners[0], corners[2] - corners[0]) < 0 ? -1 : 1;
  // Each gives the distance beyond one edge.
  std::array<Vec3, 3> lines{};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2 along = glm::normalize(corners[(i + 1) % 3] - corners[i]) * side;
    lines[i] = {along.y, -along.x, wedge(along, corners[i])};
  }
  for (int y = from.y; y <= to.y; ++y) {
    for (int x = from.x; x <= to.x; ++x) {
      const Vec3 point(x, y, 1);
      // Near a sharp corner the lines say too little, but the bounds do not.
      const auto distance =
          static_cast<float>(std::max({glm::dot(lines[0], point), glm::dot(lines[1], point), glm::dot(lines[2], point),
                                       least.x - point.x, point.x - most.x, least.y - point.y, point.y - most.y}));
      if (Texel& texel = texels_[index_of(x, y)]; distance < texel.distance) texel = {no_id, facet, distance};
    }
  }
}

TileSpots::Texel TileSpots::at(const glm::ivec2& texel) const {
  const bool is_held = texel.x >= low_.x && texel.y >= low_.y && texel.x <= high_.x && texel.y <= high_.y;
  return is_held ? texels_[index_of(texel.x, texel.y)] : Texel();
}

std::vector<std::vector<Tile>> tiles_of(std::span<const Patch> patches) {
  std::vector<std::vector<Tile>> groups;
  int texels = 0;
  const auto is_alike = [](const Patch& a, const Patch& b) { return a.canvas == b.canvas && a.density == b.density; };
  for (const Patch& patch : patches) {
    const glm::ivec2 last = patch.steps();
    for (int y = 0; y <= last.y; y += tile_side) {
      for (int x = 0; x <= last.x; x += tile_side) {
        if (groups.empty() || texels >= tile_side * tile_side || !is_alike(patch, *groups.back()[0].patch)) {
          groups.emplace_back();
          texels = 0;
        }
        const Tile tile{&patch, {x, y}, glm::min(glm::ivec2(x, y) + tile_side - 1, last)};
        groups.back().push_back(tile);
        texels += (tile.high.x - x + 1) * (tile.high.y - y + 1);
      }
    }
  }
  return groups;
}

}  // namespace pfl::baking
