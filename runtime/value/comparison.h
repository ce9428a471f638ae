// Equality, order and hashes of values of any type.
#pragma once

#include "runtime/value/context.h"

namespace pfl {

/// As `==`: a NaN equals nothing, and maps are equal whatever their order.
bool values_equal(Context& context, const Type* type, const Slot* a, const Slot* b);
/// For sorting and for keys; below, at or above 0. Lists, vectors and structs go part by part, `none` comes first and
/// NaN last, and objects come in the order they were made. Functions and shapes have no order, and are refused.
int compare_values(Context& context, const Type* type, const Slot* a, const Slot* b);
/// Equal for values that compare as 0.
std::uint64_t hash_value(Context& context, const Type* type, const Slot* value);

}  // namespace pfl
