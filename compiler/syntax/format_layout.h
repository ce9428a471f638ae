// Puts the tokens of a script on lines.
#pragma once

#include "compiler/syntax/format_tokens.h"

namespace pfl::syntax {

std::string lay_out(const std::vector<FormatToken>& tokens);

}  // namespace pfl::syntax
