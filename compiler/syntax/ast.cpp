#include "compiler/syntax/ast.h"

#include <algorithm>
#include <array>

namespace pfl::ast {
namespace {

constexpr std::array<std::string_view, 19> spellings = {"+",  "-", "*",  "/",   "%",  "^",   "-",  "==", "!=", "<",
                                                        "<=", ">", ">=", "and", "or", "not", "??", "..", "..="};
static_assert(spellings.size() == static_cast<std::size_t>(Operator::InclusiveRange) + 1);

}  // namespace

std::string_view spelling(Operator op) { return spellings[static_cast<std::size_t>(op)]; }

Operator operator_spelt(std::string_view text) {
  return static_cast<Operator>(std::ranges::find(spellings, text) - spellings.begin());
}

void Script::include_tests() {
  includes_tests = true;
  std::vector<std::string> all;
  std::ranges::set_union(mentioned_names, names_in_tests, std::back_inserter(all));
  mentioned_names = std::move(all);
}

bool Script::unchecked_tests_mention(std::string_view name) const {
  return !includes_tests && std::ranges::binary_search(names_in_tests, name, std::less());
}

std::vector<std::reference_wrapper<const Declaration>> Script::declared() const {
  std::vector<std::reference_wrapper<const Declaration>> all;
  all.reserve(declarations.size());
  for (const auto& declaration : declarations) all.emplace_back(*declaration);
  return all;
}

}  // namespace pfl::ast
