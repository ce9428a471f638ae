// Colours as people write them, which is in sRGB.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/math/vectors.h"

namespace pfl {

/// Alpha is linear in both.
Color from_srgb(const Color& encoded);
Color to_srgb(const Color& linear);

/// "#rgb", "#rrggbb" or "#rrggbbaa"; the "#" may be left out.
std::optional<Color> parse_hex_color(std::string_view text);
/// Clamped, and with alpha only if that is below 1.
std::string format_hex_color(const Color& color);

}  // namespace pfl
