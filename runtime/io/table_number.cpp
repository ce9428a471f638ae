// Numbers in the cells of a table, with either decimal mark.
#include <algorithm>
#include <array>

#include "runtime/base/text.h"
#include "runtime/io/geo/lengths.h"
#include "runtime/io/table.h"

namespace pfl {
namespace {

std::size_t move_digits(std::string_view& from, std::string& to) {
  const auto count = static_cast<std::size_t>(std::ranges::find_if_not(from, is_digit) - from.begin());
  to += from.substr(0, count);
  from.remove_prefix(count);
  return count;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// The cell's value where `decimal` is the decimal mark, and `group` or a space may stand between thousands.
std::optional<double> read_number(std::string_view cell, std::string_view decimal, std::string_view group) {
  cell = trim(cell);
  std::string plain;
  if (take(cell, "-") || take(cell, "\u2212")) {
    plain = "-";
  } else {
    take(cell, "+");
  }
  const bool starts_with_zero = cell.starts_with('0');
  const std::size_t leading = move_digits(cell, plain);
  if (leading >= 1 && leading <= 3 && !starts_with_zero) {
    const std::array<std::string_view, 7> marks = {group, " ", "\u00a0", "\u202f", "\u2009", "'", "\u2019"};
    const auto* mark = std::ranges::find_if(marks, [&](std::string_view text) { return cell.starts_with(text); });
    while (mark != marks.end() && take(cell, *mark))
      if (move_digits(cell, plain) != 3) return std::nullopt;
  }
  if (take(cell, decimal)) {
    plain += '.';
    move_digits(cell, plain);
  }
  if (!cell.empty() && cell[0] != 'e' && cell[0] != 'E') return std::nullopt;
  return parse_float(plain.append(cell));
}

std::optional<double> with_point(std::string_view cell) { return read_number(cell, ".", ","); }
std::optional<double> with_comma(std::string_view cell) { return read_number(cell, ",", "."); }

std::optional<double> with_unit(std::string_view cell, const Table& table) {
  if (cell.empty() || is_digit(cell.back())) return std::nullopt;
  if (cell.find('%') != cell.size() - 1) return parse_length(cell);
  const std::optional<double> percent = parse_table_number(trim(cell.substr(0, cell.size() - 1)), table);
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

}  // namespace

DecimalMark find_decimal_mark(const std::vector<TableRow>& rows) {
  bool has_point = false;
  bool has_comma = false;
  for (const TableRow& row : rows) {
    for (const std::string& cell : row.cells) {
      if (cell.find_first_of(".,") == std::string::npos) continue;
      const bool point_fits = with_point(cell).has_value();
      if (point_fits != with_comma(cell).has_value()) (point_fits ? has_point : has_comma) = true;
    }
  }
  if (has_point) return has_comma ? DecimalMark::Mixed : DecimalMark::Point;
  return has_comma ? DecimalMark::Comma : DecimalMark::Unknown;
}

std::optional<double> parse_table_number(std::string_view cell, const Table& table) {
  const std::optional<double> point = with_point(cell);
  const std::optional<double> comma = with_comma(cell);
  if (!point && !comma) return with_unit(trim(cell), table);
  if (!point || !comma || *point == *comma) return point ? point : comma;

  // Commas between cells go with decimal points, and semicolons with decimal commas.
  const bool has_point = cell.find('.') != std::string_view::npos;
  switch (table.decimal_mark) {
    case DecimalMark::Point: return has_point || table.separator != ';' ? point : std::nullopt;
    case DecimalMark::Comma: return !has_point || table.separator != ',' ? comma : std::nullopt;
    case DecimalMark::Unknown: return has_point && table.separator != ';' ? point : std::nullopt;
    case DecimalMark::Mixed: break;
  }
  return std::nullopt;
}

}  // namespace pfl
