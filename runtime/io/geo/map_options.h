// What a user can say about the coordinates of a map.
#pragma once

#include <optional>
#include <string>

#include "runtime/math/vectors.h"

namespace pfl {

struct MapOptions {
  /// Such as `EPSG:3067`, or `local` for plain metres.
  std::optional<std::string> crs;
  /// In that system. By default it is the middle of the first layer.
  std::optional<Vec2> origin;
};

}  // namespace pfl
