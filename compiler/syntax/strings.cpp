// Escapes and holes inside a string token.
#include "compiler/syntax/ast_builder.h"
#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

/// The lexer has made sure that quotes and holes are closed.
class StringReader {
 public:
  StringReader(const Span& token, FileParse& parse) : token_(token), text_(token.file->text()), parse_(parse) {}

  ast::NodePtr read() {
    for (std::size_t at = token_.begin + 1; at + 1 < token_.end;) {
      if (text_[at] == '\\') {
        at = read_escape(at);
      } else if (is_doubled_brace(at)) {
        plain_ += text_[at];
        at += 2;
      } else if (text_[at] == '{') {
        at = read_hole(at);
      } else {
        plain_ += text_[at++];
      }
    }
    if (result_.pieces.empty()) return ast::make_node(token_, ast::Literal{plain_});
    finish_plain_piece();
    return ast::make_node(token_, std::move(result_));
  }

 private:
  Span span(std::size_t begin, std::size_t end) const {
    return {token_.file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }
  bool is_doubled_brace(std::size_t at) const {
    return (text_[at] == '{' || text_[at] == '}') && text_[at + 1] == text_[at];
  }

  void finish_plain_piece() {
    if (!plain_.empty()) result_.pieces.push_back({ast::make_node(token_, ast::Literal{std::exchange(plain_, {})})});
  }

  std::size_t end_of_escape(std::size_t at) const {
    if (text_[at + 1] == 'u') return text_.find('}', at) + 1;
    std::string_view rest = text_.substr(at + 1);
    take_character(rest);
    return text_.size() - rest.size();
  }

  std::size_t end_of_string(std::size_t quote) const {
    std::size_t at = quote + 1;
    while (text_[at] != '"') {
      if (text_[at] == '\\') {
        at = end_of_escape(at);
      } else if (is_doubled_brace(at)) {
        at += 2;
      } else {
        at = text_[at] == '{' ? scan_hole(at).close + 1 : at + 1;
      }
    }
    return at + 1;
  }

  struct Hole {
    /// `colon` is `close` if the hole has no format.
    std::size_t colon, close;
  };

  Hole scan_hole(std::size_t open) const {
    std::size_t braces = 0;
    std::size_t colon = 0;
    std::size_t at = open + 1;
    for (; text_[at] != '}' || braces > 0; at = text_[at] == '"' ? end_of_string(at) : at + 1) {
      if (text_[at] == '{') ++braces;
      if (text_[at] == '}') --braces;
      if (text_[at] == ':') colon = at;
    }
    // The colons of maps, closures and `select` have a bracket or more words after them.
    const std::string_view after = text_.substr(colon, at - colon);
    const bool is_format = colon != 0 && after.find_first_of(")]}|\"") == std::string_view::npos &&
                           after.find(" in ") == std::string_view::npos;
    return {is_format ? colon : at, at};
  }

  std::size_t read_hole(std::size_t open) {
    const auto [colon, close] = scan_hole(open);
    finish_plain_piece();
    if (trim(span(open + 1, colon).text()).empty() && !parse_.unfinished) {
      parse_.diagnostics.error(span(open, close + 1), "this hole is empty",
                               "put a value in it, or write `{{` for a brace");
    } else if (ast::NodePtr value = parse_expression(span(open + 1, colon), parse_)) {
      auto& piece = result_.pieces.emplace_back(ast::Interpolation::Piece{std::move(value)});
      if (colon < close) piece.format = {std::string(span(colon + 1, close).text()), span(colon + 1, close)};
    }
    return close + 1;
  }

  std::size_t read_escape(std::size_t at) {
    constexpr std::string_view letters = "ntr\"\\";
    constexpr std::string_view meanings = "\n\t\r\"\\";
    const Span escape = span(at, end_of_escape(at));
    if (const std::size_t known = letters.find(text_[at + 1]); known != std::string_view::npos) {
      plain_ += meanings[known];
    } else if (text_[at + 1] != 'u') {
      parse_.diagnostics.error(escape, fmt::format("`{}` is not an escape", escape.text()),
                               R"(the escapes are \n, \t, \r, \", \\ and \u{…}; in a path, write `/`)");
    } else if (const auto code = parse_int(span(at + 3, escape.end - 1).text(), 16);
               code && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff)) {
      append_utf8(plain_, static_cast<char32_t>(*code));
    } else {
      parse_.diagnostics.error(escape, "no character has this code");
    }
    return escape.end;
  }

  Span token_;
  std::string_view text_;
  FileParse& parse_;
  std::string plain_;
  ast::Interpolation result_;
};

}  // namespace

ast::NodePtr read_string(const Span& token, FileParse& parse) { return StringReader(token, parse).read(); }

}  // namespace pfl::syntax
