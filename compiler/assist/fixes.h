// The edits that the hints of messages spell out.
#pragma once

#include "runtime/base/diagnostic.h"

namespace pfl::assist {

struct Fix {
  std::string title;
  std::size_t begin, end;
  std::string text;
};

/// For a message about that file.
std::optional<Fix> fix_for(const Diagnostic& problem, const SourceFile& file);

/// The start of the line after the imports at the top, or else after the comment that opens the file.
std::size_t place_for_import(std::string_view text);

}  // namespace pfl::assist
