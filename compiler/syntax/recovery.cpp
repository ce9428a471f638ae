#include "compiler/syntax/recovery.h"

#include <algorithm>
#include <array>
#include <optional>

#include <PflLexer.h>

#include "compiler/syntax/generator_hints.h"
#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

using pfl_grammar::PflLexer;

bool is_word(const Lexeme& lexeme) {
  const std::string_view text = lexeme.span.text();
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::size_t line_of(const Lexeme& lexeme) { return lexeme.span.file->line_of(lexeme.span.begin); }

std::string_view closer_of(const Lexeme& opener) { return opener.is("(") ? ")" : opener.is("[") ? "]" : "}"; }

/// Habits from other languages, by the text at the stop.
std::string hint_for_foreign_text(std::string_view text) {
  static constexpr auto hints = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"//", "a comment starts with `#`"},
      {"/*", "a comment starts with `#`, and ends with its line"},
      {"&&", "write `and`"},
      {"||", "write `or`"},
      {"!=", ""},
      {"!", "write `not`"},
      {"++", "write `+= 1`"},
      {"**", "power is `^`"},
      {"'", "a string stands in double quotes"},
      {"“", "a string stands in straight double quotes"},
      {"”", "a string stands in straight double quotes"},
      {"−", "write a plain minus sign, `-`"},
      {"::", "write `.`"},
      {"?.", "unwrap an optional with `if let`, or give it a fallback with `??`"},
      {"??", ""},
      {"?", "a choice is written `if condition { a } else { b }`"},
  });
  for (const auto& [start, hint] : hints)
    if (text.starts_with(start)) return std::string(hint);
  return {};
}

std::string hint_for_leading_word(std::string_view word) {
  if (word == "def" || word == "func" || word == "function") return "a function is declared with `fn`";
  if (word == "test") return R"(a test has its name in quotes, as in `test "walls stand" { … }`)";
  if (word == "elif" || word == "elseif") return "write `else if`";
  if (word == "int" || word == "float" || word == "string" || word == "bool" || word == "auto")
    return "a variable is declared with `let` or `var`, as in `let count: int = 3;`";
  static const std::vector<std::string> keywords = {
      "let",    "var",    "const", "param", "fn",   "filter", "enum",    "struct",  "class",    "while",
      "import", "return", "for",   "match", "else", "pub",    "lsystem", "grammar", "adjective"};
  return suggest(word, keywords);
}

class Recovery {
 public:
  Recovery(const Stop& stop, std::vector<Lexeme>& lexemes, Diagnostics& diagnostics)
      : stop_(stop), lexemes_(lexemes), diagnostics_(diagnostics), found_(lexemes[stop.at]) {}

  bool run() {
    if (found_.is("\"")) return report_broken_string();
    if (report_swallowed_brace()) return false;
    if (const auto next = start_of_swallowed_production()) return insert_semicolon(*next);
    if (lacks_semicolon()) return insert_semicolon(stop_.at);
    const auto opener = innermost_opener();
    if (is_at_end() && opener) {
      const Lexeme& open = lexemes_[*opener];
      diagnostics_.error(open.span, fmt::format("this `{}` is never closed", open.span.text()),
                         fmt::format("add a `{}`, here or for a bracket inside", closer_of(open)));
      return false;
    }
    if (found_.closes() && !opener) {
      diagnostics_.error(found_.span, fmt::format("this `{}` closes nothing", found_.span.text()), "remove it");
      return erase(stop_.at, stop_.at + 1);
    }
    Diagnostic& error = diagnostics_.error(found_.span, message(), hint());
    if (opener && !lexemes_[*opener].is("{") && (found_.is(";") || found_.closes()) &&
        !found_.is(closer_of(lexemes_[*opener])))
      error.add_note(fmt::format("the `{}` was opened", lexemes_[*opener].span.text()), lexemes_[*opener].span);
    return erase(stop_.statement, end_of_statement());
  }

 private:
  bool is_at_end() const { return stop_.at + 1 == lexemes_.size(); }
  bool expects(const std::string& text) const { return stop_.expected.contains(text); }
  bool expects_symbol() const { return stop_.generator_part > GeneratorPart::Header && !stop_.is_in_expression; }
  const Lexeme& previous() const { return lexemes_[std::max<std::size_t>(stop_.at, 1) - 1]; }
  static std::string_view text_from(const Lexeme& lexeme) {
    return std::string_view(lexeme.span.file->text()).substr(lexeme.span.begin);
  }

  std::optional<std::size_t> innermost_opener() const {
    std::size_t closed = 0;
    for (std::size_t i = stop_.at; i-- > 0;) {
      if (lexemes_[i].closes()) ++closed;
      if (lexemes_[i].opens() && closed-- == 0) return i;
    }
    return std::nullopt;
  }

