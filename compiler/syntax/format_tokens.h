// The tokens and comments of a script, with all that the grammar says about their layout.
#pragma once

#include <vector>

#include "runtime/base/source.h"

namespace pfl::syntax {

/// Where the author put something.
struct Written {
  /// The line ends before it.
  std::size_t breaks = 0;
  /// The blanks before it in its line.
  std::size_t gap = 0;
  /// In characters. None after a tab, whose width is not known.
  std::optional<std::size_t> column;
};

struct Comment {
  std::string_view text;
  Written written;
};

struct FormatToken {
  enum class Bracket : std::uint8_t {
    None,
    /// Around statements, fields, arms or productions. It is on one line, or each brace has a line of its own.
    Block,
    /// The braces of a `split` or a `comp`.
    Parts,
    List,
    /// The `[ ]` of a successor or a word, which indents only if it ends its line.
    Branch,
  };
  /// Of the first token of what a bracket holds.
  enum class Item : std::uint8_t {
    None,
    Element,
    /// A field, a setting, an arm or a case. It may share its line, but gets its own when a block is unfolded.
    Entry,
    Statement,
    /// A statement that declares something in braces.
    Declaration,
  };

  /// Empty for the end of the file.
  std::string_view text;
  Written written;
  std::vector<Comment> comments_before;

  /// If it is on the line of the token before it.
  std::size_t spaces_before = 1;
  Item starts = Item::None;
  /// Of both ends.
  Bracket bracket = Bracket::None;
  bool opens = false;
  /// The other end of the bracket.
  std::size_t partner = 0;
  /// Of an opening bracket: the token from whose line its contents are indented.
  std::size_t head = 0;
  /// Whether later lines of its item may be aligned below it.
  bool is_guide = false;
  /// Whether it is the `->` of a production or the `=>` of an arm.
  bool is_arrow = false;
  /// Whether it starts an `if`, a loop or a declaration whose block is indented from the statement's first line.
  bool starts_header = false;
  /// How well a line that is too long breaks before it, from 1 for the best. 0 if it must not.
  std::size_t wrap_rank = 0;

  bool closes() const { return bracket != Bracket::None && !opens; }
};

/// The file must have no syntax error. The last token is the end of the file.
std::vector<FormatToken> format_tokens(const SourceFile& file);

}  // namespace pfl::syntax
