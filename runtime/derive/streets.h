// What a shape can ask about the street that its site faces.
#pragma once

#include "runtime/derive/worker.h"

namespace pfl {

/// Whether a flat shape looks towards a street, to within 45 degrees. Any other is taken to look along its scope's -z.
bool faces_street(const Piece& piece);
/// Whether nothing lies on the level way from the middle of the shape to a street.
bool sees_street(Worker& worker, const Piece& piece);

}  // namespace pfl
