#include "runtime/io/uri.h"

#include <array>
#include <charconv>
#include <cstdint>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t no_digit = 64;

/// With the digits of the URL-safe alphabet too.
constexpr auto base64_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(no_digit);
  for (std::uint8_t i = 0; i < no_digit; ++i) values[static_cast<unsigned char>(base64_digits[i])] = i;
  values['-'] = 62;
  values['_'] = 63;
  return values;
}();

std::string decode_base64(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  unsigned bit_count = 0;
  for (const char c : text.substr(0, text.find_last_not_of("= \r\n") + 1)) {
    const std::uint8_t value = base64_values[static_cast<unsigned char>(c)];
    if (value == no_digit) {
      if (c == ' ' || c == '\r' || c == '\n') continue;
      fail("its data URI is not valid base64");
    }
    bits = bits << 6U | value;
    bit_count += 6;
    if (bit_count >= 8) bytes += static_cast<char>(bits >> (bit_count -= 8));
  }
  return bytes;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return ascii_lower(uri.substr(0, 5)) == "data:"; }

std::string decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("its data URI has no comma");
  const std::string_view data = uri.substr(comma + 1);
  if (!ascii_lower(uri.substr(0, comma)).ends_with(";base64")) return percent_decode(data);
  return data.find('%') == std::string_view::npos ? decode_base64(data) : decode_base64(percent_decode(data));
}

std::string encode_data_uri(std::string_view media_type, std::string_view bytes) {
  std::string uri = fmt::format("data:{};base64,", media_type);
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::string_view group = bytes.substr(i, 3);
    std::uint32_t bits = 0;
    for (std::size_t k = 0; k < 3; ++k)
      bits = bits << 8U | (k < group.size() ? static_cast<std::uint8_t>(group[k]) : 0U);
    for (std::size_t k = 0; k < 4; ++k) uri += k <= group.size() ? base64_digits[bits >> (18 - 6 * k) & 63U] : '=';
  }
  return uri;
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t byte = 0;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (base64_values[static_cast<unsigned char>(c)] < 62 || c == '-' || c == '_' || c == '.' || c == '~') {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

}  // namespace pfl
