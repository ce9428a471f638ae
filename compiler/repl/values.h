// Values as the prompt shows them.
#pragma once

#include "runtime/value/context.h"

namespace pfl::repl {

/// As messages write it, and for a shape, an asset or a picture with its size.
std::string shown_value(Context& context, const Type* type, const Slot* value);

}  // namespace pfl::repl
