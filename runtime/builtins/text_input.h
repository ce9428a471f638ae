// Reads text that a person typed, in a table's cell or after `--set`, as the type that is wanted of it.
#pragma once

#include <functional>

#include "runtime/base/datum.h"
#include "runtime/value/context.h"

namespace pfl {

using NumberParser = std::function<std::optional<double>(std::string_view)>;

/// A string is the text itself. Vectors and lists are `1, 2, 3`, with or without their brackets; deeper values are
/// JSON. What does not fit stays text, for `from_datum` to refuse.
Datum datum_from_text(const Type* type, std::string_view text, const NumberParser& parse_number);

}  // namespace pfl
