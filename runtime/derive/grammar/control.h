// Control grammars, after Wonka, Wimmer, Sillion and Ribarsky, "Instant Architecture" (2003): a second grammar spreads
// attributes over a grid, and the first reads them where it chooses among its productions.
#pragma once

#include "runtime/derive/piece.h"
#include "runtime/derive/worker.h"

namespace pfl {

/// Derives the grammar on a rectangle of so many cells, and gives the piece the grid. Call within a successor.
void control(Worker& worker, Piece& piece, const Generator& generator, std::int64_t columns, std::int64_t rows);
/// Gives the piece the attributes of one cell of its grid.
void enter_cell(Worker& worker, Piece& piece, std::int64_t column, std::int64_t row);

}  // namespace pfl
