// One picture laid over another, in linear light.
#pragma once

#include "runtime/image/pictures.h"
#include "runtime/math/vectors.h"

namespace pfl {

enum class Blend : std::uint8_t { Normal, Multiply, Screen, Overlay, Add, Subtract, Darken, Lighten, Difference };

struct Blending {
  Blend mode = Blend::Normal;
  double opacity = 1;
  /// Multiplies the opacity. May be null.
  const Grid* mask = nullptr;
};

/// Where something lies on a picture: its middle in uv, and its turn against the clock.
struct Whereabouts {
  Vec2 center;
  double degrees = 0;
};

/// For grids and images. The top and the mask are stretched to the size of the base.
template <typename Kind>
Kind blended(Kind base, const Kind& top, const Blending& blending, const Budget& budget);

/// The decal keeps its proportions, and `width` is a share of the base's. The mask is not used.
template <typename Kind>
Kind stamped(Kind base, const Kind& decal, const Whereabouts& place, double width, const Blending& blending,
             const Budget& budget);

/// Lays one value or colour over the base, as far as the mask says, which has the base's size.
Grid covered(Grid base, float value, const Grid& mask);
Picture covered(Picture base, const glm::vec4& color, const Grid& mask);

}  // namespace pfl
