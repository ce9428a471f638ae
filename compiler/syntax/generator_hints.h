// The hint for a syntax error in an `lsystem` or a `grammar`, other than within an expression.
#pragma once

#include <span>

#include "compiler/syntax/recovery.h"

namespace pfl::syntax {

std::string hint_in_generator(const Stop& stop, std::span<const Lexeme> lexemes);

}  // namespace pfl::syntax
