#include "runtime/io/geo/lengths.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/base/text.h"

namespace pfl {
namespace {

constexpr double foot = 0.3048, inch = 0.0254;

struct Unit {
  std::string_view name;
  double metres;
};

constexpr auto units = std::to_array<Unit>(
    {{"", 1},        {"m", 1},       {"meter", 1},     {"meters", 1},   {"metre", 1}, {"metres", 1}, {"м", 1},
     {"km", 1000},   {"cm", 0.01},   {"mm", 0.001},    {"'", foot},     {"′", foot},  {"’", foot},   {"ft", foot},
     {"foot", foot}, {"feet", foot}, {"\"", inch},     {"''", inch},    {"″", inch},  {"”", inch},   {"in", inch},
     {"inch", inch}, {"yd", 0.9144}, {"inches", inch}, {"mi", 1609.344}});

struct Measure {
  double number, unit;
};

/// With a decimal comma or point. `1,234` has thousands only before feet, whose users have no decimal comma.
std::optional<double> read_number(std::string digits, double unit) {
  const std::size_t comma = digits.find(',');
  if (comma == std::string::npos) return parse_float(digits);
  const std::size_t point = digits.find('.');
  const bool may_be_thousands =
      comma >= 1 && comma <= 3 && digits[0] != '0' && std::min(point, digits.size()) == comma + 4;
  if (may_be_thousands && unit != foot && point == std::string::npos) return std::nullopt;
  may_be_thousands ? digits.erase(comma, 1) : digits.replace(comma, 1, ".");
  return parse_float(digits);
}

std::optional<Measure> take_measure(std::string_view& text) {
  const std::size_t number_end = std::min(text.find_first_not_of("0123456789.,"), text.size());
  const std::size_t unit_end = std::min(text.find_first_of("0123456789", number_end), text.size());
  std::string_view name = trim(text.substr(number_end, unit_end - number_end));
  if (name.size() > 1 && (name.ends_with('.') || name.ends_with('-'))) name.remove_suffix(1);
  const auto* unit = std::ranges::find(units, name, &Unit::name);
  if (unit == units.end()) return std::nullopt;
  const std::optional<double> number = read_number(std::string(text.substr(0, number_end)), unit->metres);
  text.remove_prefix(unit_end);
  return number ? std::optional(Measure{*number, unit->metres}) : std::nullopt;
}

std::string with_plain_spaces(std::string text) {
  for (const std::string_view space : {"\u00a0", "\u202f"})
    for (std::size_t at = 0; (at = text.find(space, at)) != std::string::npos;) text.replace(at, space.size(), " ");
  return text;
}

}  // namespace

std::optional<double> parse_length(std::string_view text) {
  if (const std::optional<double> plain = parse_float(text)) return std::isfinite(*plain) ? plain : std::nullopt;
  const std::string lower = with_plain_spaces(ascii_lower(text));
  std::string_view rest = trim(lower);
  if (rest.starts_with('~')) rest = trim(rest.substr(1));
  const double sign = rest.starts_with('-') ? -1 : 1;
  if (sign < 0) rest.remove_prefix(1);
  const std::optional<Measure> first = take_measure(rest);
  if (!first) return std::nullopt;
  if (rest.empty()) return sign * first->number * first->unit;
  const bool ends_in_digit = is_digit(rest.back());
  const std::optional<Measure> second = take_measure(rest);
  if (first->unit != foot || !second || !rest.empty() || (second->unit != inch && !ends_in_digit)) return std::nullopt;
  return second->number < 12 ? std::optional(sign * (first->number * foot + second->number * inch)) : std::nullopt;
}

}  // namespace pfl
