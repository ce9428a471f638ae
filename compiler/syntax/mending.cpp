#include "compiler/syntax/mending.h"

#include <algorithm>
#include <array>
#include <map>

#include <PflLexer.h>

namespace pfl::syntax {
namespace {

using pfl_grammar::PflLexer;

/// No rule takes this type, so the parser stops at the cursor and tells what could stand there.
constexpr std::size_t cursor_type = PflLexer::DOC_COMMENT;

std::size_t type_of(std::string_view spelling) {
  static const auto types = [] {
    antlr4::ANTLRInputStream nothing;
    const PflLexer lexer(&nothing);
    const antlr4::dfa::Vocabulary& vocabulary = lexer.getVocabulary();
    std::map<std::string, std::size_t, std::less<>> all;
    for (std::size_t type = 1; type <= vocabulary.getMaxTokenType(); ++type)
      if (const std::string quoted(vocabulary.getLiteralName(type)); quoted.size() > 2)
        all.emplace(quoted.substr(1, quoted.size() - 2), type);
    return all;
  }();
  return types.find(spelling)->second;
}

/// Lexemes that are made up have no text.
bool has_type(const Lexeme& lexeme, std::string_view spelling) {
  return lexeme.span.begin == lexeme.span.end ? lexeme.type == type_of(spelling) : lexeme.is(spelling);
}

bool is_word(const Lexeme& lexeme) {
  const std::string_view text = lexeme.span.text();
  return lexeme.type == PflLexer::NAME || (!text.empty() && text[0] >= 'a' && text[0] <= 'z');
}

bool starts_line(std::span<const Lexeme> lexemes, std::size_t index) {
  if (index == 0) return true;
  const Span& span = lexemes[index].span;
  const std::uint32_t before = std::min(lexemes[index - 1].span.end, span.begin);
  return Span{span.file, before, span.begin}.text().find('\n') != std::string_view::npos;
}

std::size_t column_of(const Lexeme& lexeme) {
  const SourceFile& file = *lexeme.span.file;
  return lexeme.span.begin - file.line_start(file.line_of(lexeme.span.begin));
}

auto at(std::vector<Lexeme>& lexemes, std::size_t index) {
  return lexemes.begin() + static_cast<std::ptrdiff_t>(index);
}

/// The code in the innermost hole that is open at `end`, in a string that starts at `quote`.
std::optional<Span> open_hole(const Span& quote, std::uint32_t end) {
  const std::string_view text = quote.file->text();
  std::vector<std::uint32_t> open;
  for (std::uint32_t i = quote.end; i < end; ++i) {
    if (open.empty() && (text[i] == '\\' || text.substr(i).starts_with("{{"))) {
      ++i;
    } else if (text[i] == '{') {
      open.push_back(i + 1);
    } else if (text[i] == '}' && !open.empty()) {
      open.pop_back();
    }
  }
  return open.empty() ? std::nullopt : std::optional(Span{quote.file, open[0], end});
}

/// Returns the lexemes of the holes.
std::vector<Lexeme> replace_broken_strings(const Span& text, std::vector<Lexeme>& lexemes, const Unfinished& unfinished,
                                           bool& holds_cursor) {
  std::vector<Lexeme> added;
  for (std::size_t i = 0; i < lexemes.size(); ++i) {
    if (!lexemes[i].is("\"")) continue;
    const Span quote = lexemes[i].span;
    const std::size_t line_end = std::min<std::size_t>(text.file->text().find('\n', quote.end), text.end);
    const bool has_cursor =
        unfinished.word && unfinished.word->begin >= quote.end && unfinished.word->begin <= line_end;
    const std::optional<Span> hole = has_cursor ? open_hole(quote, unfinished.word->begin) : std::nullopt;
    holds_cursor |= has_cursor && !hole;
    Diagnostics ignored;
    std::vector<Lexeme> inner = hole ? lex(*hole, ignored) : std::vector<Lexeme>();
    if (inner.empty()) {
      lexemes[i] = {PflLexer::NAME, {quote.file, quote.begin, quote.begin}};
      continue;
    }
    inner.pop_back();
    added.insert(added.end(), inner.begin(), inner.end());
    lexemes.insert(lexemes.erase(at(lexemes, i)), inner.begin(), inner.end());
    --i;
  }
  return added;
}

void mark_cursor(const Span& text, std::vector<Lexeme>& lexemes, Unfinished& unfinished, Span& word) {
  const std::uint32_t cursor = word.begin;
  if (cursor < text.begin || cursor > text.end) return;
  const auto last = lexemes.end() - 1;
  auto next = std::find_if(lexemes.begin(), last, [&](const Lexeme& one) { return one.span.end >= cursor; });
  if (next != last && next->span.end == cursor && !is_word(*next)) {
    if (next->type == PflLexer::INTEGER || next->type == PflLexer::FLOAT) return;
    ++next;
  }
  if (next != last && next->span.begin <= cursor && is_word(*next)) {
    word = next->span;
    *next = {cursor_type, {word.file, word.begin, word.begin}, next->doc};
  } else {
    if (next != last && next->span.begin < cursor) return;
    const std::string_view gap =
        Span{text.file, next == lexemes.begin() ? text.begin : (next - 1)->span.end, cursor}.text();
    // A quote here is that of a string which was never closed.
    const std::size_t mark = gap.find_first_of("#\"", gap.rfind('\n') + 1);
    if (mark != std::string_view::npos && gap[mark] == '#') return;
    lexemes.insert(next, {cursor_type, word, {text.file}});
  }
  lexemes.back().span = lexemes[lexemes.size() - 2].span.just_after();
  unfinished.is_in_code = true;
}

bool starts_declaration(std::span<const Lexeme> lexemes, std::size_t index) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"fn", "filter", "struct", "class", "enum", "lsystem", "grammar", "import", "adjective", "param", "test"});
  const Lexeme& first = lexemes[index];
  if (first.type == PflLexer::NAME || !starts_line(lexemes, index)) return false;
  if (first.type == PflLexer::PUB) return true;
  const Lexeme& next = lexemes[index + 1];
  return std::ranges::count(keywords, first.span.text()) > 0 &&
         (next.type == PflLexer::NAME || next.type == PflLexer::STRING || next.type == cursor_type);
}

