#include "compiler/syntax/parse.h"

#include <algorithm>

#include "compiler/syntax/ast_builder.h"
#include "compiler/syntax/mending.h"
#include "compiler/syntax/recovery.h"

namespace pfl {
namespace syntax {
namespace {

using pfl_grammar::PflParser;

constexpr std::size_t max_repairs = 20;
constexpr std::size_t max_script_bytes = 16U << 20U;

struct Stopped : std::exception {
  explicit Stopped(Stop where) : stop(std::move(where)) {}
  Stop stop;
};

/// For each rule that is open at the stop, the innermost first.
void note_generator_part(const antlr4::Parser& parser, const antlr4::ParserRuleContext& rule, Stop& stop) {
  const auto is = [&](const antlr4::Token* token, std::string_view text) {
    return parser.getVocabulary().getLiteralName(token->getType()) == fmt::format("'{}'", text);
  };
  const auto opens_block = [&](antlr4::tree::ParseTree* child) {
    auto* terminal = dynamic_cast<antlr4::tree::TerminalNode*>(child);
    return terminal && is(terminal->getSymbol(), "{");
  };
  const auto is_within = [&](GeneratorPart part) {
    if (!stop.is_in_generator()) stop.generator_part = part;
  };
  switch (rule.getRuleIndex()) {
    case PflParser::RuleShapeStep:
      if (is(rule.start, "comp")) is_within(GeneratorPart::Comp);
      if (is(rule.start, "split")) is_within(GeneratorPart::Split);
      break;
    case PflParser::RuleSetting:
    case PflParser::RuleWordProduction:
    case PflParser::RuleShapeItem:
      is_within(GeneratorPart::Item);
      stop.generator_item = rule.start->getTokenIndex();
      break;
    case PflParser::RuleShapeGrammar: stop.is_in_grammar = true; [[fallthrough]];
    case PflParser::RuleLsystem:
      if (stop.generator_item == 0) stop.generator_item = stop.at;
      is_within(std::ranges::any_of(rule.children, opens_block) ? GeneratorPart::Item : GeneratorPart::Header);
      break;
    default: break;
  }
}

Stop describe_stop(antlr4::Parser& parser, antlr4::Token* found) {
  Stop stop{.at = found->getTokenIndex()};
  std::optional<std::size_t> statement;
  for (auto* rule = parser.getContext(); rule && !statement;
       rule = dynamic_cast<antlr4::ParserRuleContext*>(rule->parent)) {
    const std::size_t index = rule->getRuleIndex();
    note_generator_part(parser, *rule, stop);
    stop.is_in_expression |=
        index == PflParser::RuleOperation || index == PflParser::RuleArguments || index == PflParser::RuleParameter;
    stop.is_in_parameter |= index == PflParser::RuleParameter;
    stop.is_in_fields |= index == PflParser::RuleFields;
    if (index == PflParser::RulePlainStatement || index == PflParser::RuleBracedStatement)
      statement = rule->start->getTokenIndex();
  }
  stop.statement = statement.value_or(parser.getCurrentToken()->getTokenIndex());
  // A decision that failed on its second token says nothing of what that should have been.
  if (found != parser.getCurrentToken()) return stop;

  const antlr4::misc::IntervalSet expected = parser.getExpectedTokens();
  for (const ssize_t type : expected.toList()) {
    const std::string quoted(parser.getVocabulary().getLiteralName(static_cast<std::size_t>(type)));
    if (quoted.size() > 2) stop.expected.insert(quoted.substr(1, quoted.size() - 2));
  }
  const auto expects = [&](std::size_t type) { return expected.contains(type); };
  stop.expects_statement = expects(PflParser::LEADING_IF);
  stop.expects_value = expects(PflParser::TRUE);
  stop.expects_name = expects(PflParser::NAME);
  stop.expects_type = stop.expects_name && expects(PflParser::FN) && !stop.expects_value;
  return stop;
}

// NOLINTBEGIN(readability-identifier-naming): the names are ANTLR's.
/// Ends the parse at the first token that does not fit. As `sync` runs before every decision, that is found while the
/// parser still knows all that could have come.
class StopAtFirstError final : public antlr4::DefaultErrorStrategy {
 public:
  void sync(antlr4::Parser* parser) override {
    const std::size_t next = parser->getTokenStream()->LA(1);
    const antlr4::atn::ATN& network = parser->getATN();
    std::size_t state = parser->getState();
    for (auto* rule = parser->getContext();; rule = dynamic_cast<antlr4::ParserRuleContext*>(rule->parent)) {
      const antlr4::misc::IntervalSet& allowed = network.nextTokens(network.states[state]);
      if (allowed.contains(next)) return;
      if (!allowed.contains(antlr4::Token::EPSILON) || !rule->parent) break;
      state = state_after_return(network, rule->invokingState);
    }
    recoverInline(parser);
  }
  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    throw Stopped(describe_stop(*parser, parser->getCurrentToken()));
  }
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& cause) override {
    throw Stopped(describe_stop(*parser, cause.getOffendingToken()));
  }

