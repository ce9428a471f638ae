// Whether other masses hide a shape. docs/neighbours.md gives the rules.
#pragma once

#include "runtime/derive/cover.h"
#include "runtime/derive/worker.h"

namespace pfl {

/// The room that a shape wants. Both are finite, and 0 or more.
struct Clearance {
  /// Around its scope.
  double margin = 0;
  /// Before a flat shape. Without it, only what lies against the shape counts.
  std::optional<double> distance;
};

/// By the masses of the worker's neighbours, and by the scene.
Occlusion occlusion_of(Worker& worker, const Piece& piece, const Clearance& clearance = {});

}  // namespace pfl
