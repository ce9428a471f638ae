#include "compiler/syntax/lexemes.h"

#include <PflLexer.h>

#include "compiler/syntax/parse.h"
#include "compiler/syntax/rule_context.h"
#include "compiler/syntax/scanner.h"
#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

using pfl_grammar::PflLexer;
using pfl_grammar::PflParser;

Span one_byte(const Span& text, std::size_t offset) {
  const auto begin = static_cast<std::uint32_t>(text.begin + offset);
  return {text.file, begin, begin + 1};
}

bool check_encoding(const Span& text, Diagnostics& diagnostics) {
  const std::string_view bytes = text.text();
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    diagnostics.error(one_byte(text, 0), "this file is UTF-16, and scripts are UTF-8", "save it as UTF-8");
    return false;
  }
  if (bytes.starts_with("\x89PFLM")) {
    diagnostics.error(one_byte(text, 0), "this file is a built module, not a script",
                      "a script can import it, and `pfl apply` takes it with --use");
    return false;
  }
  const auto bad = find_invalid_utf8(bytes);
  if (bad) diagnostics.error(one_byte(text, *bad), "this byte is not valid UTF-8", "save the file as UTF-8");
  return !bad;
}

void report_too_deep(const Span& span, Diagnostics& diagnostics) {
  diagnostics.error(span, fmt::format("brackets are nested too deeply: the limit is {}", max_bracket_depth),
                    "give some of the inner parts a name with `let`");
}

/// The lexer recurses into the holes of a string, and takes quadratic time over deep ones.
bool check_hole_depth(const Span& text, Diagnostics& diagnostics) {
  const std::string_view bytes = text.text();
  std::size_t depth = 0;
  bool is_after_quote = false;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    is_after_quote = bytes[i] != '\n' && (is_after_quote || bytes[i] == '"');
    if (!is_after_quote) depth = 0;
    if (bytes[i] == '}' && depth > 0) --depth;
    if (bytes[i] == '{' && ++depth > max_bracket_depth) {
      report_too_deep(one_byte(text, i), diagnostics);
      return false;
    }
  }
  return true;
}

/// `= #ff0000;` is a comment, and the statement would quietly go on in the next line.
void check_for_bare_color(const Lexeme& before, Diagnostics& diagnostics) {
  if (!before.is("=") && !before.is("(") && !before.is(",")) return;
  const std::string_view text = before.span.file->text();
  const std::size_t mark = text.find_first_not_of(' ', before.span.end);
  if (mark == std::string_view::npos || text[mark] != '#') return;
  const std::size_t end = text.find_first_not_of("0123456789abcdefABCDEF", mark + 1);
  if (end == std::string_view::npos || end - mark < 4 ||
      std::string_view(";),").find(text[end]) == std::string_view::npos)
    return;
  const Span code{before.span.file, static_cast<std::uint32_t>(mark), static_cast<std::uint32_t>(end)};
  diagnostics.error(code, "`#` starts a comment, not a colour", fmt::format("write `color(\"{}\")`", code.text()));
}

bool starts_statement(const std::vector<Lexeme>& before) {
  return !before.empty() && (before.back().is(";") || before.back().is("{") || before.back().is("}"));
}

}  // namespace

std::vector<Lexeme> lex(const Span& text, Diagnostics& diagnostics) {
  if (!check_encoding(text, diagnostics) || !check_hole_depth(text, diagnostics)) return {};
  Scanner scanner;
  std::vector<Lexeme> lexemes;
  Span doc{text.file};
  std::size_t depth = 0;
  for (Span rest = text; rest.begin < rest.end;) {
    const auto [type, size] = scanner.first_token(rest.text());
    const Span span{text.file, rest.begin, rest.begin + static_cast<std::uint32_t>(size)};
    rest.begin = span.end;
    if (type == PflLexer::SPACE || type == PflLexer::COMMENT) continue;
    if (type == PflLexer::DOC_COMMENT) {
      doc = doc.end == 0 ? span : doc.to(span);
      continue;
    }
    Lexeme lexeme{type, span, std::exchange(doc, Span{text.file})};
    if (starts_statement(lexemes)) mark_as_leading(lexeme);
    if (lexeme.type == PflLexer::STRING && !lexemes.empty() && lexemes.back().is("test"))
      lexemes.back().type = PflParser::TEST;
    if (lexeme.closes() && depth > 0) --depth;
    if (lexeme.opens() && ++depth > max_bracket_depth) {
      report_too_deep(span, diagnostics);
      return {};
    }
    lexemes.push_back(lexeme);
    check_for_bare_color(lexeme, diagnostics);
    // A quote that starts no string would start one at each later quote of its line, and each would fail as slowly.
    if (lexeme.is("\"")) rest.begin += static_cast<std::uint32_t>(std::min(rest.text().find('\n'), rest.text().size()));
  }
  const Span end = lexemes.empty() ? Span{text.file, text.begin, text.begin} : lexemes.back().span.just_after();
  lexemes.push_back({antlr4::Token::EOF, end});
  return lexemes;
}

void mark_as_leading(Lexeme& lexeme) {
  if (lexeme.type == PflLexer::IF) lexeme.type = PflParser::LEADING_IF;
  if (lexeme.type == PflLexer::MATCH) lexeme.type = PflParser::LEADING_MATCH;
}

}  // namespace pfl::syntax
