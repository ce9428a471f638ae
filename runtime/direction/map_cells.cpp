// The values in a map's cells.
#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/direction/map_sheet.h"
#include "runtime/io/json.h"
#include "runtime/math/color.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

[[noreturn]] void refuse(std::string_view wanted, const Datum& cell, std::string hint = {}) {
  throw Error(fmt::format("expected {}, but found `{}`", wanted, text_in(cell)), std::move(hint));
}

Datum::List split(std::string_view text, std::string_view separators) {
  Datum::List items;
  while (!text.empty()) {
    const std::string_view whole = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.size(), whole.size() + 1));
    std::string_view item = trim(whole);
    if (item.ends_with(',')) item.remove_suffix(1);
    if (!item.empty()) items.push_back({std::string(item)});
  }
  return items;
}

/// From `1 2 3`, `1, 2, 3`, `vec3(1, 2, 3)`, `1,5; 2; 3` or lists in JSON. A comma parts them only if nothing else
/// does.
Datum::List numbers_in(const MapSheet& sheet, const Datum& cell, std::size_t count) {
  Datum::List items;
  if (const auto* list = cell.as<Datum::List>()) {
    for (const Datum& item : *list) {
      const auto* inner = item.as<Datum::List>();
      inner ? void(items.insert(items.end(), inner->begin(), inner->end())) : items.push_back(item);
    }
  } else {
    std::string text = text_in(cell);
    if (text.starts_with("vec") || text.starts_with("color")) text.erase(0, text.find('('));
    items = split(text, " ;()[]");
    if (items.size() != count) items = split(text, " ;()[],");
  }
  if (items.size() != count) refuse(counted(count, "number"), cell);
  for (Datum& item : items) item = {sheet.number_in(item)};
  return items;
}

Datum color_in(const MapSheet& sheet, const Datum& cell) {
  const std::string text = text_in(cell);
  if (const auto color = parse_hex_color(text)) return {Datum::List{{color->r}, {color->g}, {color->b}, {color->a}}};
  if (text.find_first_of(" ,;") == std::string::npos) refuse("a colour such as #b87333", cell);
  // Decimal commas must not be counted as parting the numbers.
  std::size_t count = split(text, " ;()[]").size();
  if (count < 3) count = split(text, " ;()[],").size();
  const bool has_alpha = count == 4 && !text.starts_with("color");
  return {numbers_in(sheet, cell, has_alpha ? 4 : 3)};
}

Datum case_in(const Datum& cell, const std::vector<std::string>& cases) {
  const std::string text = text_in(cell);
  const auto found = std::ranges::find_if(cases, [&](const std::string& one) { return same_name(one, text); });
  if (found != cases.end()) return {*found};
  refuse(list_in_words(cases, "or"), cell, suggest(text, cases));
}

Datum value_in(const MapSheet& sheet, const Datum& cell, std::string_view type, const std::vector<std::string>& cases) {
  const auto* text = cell.as<std::string>();
  if (type.ends_with('?'))
    return text && *text == "none" ? Datum{} : value_in(sheet, cell, type.substr(0, type.size() - 1), cases);
  if (!cases.empty()) return case_in(cell, cases);
  if (type == "bool") return {MapSheet::flag_in(cell)};
  if (type == "int") return {sheet.whole_number_in(cell)};
  if (type == "float") return {sheet.number_in(cell)};
  if (type == "string") return {text_in(cell)};
  if (type == "color") return color_in(sheet, cell);
  if (type == "vec2" || type == "vec3" || type == "vec4")
    return {numbers_in(sheet, cell, static_cast<std::size_t>(type.back() - '0'))};

  // What is left is checked against its type when a script reads it.
  Datum value = text && (text->starts_with('{') || text->starts_with('[')) ? parse_json(*text, "the cell") : cell;
  if (!type.starts_with('[') || type.find(':') != std::string_view::npos) return value;
  if (value.as<std::string>()) value = {split(*text, text->find(';') == std::string::npos ? "," : ";")};
  auto* items = std::get_if<Datum::List>(&value.value);
  if (!items) refuse("a list", cell);
  for (Datum& item : *items) item = value_in(sheet, item, type.substr(1, type.size() - 2), {});
  return value;
}

}  // namespace

double MapSheet::number_in(const Datum& cell) const {
  if (const auto* number = cell.as<double>()) return *number;
  const std::string whole = text_in(cell);
  const bool is_percentage = whole.ends_with('%');
  const std::string_view text = std::string_view(whole).substr(0, whole.size() - (is_percentage ? 1 : 0));
  const auto number = parse_table_number(text, style);
  if (number && std::isfinite(*number)) return is_percentage ? *number / 100 : *number;
  const auto reads_with = [&](char separator, DecimalMark mark) {
    return parse_table_number(text, {.separator = separator, .decimal_mark = mark}).has_value();
  };
  if (!number && reads_with(',', DecimalMark::Point) && reads_with(';', DecimalMark::Comma))
    throw Error(fmt::format("`{}` can be read as two numbers", whole),
                "write it without a mark between thousands, or with more or fewer than three decimals");
  refuse("a number", cell);
}

std::int64_t MapSheet::whole_number_in(const Datum& cell) const {
  if (const auto exact = parse_int(text_in(cell))) return *exact;
  const double number = number_in(cell);
  if (number != std::floor(number) || std::abs(number) > 0x1p53) refuse("a whole number", cell);
  return static_cast<std::int64_t>(number);
}

bool MapSheet::flag_in(const Datum& cell) {
  // A spreadsheet writes TRUE and FALSE in its own language.
  constexpr std::array yes{"yes", "y", "true", "1", "x", "on", "locked", "wahr", "vrai", "verdadero", "vero", "waar"};
  constexpr std::array no{"no", "n", "false", "0", "off", "unlocked", "falsch", "faux", "falso", "onwaar"};
  const std::string word = ascii_lower(trim(text_in(cell)));
  if (std::ranges::count(yes, word) > 0) return true;
  if (std::ranges::count(no, word) > 0) return false;
  refuse("yes or no", cell);
}

Bounds MapSheet::box_in(const Datum& cell) const {
  const bool has_corners = cell.find("min") && cell.find("max");
  const Datum::List numbers =
      numbers_in(*this, has_corners ? Datum{Datum::List{*cell.find("min"), *cell.find("max")}} : cell, 6);
  Bounds box;
  for (const std::size_t first : {0U, 3U})
    box.include(Vec3(*numbers[first].as<double>(), *numbers[first + 1].as<double>(), *numbers[first + 2].as<double>()));
  return box;
}

Datum MapSheet::attribute_in(const Datum& cell, const AttributeFacts& attribute) const {
  return value_in(*this, cell, attribute.type, attribute.cases);
}

}  // namespace pfl