 private:
  static std::size_t state_after_return(const antlr4::atn::ATN& network, std::size_t invoking_state) {
    const auto& call =
        dynamic_cast<const antlr4::atn::RuleTransition&>(*network.states[invoking_state]->transitions[0]);
    return call.followState->stateNumber;
  }
};

class DepthLimit final : public antlr4::tree::ParseTreeListener {
 public:
  explicit DepthLimit(std::span<const Lexeme> lexemes) : lexemes_(lexemes) {}

  void enterEveryRule(antlr4::ParserRuleContext* rule) override {
    if (++depth_ > max_tree_depth) throw TooDeep(lexemes_[rule->start->getTokenIndex()].span);
  }
  void exitEveryRule(antlr4::ParserRuleContext*) override { --depth_; }
  void visitTerminal(antlr4::tree::TerminalNode*) override {}
  void visitErrorNode(antlr4::tree::ErrorNode*) override {}

 private:
  std::span<const Lexeme> lexemes_;
  std::size_t depth_ = 0;
};
// NOLINTEND(readability-identifier-naming)

/// Calls `build` with a parser and a builder over the lexemes. The parse tree lives only so long.
template <typename Build>
std::optional<Stop> try_parse(std::span<const Lexeme> lexemes, FileParse& parse, const Build& build) {
  std::vector<std::unique_ptr<antlr4::Token>> tokens;
  for (const Lexeme& lexeme : lexemes) tokens.push_back(std::make_unique<antlr4::CommonToken>(lexeme.type));
  antlr4::ListTokenSource source(std::move(tokens));
  antlr4::CommonTokenStream stream(&source);
  DepthLimit depth_limit(lexemes);
  PflParser parser(&stream);
  parser.addParseListener(&depth_limit);
  parser.setErrorHandler(std::make_shared<StopAtFirstError>());
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  AstBuilder builder(lexemes, parse);
  try {
    build(parser, builder);
  } catch (const Stopped& stopped) {
    return stopped.stop;
  }
  return std::nullopt;
}

std::vector<Lexeme> lex_and_note_names(const Span& text, FileParse& parse) {
  std::vector<Lexeme> lexemes = lex(text, parse.diagnostics);
  bool is_in_test = false;
  for (int braces = 0; const Lexeme& lexeme : lexemes) {
    is_in_test |= lexeme.type == PflParser::TEST;
    if (lexeme.type != PflParser::STRING && lexeme.type != PflParser::INTEGER && lexeme.type != PflParser::FLOAT)
      (is_in_test ? parse.names_in_tests : parse.names).insert(lexeme.span.text());
    if (is_in_test && lexeme.is("{")) ++braces;
    if (is_in_test && lexeme.is("}") && --braces <= 0) is_in_test = false;
  }
  return lexemes;
}

void parse_statements(const Span& text, FileParse& parse, ast::Script& script) {
  std::vector<Lexeme> lexemes = lex_and_note_names(text, parse);
  if (lexemes.empty()) return;
  mark_as_leading(lexemes[0]);
  const auto build = [&](PflParser& parser, AstBuilder& builder) { builder.script(parser.script(), script); };
  for (std::size_t repairs = 0; repairs < max_repairs; ++repairs) {
    const auto stop = try_parse(lexemes, parse, build);
    if (!stop || !report_and_repair(*stop, lexemes, parse.diagnostics)) return;
  }
}

template <typename Build>
void parse_and_mend(std::vector<Lexeme>& lexemes, FileParse& parse, const Build& build) {
  constexpr std::size_t max_mendings = 60;
  for (std::size_t count = 0; count < max_mendings; ++count) {
    const auto stop = try_parse(lexemes, parse, build);
    if (!stop || !mend(*stop, lexemes, *parse.unfinished)) return;
  }
}

void parse_pieces(const Span& text, FileParse& parse, ast::Script& script) {
  std::vector<Lexeme> lexemes = lex_and_note_names(text, parse);
  if (lexemes.empty()) return;
  for (const Lexeme& added : prepare_for_mending(text, lexemes, *parse.unfinished))
    parse.names.insert(added.span.text());
  for (std::vector<Lexeme>& piece : cut_into_pieces(lexemes))
    parse_and_mend(piece, parse,
                   [&](PflParser& parser, AstBuilder& builder) { builder.script(parser.script(), script); });
}

template <typename Parse>
ast::Script parse_file(const SourceFile& file, Diagnostics& diagnostics, const Parse& parse_text) {
  ast::Script script{.file = &file};
  if (file.text().size() > max_script_bytes) {
    diagnostics.error({&file}, fmt::format("this script is larger than the limit of {} MiB", max_script_bytes >> 20U),
                      "keep data in a file for `read_csv` or `read_json`");
    return script;
  }
  FileParse parse{diagnostics};
  try {
    parse_text(Span{&file, 0, static_cast<std::uint32_t>(file.text().size())}, parse, script);
  } catch (const TooDeep& too_deep) {
    diagnostics.error(too_deep.span, fmt::format("this is nested too deeply: the limit is {} levels", max_tree_depth),
                      "each link of a chain, and each arm of a `match`, is a level; split it up, or use a map");
  }
  script.mentioned_names.assign(parse.names.begin(), parse.names.end());
  script.names_in_tests.assign(parse.names_in_tests.begin(), parse.names_in_tests.end());
  return script;
}

}  // namespace

