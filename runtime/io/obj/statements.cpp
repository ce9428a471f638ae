#include "runtime/io/obj/statements.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/table_text.h"

namespace pfl::obj {
namespace {

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes.starts_with('\xff') ? 1 : 0;
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high]) * 256U + static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    char32_t character = unit(at);
    if (character >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37)
      character = 0x10000 + ((character & 0x3ffU) << 10U) + (unit(at += 2) & 0x3ffU);
    append_utf8(text, character >> 11U == 0x1b ? U'\ufffd' : character);
  }
  return text;
}

std::string_view take_line(std::string_view& text) {
  const auto length = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return trim(without_byte_order_mark(line));
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_space));
  text = {std::ranges::find_if_not(text.substr(word.size()), is_space), text.end()};
  return word;
}

void split(std::string_view line, Statement& statement) {
  statement.keyword = ascii_lower(take_word(line));
  statement.rest = line;
  statement.words.clear();
  for (line = line.substr(0, line.find('#')); !line.empty();) statement.words.push_back(take_word(line));
}

}  // namespace

double Statement::number(std::size_t word) const {
  if (word >= words.size()) fail("`{}` needs {}", keyword, counted(word + 1, "number"));
  const auto value = parse_float(words[word]);
  if (value && std::isfinite(*value)) return *value;
  throw Error(
      fmt::format("`{}` is not a number", printable(first_bytes(words[word], 40))),
      words[word].find(',') == std::string_view::npos ? "" : "write numbers with a dot, and spaces between them");
}

std::string_view Statement::name() const { return trim(rest.substr(0, rest.find(" # "))); }

void read_statements(std::string_view text, const std::string& file_name, const Budget& budget,
                     const std::function<void(const Statement&)>& visit) {
  std::string converted;
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) text = converted = from_utf16(text);
  text = text.substr(0, text.find_last_not_of(std::string_view("\0\x1a", 2)) + 1);
  if (text.find('\0') != std::string_view::npos)
    fail("{}: this is not a text file, as OBJ and MTL files are", file_name);

  Statement statement;
  std::string joined;
  std::string recoded;
  for (std::size_t number = 1; !text.empty(); ++number) {
    budget.poll();
    statement.line = number;
    std::string_view line = take_line(text);
    if (line.starts_with('#')) continue;
    if (line.ends_with('\\')) {
      for (joined.clear(); line.ends_with('\\'); line = take_line(text), ++number)
        joined.append(line.substr(0, line.size() - 1)) += ' ';
      line = trim(joined.append(line));
    }
    if (line.empty()) continue;
    if (find_invalid_utf8(line)) line = recoded = from_windows_1252(line);
    split(line, statement);
    try {
      visit(statement);
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", file_name, statement.line, error.what()), error.hint());
    }
  }
}

}  // namespace pfl::obj
