// How much of the sun and of the lamps each pixel's surface sees.
#pragma once

#include <span>
#include <vector>

#include "runtime/render/light_map.h"
#include "runtime/render/lights.h"

namespace pfl::rendering {

class Shadows {
 public:
  Shadows(const Lights& lights, const Probes& probes, bool is_fast);

  /// The lamps that matter at this point of the picture.
  std::span<const Lamp* const> lamps_at(const Vec2& point) const;
  /// The share of the lamps' light in each colour, and in alpha the sun's.
  vec4 find(const Vec2& point, const Probe& surface) const;

 private:
  void choose_lamps(std::size_t tile, const Probes& probes);
  /// With `count` rays to the sun and as many to the lamps.
  vec4 measure(const Vec2& point, const Probe& surface, std::uint32_t first, std::uint32_t count) const;

  const Lights& lights_;
  std::size_t tiles_across_;
  std::vector<std::vector<const Lamp*>> tile_lamps_;
  LightMap map_;
};

}  // namespace pfl::rendering
