// The properties of a map's features, as scripts read them.
#pragma once

#include "runtime/builtins/run_context.h"

namespace pfl {

/// Reads an attribute that nothing has set from the property of its name, on the nearest object of the class that
/// declares it. False if there is none, or with a warning if it does not fit.
bool read_from_property(RunContext& run, ObjectId id, const AttributeInfo& attribute, Slot* result);

}  // namespace pfl
