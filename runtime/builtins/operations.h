// What the files of operations share.
#pragma once

#include "runtime/builtins/generator_marshal.h"

namespace pfl {

void add_plan_operations(Registry& registry);
void add_look_operations(Registry& registry);
void add_scope_properties(Registry& registry);

/// Throws unless it is finite and of a size that a scene can hold.
void check_finite(std::string_view operation, std::string_view parameter, double value);
/// Likewise, and if it is below 0.
void check_not_negative(std::string_view operation, std::string_view parameter, double value);
/// Gives the piece a new form. Throws if operations have made it too large, or moved it too far.
void set_form(EditedScope scope, Form form);

}  // namespace pfl
