#include "runtime/math/color.h"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "runtime/base/text.h"
#include "runtime/math/portable.h"

namespace pfl {

Color from_srgb(const Color& encoded) {
  using portable::srgb_to_linear;
  return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b), encoded.a};
}

Color to_srgb(const Color& linear) {
  using portable::linear_to_srgb;
  return {linear_to_srgb(linear.r), linear_to_srgb(linear.g), linear_to_srgb(linear.b), linear.a};
}

std::optional<Color> parse_hex_color(std::string_view text) {
  text = trim(text);
  if (text.starts_with('#')) text.remove_prefix(1);
  if (text.size() != 3 && text.size() != 6 && text.size() != 8) return std::nullopt;
  if (text.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) return std::nullopt;
  const std::size_t digits = text.size() == 3 ? 1 : 2;
  std::array<double, 4> channels = {0, 0, 0, 1};
  for (std::size_t i = 0; i < text.size() / digits; ++i)
    channels[i] = static_cast<double>(*parse_int(text.substr(i * digits, digits), 16)) / (digits == 1 ? 15 : 255);
  return from_srgb({channels[0], channels[1], channels[2], channels[3]});
}

std::string format_hex_color(const Color& color) {
  const auto byte = [](double channel) { return std::lround(std::fmin(std::fmax(channel, 0), 1) * 255); };
  const Color encoded = to_srgb(color);
  const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", byte(encoded.r), byte(encoded.g), byte(encoded.b));
  return color.a < 1 ? fmt::format("{}{:02x}", rgb, byte(color.a)) : rgb;
}

}  // namespace pfl
