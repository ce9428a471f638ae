#include "compiler/assist/lookup.h"

#include <algorithm>

#include "compiler/assist/description.h"
#include "compiler/assist/turtle_signs.h"

namespace pfl::assist {
namespace {

bool is_in_word(const ast::Script& script, std::uint32_t offset) {
  const auto has_it = [&](const ast::Word& word) {
    return std::ranges::any_of(word, [&](const ast::WordItem& item) { return item.span.holds(offset); });
  };
  for (const ast::Declaration& declaration : script.declared()) {
    const auto* function = std::get_if<ast::Function>(&declaration.form);
    if (!function || !function->generator || !declaration.span.holds(offset)) continue;
    return std::ranges::any_of(function->generator->settings, has_it, &ast::Setting::word) ||
           std::ranges::any_of(function->generator->productions, has_it, &ast::Production::word);
  }
  return false;
}

void add_definitions(const Occurrence& occurrence, std::vector<Span>& definitions) {
  const auto* module = std::get_if<const tree::Module*>(&occurrence.meaning);
  if (const auto* symbol = std::get_if<checker::SymbolOf>(&occurrence.meaning)) {
    for (const ast::Production& production : symbol->generator->syntax->generator->productions)
      if (production.predecessor[0].span.text() == occurrence.span.text())
        definitions.push_back(production.predecessor[0].span);
  } else if (module && occurrence.is_declaration()) {
    definitions.push_back({&(*module)->file()});
  } else if (occurrence.declared.file) {
    definitions.push_back(occurrence.declared);
  }
}

}  // namespace

Subject look_up(Analysis& analysis, std::uint32_t offset) {
  const SourceFile& file = analysis.file();
  const std::span<const Occurrence> occurrences = analysis.occurrences_at(offset);
  Subject subject;
  const bool is_on_name = !occurrences.empty() && occurrences[0].span.holds(offset);
  if ((!is_on_name || occurrences[0].span.text().size() == 1) && is_in_word(analysis.script(), offset)) {
    subject.span = {&file, offset, offset + 1};
    for (const Description& sign : turtle_signs())
      if (sign.name == subject.span.text()) subject.descriptions.push_back(sign);
    if (!is_on_name) return subject;
  }
  for (const Occurrence& occurrence : occurrences) {
    subject.span = occurrence.span;
    subject.descriptions.push_back(describe(analysis, occurrence.meaning, occurrence.span.text()));
    add_definitions(occurrence, subject.definitions);
  }
  if (!occurrences.empty()) return subject;
  for (const tree::Module::Import& import : analysis.module().imports)
    if (import.syntax->span.holds(offset))
      return {import.syntax->span, {describe(analysis, import.module, "")}, {Span{&import.module->file()}}};
  const std::size_t start = file.text().rfind("scene", offset);
  if (start == std::string::npos || start + 5 < offset) return subject;
  const Unfinished around = parse_unfinished(file, offset);
  if (around.is_in_code && around.word && around.word->text() == "scene") return {*around.word, {describe_scene()}};
  return subject;
}

}  // namespace pfl::assist
