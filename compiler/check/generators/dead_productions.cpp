// The warning that a production can never apply.
#include <algorithm>

#include "compiler/check/generators/generator_checker.h"
#include "runtime/base/text.h"

namespace pfl::checker {
namespace {

template <typename T>
bool is_literal(const ast::NodePtr& node, T value) {
  const auto* literal = node ? node->as<ast::Literal>() : nullptr;
  const T* written = literal ? std::get_if<T>(&literal->value) : nullptr;
  return written && *written == value;
}

/// What a pattern and a condition say, to tell that two productions ask for the same.
std::string demand_of(const ast::Production& syntax) {
  std::string text = syntax.condition ? without_spaces(syntax.condition->span) : "";
  for (const ast::Word* word : {&syntax.left, &syntax.predecessor, &syntax.right})
    for (const ast::WordItem& item : *word)
      for (const ast::Parameter& parameter : item.parameters) text += " " + parameter.name.text;
  return text;
}

/// Whether `first` matches wherever `second` does.
bool covers(const Production& first, const ast::Production& first_syntax, const Production& second,
            const ast::Production& second_syntax) {
  if (first.left.size() > second.left.size() || first.right.size() > second.right.size() ||
      !std::equal(first.left.rbegin(), first.left.rend(), second.left.rbegin()) ||
      !std::equal(first.right.begin(), first.right.end(), second.right.begin()))
    return false;
  if (!first_syntax.condition || is_literal(first_syntax.condition, true)) return true;
  // A call may draw a random number, and so answer differently the second time.
  return first_syntax.condition->span.text().find('(') == std::string_view::npos && first.left == second.left &&
         first.right == second.right && demand_of(first_syntax) == demand_of(second_syntax);
}

}  // namespace

std::optional<std::string> GeneratorChecker::why_never_chosen(std::uint32_t index) const {
  const Production& production = table_.productions[index];
  const ast::Production& syntax = *yields_[index].syntax;
  if (is_literal(syntax.condition, false)) return "its condition is `false`";
  if (is_literal(syntax.weight, std::int64_t{0}) || is_literal(syntax.weight, 0.0)) return "its weight is 0";
  const SymbolInfo& symbol = table_.symbols[production.predecessor];
  const auto is_beaten_by = [&](std::uint32_t rival) {
    const Production& other = table_.productions[rival];
    return covers(other, *yields_[rival].syntax, production, syntax) && !(other.is_weighted && production.is_weighted);
  };
  for (const auto* rivals : {&symbol.productions, &symbol.decompositions, &symbol.interpretations}) {
    if (!std::ranges::binary_search(*rivals, index)) continue;
    for (const std::uint32_t rival : *rivals) {
      // After a weighted production has matched, all the weighted ones take part, wherever they stand.
      if (rival == index || (production.is_weighted && table_.productions[rival].is_weighted)) break;
      if (!is_beaten_by(rival)) continue;
      const Span& place = made_->places[table_.productions[rival].place];
      return fmt::format("the one in line {} comes first and always matches too{}", place.file->line_of(place.begin),
                         production.is_weighted || table_.productions[rival].is_weighted
                             ? "; to choose at random, give each a weight"
                             : "");
    }
  }
  return std::nullopt;
}

std::optional<std::string> GeneratorChecker::why_never_met(std::uint32_t index, const std::vector<bool>& occurs) const {
  const Production& production = table_.productions[index];
  std::vector<SymbolId> context = production.left;
  context.insert(context.end(), production.right.begin(), production.right.end());
  for (const SymbolId id : context)
    if (table_.symbols[id].is_ignored)
      return fmt::format("contexts pass over `{}`, because of `ignore` or `consider`", table_.symbols[id].name);
  context.insert(context.begin(), production.predecessor);
  const auto missing = std::ranges::find_if(context, [&](SymbolId id) { return !occurs[id]; });
  if (missing == context.end()) return std::nullopt;
  const SymbolInfo& symbol = table_.symbols[*missing];
  for (std::size_t id = 0; id < occurs.size(); ++id)
    if (occurs[id] && table_.symbols[id].name == symbol.name)
      return fmt::format("`{}` occurs with {}, but never with {}", symbol.name,
                         counted(table_.symbols[id].parameters.size(), "parameter"), symbol.parameters.size());
  return fmt::format("nothing that can be derived leads to `{}`", symbol.name);
}

void GeneratorChecker::warn_of_dead_productions(std::span<const SymbolId> start) {
  std::vector<bool> occurs(table_.symbols.size());
  for (std::vector<SymbolId> pending(start.begin(), start.end()); !pending.empty();) {
    const SymbolId id = pending.back();
    pending.pop_back();
    if (occurs[id]) continue;
    occurs[id] = true;
    const SymbolInfo& symbol = table_.symbols[id];
    for (const auto* indices : {&symbol.productions, &symbol.decompositions, &symbol.interpretations})
      for (const std::uint32_t index : *indices) std::ranges::copy(yields_[index].symbols, std::back_inserter(pending));
  }
  for (std::uint32_t index = 0; index < table_.productions.size(); ++index) {
    std::optional<std::string> reason = why_never_met(index, occurs);
    if (!reason) reason = why_never_chosen(index);
    const Production& production = table_.productions[index];
    if (reason)
      session_.diagnostics.warning(
          made_->places[production.place],
          fmt::format("this production of `{}` can never apply", table_.symbols[production.predecessor].name), *reason);
  }
}

}  // namespace pfl::checker
