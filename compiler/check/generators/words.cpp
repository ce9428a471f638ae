#include "compiler/check/generators/words.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/derive/lsystem/turtle.h"

namespace pfl::checker {
namespace {

bool is_lower_case(char c) { return c >= 'a' && c <= 'z'; }

ast::Name name_at(const Span& span) { return {std::string(span.text()), span}; }

/// The bytes of the longest predecessor that the text starts with, or else of its first character.
std::size_t first_symbol_size(std::string_view text, const Alphabet& alphabet) {
  std::string_view rest = text;
  take_character(rest);
  std::size_t size = text.size() - rest.size();
  for (auto next = alphabet.predecessors.lower_bound(text.substr(0, size));
       next != alphabet.predecessors.end() && *next <= text; ++next)
    if (text.starts_with(*next)) size = next->size();
  return size;
}

void split_run(const Span& run, const Alphabet& alphabet, std::vector<WrittenSymbol>& symbols,
               Diagnostics& diagnostics) {
  std::size_t lower_case_count = 0;
  bool has_meaningless_letter = false;
  for (Span rest = run; rest.begin < rest.end;) {
    const Span first{rest.file, rest.begin,
                     rest.begin + static_cast<std::uint32_t>(first_symbol_size(rest.text(), alphabet))};
    symbols.push_back({name_at(first)});
    rest.begin = first.end;
    if (!is_lower_case(first.text()[0])) continue;
    ++lower_case_count;
    has_meaningless_letter |= !alphabet.predecessors.contains(first.text()) && !is_turtle_symbol(first.text());
  }
  if (!has_meaningless_letter || lower_case_count < 2) return;
  const std::vector<std::string> names(alphabet.predecessors.begin(), alphabet.predecessors.end());
  std::string hint =
      alphabet.hint_at_import && !is_lower_case(run.text()[0]) ? alphabet.hint_at_import(run.text()) : "";
  if (hint.empty()) hint = suggest(run.text(), names);
  diagnostics.warning(
      run, fmt::format("`{}` is no predecessor or generator, so it falls into single letters", run.text()),
      hint.empty() ? fmt::format("give it a production, as in `interpret {{ {} -> nil; }}`", run.text()) : hint);
}

/// Whether the items start with `alias.Generator`, without spaces.
bool starts_qualified(std::span<const ast::WordItem> items, const Alphabet& alphabet) {
  return items.size() >= 3 && items[1].span.text() == "." && items[0].span.end == items[1].span.begin &&
         items[1].span.end == items[2].span.begin &&
         alphabet.names_generator(items[0].span.text(), items[2].span.text());
}

}  // namespace

std::vector<WrittenSymbol> split_word(const ast::Word& word, const Alphabet& alphabet, Diagnostics& diagnostics) {
  std::vector<WrittenSymbol> symbols;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const Span run = word[i].span;
    // An editor's cursor.
    if (run.begin == run.end) continue;
    const bool is_predecessor = alphabet.predecessors.contains(run.text());
    if (starts_qualified(std::span(word).subspan(i), alphabet)) {
      i += 2;
      symbols.push_back({name_at(word[i].span), std::string(run.text()), true});
    } else if (!is_predecessor && alphabet.names_generator({}, run.text())) {
      symbols.push_back({name_at(run), {}, true});
    } else if (!is_predecessor && run.text() == "nil" && !word[i].has_parentheses) {
      continue;
    } else {
      split_run(run, alphabet, symbols, diagnostics);
    }
    if (word[i].has_parentheses) symbols.back().item = &word[i];
  }
  return symbols;
}

void match_brackets(std::span<const WrittenSymbol> symbols, bool may_stay_open, Diagnostics& diagnostics) {
  std::vector<Span> open;
  for (const WrittenSymbol& symbol : symbols) {
    if (symbol.name.text == "[") open.push_back(symbol.name.span);
    if (symbol.name.text != "]") continue;
    if (open.empty()) {
      diagnostics.error(symbol.name.span, "this `]` closes no `[`", "a branch starts and ends in the same word");
      return;
    }
    open.pop_back();
  }
  if (!open.empty() && !may_stay_open)
    diagnostics.error(open.back(), "this `[` is never closed", "add a `]`: a branch starts and ends in the same word");
}

}  // namespace pfl::checker
