// Writing text into a CSV file so that a spreadsheet shows it as that text.
#pragma once

#include <string>
#include <string_view>

namespace pfl {

/// Without this byte-order mark, Excel does not take a file for UTF-8.
constexpr std::string_view csv_start = "\xef\xbb\xbf";

/// A spreadsheet would run it as a formula, unless a `'` comes first.
bool looks_like_formula(std::string_view text);

/// With a `'` before a formula, and in quotes if need be. Of control characters it keeps tabs and line ends.
std::string csv_cell(std::string_view content);

}  // namespace pfl
