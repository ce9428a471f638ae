#include "runtime/io/csv_cell.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace pfl {

bool looks_like_formula(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("' \t\r\n")));
  return !text.empty() && std::string_view("=+-@").find(text[0]) != std::string_view::npos;
}

std::string csv_cell(std::string_view content) {
  std::string text;
  for (std::size_t end = content.find('\n'); end != std::string_view::npos; end = content.find('\n')) {
    const std::string_view line = content.substr(0, end);
    text += printable(line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0))) + '\n';
    content.remove_prefix(end + 1);
  }
  text += printable(content);
  if (looks_like_formula(text) && !parse_float(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(",;|\"\t\n") == std::string::npos && trim(text).size() == text.size()) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace pfl
