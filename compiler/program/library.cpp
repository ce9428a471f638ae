#include "compiler/program/library.h"

#include <algorithm>
#include <map>
#include <mutex>

#include <fmt/format.h>

#include "compiler/syntax/parse.h"

namespace pfl {

std::string_view LibraryFile::module_name() const {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return file.substr(0, file.rfind('.'));
}

std::string LibraryFile::source_name() const { return fmt::format("std.{}", module_name()); }

ast::Script LibraryFile::parsed(Diagnostics& diagnostics) const {
  struct Parsed {
    SourceFile file;
    std::optional<ast::Script> script;
  };
  static std::mutex mutex;
  // Never destroyed, as that would only slow the exit.
  static auto& known = *new std::map<std::string_view, Parsed>;
  const std::lock_guard lock(mutex);
  if (!known.contains(path)) known.emplace(path, Parsed{SourceFile(source_name(), text, SourceKind::Library)});
  Parsed& entry = known.at(path);
  if (entry.script) return *entry.script;
  const std::size_t old_errors = diagnostics.error_count();
  ast::Script script = parse_script(entry.file, diagnostics);
  if (diagnostics.error_count() == old_errors) entry.script = script;
  return script;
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

void drop_imports_of_tests(ast::Script& script) {
  if (script.tests.empty() || script.includes_tests) return;
  const auto is_in_tests = [&](std::string_view name) { return script.unchecked_tests_mention(name); };
  const auto is_outside = [&](std::string_view name) {
    return std::ranges::binary_search(script.mentioned_names, name, std::less());
  };
  std::erase_if(script.imports, [&](const ast::Import& import) {
    const auto file = std::ranges::find(library_files(), import.target, &LibraryFile::source_name);
    if (import.is_file || file == library_files().end() || file->holds_classes()) return false;
    const std::vector<std::string_view> exports = file->exported_names();
    return std::ranges::any_of(exports, is_in_tests) && std::ranges::none_of(exports, is_outside);
  });
}

}  // namespace pfl
