// An L-system from its axiom to its drawing.
#pragma once

#include "runtime/derive/lsystem/drawing.h"
#include "runtime/derive/piece.h"
#include "runtime/derive/worker.h"
#include "runtime/value/word.h"

namespace pfl {

/// The turtle starts at the origin of the piece's frame, heading along its y. Leaves the worker's focus as it was.
Drawing grow(Worker& worker, const Generator& generator, const Piece& piece, std::uint64_t key);
/// The word, without drawing it. A fraction of a step counts as a whole one.
Word derive_word(Worker& worker, const Generator& generator, const Piece& piece, std::uint64_t key);

}  // namespace pfl
