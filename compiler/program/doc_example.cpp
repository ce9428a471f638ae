#include "compiler/program/doc_example.h"

namespace pfl {

std::optional<DocExample> find_example(std::string_view doc) {
  constexpr std::string_view gives = "` gives `";
  const std::size_t start = doc.rfind('\n') + 1;
  const std::string_view line = doc.substr(start);
  const std::size_t middle = line.find(gives, 1);
  if (!line.starts_with('`') || middle == std::string_view::npos) return std::nullopt;
  const std::string_view rest = line.substr(middle + gives.size());
  const std::size_t end = rest.rfind('`');
  if (end == std::string_view::npos) return std::nullopt;
  return DocExample{doc.substr(0, start == 0 ? 0 : start - 1), line, line.substr(1, middle - 1), rest.substr(0, end)};
}

}  // namespace pfl
