// Text as outlines, in the fonts that are part of the program.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/math/vectors.h"

namespace pfl {

enum class Font : std::uint8_t { Plain, Marker };

/// The unit of both is the height of a line, from the top of the tallest letters to the bottom of the deepest. The text
/// is well-formed UTF-8. Both throw if no font has one of its characters.
double text_width(std::string_view text, Font font);
/// Each line is centred, the middle of them all is at 0, and y runs down.
std::vector<std::vector<Vec2>> text_outlines(std::string_view text, Font font, const Budget& budget);

/// The bytes of the two fonts' files, which the build embeds.
std::string_view embedded_font();
std::string_view embedded_marker_font();

}  // namespace pfl