/// A block ends before the first line that is indented no further than the statement that it belongs to.
std::vector<Lexeme> with_braces_closed(std::span<const Lexeme> lexemes) {
  auto missing = std::ranges::count_if(lexemes, [](const Lexeme& one) { return one.is("{"); }) -
                 std::ranges::count_if(lexemes, [](const Lexeme& one) { return one.is("}"); });
  if (missing <= 0) return {lexemes.begin(), lexemes.end()};
  std::vector<Lexeme> closed;
  std::vector<std::size_t> indents;
  std::size_t indent = 0;
  for (std::size_t i = 0; i < lexemes.size(); ++i) {
    Lexeme lexeme = lexemes[i];
    if (starts_line(lexemes, i)) {
      const std::size_t column = column_of(lexeme);
      for (; missing > 0 && !indents.empty() && column + (lexeme.is("}") ? 1 : 0) <= indents.back(); --missing) {
        indents.pop_back();
        closed.push_back({type_of("}"), closed.back().span.just_after()});
        mark_as_leading(lexeme);
      }
      if (i == 0 || column < indent || lexemes[i - 1].is(";") || lexemes[i - 1].is("{") || lexemes[i - 1].is("}"))
        indent = column;
    }
    if (lexeme.is("{")) indents.push_back(indent);
    if (lexeme.is("}") && !indents.empty()) indents.pop_back();
    closed.push_back(lexeme);
  }
  return closed;
}

void cut_between_statements(std::span<const Lexeme> lexemes, std::vector<std::vector<Lexeme>>& pieces) {
  int depth = 0;
  for (std::size_t first = 0, i = 0; i < lexemes.size(); ++i) {
    depth = std::max(0, depth + int{has_type(lexemes[i], "{")} - int{has_type(lexemes[i], "}")});
    if (i + 1 < lexemes.size()) {
      const Lexeme& next = lexemes[i + 1];
      const bool ends = lexemes[i].is(";") || (has_type(lexemes[i], "}") && is_word(next) && !next.is("else") &&
                                               starts_line(lexemes, i + 1) && column_of(next) == 0);
      if (depth > 0 || !ends) continue;
    }
    std::vector<Lexeme>& piece = pieces.emplace_back(&lexemes[first], &lexemes[i] + 1);
    mark_as_leading(piece[0]);
    piece.push_back({antlr4::Token::EOF, piece.back().span.just_after()});
    first = i + 1;
  }
}

class Mender {
 public:
  Mender(const Stop& stop, std::vector<Lexeme>& lexemes, Unfinished& unfinished)
      : stop_(stop), lexemes_(lexemes), unfinished_(unfinished), found_(lexemes[stop.at]) {}

