#include "compiler/lsp/positions.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::lsp {
namespace {

/// For the character that the byte starts.
std::size_t unit_count(char byte) {
  return is_continuation_byte(byte) ? 0 : static_cast<unsigned char>(byte) >= 0xf0 ? 2 : 1;
}

}  // namespace

Position read_position(const Json& position) {
  const auto read = [&](std::string_view key) {
    return static_cast<std::size_t>(std::clamp(position.number(key), 0.0, 1e15));
  };
  return {read("line"), read("character")};
}

std::size_t utf16_length(std::string_view text) {
  std::size_t length = 0;
  for (const char byte : text) length += unit_count(byte);
  return length;
}

std::size_t offset_in(std::string_view text, const Position& position) {
  const auto is_break = [&](std::size_t at) { return text[at] == '\n' || text[at] == '\r'; };
  std::size_t at = 0;
  for (std::size_t line = 0; line < position.line && at < text.size(); ++at)
    if (is_break(at) && !text.substr(at).starts_with("\r\n")) ++line;
  for (std::size_t units = 0; at < text.size() && !is_break(at); ++at) {
    units += unit_count(text[at]);
    if (units > position.character) break;
  }
  return at;
}

std::uint32_t Lines::offset(const Json& position) const {
  Position place = read_position(position);
  if (has_mark && place.line == 0 && place.character > 0) --place.character;
  return static_cast<std::uint32_t>(offset_in(file.text(), place));
}

Position Lines::position(std::size_t offset) const {
  offset = std::min(offset, file.text().size());
  const std::size_t line = file.line_of(offset);
  const std::size_t start = file.line_start(line);
  return {line - 1,
          utf16_length(std::string_view(file.text()).substr(start, offset - start)) + (has_mark && line == 1 ? 1 : 0)};
}

Json Lines::range(std::size_t begin, std::size_t end) const {
  const auto as_json = [](const Position& place) {
    return Json::Object{{"line", place.line}, {"character", place.character}};
  };
  return Json::Object{{"start", as_json(position(begin))}, {"end", as_json(position(std::max(begin, end)))}};
}

}  // namespace pfl::lsp
