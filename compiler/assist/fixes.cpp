#include "compiler/assist/fixes.h"

#include "compiler/syntax/parse.h"
#include "runtime/base/text.h"

namespace pfl::assist {
namespace {

/// Empty unless the text has that start and that end.
std::string between(std::string_view text, std::string_view start, std::string_view end) {
  if (text.size() < start.size() + end.size() || !text.starts_with(start) || !text.ends_with(end)) return {};
  return std::string(text.substr(start.size(), text.size() - start.size() - end.size()));
}

}  // namespace

std::optional<Fix> fix_for(const Diagnostic& problem, const SourceFile& file) {
  if (!problem.place) return std::nullopt;
  const Excerpt& place = *problem.place;
  if (const std::string import = between(problem.hint, "it needs `", "`"); !import.empty()) {
    const std::size_t start = place_for_import(std::string_view(file.text()).substr(0, place.begin));
    return Fix{fmt::format("Add `{}`", import), start, start, import + "\n"};
  }
  if (problem.hint == "add a `;` here") return Fix{"Add `;`", place.begin, place.end, ";"};
  // A syntax error is marked after the word that its hint means.
  const std::string meant = between(problem.hint, "did you mean `", "`?");
  const bool is_about_mark = problem.message.find("`" + place.marked + "`") != std::string::npos &&
                             problem.message.find("but found") == std::string::npos;
  const bool is_plain_name = is_name(std::string_view(meant).substr(meant.rfind('.') + 1));
  if (!is_about_mark || !is_plain_name) return std::nullopt;
  return Fix{fmt::format("Change to `{}`", meant), place.begin, place.end, meant};
}

std::size_t place_for_import(std::string_view text) {
  std::size_t place = 0;
  bool has_import = false;
  for (std::size_t at = 0, end = 0; (end = text.find('\n', at)) != std::string_view::npos; at = end + 1) {
    const std::string_view line = trim(text.substr(at, end - at));
    const bool is_import = line.starts_with("import ");
    if (!is_import && !line.empty() && (!line.starts_with('#') || line.starts_with("##"))) break;
    has_import |= is_import;
    if (is_import || (!has_import && line.empty())) place = end + 1;
  }
  return place;
}

}  // namespace pfl::assist
