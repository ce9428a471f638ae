// Reading and writing the two formats.
#include "runtime/direction/map_sheet.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/csv_cell.h"
#include "runtime/io/json.h"
#include "runtime/io/table_text.h"

namespace pfl {
namespace {

bool is_json(const Path& path) { return lower_extension(path) == ".json"; }

std::string usual_heading(std::string_view heading) {
  std::string lower = ascii_lower(trim(heading));
  if (lower == "locked") return "lock";
  if (lower == "notes" || lower == "comment" || lower == "comments") return "note";
  return std::ranges::count(map_columns, lower) > 0 ? lower : std::string(trim(heading));
}

void add_cell(const MapSheet& sheet, SheetRow& row, std::string heading, Datum value) {
  if (const auto* text = value.as<std::string>(); value.is_null() || (text && trim(*text).empty())) return;
  if (row.find(heading)) fail("{}: `{}` is given twice", sheet.place_of(row.number), heading);
  row.cells.emplace_back(std::move(heading), std::move(value));
}

void check_version(const MapSheet& sheet, const Datum* version) {
  if (!version) return;
  const auto number = parse_table_number(text_in(*version), sheet.style);
  if (number != map_version)
    throw Error(fmt::format("{}: this map is of version {}, and this PFL reads version {}", sheet.file_name,
                            text_in(*version), map_version),
                number > map_version ? "a newer PFL wrote it: update this one" : "");
}

void read_csv(MapSheet& sheet, std::string_view text) {
  sheet.style = parse_table(text, sheet.file_name);
  std::vector<std::string> headings(sheet.style.columns.size());
  std::ranges::transform(sheet.style.columns, headings.begin(), usual_heading);
  if (std::ranges::find_first_of(headings, std::span(map_columns).first(4)) == headings.end())
    throw Error(fmt::format("{}: no column says which objects a row is about", sheet.file_name),
                fmt::format("one must be headed `id`, `name`, `material` or `box`; the first is `{}`", headings.at(0)));
  for (TableRow& line : std::exchange(sheet.style.rows, {})) {
    SheetRow& row = sheet.rows.emplace_back(SheetRow{line.line});
    for (std::size_t i = 0; i < headings.size(); ++i) {
      std::string& cell = line.cells[i];
      if (cell.starts_with('\'') && looks_like_formula(cell)) cell.erase(0, 1);
      add_cell(sheet, row, headings[i], {std::move(cell)});
    }
  }
}

void read_json(MapSheet& sheet, std::string_view text) {
  const Datum root = parse_json(text, sheet.file_name);
  check_version(sheet, root.find("version"));
  const auto* rows = (root.find("rows") ? *root.find("rows") : root).as<Datum::List>();
  if (!rows)
    throw Error(fmt::format("{}: there is no list of rows", sheet.file_name),
                R"(a map is as {"version": 1, "rows": [{"name": "Cube*", "class": "Crate"}]})");
  for (const Datum& item : *rows) {
    SheetRow& row = sheet.rows.emplace_back(SheetRow{sheet.rows.size() + 1});
    const auto* members = item.as<Datum::Record>();
    if (!members) fail("{}: a row must be a JSON object", sheet.place_of(row.number));
    for (const auto& [key, value] : *members) {
      if (const auto* attributes = value.as<Datum::Record>(); attributes && key == "attributes") {
        for (const auto& [name, one] : *attributes) add_cell(sheet, row, std::string(attribute_prefix) + name, one);
      } else {
        add_cell(sheet, row, usual_heading(key), value);
      }
    }
  }
}

}  // namespace

const Datum* SheetRow::find(std::string_view column) const {
  const auto found = std::ranges::find(cells, column, &Datum::Record::value_type::first);
  return found == cells.end() ? nullptr : &found->second;
}

std::string MapSheet::place_of(std::size_t row_number) const {
  return fmt::format("{}, row {}", file_name, row_number);
}

std::string text_in(const Datum& cell) { return cell.as<std::string>() ? *cell.as<std::string>() : to_json(cell); }

MapSheet read_sheet(const Files& files, const Path& path, Budget& budget) {
  constexpr std::size_t bytes_for_each_read = 16;
  MapSheet sheet{path.string()};
  const std::string bytes = files.read(path, budget);
  budget.charge(bytes.size(), bytes_for_each_read, sheet.file_name);
  const std::string text = decode_table_text(bytes, sheet.file_name);
  is_json(path) || trim(text).starts_with('{') || trim(text).starts_with('[') ? read_json(sheet, text)
                                                                              : read_csv(sheet, bytes);
  for (const SheetRow& row : sheet.rows) check_version(sheet, row.find("version"));
  return sheet;
}

std::string sheet_text(const std::vector<Datum::Record>& rows, std::vector<std::string> columns, const Path& path,
                       char separator) {
  if (is_json(path)) {
    std::string text = fmt::format(R"({{"version": {}, "rows": [)", map_version);
    for (const Datum::Record& row : rows) text += (&row == rows.data() ? "\n  " : ",\n  ") + to_json({row});
    return text + "\n]}\n";
  }
  for (const Datum::Record& row : rows)
    for (const auto& [heading, value] : row)
      if (std::ranges::count(columns, heading) == 0) columns.push_back(heading);
  std::string text(csv_start);
  for (const std::string& heading : columns) text += csv_cell(heading) + separator;
  text += "version\n";
  for (const Datum::Record& row : rows) {
    for (const std::string& heading : columns) {
      const auto cell = std::ranges::find(row, heading, &Datum::Record::value_type::first);
      text += (cell == row.end() ? "" : csv_cell(text_in(cell->second))) + separator;
    }
    text += fmt::format("{}\n", map_version);
  }
  return text;
}

}  // namespace pfl
