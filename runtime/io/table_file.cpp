#include "runtime/io/table_file.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

/// A cell of one digit takes sixteen times its bytes.
void check_room(std::string_view bytes, std::string_view file_name, const Budget& budget) {
  constexpr std::string_view ends_of_cells = ",;\t|\r\n";
  constexpr std::size_t copies_of_text = 3;
  std::size_t needed = copies_of_text * bytes.size();
  for (const char end : ends_of_cells) {
    const std::size_t each = sizeof(std::string) + (end == '\n' ? 2 * sizeof(TableRow) : 0);
    needed += each * static_cast<std::size_t>(std::ranges::count(bytes, end));
  }
  budget.check_room(needed, 1, file_name);
}

/// What spreadsheets and people call it.
bool is_label_of_totals(std::string_view cell) {
  constexpr std::string_view labels[] = {"total",       "totals",   "grand total", "sum",    "summe",
                                         "gesamt",      "ergebnis", "totale",      "totaal", "somme",
                                         "gesamtsumme", "summa",    "suma"};
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::ranges::count(labels, ascii_lower(trim(cell))) > 0;
}

enum class Summary : std::uint8_t { None, Sum, Mean };

/// What the last cell of a column is to the numbers above it.
Summary summary_of(const Table& table, std::size_t column) {
  const std::optional<double> last = parse_table_number(table.rows.back().cells[column], table);
  double sum = 0;
  double count = 0;
  for (const TableRow& row : std::span(table.rows).first(table.rows.size() - 1)) {
    const std::optional<double> number = parse_table_number(row.cells[column], table);
    sum += number.value_or(0);
    count += number ? 1 : 0;
  }
  if (!last || count == 0) return Summary::None;
  // A spreadsheet adds up its numbers before it rounds them.
  const auto is_near = [&](double exact) { return std::abs(*last - exact) <= 0.01 * std::abs(exact); };
  if (is_near(sum)) return Summary::Sum;
  return is_near(sum / count) ? Summary::Mean : Summary::None;
}

/// The label alone is not enough, as `total` may well be the name of a kind of damage.
std::optional<std::string> drop_totals(Table& table) {
  if (table.rows.empty()) return std::nullopt;
  const std::vector<std::string>& cells = table.rows.back().cells;
  const auto label = std::ranges::find_if(cells, is_label_of_totals);
  if (label == cells.end()) return std::nullopt;
  bool has_sum = false;
  bool has_own_values = false;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (cells[column].empty() || &cells[column] == &*label) continue;
    const Summary summary = summary_of(table, column);
    has_sum |= summary == Summary::Sum;
    has_own_values |= summary == Summary::None;
  }
  if (!has_sum) return std::nullopt;
  const std::string row = fmt::format("line {}: the row `{}`", table.rows.back().line, *label);
  if (has_own_values) return row + " has a sum of those above it, but also other values, so it counts as a row";
  table.rows.pop_back();
  return row + " sums up those above it, so it is left out; to keep it, move or rename it";
}

}  // namespace

Table read_table(const Files& files, const Path& path, const Budget& budget, std::vector<std::string>& warnings) {
  const std::string bytes = files.read(path, budget);
  check_room(bytes, path.native(), budget);
  Table table = parse_table(bytes, path.native());
  if (const std::optional<std::string> remark = drop_totals(table)) {
    const std::string warning = fmt::format("{}, {}", path.string(), *remark);
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  return table;
}

}  // namespace pfl
