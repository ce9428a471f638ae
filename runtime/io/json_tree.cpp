#include "runtime/io/json_tree.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/overloaded.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

[[noreturn]] void fail_type(const Json& found, std::string_view key, std::string_view wanted) {
  if (found.is_null()) fail("`{}` is missing", key);
  fail("`{}` must be {}", key, wanted);
}

void append_escaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    switch (c) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\r': out += "\\r"; break;
      case '\t': out += "\\t"; break;
      default:
        if (static_cast<unsigned char>(c) < 0x20) {
          out += fmt::format("\\u{:04x}", static_cast<int>(c));
        } else {
          out += c;
        }
    }
  }
}

void append_string(std::string& out, std::string_view text) {
  out += '"';
  while (const auto bad = find_invalid_utf8(text)) {
    append_escaped(out, text.substr(0, *bad));
    append_utf8(out, U'\ufffd');
    text.remove_prefix(*bad + 1);
  }
  append_escaped(out, text);
  out += '"';
}

template <typename T>
void append_chars(std::string& out, T number) {
  std::array<char, 32> buffer;
  out.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number).ptr - buffer.data());
}

void append_float(std::string& out, double number) {
  if (!std::isfinite(number)) {
    append_string(out, format_float(number));
    return;
  }
  const std::size_t start = out.size();
  append_chars(out, number);
  if (out.find_first_of(".e", start) == std::string::npos) out += ".0";
}

}  // namespace

Json Json::from_datum(const Datum& datum) {
  return std::visit(Overloaded{[](std::monostate) { return Json(); }, [](Datum::ObjectLink) { return Json(); },
                               [](const Datum::List& list) {
                                 Array items;
                                 for (const Datum& item : list) items.push_back(from_datum(item));
                                 return Json(std::move(items));
                               },
                               [](const Datum::Record& record) {
                                 Object members;
                                 for (const auto& [key, item] : record) members.emplace_back(key, from_datum(item));
                                 return Json(std::move(members));
                               },
                               [](const auto& scalar) { return Json(scalar); }},
                    datum.value);
}

Datum Json::to_datum() const {
  Datum datum;
  std::visit(Overloaded{[&](const Digits&) { datum.value = *as_number(); },
                        [&](const Verbatim& written) { datum = parse(written.text, "a value").to_datum(); },
                        [&](const Array& items) {
                          auto& list = datum.value.emplace<Datum::List>();
                          for (const Json& item : items) list.push_back(item.to_datum());
                        },
                        [&](const Object& members) {
                          auto& record = datum.value.emplace<Datum::Record>();
                          for (const auto& [key, item] : members) record.emplace_back(key, item.to_datum());
                        },
                        [&](const auto& scalar) { datum.value = scalar; }},
             value_);
  return datum;
}

std::string Json::to_text() const {
  std::string text;
  write(text);
  return text;
}

void Json::write(std::string& out) const {
  std::visit(Overloaded{[&](std::monostate) { out += "null"; }, [&](bool flag) { out += flag ? "true" : "false"; },
                        [&](std::int64_t number) { append_chars(out, number); },
                        [&](double number) { append_float(out, number); },
                        [&](const std::string& text) { append_string(out, text); },
                        [&](const Digits& digits) { out += digits.text; },
                        [&](const Verbatim& written) { out += written.text; },
                        [&](const Array& items) {
                          out += '[';
                          for (const Json& item : items) {
                            if (&item != items.data()) out += ',';
                            item.write(out);
                          }
                          out += ']';
                        },
                        [&](const Object& members) {
                          out += '{';
                          for (const Member& member : members) {
                            if (&member != members.data()) out += ',';
                            append_string(out, member.first);
                            out += ':';
                            member.second.write(out);
                          }
                          out += '}';
                        }},
             value_);
}

std::optional<double> Json::as_number() const {
  if (const auto* whole = as<std::int64_t>()) return static_cast<double>(*whole);
  if (const auto* real = as<double>()) return *real;
  if (const auto* digits = as<Digits>()) return parse_float(digits->text);
  return {};
}

