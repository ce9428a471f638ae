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
    if (!static_cast<QuickParser*>(parser)->can_go_on()) recoverInline(parser);
  }
  void reportMatch(antlr4::Parser*) override {}
  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    throw Stopped(describe_stop(*parser, parser->getCurrentToken()));
  }
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& cause) override {
    throw Stopped(describe_stop(*parser, cause.getOffendingToken()));
  }
};
// NOLINTEND(readability-identifier-naming)

/// Calls `build` with a parser of the lexemes from `begin` to `end`, and a builder. The parse tree lives only so long.
template <typename Build>
std::optional<Stop> try_parse(std::span<const Lexeme> lexemes, std::size_t begin, std::size_t end, FileParse& parse,
                              const Build& build) {
  LexemeStream stream(lexemes, begin, end);
  QuickParser parser(stream);
  parser.setErrorHandler(std::make_shared<StopAtFirstError>());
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

/// Where the top-level statement at `begin` seems to end.
std::size_t likely_end(std::span<const Lexeme> lexemes, std::size_t begin) {
  const std::size_t last = lexemes.size() - 1;
  int depth = 0;
  for (std::size_t i = begin; i < last; ++i) {
    depth += int{lexemes[i].opens()} - int{lexemes[i].closes()};
    const bool ends_block = lexemes[i].is("}") && lexemes[i + 1].type != PflParser::ELSE;
    if (depth <= 0 && (ends_block || lexemes[i].type == PflParser::SEMICOLON)) return i + 1;
  }
  return last;
}

/// One statement at a time, so that the parse tree stays small, and a repair does not undo the work before it. Returns
/// whether it came to the end.
bool parse_in_steps(std::vector<Lexeme>& lexemes, FileParse& parse, Diagnostics& syntax_errors, ast::Script& script) {
  std::size_t repairs = 0;
  for (std::size_t begin = 0, end = likely_end(lexemes, 0); begin + 1 < lexemes.size();) {
    const bool is_last = end + 1 == lexemes.size();
    bool is_whole = false;
    const auto stop = try_parse(lexemes, begin, end, parse, [&](PflParser& parser, AstBuilder& builder) {
      PflParser::ScriptContext* tree = parser.script();
      is_whole = is_last || !tree->run().back()->plainStatement();
      if (is_whole) builder.script(tree, script);
    });
    if (is_whole) {
      begin = std::exchange(end, likely_end(lexemes, end));
    } else if (!is_last && (!stop || stop->at == end)) {
      // Doubling keeps the time linear if the guess is wrong again and again.
      end = likely_end(lexemes, std::min(end + (end - begin), lexemes.size() - 1));
    } else {
      if (!report_and_repair(*stop, lexemes, syntax_errors) || ++repairs == max_repairs) return false;
      end = likely_end(lexemes, begin);
    }
  }
  return true;
}

void parse_statements(const Span& text, FileParse& parse, ast::Script& script) {
  std::vector<Lexeme> lexemes = lex_and_note_names(text, parse);
  if (lexemes.empty()) return;
  mark_as_leading(lexemes[0]);
  // What the builder finds is reported only of a text that parses to its end.
  Diagnostics faults;
  FileParse quiet{faults, std::move(parse.names), std::move(parse.names_in_tests)};
  const bool has_ended = parse_in_steps(lexemes, quiet, parse.diagnostics, script);
  parse.names = std::move(quiet.names);
  parse.names_in_tests = std::move(quiet.names_in_tests);
  if (has_ended && faults.error_count() == 0) return;
  script = {.file = script.file};
  if (has_ended)
    try_parse(lexemes, 0, lexemes.size() - 1, parse,
              [&](PflParser& parser, AstBuilder& builder) { builder.script(parser.script(), script); });
}

template <typename Build>
void parse_and_mend(std::vector<Lexeme>& lexemes, FileParse& parse, const Build& build) {
  constexpr std::size_t max_mendings = 60;
  for (std::size_t count = 0; count < max_mendings; ++count) {
    const auto stop = try_parse(lexemes, 0, lexemes.size() - 1, parse, build);
    if (!stop || !mend(*stop, lexemes, *parse.unfinished)) return;
  }
}

/// Adds the one of `known` that is just this piece, if there is one.
template <typename Parts>
bool reuse(const Parts& known, std::span<const Lexeme> piece, Parts& into) {
  const auto found =
      std::ranges::lower_bound(known, piece[0].span.begin, {}, [](const auto& one) { return one->span.begin; });
  const std::size_t last = piece.size() - (piece.size() > 2 && piece[piece.size() - 2].is(";") ? 3 : 2);
  if (found == known.end() || (*found)->span.begin != piece[0].span.begin || (*found)->span.end != piece[last].span.end)
    return false;
  into.push_back(*found);
  return true;
}

void parse_pieces(const Span& text, const ast::Script& sound, FileParse& parse, ast::Script& script) {
  std::vector<Lexeme> lexemes = lex_and_note_names(text, parse);
  if (lexemes.empty()) return;
  for (const Lexeme& added : prepare_for_mending(text, lexemes, *parse.unfinished))
    parse.names.insert(added.span.text());
  for (const auto* names : {&sound.mentioned_names, &sound.names_in_tests})
    parse.names.insert(names->begin(), names->end());
  for (std::vector<Lexeme>& piece : cut_into_pieces(lexemes))
    if (!reuse(sound.declarations, piece, script.declarations) && !reuse(sound.statements, piece, script.statements) &&
        !reuse(sound.tests, piece, script.tests))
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
    script = {.file = &file};
    diagnostics.error(too_deep.span, fmt::format("this is nested too deeply: the limit is {} levels", max_tree_depth),
                      "each link of a chain, and each arm of a `match`, is a level; split it up, or use a map");
  }
  script.mentioned_names.assign(parse.names.begin(), parse.names.end());
  script.names_in_tests.assign(parse.names_in_tests.begin(), parse.names_in_tests.end());
  std::ranges::sort(script.mentioned_names);
  std::ranges::sort(script.names_in_tests);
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
  } else if (const auto stop = try_parse(lexemes, 0, lexemes.size() - 1, parse, build)) {
    report_and_repair(*stop, lexemes, parse.diagnostics);
  }
  return node;
}

}  // namespace syntax

ast::Script parse_script(const SourceFile& file, Diagnostics& diagnostics) {
  return syntax::parse_file(file, diagnostics, syntax::parse_statements);
}

Unfinished parse_unfinished(const SourceFile& file, std::optional<std::uint32_t> cursor, const ast::Script& sound) {
  Unfinished result;
  if (cursor) result.word = Span{&file, *cursor, *cursor};
  Diagnostics ignored;
  result.script =
      syntax::parse_file(file, ignored, [&](const Span& text, syntax::FileParse& parse, ast::Script& script) {
        parse.unfinished = &result;
        syntax::parse_pieces(text, sound, parse, script);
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
