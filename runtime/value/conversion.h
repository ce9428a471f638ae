// Between typed values and the untyped data of attributes, tables and settings.
#pragma once

#include <functional>

#include "runtime/base/datum.h"
#include "runtime/value/context.h"

namespace pfl {

/// Lists within lists, in a value that is stored.
constexpr std::size_t max_stored_depth = 64;

/// The part of a type that cannot be stored, such as a function, or null.
const Type* find_unstorable(const Type* type);

/// Whether it is an object, or a list, map or optional of such.
bool holds_objects(const Type* type);

/// Names data for a message. It is asked only if there is one.
using Whereabouts = std::function<std::string()>;

Datum to_datum(Context& context, const Type* type, const Slot* value);
/// Null in place of a value that is too deep or too large to store.
Datum to_datum_or_null(Context& context, const Type* type, const Slot* value);
/// Throws an Error if the data does not fit. A record may have more fields than the struct, and may
/// lack those that have a default or are optional. Names of fields and cases match loosely, see `same_name`.
void from_datum(Context& context, const Type* type, const Datum& datum, Slot* value, const Whereabouts& where);

/// Ignores case, spaces, `-` and `_`, so that the column "Floor Count" fills the field `floor_count`.
bool same_name(std::string_view a, std::string_view b);

}  // namespace pfl
