// The base of the parse tree's nodes. The generated accessors find their children through it, where ANTLR's own would
// try a dynamic_cast on each. The generated header needs it first, so include this instead of that.
#pragma once

#include <antlr4-runtime.h>

namespace pfl::syntax {

// NOLINTBEGIN(readability-identifier-naming): the names are ANTLR's.
class RuleNode : public antlr4::ParserRuleContext {
 public:
  using ParserRuleContext::ParserRuleContext;

  template <typename Rule>
  Rule* getRuleContext(std::size_t index) {
    for (Child* child : children)
      if (is_rule<Rule>(child) && index-- == 0) return static_cast<Rule*>(child);
    return nullptr;
  }

  template <typename Rule>
  std::vector<Rule*> getRuleContexts() {
    std::vector<Rule*> all;
    for (Child* child : children)
      if (is_rule<Rule>(child)) all.push_back(static_cast<Rule*>(child));
    return all;
  }

  // NOLINTNEXTLINE(modernize-use-override): it is virtual only in ANTLR's older runtimes.
  antlr4::tree::TerminalNode* getToken(std::size_t type, std::size_t index) {
    for (Child* child : children)
      if (Terminal* terminal = as_terminal(child); terminal && terminal->getSymbol()->getType() == type && index-- == 0)
        return terminal;
    return nullptr;
  }

 private:
  using Child = antlr4::tree::ParseTree;
  using Terminal = antlr4::tree::TerminalNode;

  static Terminal* as_terminal(Child* child) {
    const bool is_terminal = child->children.empty() && typeid(*child) == typeid(antlr4::tree::TerminalNodeImpl);
    return is_terminal ? static_cast<Terminal*>(child) : nullptr;
  }

  template <typename Rule>
  static bool is_rule(Child* child) {
    static const std::size_t index = Rule(nullptr, 0).getRuleIndex();
    return !as_terminal(child) && static_cast<RuleNode*>(child)->getRuleIndex() == index;
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace pfl::syntax

#include <PflParser.h>
