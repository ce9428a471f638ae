#include "runtime/io/gltf/texture_use.h"

#include <numbers>

#include "runtime/math/planar.h"
#include "runtime/math/portable.h"

namespace pfl::gltf {

UvTransform uv_transform_of(const Json& texture_use) {
  const Json& transform = texture_use["extensions"][transform_extension];
  const auto pair = [&](std::string_view key, double fallback) {
    const std::vector<double> numbers = transform.numbers(key, 2);
    return numbers.empty() ? Vec2(fallback) : Vec2(numbers[0], numbers[1]);
  };
  const Vec2 offset = pair("offset", 0);
  const Vec2 scale = pair("scale", 1);
  const double degrees = transform.number("rotation", 0) * 180 / std::numbers::pi;
  const Vec2 along_u(portable::cos(degrees), -portable::sin(degrees));
  return {scale, along_u, left_of(along_u), offset};
}

}  // namespace pfl::gltf
