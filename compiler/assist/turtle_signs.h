// What the turtle does for each of its signs, in a line.
#pragma once

#include <span>

#include "compiler/assist/assist.h"

namespace pfl::assist {

std::span<const Description> turtle_signs();

}  // namespace pfl::assist