ast::NodePtr parse_expression(const Span& text, FileParse& parse) {
  std::vector<Lexeme> lexemes = lex_and_note_names(text, parse);
  if (lexemes.empty()) return nullptr;
  ast::NodePtr node;
  const auto build = [&](PflParser& parser, AstBuilder& builder) {
    node = builder.expression(parser.loneExpression()->expression());
  };
  if (parse.unfinished) {
    prepare_for_mending(text, lexemes, *parse.unfinished);
    parse_and_mend(lexemes, parse, build);
  } else if (const auto stop = try_parse(lexemes, parse, build)) {
    report_and_repair(*stop, lexemes, parse.diagnostics);
  }
  return node;
}

}  // namespace syntax

ast::Script parse_script(const SourceFile& file, Diagnostics& diagnostics) {
  return syntax::parse_file(file, diagnostics, syntax::parse_statements);
}

Unfinished parse_unfinished(const SourceFile& file, std::optional<std::uint32_t> cursor) {
  Unfinished result;
  if (cursor) result.word = Span{&file, *cursor, *cursor};
  Diagnostics ignored;
  result.script =
      syntax::parse_file(file, ignored, [&](const Span& text, syntax::FileParse& parse, ast::Script& script) {
        parse.unfinished = &result;
        syntax::parse_pieces(text, parse, script);
      });
  std::ranges::sort(result.tokens, {}, &Span::begin);
  return result;
}

bool is_name(std::string_view text) {
  const SourceFile file("", text);
  Diagnostics diagnostics;
  const ast::NodePtr node = parse_lone_expression(file, diagnostics).node;
  return node && node->as<ast::Reference>() && node->as<ast::Reference>()->name == text;
}

LoneExpression parse_lone_expression(const SourceFile& file, Diagnostics& diagnostics) {
  ast::NodePtr node;
  ast::Script script = syntax::parse_file(
      file, diagnostics,
      [&](const Span& text, syntax::FileParse& parse, ast::Script&) { node = syntax::parse_expression(text, parse); });
  return {std::move(node), std::move(script.mentioned_names)};
}

}  // namespace pfl
