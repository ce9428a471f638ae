// Parsing with simdjson, for callers that read a large member themselves instead of having it built as a tree.
#pragma once

#include <functional>
#include <string_view>

#include <simdjson.h>

#include "runtime/io/json_tree.h"

namespace pfl {

/// Given each member of the outermost object. Returns whether it has read the value.
using MemberReader = std::function<bool(std::string_view key, simdjson::ondemand::value value)>;

/// `Files::read_padding` bytes after `text` must be readable. Errors, those of `take` too, start with `file_name`.
Json read_json(std::string_view text, std::string_view file_name, const MemberReader& take);

/// Use this instead of simdjson's own: version 3.0 silently misreads numbers of more than 19 digits.
double read_json_number(simdjson::ondemand::value value);

/// Reads and checks all of a value that lies inside `depth` others.
Json read_json_value(simdjson::ondemand::value value, int depth);

}  // namespace pfl
