#include "runtime/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include <fmt/core.h>

namespace pfl {
namespace {

std::size_t sequence_length(unsigned char lead) { return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4; }

bool starts_with_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return true;
  const std::size_t length = sequence_length(lead);
  if (lead < 0xc2 || lead > 0xf4 || length > text.size()) return false;
  if (!std::ranges::all_of(text.substr(1, length - 1), is_continuation_byte)) return false;
  constexpr std::array<char32_t, 5> smallest = {0, 0, 0x80, 0x800, 0x10000};
  const char32_t character = take_character(text);
  return character >= smallest[length] && character <= 0x10ffff && (character < 0xd800 || character > 0xdfff);
}

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

template <typename Number, typename... Options>
std::optional<Number> parse_number(std::string_view text, Options... options) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, options...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  // Most text is ASCII, which takes no branch for each byte.
  if (std::accumulate(text.begin(), text.end(), 0U, std::bit_or<unsigned char>()) < 0x80) return std::nullopt;
  for (std::size_t i = 0; i < text.size(); i += sequence_length(text[i]))
    if (!starts_with_character(text.substr(i))) return i;
  return std::nullopt;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation_byte));
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::min(sequence_length(lead), text.size());
  char32_t character = length == 1 ? lead : lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) character = character << 6U | (static_cast<unsigned char>(text[i]) & 0x3fU);
  text.remove_prefix(length);
  return character;
}

void append_utf8(std::string& text, char32_t character) {
  const unsigned following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  constexpr std::array<unsigned, 4> lead_marks = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(lead_marks[following] | character >> (6 * following));
  for (unsigned i = following; i-- > 0;) text += static_cast<char>(0x80U | (character >> (6 * i) & 0x3fU));
}

std::string_view first_bytes(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && is_continuation_byte(text[most])) --most;
  return text.substr(0, most);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower)
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  return lower;
}

bool matches_pattern(std::string_view text, std::string_view pattern) {
  const auto take_folded = [](std::string_view& from) {
    const char32_t character = take_character(from);
    return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
  };
  // Only the last star ever needs to take more, so there is no exponential search.
  std::optional<std::string_view> after_star;
  std::string_view after_taken;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = pattern;
      after_taken = text;
      continue;
    }
    if (!pattern.empty()) {
      const char32_t wanted = take_folded(pattern);
      if (take_folded(text) == wanted || wanted == '?') continue;
    }
    if (!after_star) return false;
    take_character(after_taken);
    text = after_taken;
    pattern = *after_star;
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

std::string printable(std::string_view text) {
  constexpr char32_t replacement = 0xfffd;
  std::string result;
  while (!text.empty()) {
    char32_t character = replacement;
    if (starts_with_character(text)) {
      character = take_character(text);
    } else {
      text.remove_prefix(1);
    }
    const bool is_control = (character < 0x20 && character != '\t') || (character >= 0x7f && character < 0xa0);
    const bool reorders = (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    append_utf8(result, is_control || reorders ? replacement : character);
  }
  return result;
}

std::string format_float(double value) {
  if (std::isnan(value)) return "nan";
  const double size = std::abs(value);
  const bool is_plain = size == 0 || std::isinf(size) || (size >= 1e-5 && size < 1e16);
  std::array<char, 48> buffer{};
  const auto form = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string_view text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, form).ptr);
  if (is_plain) return std::string(text);
  const std::size_t mark = text.find('e');
  return fmt::format("{}e{}", text.substr(0, mark), *parse_int(text.substr(mark + 1)));
}

std::optional<double> parse_float(std::string_view text) { return parse_number<double>(text); }

std::optional<std::int64_t> parse_int(std::string_view text, int base) {
  return parse_number<std::int64_t>(text, base);
}

std::string list_in_words(std::span<const std::string> items, std::string_view last) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? fmt::format(" {} ", last) : ", ";
    text += items[i];
  }
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggest(std::string_view misspelt, std::span<const std::string> candidates) {
  constexpr std::size_t longest_compared = 64;
  if (misspelt.size() > longest_compared) return {};
  const std::string wanted = ascii_lower(misspelt);
  std::size_t best_distance = (wanted.size() + 1) / 3 + 1;
  const std::string* best = nullptr;
  for (const std::string& candidate : candidates) {
    if (candidate == misspelt || candidate.size() > longest_compared) continue;
    const std::size_t distance = edit_distance(wanted, ascii_lower(candidate));
    if (distance < best_distance) {
      best_distance = distance;
      best = &candidate;
    }
  }
  return best ? fmt::format("did you mean `{}`?", *best) : std::string();
}

}  // namespace pfl
