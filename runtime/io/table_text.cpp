#include "runtime/io/table_text.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

constexpr const char* save_again = "save it as UTF-8, which a spreadsheet calls \"CSV UTF-8\"";
/// The rest of Windows-1252 is the start of Unicode.
constexpr std::u16string_view from_0x80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
static_assert(from_0x80.size() == 32);

std::string from_utf16(std::string_view bytes, bool is_big_endian, std::string_view file_name) {
  const auto broken = [&] { return Error(fmt::format("{}: the UTF-16 text is damaged", file_name), save_again); };
  const auto take_unit = [&]() -> char32_t {
    if (bytes.size() < 2) throw broken();
    const unsigned first = static_cast<unsigned char>(bytes[0]);
    const unsigned second = static_cast<unsigned char>(bytes[1]);
    bytes.remove_prefix(2);
    return is_big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  while (!bytes.empty()) {
    char32_t character = take_unit();
    if (character >= 0xd800 && character <= 0xdfff) {
      const char32_t low = take_unit();
      if (character > 0xdbff || low < 0xdc00 || low > 0xdfff) throw broken();
      character = 0x10000 + ((character - 0xd800) << 10U) + (low - 0xdc00);
    }
    append_utf8(text, character);
  }
  return text;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i)
    if (!text.substr(i).starts_with("\r\n")) plain += text[i] == '\r' ? '\n' : text[i];
  return plain;
}

/// Whether some line holds more than ASCII and is well-formed, which Windows-1252 all but never is.
bool has_utf8_line(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (count_characters(line) < line.size() && !find_invalid_utf8(line)) return true;
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return false;
}

}  // namespace

std::string from_windows_1252(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const char32_t code = static_cast<unsigned char>(byte);
    append_utf8(text, code >= 0x80 && code < 0xa0 ? char32_t{from_0x80[code - 0x80]} : code);
  }
  return text;
}

std::string to_windows_1252(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    const auto* special = std::ranges::find(from_0x80, character);
    if (special != from_0x80.end()) {
      bytes += static_cast<char>(0x80 + (special - from_0x80.begin()));
    } else {
      bytes += character <= 0xff ? static_cast<char>(character) : '?';
    }
  }
  return bytes;
}

std::string decode_table_text(std::string_view bytes, std::string_view file_name) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0"))
    throw Error(fmt::format("{}: this is a workbook or an archive, not a table of text", file_name), save_again);

  // Without a byte-order mark, UTF-16 shows by the zero byte of its first ASCII character.
  const std::size_t zero = bytes.find('\0');
  const bool has_mark = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  const bool is_utf16 = has_mark || zero < 2;
  std::string text = with_plain_line_ends(
      is_utf16 ? from_utf16(bytes, has_mark ? bytes[0] == '\xfe' : zero == 0, file_name) : std::string(bytes));
  if (text.find('\0') != std::string::npos)
    throw Error(fmt::format("{}: this is not text in UTF-8, UTF-16 or Windows-1252", file_name), save_again);
  // DOS programs end a file with Ctrl-Z.
  if (text.ends_with('\x1a')) text.pop_back();

  const std::string_view unmarked = without_byte_order_mark(text);
  const std::optional<std::size_t> invalid = find_invalid_utf8(unmarked);
  if (!invalid) return std::string(unmarked);
  if (unmarked.size() == text.size() && !has_utf8_line(text)) return from_windows_1252(text);
  throw Error(fmt::format("{}:{}: this line is not UTF-8, though the rest of the file is", file_name,
                          1 + std::ranges::count(unmarked.substr(0, *invalid), '\n')),
              save_again);
}

}  // namespace pfl