  bool run() {
    if (found_.type == cursor_type) return place_cursor();
    if (stop_.expects_statement) return is_at_end() ? insert({"}"}) : erase(stop_.at);
    if (stop_.is_in_generator() && expects(";") && found_.is("->") && end_word_before_this_line()) return true;
    if (!is_at_break() && follows_cursor() && expects(",")) return insert({","});
    if (is_at_break() || follows_cursor()) return finish() || erase(is_at_end() ? stop_.at - 1 : stop_.at);
    const bool may_start_value = is_word(found_) || found_.is("(") || found_.is("[");
    if (stop_.expects_name && !expects(";") && !may_start_value && found_.type != PflLexer::STRAY) return insert_name();
    if (found_.is("{") && expects(")")) return insert({")"});
    return erase(stop_.at);
  }

 private:
  bool is_at_end() const { return stop_.at + 1 == lexemes_.size(); }
  bool expects(const std::string& text) const { return stop_.expected.contains(text); }
  bool is_at_break() const {
    return is_at_end() || found_.closes() || has_type(found_, "}") || found_.is(";") || starts_line(lexemes_, stop_.at);
  }
  bool follows_cursor() const {
    if (stop_.at == 0 || !unfinished_.word) return false;
    const Lexeme& previous = lexemes_[stop_.at - 1];
    return previous.type == PflLexer::NAME && previous.span.end == unfinished_.word->begin;
  }

  /// The parser looks past a comma to see if the list goes on, and then cannot say what it expected.
  bool follows_comma() const { return stop_.expected.empty() && stop_.at > 0 && has_type(lexemes_[stop_.at - 1], ","); }

  bool place_cursor() {
    const bool follows_pub = stop_.at > 0 && lexemes_[stop_.at - 1].type == PflLexer::PUB;
    note_keywords(follows_pub);
    if (follows_pub) {
      lexemes_.erase(at(lexemes_, stop_.at - 1), at(lexemes_, stop_.at + 1));
      return true;
    }
    if (stop_.expects_name || follows_comma()) {
      lexemes_[stop_.at].type = PflLexer::NAME;
      return true;
    }
    return (starts_line(lexemes_, stop_.at) && finish()) || erase(stop_.at);
  }

  void note_keywords(bool follows_pub) {
    static const std::set<std::string> declaring = {"fn",      "filter",  "struct", "class",     "enum",
                                                    "lsystem", "grammar", "param",  "adjective", "const"};
    static const std::set<std::string> also_names = {"param",     "filter",    "adjective", "split",   "comp",
                                                     "decompose", "interpret", "axiom",     "ignore",  "consider",
                                                     "steps",     "angle",     "step",      "width",   "tropism",
                                                     "sides",     "materials", "attribute", "priority"};
    std::set<std::string> words;
    const bool takes_any_name = expects("tropism") && expects("priority");
    for (const std::string& word : stop_.expected)
      if (word[0] >= 'a' && word[0] <= 'z' && !(takes_any_name && also_names.contains(word))) words.insert(word);
    if (follows_pub) words = declaring;
    if (follows_comma() && is_in_value_list()) words = {"true", "false", "none", "not", "if", "match", "select"};
    if (stop_.expects_statement && !innermost_opener()) {
      words.insert(declaring.begin(), declaring.end());
      words.insert("test");
      for (const char* word : {"break", "continue"}) words.erase(word);
    } else if (stop_.expects_statement) {
      std::erase_if(words, [&](const std::string& word) {
        return (declaring.contains(word) && word != "const") || word == "pub" || word == "import";
      });
    }
    for (const std::string& word : words)
      if (std::ranges::count(unfinished_.keywords, word) == 0) unfinished_.keywords.push_back(word);
  }

  bool is_in_value_list() const {
    const Lexeme* opener = innermost_opener();
    if (!opener || has_type(*opener, "{")) return false;
    return has_type(*opener, "[") || stop_.is_in_expression;
  }

  const Lexeme* innermost_opener() const {
    std::size_t closed = 0;
    for (std::size_t i = stop_.at; i-- > 0;) {
      const Lexeme& lexeme = lexemes_[i];
      if (has_type(lexeme, ")") || has_type(lexeme, "]") || has_type(lexeme, "}")) ++closed;
      if ((has_type(lexeme, "(") || has_type(lexeme, "[") || has_type(lexeme, "{")) && closed-- == 0) return &lexeme;
    }
    return nullptr;
  }

  /// The parser was looking at a second token, and cannot say what that should be.
  bool finish_blindly() {
    const Lexeme* opener = innermost_opener();
    if (stop_.at > 0 && lexemes_[stop_.at - 1].type == PflLexer::PUB) return erase(stop_.at - 1);
    if (stop_.at > 0 && lexemes_[stop_.at - 1].span.text().empty() && lexemes_[stop_.at - 1].type != PflLexer::NAME)
      return false;
    return insert({!opener || has_type(*opener, "{") ? ";" : has_type(*opener, "(") ? ")" : "]"});
  }

