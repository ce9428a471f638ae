#include "compiler/syntax/format_tokens.h"

#include <algorithm>
#include <utility>

#include "compiler/syntax/lexemes.h"
#include "compiler/syntax/rule_context.h"
#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

using P = pfl_grammar::PflParser;
using Rule = antlr4::ParserRuleContext;
using Bracket = FormatToken::Bracket;
using Item = FormatToken::Item;

template <typename... Options>
bool is_any(const auto& value, const Options&... options) {
  return ((value == options) || ...);
}

/// Reads what lies between the lexemes.
class GapReader {
 public:
  explicit GapReader(std::string_view text) : text_(text) {}

  FormatToken read(std::size_t begin, std::size_t end) {
    FormatToken token{.text = text_.substr(begin, end - begin)};
    while (at_ < begin) {
      if (text_[at_] == '#') {
        const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
        token.comments_before.push_back({line.substr(0, line.find_last_not_of(" \t\f") + 1), pass(line)});
      } else {
        skip_blank();
      }
    }
    token.written = pass(token.text);
    return token;
  }

 private:
  void skip_blank() {
    const char byte = text_[at_++];
    if (byte == '\n') {
      next_ = {next_.breaks + 1, 0, 0};
    } else if (!is_continuation_byte(byte)) {
      ++next_.gap;
      next_.column = next_.column && byte != '\t' ? std::optional(*next_.column + 1) : std::nullopt;
    }
  }

  Written pass(std::string_view text) {
    at_ += text.size();
    const auto column = next_.column ? std::optional(*next_.column + count_characters(text)) : std::nullopt;
    return std::exchange(next_, {0, 0, column});
  }

  std::string_view text_;
  std::size_t at_ = 0;
  Written next_{.column = 0};
};

class Marker {
 public:
  explicit Marker(std::vector<FormatToken>& tokens) : tokens_(tokens) {}

  void mark(Rule& rule) {
    mark_start(rule);
    for (antlr4::tree::ParseTree* child : rule.children) {
      if (auto* terminal = dynamic_cast<antlr4::tree::TerminalNode*>(child)) {
        const std::size_t index = terminal->getSymbol()->getTokenIndex();
        mark_spacing(rule, index);
        mark_bracket(rule, index);
        mark_role(rule, index);
      } else {
        mark(dynamic_cast<Rule&>(*child));
      }
    }
    if (is_any(rule.getRuleIndex(), P::RuleWord, P::RulePattern)) mark_word(rule);
  }

 private:
  static std::size_t first_of(const Rule& rule) { return rule.start->getTokenIndex(); }
  static const Rule& parent_of(const Rule& rule) { return dynamic_cast<const Rule&>(*rule.parent); }

  void mark_start(Rule& rule) {
    FormatToken& first = tokens_[first_of(rule)];
    const auto start = [&](Item item) { first.starts = std::max(first.starts, item); };
    switch (rule.getRuleIndex()) {
      case P::RuleBracedDeclaration:
      case P::RuleTestBlock: start(Item::Declaration); break;
      case P::RuleBracedStatement: first.starts_header = true; [[fallthrough]];
      case P::RulePlainStatement:
      case P::RuleShapeProduction: start(Item::Statement); break;
      case P::RuleSection:
      case P::RuleWordProduction: start(Item::Statement); [[fallthrough]];
      case P::RuleField:
      case P::RuleSetting:
      case P::RuleShapeItem:
        start(Item::Entry);
        if (tokens_[first_of(rule) - 1].text == ";" && first.written.gap > 1) first.spaces_before = 2;
        break;
      case P::RuleArms: start(Item::Entry); break;
      case P::RuleArgument:
      case P::RuleParameter:
      case P::RuleEntry:
      case P::RuleSplitPart:
      case P::RuleComponent: start(Item::Element); break;
      case P::RuleShapeStep: first.wrap_rank = 2; [[fallthrough]];
      case P::RuleExpression:
      case P::RuleOperation: first.is_guide = true; break;
      default: break;
    }
  }

  void mark_spacing(const Rule& rule, std::size_t index) {
    const std::size_t kind = rule.getRuleIndex();
    const std::string_view text = tokens_[index].text;
    if (text.empty() || is_any(kind, P::RuleSymbols, P::RuleWordItem, P::RulePatternItem, P::RuleShapeStep)) {
      if (kind == P::RuleShapeStep && text == ".") tokens_[index].spaces_before = tokens_[index + 1].spaces_before = 0;
      return;
    }
    const bool is_first = index == first_of(rule);
    bool joins_left = is_any(text, ",", ";", ")", "]", "?", ".", "..", "..=");
    bool joins_right = is_any(text, "(", "[", ".", "..", "..=", "'", "~");
    if (text == "(") {
      joins_left = !is_any(kind, P::RulePrimary, P::RulePlainType);
    } else if (text == "[") {
      joins_left = kind == P::RuleOperation;
    } else if (text == ":") {
      joins_left =
          !is_any(kind, P::RuleClassDeclaration, P::RuleLsystem, P::RuleShapeGrammar, P::RuleCondition, P::RuleWeight);
    } else if (is_any(text, "<", ">") && is_any(kind, P::RuleTypeParameters, P::RulePlainType)) {
      joins_left = true;
      joins_right = text == "<";
    } else if (text == "|" && kind == P::RuleClosure) {
      (is_first ? joins_right : joins_left) = true;
    } else if (text == "-") {
      joins_right = is_first;
    } else if (text == "*") {
      joins_left = kind == P::RuleSplitPart;
    } else if (text == "}") {
      joins_left = tokens_[index - 1].text == "{";
    }
    if (joins_left) tokens_[index].spaces_before = 0;
    if (joins_right) tokens_[index + 1].spaces_before = 0;
  }

