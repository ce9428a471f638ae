#include "runtime/io/json_reader.h"

#include <algorithm>
#include <charconv>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/text.h"
#include "runtime/io/json.h"

namespace pfl {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(Files::read_padding >= simdjson::SIMDJSON_PADDING);

[[noreturn]] void fail_at(std::string_view text, std::size_t offset, std::string_view file, std::string_view cause) {
  const std::string_view before = text.substr(0, offset);
  fail("{}:{}:{}: invalid JSON: {}", file, std::ranges::count(before, '\n') + 1,
       count_characters(before.substr(before.rfind('\n') + 1)) + 1, cause);
}

/// What other notations allow, and people therefore write. `rest` starts outside a string.
std::optional<std::string_view> foreign_form(std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) return "JSON has no comments";
  if (rest.starts_with("```")) return "this is a fence of Markdown";
  if (rest.starts_with('\'')) return "a string needs double quotes";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "JSON has no NaN or Infinity";
  if (!rest.starts_with(',')) return std::nullopt;
  const std::size_t next = rest.find_first_not_of(" \t\r\n", 1);
  if (next == std::string_view::npos || (rest[next] != ']' && rest[next] != '}')) return std::nullopt;
  return "a comma follows the last item";
}

/// simdjson refuses these faults without saying what or where they are.
void explain_early_fault(std::string_view text, std::string_view file) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw Error(fmt::format("{}: the text is UTF-16", file), "save it as UTF-8");
  if (const auto bad = find_invalid_utf8(text)) fail_at(text, *bad, file, "the text is not valid UTF-8");
  bool is_in_string = false;
  std::ptrdiff_t open_brackets = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') is_in_string = !is_in_string;
    if (!is_in_string) {
      if (const auto cause = foreign_form(text.substr(i))) fail_at(text, i, file, *cause);
      open_brackets += (c == '{' || c == '[') - (c == '}' || c == ']');
    } else if (c == '\\') {
      ++i;
    } else if (static_cast<unsigned char>(c) < 0x20) {
      fail_at(text, i, file, "a string is not closed, or holds a control character");
    }
  }
  if (is_in_string || open_brackets > 0) fail_at(text, text.size(), file, "the text ends too early");
}

std::string describe(simdjson::error_code code) {
  switch (code) {
    case simdjson::DEPTH_ERROR: return fmt::format("it is nested too deeply: the limit is {} levels", Json::max_depth);
    case simdjson::STRING_ERROR: return "a string has a bad escape";
    case simdjson::NUMBER_ERROR: return "a number is malformed or too large";
    case simdjson::EMPTY: return "there is no text";
    case simdjson::MEMALLOC: return "the text is too large";
    case simdjson::TRAILING_CONTENT: return "there is more text after the value";
    default: return "a value, comma, colon or bracket is missing or out of place";
  }
}

struct NumberText {
  std::string_view text;
  bool is_whole = true;
};

/// Checks JSON's grammar, which is stricter than that of `from_chars`.
NumberText number_text(ondemand::value value) {
  const std::string_view token = value.raw_json_token();
  std::size_t at = token.starts_with('-') ? 1 : 0;
  const auto take = [&](char first, char second) {
    const bool is_next = at < token.size() && (token[at] == first || token[at] == second);
    at += is_next ? 1 : 0;
    return is_next;
  };
  const auto take_digits = [&] {
    const std::size_t start = at;
    while (at < token.size() && is_digit(token[at])) ++at;
    if (at == start) throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  };
  if (!take('0', '0')) take_digits();
  const std::size_t whole_length = at;
  if (take('.', '.')) take_digits();
  if (take('e', 'E')) {
    take('+', '-');
    take_digits();
  }
  if (at < token.size() && !trim(token.substr(at)).empty()) throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  return {token.substr(0, at), at == whole_length};
}

double to_double(std::string_view text) {
  double number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc()) return number;
  const bool is_too_small = text.find("e-") != std::string_view::npos || text.find("E-") != std::string_view::npos;
  if (!is_too_small) throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  return 0;
}

Json read_number(ondemand::value value) {
  const auto [text, is_whole] = number_text(value);
  std::int64_t whole = 0;
  if (is_whole && std::from_chars(text.data(), text.data() + text.size(), whole).ec == std::errc()) return whole;
  const double real = to_double(text);
  return is_whole ? Json(Json::Digits{std::string(text)}) : Json(real);
}

Json read_outermost(ondemand::document& document, const MemberReader& take) {
  if (!take || document.type() != ondemand::json_type::object) return read_json_value(document.get_value(), 0);
  Json::Object members;
  for (ondemand::field field : document.get_object()) {
    const std::string_view key = field.unescaped_key();
    if (!take(key, field.value())) members.emplace_back(key, read_json_value(field.value(), 1));
  }
  return members;
}

}  // namespace

double read_json_number(ondemand::value value) {
  const auto [text, is_whole] = number_text(value);
  int small = 0;
  return is_whole && std::from_chars(text.data(), text.data() + text.size(), small).ec == std::errc() ? small
                                                                                                      : to_double(text);
}

Json read_json_value(ondemand::value value, int depth) {
  if (depth > Json::max_depth) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  switch (value.type()) {
    case ondemand::json_type::array: {
      Json::Array items;
      for (const ondemand::value item : value.get_array()) items.push_back(read_json_value(item, depth + 1));
      return items;
    }
    case ondemand::json_type::object: {
      Json::Object members;
      for (ondemand::field field : value.get_object()) {
        const std::string_view key = field.unescaped_key();
        members.emplace_back(key, read_json_value(field.value(), depth + 1));
      }
      return members;
    }
    case ondemand::json_type::number: return read_number(value);
    case ondemand::json_type::string: return value.get_string().value();
    default: break;
  }
  const std::string_view word = trim(value.raw_json_token());
  if (word == "true" || word == "false") return word == "true";
  if (word != "null") throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  return {};
}

Json read_json(std::string_view text, std::string_view file_name, const MemberReader& take) {
  check_json_size(text, file_name);
  text = without_byte_order_mark(text);
  // simdjson reads a lone scalar through another interface. In brackets it is a value like any other.
  const std::string_view content = trim(text);
  const bool is_scalar = !content.empty() && !content.starts_with('{') && !content.starts_with('[');
  const std::string bracketed = is_scalar ? fmt::format("[{}]{:{}}", text, "", Files::read_padding) : "";
  const char* start = is_scalar ? bracketed.data() : text.data();
  const std::size_t length = text.size() + (is_scalar ? 2 : 0);

  ondemand::parser parser;
  ondemand::document document;
  if (const auto code = parser.iterate(start, length, length + Files::read_padding).get(document)) {
    explain_early_fault(text, file_name);
    fail_at(text, 0, file_name, describe(code));
  }
  try {
    Json json = read_outermost(document, take);
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS || (is_scalar && json.items().size() != 1))
      throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
    return is_scalar ? json.items()[0] : std::move(json);
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() != simdjson::DEPTH_ERROR) explain_early_fault(text, file_name);
    const char* place = start + length;
    if (const auto reached = document.current_location(); !reached.error()) place = reached.value_unsafe();
    fail_at(text, is_scalar ? 0 : place - start, file_name, describe(error.error()));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", file_name, error.what()), error.hint());
  }
}

Json Json::parse(std::string_view text, std::string_view file_name) {
  check_json_size(text, file_name);
  std::string padded(text.size() + Files::read_padding, ' ');
  std::ranges::copy(text, padded.begin());
  return read_json({padded.data(), text.size()}, file_name, nullptr);
}

}  // namespace pfl
