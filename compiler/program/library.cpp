#include "compiler/program/library.h"

#include <fmt/format.h>

namespace pfl {

std::string_view LibraryFile::module_name() const {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return file.substr(0, file.rfind('.'));
}

std::vector<std::string_view> LibraryFile::exported_names() const {
  constexpr std::string_view mark = "\npub ";
  std::vector<std::string_view> names;
  for (std::size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at + 1)) {
    const std::size_t start = text.find(' ', at + mark.size()) + 1;
    names.push_back(text.substr(start, text.find_first_of(" (<:", start) - start));
  }
  return names;
}

bool LibraryFile::exports_filter(std::string_view name) const {
  const auto has = [&](const std::string& line) { return text.find(line) != std::string_view::npos; };
  return has(fmt::format("\npub filter {}(", name)) || has(fmt::format("\npub adjective {} ", name));
}

}  // namespace pfl
