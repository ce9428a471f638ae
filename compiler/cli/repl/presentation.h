// Values and lists of names, laid out for a terminal.
#pragma once

#include <span>
#include <string>

namespace pfl::cli {

/// A value as `print` writes it, broken at its commas where it is wider than that, and cut short if it takes more than
/// a screen.
std::string laid_out(std::string_view value, std::size_t width);
/// With a line end after each row. Too many are cut short.
std::string in_columns(std::span<const std::string> names, std::size_t width);

}  // namespace pfl::cli
