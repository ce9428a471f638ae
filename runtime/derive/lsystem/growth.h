// An L-system from its axiom to its drawing.
#pragma once

#include "runtime/derive/lsystem/drawing.h"
#include "runtime/derive/piece.h"
#include "runtime/derive/worker.h"

namespace pfl {

/// The turtle starts at the origin of the piece's frame, heading along its y. Leaves the worker's focus as it was.
Drawing grow(Worker& worker, const Generator& generator, const Piece& piece, std::uint64_t key);

}  // namespace pfl
