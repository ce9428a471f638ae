#include "compiler/repl/skim.h"

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/base/text.h"

namespace pfl::repl {
namespace {

bool is_name_byte(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// A name, a number or one other character. A string is its two quotes, with its holes between them.
struct Token {
  std::string_view text;
  std::size_t begin;

  bool is_name() const { return is_name_byte(text[0]) && !is_digit(text[0]); }
  bool is_one_of(std::string_view signs) const { return text.size() == 1 && signs.find(text) != std::string::npos; }
};

class Skimmer {
 public:
  explicit Skimmer(std::string_view text) : text_(text) {
    while (at_ < text_.size()) is_in_string() ? read_string_part() : read_code();
  }

  std::vector<Token> tokens;
  /// The brackets and quotes that are not closed.
  std::string open;
  bool has_stray_bracket = false, ends_in_doc = false;

 private:
  bool is_in_string() const { return open.ends_with('"'); }
  std::string_view rest() const { return text_.substr(at_); }

  void take(std::size_t size) {
    tokens.push_back({text_.substr(at_, size), at_});
    at_ += size;
    ends_in_doc = false;
  }

  void read_string_part() {
    const char c = text_[at_];
    if (rest().starts_with("\\u{")) {
      at_ += 3;
    } else if (rest().starts_with("{{") || (c == '\\' && !rest().starts_with("\\\n"))) {
      at_ += 2;
    } else if (c == '{' || c == '"') {
      c == '{' ? open.push_back(c) : open.pop_back();
      take(1);
    } else if (c == '\n') {
      read_code();
    } else {
      ++at_;
    }
  }

  void read_code() {
    const char c = text_[at_];
    // No string goes on in the next line.
    if (c == '\n') open.resize(std::min(open.find('"'), open.size()));
    if (c == '#') {
      ends_in_doc = rest().starts_with("##");
      at_ = std::min(text_.find('\n', at_), text_.size());
    } else if (trim(rest().substr(0, 1)).empty()) {
      ++at_;
    } else if (is_name_byte(c)) {
      take(static_cast<std::size_t>(std::ranges::find_if_not(rest(), is_name_byte) - rest().begin()));
    } else {
      note_bracket(c);
      take(1);
    }
  }

  void note_bracket(char c) {
    constexpr std::string_view openers = "([{\"";
    constexpr std::string_view closers = ")]}";
    if (openers.find(c) != std::string_view::npos) open.push_back(c);
    if (const std::size_t kind = closers.find(c); kind != std::string_view::npos) {
      has_stray_bracket |= !open.ends_with(openers[kind]);
      if (!open.empty()) open.pop_back();
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool lacks_its_block(std::span<const Token> tokens) {
  if (tokens[0].text == "pub") tokens = tokens.subspan(1);
  if (tokens.size() < 2 || std::ranges::any_of(tokens, [](const Token& token) { return token.is_one_of("{;"); }))
    return false;
  return is_among(tokens[0].text,
                  {"fn", "for", "while", "if", "match", "struct", "class", "enum", "lsystem", "grammar"}) ||
         (tokens[0].text == "filter" && tokens[1].is_name());
}

bool names_a_member(const std::vector<Token>& tokens, std::size_t index) {
  const auto is = [&](std::size_t at, std::string_view signs) {
    return at < tokens.size() && tokens[at].is_one_of(signs);
  };
  if (is(index - 1, ".") && !is(index - 2, ".")) return !is(index + 1, "(");
  return is(index - 1, "(,") && is(index + 1, "=") && !is(index + 2, "=>");
}

}  // namespace

Names names_in(std::string_view text) {
  Names names;
  for (const Skimmer skimmed(text); const Token& token : skimmed.tokens)
    if (token.is_name()) names.emplace(token.text);
  return names;
}

std::string with_names_changed(std::string_view text, const std::map<std::string, std::string, std::less<>>& changes) {
  const Skimmer skimmed(text);
  std::string changed(text);
  for (std::size_t index = skimmed.tokens.size(); index-- > 0;) {
    const Token& token = skimmed.tokens[index];
    if (const auto change = changes.find(token.text); change != changes.end() && !names_a_member(skimmed.tokens, index))
      changed.replace(token.begin, token.text.size(), change->second);
  }
  return changed;
}

std::size_t find_name(std::string_view text, std::string_view name) {
  const Skimmer skimmed(text);
  const auto found = std::ranges::find(skimmed.tokens, name, &Token::text);
  return found == skimmed.tokens.end() ? 0 : found->begin;
}

bool is_blank(std::string_view text) { return Skimmer(text).tokens.empty(); }

bool is_unfinished(std::string_view text) {
  const Skimmer skimmed(text);
  if (skimmed.has_stray_bracket || skimmed.open.find('"') != std::string::npos) return false;
  if (!skimmed.open.empty() || skimmed.ends_in_doc) return true;
  if (skimmed.tokens.empty()) return false;
  const Token& last = skimmed.tokens.back();
  return lacks_its_block(skimmed.tokens) || last.is_one_of("+-*/%^=<>,.|?:") ||
         is_among(last.text, {"and", "or", "not", "else", "in", "where", "pub"});
}

bool continues(std::string_view text, std::string_view line) {
  const Skimmer before(text);
  const Skimmer next(line);
  if (before.tokens.empty() || next.tokens.empty() || before.tokens.back().text == ";") return false;
  const Token& first = next.tokens.front();
  if (first.text == "-") return first.begin > 0;
  return first.is_one_of("+*/%^=<>.?{") || is_among(first.text, {"and", "or", "else", "where"});
}

std::string terminated(std::string_view text) {
  const Skimmer skimmed(text);
  std::string whole(text);
  if (skimmed.tokens.empty() || skimmed.tokens.back().text == ";" || !skimmed.open.empty()) return whole;
  return whole.insert(skimmed.tokens.back().begin + skimmed.tokens.back().text.size(), ";");
}

}  // namespace pfl::repl
