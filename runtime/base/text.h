// UTF-8 and numbers as text. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pfl {

constexpr bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The offset of the first byte that is not well-formed UTF-8.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);
std::size_t count_characters(std::string_view text);
/// Takes the first character off well-formed, non-empty text.
char32_t take_character(std::string_view& text);
void append_utf8(std::string& text, char32_t character);
/// At most that many, and no part of a character.
std::string_view first_bytes(std::string_view text, std::size_t most);
std::string_view without_byte_order_mark(std::string_view text);

std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
/// `*` stands for any text and `?` for one character. The case of ASCII letters is ignored.
bool matches_pattern(std::string_view text, std::string_view pattern);
/// Control characters and bad bytes become U+FFFD, so that text from a file cannot drive a terminal.
std::string printable(std::string_view text);

/// The shortest text that reads back as `value`, with an exponent only below 1e-5 or from 1e16.
std::string format_float(double value);
/// All of the text must be the number, but for spaces around it.
std::optional<double> parse_float(std::string_view text);
std::optional<std::int64_t> parse_int(std::string_view text, int base = 10);

/// "a, b and c", with `last` for the "and".
std::string list_in_words(std::span<const std::string> items, std::string_view last);
/// "1 item", "2 items".
std::string counted(std::size_t count, std::string_view noun);
/// "did you mean `x`?" for the nearest candidate, or nothing if none is close.
std::string suggest(std::string_view misspelt, std::span<const std::string> candidates);

}  // namespace pfl
