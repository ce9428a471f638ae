// Finds the point of a surface that each texel of a patch stands for.
#pragma once

#include "runtime/surface/brush.h"
#include "runtime/surface/patch.h"

namespace pfl::baking {

/// Some of a patch's texels, counted from its first.
struct Tile {
  const Patch* patch;
  /// Both are included.
  glm::ivec2 low, high;
};

/// Those of a tile and, for the slope of the relief, the ones around it.
class TileSpots {
 public:
  /// Appends a spot for each texel that is on the chart or just beyond its rim.
  TileSpots(const Tile& tile, std::vector<Spot>& spots);

  struct Texel {
    /// `no_id` if it has none.
    std::uint32_t spot = no_id;
    /// The nearest, by its index in the chart.
    std::uint32_t facet = 0;
    float distance = 0;
  };
  Texel at(const glm::ivec2& texel) const;

 private:
  std::size_t index_of(int x, int y) const {
    return static_cast<std::size_t>(y - low_.y) * static_cast<std::size_t>(high_.x - low_.x + 1) +
           static_cast<std::size_t>(x - low_.x);
  }
  void claim(std::uint32_t facet, const std::array<Vec2, 3>& corners);

  glm::ivec2 low_, high_;
  std::vector<Texel> texels_;
};

/// Groups of tiles of one canvas and density, each of a few thousand texels.
std::vector<std::vector<Tile>> tiles_of(std::span<const Patch> patches);

/// In texels from the middle of the patch's first.
std::array<Vec2, 3> texel_corners(const Patch& patch, const Facet& facet);

}  // namespace pfl::baking
