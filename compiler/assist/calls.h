// The call whose arguments are being written, and help with them.
#pragma once

#include "compiler/assist/description.h"

namespace pfl::assist {

struct OpenCall {
  /// The token before the parenthesis.
  Span callee;
  /// Null for a symbol of a grammar.
  const checker::CallSite* site = nullptr;
  /// How many arguments before the cursor's have no name.
  std::size_t position = 0;
  /// The name of the cursor's argument, if it has one, and those of the others.
  std::string label;
  std::set<std::string> other_labels;
  bool is_at_start = false, follows_label = false;

  /// The index of the parameter that the cursor's argument goes to.
  std::optional<std::size_t> parameter_of(const tree::Function& function) const;
};

/// The innermost one, in an analysis that has a cursor.
std::optional<OpenCall> open_call(Analysis& analysis);

struct SignatureHelp {
  struct Overload {
    Heading heading;
    std::string doc;
    std::optional<std::size_t> parameter;
  };
  std::vector<Overload> overloads;
  std::size_t likeliest = 0;
};

/// Without overloads if the offset is in no call.
SignatureHelp signature_help(const Draft& draft, std::uint32_t offset);

}  // namespace pfl::assist