  /// In a word, braces are symbols, so the parser reads on past the end of the block.
  bool report_swallowed_brace() {
    int depth = 0;
    for (std::size_t i = stop_.statement; stop_.is_in_generator() && i < stop_.at; ++i) {
      depth += int{lexemes_[i].is("{")} - int{lexemes_[i].is("}")};
      if (depth > 0 || !lexemes_[i].is("}")) continue;
      diagnostics_.error(lexemes_[i - 1].span.just_after(), "expected `;` at the end of this production",
                         "the last one needs it too: without it, the `}` is a symbol");
      return true;
    }
    return false;
  }

  /// Without its `;`, a word runs on into the predecessor in the next line.
  std::optional<std::size_t> start_of_swallowed_production() const {
    if (!stop_.is_in_generator() || !expects(";") || !(found_.is("->") || found_.is("<") || found_.is(">")))
      return std::nullopt;
    std::size_t first = stop_.at;
    while (first > stop_.generator_item && line_of(lexemes_[first - 1]) == line_of(found_)) --first;
    const bool is_apart = first > stop_.generator_item && first < stop_.at && !lexemes_[first - 1].is("->") &&
                          !lexemes_[first - 1].is(";");
    return is_apart ? std::optional(first) : std::nullopt;
  }

  bool lacks_semicolon() const {
    if (!expects(";") || stop_.expects_statement || !hint_for_foreign_text(text_from(found_)).empty()) return false;
    return line_of(previous()) < line_of(found_) || (stop_.is_in_fields && found_.is("}"));
  }

  bool insert_semicolon(std::size_t next) {
    const Span place = lexemes_[next - 1].span.just_after();
    diagnostics_.error(place, "expected `;` at the end of this statement", "add a `;` here");
    mark_as_leading(lexemes_[next]);
    lexemes_.insert(lexemes_.begin() + static_cast<std::ptrdiff_t>(next), {PflLexer::SEMICOLON, place});
    return true;
  }

  bool report_broken_string() {
    std::string_view line = text_from(found_).substr(1);
    line = line.substr(0, line.find('\n'));
    const std::string_view content = line.substr(0, line.find('"'));
    if (content.size() < line.size() && content.find("\\u") != std::string_view::npos) {
      diagnostics_.error(found_.span, "this string has a `\\u` without a character code in braces",
                         R"(write `\u{e9}` for a character, or `\\` for a backslash)");
    } else if (std::ranges::count(line, '{') > std::ranges::count(line, '}')) {
      diagnostics_.error(found_.span, "this string has a `{` that is never closed", "write `{{` for a brace");
    } else {
      diagnostics_.error(found_.span, "this string is never closed", "add a `\"` before the line ends");
    }
    // The lexer has dropped the rest of the line, with any brace that opened or closed there.
    const bool is_balanced = std::ranges::count(line, '{') == std::ranges::count(line, '}');
    return is_balanced && erase(stop_.statement, stop_.at + 1);
  }

  std::string expectation() const {
    if (stop_.expects_type) return "a type";
    if (stop_.expects_statement) return "a statement";
    if (stop_.expects_value) return "a value";
    std::vector<std::string> options;
    if (stop_.expects_name) options.emplace_back(expects_symbol() ? "a symbol" : "a name");
    // An operator could follow nearly anything, and is rarely what is missing.
    const bool follows_value = expects("or");
    for (const std::string text : {";", ",", ")", "]", "{", "(", ":", "=", "in", "=>", "->", "}", "|", ">"}) {
      const bool is_sign =
          expects_symbol() && expects("$") && (text == "]" || text == "{" || text == "}" || text == "|");
      const bool is_noise = is_sign || (follows_value && (text == "(" || text == ">")) ||
                            (expects(";") && text != ";") ||
                            (text == "|" && (expects("=") || expects("in") || expects("{") || expects(")")));
      if (expects(text) && !is_noise && !(text == ">" && expects("<"))) options.push_back("`" + text + "`");
    }
    if (options.empty()) return expects("fn") ? "a declaration" : follows_value ? "nothing more" : "";
    return list_in_words(options, "or");
  }

  std::string message() const {
    std::string found = is_at_end() ? "nothing more" : fmt::format("`{}`", found_.span.text());
    if (found_.type == PflLexer::STRING) found = "a string";
    if (found_.type == PflLexer::STRAY) {
      std::string_view text = found_.span.text();
      return fmt::format("the character {} (U+{:04X}) has no meaning here", found, std::uint32_t{take_character(text)});
    }
    const std::string expected = expectation();
    return expected.empty() ? fmt::format("{} does not belong here", found)
                            : fmt::format("expected {}, but found {}", expected, found);
  }

