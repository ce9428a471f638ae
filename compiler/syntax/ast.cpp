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

std::vector<std::reference_wrapper<const Declaration>> Script::declared() const {
  std::vector<std::reference_wrapper<const Declaration>> all;
  all.reserve(declarations.size());
  for (const auto& declaration : declarations) all.emplace_back(*declaration);
  return all;
}

}  // namespace pfl::ast