std::optional<std::size_t> Json::as_size() const {
  if (const auto* whole = as<std::int64_t>(); whole && *whole >= 0 && *whole <= std::int64_t{1} << 53U) return *whole;
  const auto number = as_number();
  if (!number || *number < 0 || *number > 0x1p53 || *number != std::floor(*number)) return {};
  return static_cast<std::size_t>(*number);
}

const Json& Json::operator[](std::string_view key) const {
  static const Json missing;
  const auto all = members();
  for (std::size_t i = all.size(); i-- > 0;)
    if (all[i].first == key) return all[i].second;
  return missing;
}

Json* Json::find(std::string_view key) {
  const auto all = members();
  for (std::size_t i = all.size(); i-- > 0;)
    if (all[i].first == key) return &all[i].second;
  return nullptr;
}

std::span<const Json> Json::items() const {
  const auto* array = as<Array>();
  return array ? *array : std::span<const Json>();
}

std::span<Json> Json::items() {
  auto* array = std::get_if<Array>(&value_);
  return array ? *array : std::span<Json>();
}

std::span<const Json::Member> Json::members() const {
  const auto* object = as<Object>();
  return object ? *object : std::span<const Member>();
}

std::span<Json::Member> Json::members() {
  auto* object = std::get_if<Object>(&value_);
  return object ? *object : std::span<Member>();
}

double Json::number(std::string_view key, std::optional<double> fallback) const {
  const Json& member = (*this)[key];
  if (const auto found = member.is_null() ? fallback : member.as_number()) return *found;
  fail_type(member, key, "a number");
}

std::size_t Json::size(std::string_view key, std::optional<std::size_t> fallback) const {
  const Json& member = (*this)[key];
  if (const auto found = member.is_null() ? fallback : member.as_size()) return *found;
  fail_type(member, key, "a whole number from 0 to 2^53");
}

std::string_view Json::text(std::string_view key, std::optional<std::string_view> fallback) const {
  const Json& member = (*this)[key];
  if (const auto* found = member.as<std::string>()) return *found;
  if (member.is_null() && fallback) return *fallback;
  fail_type(member, key, "a string");
}

bool Json::flag(std::string_view key) const {
  const Json& member = (*this)[key];
  if (!member.is_null() && !member.as<bool>()) fail_type(member, key, "true or false");
  return !member.is_null() && *member.as<bool>();
}

std::span<const Json> Json::list(std::string_view key) const {
  const Json& member = (*this)[key];
  if (!member.is_null() && !member.as<Array>()) fail_type(member, key, "an array");
  return member.items();
}

const Json& Json::object(std::string_view key) const {
  const Json& member = (*this)[key];
  if (!member.is_null() && !member.is_object()) fail_type(member, key, "an object");
  return member;
}

std::vector<double> Json::numbers(std::string_view key, std::optional<std::size_t> count) const {
  std::vector<double> found;
  for (const Json& item : list(key)) {
    if (!item.as_number()) fail("`{}` must hold only numbers", key);
    found.push_back(*item.as_number());
  }
  if (count && has(key) && found.size() != *count) fail("`{}` must hold {} numbers", key, *count);
  return found;
}

Json& Json::edit(std::string_view key) {
  if (Json* member = find(key)) return *member;
  if (!is_object()) value_.emplace<Object>();
  return std::get<Object>(value_).emplace_back(key, Json()).second;
}

void Json::set_list(std::string_view key, Array items) { items.empty() ? erase(key) : set(key, std::move(items)); }

void Json::erase(std::string_view key) {
  if (auto* object = std::get_if<Object>(&value_))
    std::erase_if(*object, [&](const Member& member) { return member.first == key; });
}

std::uint32_t Json::push(Json item) {
  auto& array = as<Array>() ? std::get<Array>(value_) : value_.emplace<Array>();
  array.push_back(std::move(item));
  return static_cast<std::uint32_t>(array.size() - 1);
}

}  // namespace pfl
