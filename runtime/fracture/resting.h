// Finds where a falling shard comes to rest.
#pragma once

#include <optional>
#include <span>

#include "runtime/fracture/breaking.h"

namespace pfl::fracture {

struct Terrain {
  const SceneIndex& index;
  /// Nothing comes to rest in these.
  std::span<const Bounds> kept_clear;
  /// The level at which things stop that meet nothing.
  std::optional<double> ground;
};

/// From the frame of its model to the world. There it lies just above what is below it, with its centre of mass over
/// the points that carry it, and cuts into nothing. Nothing if there is no such place near where it falls.
std::optional<Mat4> resting_place(const Shard& shard, const Terrain& terrain);

}  // namespace pfl::fracture