  /// The keyword, or the bar, that a brace belongs to.
  std::size_t head_of_brace(const Rule& rule, std::size_t index) const {
    if (tokens_[index - 1].text == "else") return index - 1;
    const std::size_t kind = rule.getRuleIndex();
    const bool is_body = is_any(kind, P::RuleBlock, P::RuleFields, P::RuleSplitParts);
    const Rule& owner = is_body ? parent_of(rule) : rule;
    return first_of(owner) - (is_any(owner.getRuleIndex(), P::RuleIfRest, P::RuleMatchRest) ? 1 : 0);
  }

  void mark_bracket(const Rule& rule, std::size_t index) {
    const std::size_t kind = rule.getRuleIndex();
    FormatToken& token = tokens_[index];
    if (is_any(kind, P::RuleWordItem, P::RulePatternItem)) return;
    if (is_any(token.text, "(", "[", "{")) {
      const bool is_in_successor = is_any(kind, P::RuleShapeStep, P::RuleSplitParts);
      const bool is_brace = token.text == "{";
      token.bracket = is_brace ? (is_in_successor ? Bracket::Parts : Bracket::Block)
                               : (is_in_successor ? Bracket::Branch : Bracket::List);
      token.head = is_brace ? head_of_brace(rule, index) : index;
      open_.push_back(index);
    } else if (is_any(token.text, ")", "]", "}")) {
      pair(open_.back(), index);
      open_.pop_back();
    }
  }

  void pair(std::size_t opener, std::size_t closer) {
    tokens_[opener].opens = true;
    tokens_[opener].partner = closer;
    tokens_[closer].partner = opener;
    tokens_[closer].bracket = tokens_[opener].bracket;
  }

  void mark_role(const Rule& rule, std::size_t index) {
    const std::size_t kind = rule.getRuleIndex();
    FormatToken& token = tokens_[index];
    const std::string_view text = token.text;
    if (text.empty() || kind == P::RuleSymbols) return;
    FormatToken& next = tokens_[index + 1];
    token.is_arrow = text == "=>" || (text == "->" && is_any(kind, P::RuleWordProduction, P::RuleShapeProduction));
    if (token.is_arrow) next.is_guide = true;
    if (text == ",") next.wrap_rank = 1;
    if (kind == P::RuleEnumeration && is_any(text, "{", ",") && next.text != "}") next.starts = Item::Entry;
    if (text == "," && is_any(kind, P::RuleSymbolParameters, P::RuleFunctionType)) next.starts = Item::Element;
    if (text == "|" && is_any(kind, P::RuleSplitParts, P::RuleShapeStep)) {
      token.starts = Item::Element;
      token.wrap_rank = 1;
    }
    if (text == "where") token.wrap_rank = 1;
    if (kind != P::RuleOperation || index == first_of(rule)) return;
    if (is_any(text, "or", "and", "??")) token.wrap_rank = 2;
    if (is_any(text, "+", "-")) token.wrap_rank = 3;
    if (is_any(text, "*", "/") || (text == "." && tokens_[index - 1].text == ")")) token.wrap_rank = 4;
  }

  /// Spaces part its symbols, so none is added and none is dropped.
  void mark_word(const Rule& word) {
    std::vector<std::size_t> branches;
    for (antlr4::tree::ParseTree* child : word.children) {
      const std::size_t index = first_of(dynamic_cast<const Rule&>(*child));
      FormatToken& token = tokens_[index];
      if (index > first_of(word)) {
        token.spaces_before = token.written.gap + token.written.breaks > 0 ? 1 : 0;
        token.wrap_rank = 2 * token.spaces_before;
      }
      if (token.text == "[") {
        branches.push_back(index);
        tokens_[index + 1].is_guide = true;
      }
      if (token.text != "]" || branches.empty()) continue;
      tokens_[branches.back()].bracket = Bracket::Branch;
      tokens_[branches.back()].head = branches.back();
      pair(branches.back(), index);
      branches.pop_back();
    }
    tokens_[first_of(word)].is_guide = true;
  }

  std::vector<FormatToken>& tokens_;
  std::vector<std::size_t> open_;
};

}  // namespace

std::vector<FormatToken> format_tokens(const SourceFile& file) {
  const std::string& text = file.text();
  Diagnostics none;
  std::vector<Lexeme> lexemes = lex({&file, 0, static_cast<std::uint32_t>(text.size())}, none);
  if (none.error_count() > 0) throw InternalError("the formatter was given text that has no tokens");
  mark_as_leading(lexemes[0]);

  std::vector<FormatToken> tokens;
  tokens.reserve(lexemes.size());
  std::vector<std::unique_ptr<antlr4::Token>> types;
  GapReader reader(text);
  for (const Lexeme& lexeme : lexemes) {
    const bool is_end = lexeme.type == antlr4::Token::EOF;
    tokens.push_back(is_end ? reader.read(text.size(), text.size()) : reader.read(lexeme.span.begin, lexeme.span.end));
    types.push_back(std::make_unique<antlr4::CommonToken>(lexeme.type));
  }

  antlr4::ListTokenSource source(std::move(types));
  antlr4::CommonTokenStream stream(&source);
  P parser(&stream);
  parser.removeErrorListeners();
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  Rule& script = *parser.script();
  if (parser.getNumberOfSyntaxErrors() > 0) throw InternalError("the formatter was given text that does not parse");
  Marker(tokens).mark(script);
  return tokens;
}

}  // namespace pfl::syntax
