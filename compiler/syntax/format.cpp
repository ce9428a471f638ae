#include "compiler/syntax/format.h"

#include <algorithm>

#include "compiler/syntax/format_layout.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/stack.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

using syntax::FormatToken;

/// Enough for the deepest tree that the parser allows.
constexpr std::size_t stack_bytes = 256U << 20U;
/// A line that is broken can bring arrows or comments together, which the next pass lines up.
constexpr std::size_t most_passes = 8;

bool is_same(const FormatToken& a, const FormatToken& b) {
  using syntax::Comment;
  // In a word, the spacing is the author's, and decides what the symbols are.
  return a.text == b.text && (a.spaces_before > 0) == (b.spaces_before > 0) &&
         std::ranges::equal(a.comments_before, b.comments_before, {}, &Comment::text, &Comment::text);
}

std::string settled_layout(const SourceFile& file) {
  const std::vector<FormatToken> original = syntax::format_tokens(file);
  std::string text = syntax::lay_out(original);
  if (text == file.text()) return text;
  for (std::size_t pass = 1; pass < most_passes; ++pass) {
    const SourceFile formatted(file.name(), text);
    const std::vector<FormatToken> tokens = syntax::format_tokens(formatted);
    if (!std::ranges::equal(original, tokens, is_same)) throw InternalError("formatting would change the tokens");
    text = syntax::lay_out(tokens);
    if (text == formatted.text()) return text;
  }
  throw InternalError("the layout does not settle");
}

}  // namespace

std::optional<std::string> format_source(const SourceFile& file, Diagnostics& diagnostics) {
  std::optional<std::string> text;
  const std::size_t old_errors = diagnostics.error_count();
  try {
    run_on_stack(stack_bytes, [&] {
      parse_script(file, diagnostics);
      if (diagnostics.error_count() == old_errors) text = settled_layout(file);
    });
  } catch (const InternalError& error) {
    diagnostics.error({&file}, fmt::format("this file is left as it is, as {}", error.what()),
                      "this is a fault in PFL, not in the script");
  }
  return text;
}

std::string encoded_like(std::string_view original, std::string_view text) {
  const std::string_view from_end = original.substr(std::min(original.find_first_of("\r\n"), original.size()));
  const std::string_view line_end = from_end.starts_with("\r\n") ? "\r\n" : from_end.starts_with('\r') ? "\r" : "\n";
  std::string bytes(original.substr(0, original.size() - without_byte_order_mark(original).size()));
  for (const char c : text) c == '\n' ? bytes += line_end : bytes += c;
  return bytes;
}

}  // namespace pfl
