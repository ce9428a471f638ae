// A map file as rows of cells, whether it was CSV or JSON, and the values that people type into them.
#pragma once

#include <array>

#include "runtime/base/datum.h"
#include "runtime/base/files.h"
#include "runtime/io/table.h"
#include "runtime/scene/catalog.h"
#include "runtime/scene/scene.h"

namespace pfl {

constexpr std::int64_t map_version = 1;

/// Any other heading names an attribute. From `note` on, they are for people.
constexpr auto map_columns = std::to_array<std::string_view>({"id", "name", "material", "box", "class", "substance",
                                                              "lock", "filter", "strength", "seed", "mask", "anchor",
                                                              "version", "note", "object", "confidence", "reason"});
/// Before the name of an attribute that is also the name of a column.
constexpr std::string_view attribute_prefix = "attributes.";

struct SheetRow {
  /// The line of a table, or the place in a JSON list, from 1.
  std::size_t number = 0;
  /// Those that are not blank. Headings that are in `map_columns` are spelt as there.
  Datum::Record cells;

  const Datum* find(std::string_view column) const;
};

/// A row that someone has written or changed, and the object that its id was found to mean, or `no_id`.
using CorrectedRow = std::pair<SheetRow, ObjectId>;

struct MapSheet {
  std::string file_name;
  std::vector<SheetRow> rows;
  /// Without rows: only how it writes numbers.
  Table style{.decimal_mark = DecimalMark::Point};

  /// As "level.csv, row 12".
  std::string place_of(std::size_t row_number) const;

  /// These throw an Error that says what was expected. A cell may be text, or the JSON value itself.
  double number_in(const Datum& cell) const;
  std::int64_t whole_number_in(const Datum& cell) const;
  static bool flag_in(const Datum& cell);
  Bounds box_in(const Datum& cell) const;
  Datum attribute_in(const Datum& cell, const AttributeFacts& attribute) const;
};

/// The text of a cell, or its JSON.
std::string text_in(const Datum& cell);

MapSheet read_sheet(const Files& files, const Path& path, Budget& budget);
/// As JSON if the name ends in `.json`, and else as CSV with those columns first.
std::string sheet_text(const std::vector<Datum::Record>& rows, std::vector<std::string> columns, const Path& path,
                       char separator = ',');

}  // namespace pfl