  std::string hint_for_foreign_form() const {
    const bool follows_value = expects("or");
    if (follows_value && found_.is("if") && expects("where")) return "the condition of a query follows `where`";
    if (follows_value && found_.is("is")) return "write `object.is_a(Class)`";
    if (follows_value && found_.is("in")) return "write `items.contains(item)`";
    if (follows_value && found_.is("step")) return "a range has no step; multiply its counter instead";
    if (follows_value && found_.is("=>")) return "a closure is written `|x| x * 2`";
    if (follows_value && found_.is(",") && expects(")"))
      return "there are no tuples; write `vec3(x, y, z)`, or a list in `[ ]`";
    if (found_.is(";") && expects(",") && expects("}")) return "an arm of a `match` ends with `,`";
    if (found_.is("{") && stop_.expects_value && !stop_.expects_statement)
      return R"(a map is written `["key": value]`)";
    if (found_.is("fn") && stop_.is_in_fields)
      return "declare it outside, with the object as its first parameter: `x.f()` calls `f(x)`";
    if (expects("=") && stop_.at >= 2 && lexemes_[stop_.at - 2].is("adjective"))
      return "an adjective is declared as `adjective old = age(years = 50);`; for parameters or a body, write a "
             "`filter`";
    if (found_.is("(") && previous().is("for")) return "write `for i in 0..n { … }`";
    return previous().is("mut") ? "a variable that can change is declared with `var`" : "";
  }

  std::string hint() const {
    if (!stop_.is_in_generator()) return plain_hint();
    if (!stop_.is_in_expression) return hint_in_generator(stop_, lexemes_);
    if (found_.is("=") && expects("->")) return "to compare, write `==`";
    // What does not continue an expression may as well be meant to follow it.
    const auto opener = innermost_opener();
    const bool is_enclosed = opener && lexemes_[*opener].is("(");
    std::string plain = is_enclosed || !found_.is("=>") ? plain_hint() : "";
    return is_enclosed || !plain.empty() ? plain : hint_in_generator(stop_, lexemes_);
  }

  std::string plain_hint() const {
    for (const Lexeme* start : {&found_, &previous()})
      if (std::string foreign = hint_for_foreign_text(text_from(*start)); !foreign.empty()) return foreign;
    if (std::string habit = hint_for_foreign_form(); !habit.empty()) return habit;
    if (found_.is("=") && expects("{")) return "to compare, write `==`";
    if (found_.is("{") && expects(";") && previous().type == PflLexer::NAME && stop_.at > stop_.statement + 1)
      return "a struct is made with a call, as in `Pot(height = 2)`";
    if (found_.is(":") && expects(")")) return "a named argument is written `name = value`";
    if (found_.is(",") && stop_.is_in_fields) return "each field ends with `;`";
    if (stop_.is_in_parameter && expects(":")) return "a parameter needs a type, as in `height: float`";
    if (found_.is(".") || (previous().is(".") && lexemes_[stop_.at - 2].type == PflLexer::INTEGER))
      return "a number needs digits on both sides of its dot, as in `0.5` or `2.0`";
    if (stop_.expects_name && is_word(found_) && !stop_.expects_value)
      return fmt::format("`{}` is a keyword, so it cannot be a name", found_.span.text());
    if (found_.is("else")) return "`else` follows the `}` of an `if` directly, with no `;` between";
    if (expects("{") && expects("or")) return "the body stands in braces";
    if (expects("=") && found_.is(";")) return "give it a value";
    if (stop_.at == stop_.statement + 1 && previous().type == PflLexer::NAME)
      return hint_for_leading_word(previous().span.text());
    return {};
  }

  /// After the `;` or the block that ends the statement, or at the `}` that ends the block around it.
  std::size_t end_of_statement() const {
    if (text_from(found_).starts_with("//")) {
      std::size_t end = stop_.at;
      while (end + 1 < lexemes_.size() && line_of(lexemes_[end]) == line_of(found_)) ++end;
      return end;
    }
    std::size_t depth = 0;
    for (std::size_t i = stop_.statement; i + 1 < lexemes_.size(); ++i) {
      const Lexeme& lexeme = lexemes_[i];
      if (lexeme.is("{")) ++depth;
      if (lexeme.is("}") && depth-- == 0) return i;
      if (i < stop_.at || depth > 0) continue;
      const Lexeme& next = lexemes_[i + 1];
      const bool ends_block = lexeme.is("}") && !next.is("else") && line_of(next) > line_of(lexeme);
      if (lexeme.type == PflLexer::SEMICOLON || ends_block) return i + 1;
    }
    return lexemes_.size() - 1;
  }

  bool erase(std::size_t first, std::size_t end) {
    lexemes_.erase(lexemes_.begin() + static_cast<std::ptrdiff_t>(first),
                   lexemes_.begin() + static_cast<std::ptrdiff_t>(end));
    if (first == stop_.statement) mark_as_leading(lexemes_[first]);
    return end > first;
  }

  const Stop& stop_;
  std::vector<Lexeme>& lexemes_;
  Diagnostics& diagnostics_;
  const Lexeme found_;
};

}  // namespace

bool report_and_repair(const Stop& stop, std::vector<Lexeme>& lexemes, Diagnostics& diagnostics) {
  return Recovery(stop, lexemes, diagnostics).run();
}

}  // namespace pfl::syntax
