// The one layout of a script: indentation and spacing are fixed, and the author's line breaks are kept.
#pragma once

#include "runtime/base/diagnostic.h"

namespace pfl {

/// Nothing after a syntax error. The result has the same tokens and comments, and its lines end in "\n".
std::optional<std::string> format_source(const SourceFile& file, Diagnostics& diagnostics);

/// With the byte-order mark that the original has, and the line end of its first line.
std::string encoded_like(std::string_view original, std::string_view text);

}  // namespace pfl