  /// Adds what brings the open rules nearest to their end.
  bool finish() {
    if (stop_.expected.empty() && !stop_.expects_name) return finish_blindly();
    const bool is_stray_closer = found_.is(")") || found_.is("]");
    const bool wants_symbol = stop_.expects_name && expects("$");
    if (expects(";")) return !is_stray_closer && insert({";"});
    if (wants_symbol)
      return expects("->")                                       ? insert({"->"})
             : (is_at_end() && stop_.generator_item == stop_.at) ? insert({"}"})
                                                                 : insert_name();
    for (const std::string closer : {")", "]"})
      if (expects(closer)) return insert({closer});
    if (expects("}")) {
      if (is_at_end() || (found_.is(";") && stop_.is_in_generator())) return insert({"}"});
      return expects(",") && !found_.is(";") && !found_.closes() && insert({","});
    }
    if (stop_.expects_name) return insert_name();
    if (expects("{")) return insert({"{", "}"});
    for (const std::string sign : {"=", "in", "=>", "->", ":", "|", ">", "("})
      if (expects(sign) && !(expects("or") && (sign == "(" || sign == ">"))) return insert({sign});
    return false;
  }

  /// Without its `;`, a word runs on into the predecessor in the next line.
  bool end_word_before_this_line() {
    std::size_t first = stop_.at;
    while (!starts_line(lexemes_, first)) --first;
    if (first <= stop_.generator_item || first == stop_.at) return false;
    if (lexemes_[first - 1].is("->")) return insert_before(first, PflLexer::NAME);
    return insert_before(first, PflLexer::SEMICOLON);
  }

  bool insert_before(std::size_t index, std::size_t type) {
    const Span& next = lexemes_[index].span;
    const Span place = index > 0 ? lexemes_[index - 1].span.just_after() : Span{next.file, next.begin, next.begin};
    if (type == PflLexer::SEMICOLON || type == type_of("}")) mark_as_leading(lexemes_[index]);
    lexemes_.insert(at(lexemes_, index), {type, place, {next.file}});
    return true;
  }

  /// An empty name that stands where the cursor does would be taken for it.
  bool insert_name() {
    const bool is_at_cursor = stop_.at > 0 && unfinished_.word && unfinished_.is_in_code &&
                              lexemes_[stop_.at - 1].span.end == unfinished_.word->begin;
    if (is_at_cursor && stop_.expects_value) return insert({"none"});
    if (is_at_cursor && stop_.expects_type) return insert({"fn", "(", ")"});
    return insert_before(stop_.at, PflLexer::NAME);
  }

  bool insert(std::initializer_list<std::string_view> spellings) {
    for (std::size_t index = stop_.at; const std::string_view spelling : spellings)
      insert_before(index++, type_of(spelling));
    return true;
  }

  bool erase(std::size_t index) {
    if (index + 1 >= lexemes_.size()) return false;
    lexemes_.erase(at(lexemes_, index));
    if (stop_.expects_statement) mark_as_leading(lexemes_[index]);
    return true;
  }

  const Stop& stop_;
  std::vector<Lexeme>& lexemes_;
  Unfinished& unfinished_;
  const Lexeme found_;
};

}  // namespace

std::vector<Lexeme> prepare_for_mending(const Span& text, std::vector<Lexeme>& lexemes, Unfinished& unfinished) {
  bool is_cursor_in_text = false;
  std::vector<Lexeme> added = replace_broken_strings(text, lexemes, unfinished, is_cursor_in_text);
  for (const Lexeme& lexeme : lexemes)
    if (lexeme.span.begin < lexeme.span.end) unfinished.tokens.push_back(lexeme.span);
  if (unfinished.word && !unfinished.is_in_code && !is_cursor_in_text)
    mark_cursor(text, lexemes, unfinished, *unfinished.word);
  return added;
}

std::vector<std::vector<Lexeme>> cut_into_pieces(const std::vector<Lexeme>& lexemes) {
  std::vector<std::vector<Lexeme>> pieces;
  for (std::size_t first = 0, i = 1; i < lexemes.size(); ++i) {
    if (i + 1 < lexemes.size() && (!starts_declaration(lexemes, i) || lexemes[i - 1].type == PflLexer::PUB)) continue;
    cut_between_statements(with_braces_closed(std::span(lexemes).subspan(first, i - first)), pieces);
    first = i;
  }
  return pieces;
}

bool mend(const Stop& stop, std::vector<Lexeme>& lexemes, Unfinished& unfinished) {
  return Mender(stop, lexemes, unfinished).run();
}

}  // namespace pfl::syntax
