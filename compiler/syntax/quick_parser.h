// ANTLR's parser, with the slow parts of its C++ runtime replaced. Each decision is still ANTLR's, but is made once.
#pragma once

#include <span>

#include "compiler/syntax/lexemes.h"
#include "compiler/syntax/rule_context.h"

namespace pfl::syntax {

/// Thrown when the tree passes `max_tree_depth`.
struct TooDeep : std::exception {
  explicit TooDeep(const Span& where) : span(where) {}
  Span span;
};

struct Leaf {
  antlr4::CommonToken token{antlr4::Token::EOF};
  antlr4::tree::TerminalNodeImpl node{&token};
};

// NOLINTBEGIN(readability-identifier-naming): the names are ANTLR's.
/// The lexemes from `begin`, with the one at `end` standing for the end of the text. Tokens keep their indices.
class LexemeStream final : public antlr4::TokenStream {
 public:
  LexemeStream(std::span<const Lexeme> lexemes, std::size_t begin, std::size_t end);

  std::size_t type_at(std::size_t ahead) const {
    return position_ + ahead < count_ ? lexemes_[position_ + ahead].type : antlr4::Token::EOF;
  }
  Span span_of(const antlr4::Token& token) const { return lexemes_[token.getTokenIndex() - begin_].span; }
  Leaf& leaf() { return leaves_[position_]; }
  /// The furthest `index()` whose type has been asked for since the last call.
  std::size_t take_reach() { return std::exchange(reach_, 0); }

  antlr4::Token* LT(ssize_t offset) override;
  std::size_t LA(ssize_t offset) override;
  void consume() override { position_ = std::min(position_ + 1, count_); }
  antlr4::Token* get(std::size_t index) const override { return &leaves_[index].token; }
  std::size_t index() override { return position_; }
  void seek(std::size_t index) override { position_ = index; }
  std::size_t size() override { return count_ + 1; }
  ssize_t mark() override { return -1; }
  void release(ssize_t) override {}
  // Only ANTLR's own messages need these.
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText(const antlr4::misc::Interval&) override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(antlr4::RuleContext*) override { return {}; }
  std::string getText(antlr4::Token*, antlr4::Token*) override { return {}; }

 private:
  std::span<const Lexeme> lexemes_;
  std::size_t begin_, count_, position_ = 0, reach_ = 0;
  mutable std::vector<Leaf> leaves_;
};

/// Parses in SLL mode, and throws `TooDeep`.
class QuickParser final : public pfl_grammar::PflParser {
 public:
  explicit QuickParser(LexemeStream& stream);

  /// Whether the next token can follow, in this rule or in those that it may return to.
  bool can_go_on();

  antlr4::Token* consume() override;
  antlr4::Token* getCurrentToken() override { return &stream_.leaf().token; }
  void enterOuterAlt(antlr4::ParserRuleContext* rule, std::size_t alternative) override;
  void triggerEnterRuleEvent() override;
  void triggerExitRuleEvent() override { --depth_; }

 private:
  void addContextToParseTree() override;

  LexemeStream& stream_;
  std::size_t depth_ = 0;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace pfl::syntax
