#include "compiler/syntax/generator_hints.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

const std::vector<std::string>& settings_of(const Stop& stop) {
  static const std::vector<std::string> of_grammar = {"axiom", "attribute", "priority"};
  static const std::vector<std::string> of_lsystem = {"axiom",   "steps", "angle",     "step",   "width",
                                                      "tropism", "sides", "materials", "ignore", "consider"};
  return stop.is_in_grammar ? of_grammar : of_lsystem;
}

/// Of a block's item that has no arrow, and so is hardly meant for a production.
std::string hint_for_setting(const Stop& stop, std::span<const Lexeme> item) {
  const std::vector<std::string>& settings = settings_of(stop);
  const std::string_view name = item[0].span.text();
  if (name == "let" || name == "var" || name == "const" || name == "fn")
    return "declare a `const` or a function outside the block, or give the generator a parameter";
  if (std::ranges::find(settings, name) == settings.end()) {
    const std::string nearest = suggest(name, settings);
    return !nearest.empty() ? nearest
                            : "a production needs a `->`, and the settings are " + list_in_words(settings, "and");
  }
  if (name == "attribute") return "it is written `attribute height: float = 3;`";
  if (name == "priority") return "it takes a whole number from 0, as in `priority 2;`";
  if (item.size() > 1 && (item[1].is(":") || item[1].is("=")))
    return fmt::format("write `{}` and its value, with no `{}` between", name, item[1].span.text());
  return {};
}

std::string hint_for_form(const Stop& stop) {
  switch (stop.generator_part) {
    case GeneratorPart::Header:
      return fmt::format("it starts `{} Name() {{`, with the parentheses even if it has no parameters",
                         stop.is_in_grammar ? "grammar" : "lsystem");
    case GeneratorPart::Split: return "a split reads `split(x) { 2: A | '0.1: B | ~1: C | { ~3: D }* }`";
    case GeneratorPart::Comp: return "it is written `comp(faces) { top: A | side: B }`";
    default:
      return stop.is_in_grammar
                 ? "a grammar's production reads `Symbol(parameters) : condition -> successor : weight;`"
                 : "a production reads `left < Symbol(parameters) > right : condition -> successor : weight;`";
  }
}

/// Up to its `;`.
std::span<const Lexeme> item_at(const Stop& stop, std::span<const Lexeme> lexemes) {
  const std::span<const Lexeme> rest = lexemes.subspan(stop.generator_item);
  return {rest.begin(), std::find_if(rest.begin() + 1, rest.end(), [](const Lexeme& one) { return one.is(";"); })};
}

}  // namespace

std::string hint_in_generator(const Stop& stop, std::span<const Lexeme> lexemes) {
  if (stop.generator_part == GeneratorPart::Header) return hint_for_form(stop);
  const Lexeme& found = lexemes[stop.at];
  const Lexeme& previous = lexemes[stop.at - 1];
  if (found.is("=>") || found.is("→")) return "the arrow is `->`";
  if (previous.is("->") && (found.is(";") || found.is(":") || found.is("ε"))) return "the empty successor is `nil`";
  if (found.is("*") && previous.is("}") && stop.is_in_grammar)
    return "a repeat stands inside the braces of the split, as in `split(x) { { ~3: A }* }`";
  if (found.is("*") && !stop.is_in_grammar) return "leave out a context or a condition that anything fits";
  const std::span<const Lexeme> item = item_at(stop, lexemes);
  if (std::ranges::none_of(item, [](const Lexeme& one) { return one.is("->"); }) || item[0].is("fn")) {
    if (std::string hint = hint_for_setting(stop, item); !hint.empty()) return hint;
    if (stop.generator_part == GeneratorPart::Item) return "a setting ends with `;`";
  }
  const std::string_view text = found.span.text();
  if (stop.expects_name && !stop.expects_value && !text.empty() && text[0] >= 'a' && text[0] <= 'z')
    return fmt::format("`{}` is a keyword, so it cannot be a symbol", text);
  return hint_for_form(stop);
}

}  // namespace pfl::syntax
