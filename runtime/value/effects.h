// What running a builtin or a function may do, as far as productions must know.
#pragma once

#include <cstdint>

namespace pfl {

enum class Effects : std::uint8_t {
  None = 0,
  /// Draws from the current random stream.
  Draws = 1,
  /// Uses what all threads of a run share: the scene, its index, the assets or the output. They take turns.
  UsesScene = 2,
  /// No production may.
  ChangesScene = 4,
  /// Asks where the turtle is, which takes a walk over the word before each step.
  AsksTurtle = 8,
  /// Asks about other shapes, and so waits for those that ask nothing.
  AsksNeighbours = 16,
};

constexpr Effects operator|(Effects a, Effects b) {
  return static_cast<Effects>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr bool has_any(Effects all, Effects wanted) {
  return (static_cast<unsigned>(all) & static_cast<unsigned>(wanted)) != 0;
}

}  // namespace pfl
