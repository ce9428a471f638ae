// Between byte offsets and the protocol's positions, which count lines and UTF-16 units from 0.
#pragma once

#include "runtime/base/source.h"
#include "runtime/io/json_tree.h"

namespace pfl::lsp {

struct Position {
  std::size_t line = 0, character = 0;
};

/// Throws an Error unless it has two whole numbers. One below 0 counts as 0.
Position read_position(const Json& position);
std::size_t utf16_length(std::string_view text);
/// In text with any ends of lines. A place beyond a line or the text is its end, and one inside a character its start.
std::size_t offset_in(std::string_view text, const Position& position);

/// The places of a file, whose text has lost its byte-order mark and carriage returns.
struct Lines {
  const SourceFile& file;
  /// Whether the editor's text has a mark, which then counts as a character.
  bool has_mark = false;

  std::uint32_t offset(const Json& position) const;
  Position position(std::size_t offset) const;
  Json range(std::size_t begin, std::size_t end) const;
  Json range(const Span& span) const { return range(span.begin, span.end); }
};

}  // namespace pfl::lsp
