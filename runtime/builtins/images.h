// What the files of image builtins share.
#pragma once

#include <cmath>

#include "runtime/base/error.h"
#include "runtime/builtins/picture_marshal.h"

namespace pfl {

template <typename Kind>
std::shared_ptr<const Kind> as_value(Kind picture) {
  return std::make_shared<const Kind>(std::move(picture));
}

/// Throws unless the budget has room to make another picture like this one.
inline const Budget& room_for(const Context& context, const Raster<float>& picture) {
  checked_picture_size(context, static_cast<Int>(picture.size.width), static_cast<Int>(picture.size.height),
                       picture.channels);
  return context.budget();
}

/// Places and lengths in uv are bounded, so that counts of pixels and of repeats stay small.
constexpr double farthest_uv = 1000;

inline double checked_uv(double value, std::string_view what, double lowest = -farthest_uv) {
  if (std::isnan(value) || value < lowest || value > farthest_uv)
    throw Error(fmt::format("{} must be from {} to {}, not {}", what, lowest, farthest_uv, value),
                "a picture is 1 wide, however many pixels it has");
  return value;
}

inline double checked_finite(double value, std::string_view what) {
  if (!std::isfinite(static_cast<float>(value))) fail("{} cannot be {}", what, value);
  return value;
}

inline Color checked_finite(const Color& color) {
  for (const double part : {color.r, color.g, color.b, color.a}) checked_finite(part, "a part of an image's colour");
  return color;
}

inline Color color_of(const glm::vec4& pixel) { return {pixel.r, pixel.g, pixel.b, pixel.a}; }
inline Color color_at(const float* pixel) { return {pixel[0], pixel[1], pixel[2], pixel[3]}; }
inline glm::vec4 pixel_of(const Color& color) { return {color.r, color.g, color.b, color.a}; }

inline void store(const Color& color, float* pixel) {
  for (int channel = 0; channel < 4; ++channel) pixel[channel] = pixel_of(color)[channel];
}

}  // namespace pfl
