// JSON text to and from plain data.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/datum.h"
#include "runtime/base/limits.h"

namespace pfl {

/// A byte-order mark is skipped. Whole numbers that fit 64 bits stay ints. Errors name the file, line and column.
Datum parse_json(std::string_view text, std::string_view file_name);

/// Throws if the parser, which counts in 32 bits, cannot take so much text.
void check_json_size(std::string_view text, std::string_view file_name);
/// The same, and throws if the budget has no room for the parser's index and the tree, which for a list of digits take
/// forty times the room of the text.
void check_room_for_json(std::string_view text, std::string_view file_name, const Budget& budget);

/// Without spaces. A float always has a dot or an exponent. What JSON lacks is written as the strings "inf", "-inf" and
/// "nan", and as null for a link to an object.
std::string to_json(const Datum& datum);

}  // namespace pfl
