// The lines of an OBJ or MTL file, as people and their tools save them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/limits.h"

namespace pfl::obj {

struct Statement {
  std::size_t line = 0;
  /// In lower case.
  std::string keyword;
  /// All after the keyword. A name may hold spaces, and `#` as in "Material #25".
  std::string_view rest;
  /// The same, up to a comment, split at spaces.
  std::vector<std::string_view> words;

  /// Throws unless that word is there and a finite number.
  double number(std::size_t word) const;
  /// `rest` without a comment, which in a name needs a space on both sides of its `#`.
  std::string_view name() const;
};

/// Takes any line ending, a byte-order mark, UTF-16, Windows-1252, and lines continued by a backslash. Errors, those of
/// `visit` too, start with the file and the line.
void read_statements(std::string_view text, const std::string& file_name, const Budget& budget,
                     const std::function<void(const Statement&)>& visit);

}  // namespace pfl::obj
