// What one surface of an object is made of.
#pragma once

#include "runtime/builtins/run_context.h"

namespace pfl {

/// As assigned to the object, as the material's name says, as inferred, or else as is usual for the object's class.
std::optional<ClassId> substance_of_surface(RunContext& run, ObjectId id, std::uint32_t surface);

}  // namespace pfl
