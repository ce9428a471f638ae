// The place of a scene in a sequence of scenes.
#pragma once

#include <cstdint>

namespace pfl {

struct Moment {
  /// Counted from 0.
  std::int64_t frame = 0, frames = 1;
  /// From 0 in the first frame to 1 in the last. A scene by itself is a last frame.
  double progress = 1;
};

}  // namespace pfl
