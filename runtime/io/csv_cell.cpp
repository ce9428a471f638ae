#include "runtime/io/csv_cell.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace pfl {

bool looks_like_formula(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("' \t\r")));
  return !text.empty() && std::string_view("=+-@").find(text[0]) != std::string_view::npos;
}

std::string csv_cell(std::string_view content) {
  std::string text = printable(content);
  if (looks_like_formula(text) && !parse_float(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(",;|\"\t\n") == std::string::npos && trim(text).size() == text.size()) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace pfl
