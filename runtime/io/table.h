// Tables of text (CSV and TSV), as people and spreadsheets save them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pfl {

struct TableRow {
  /// Where the row starts in the file, from 1.
  std::size_t line = 0;
  /// As many as there are columns, in UTF-8, without the spaces around a cell that has no quotes.
  std::vector<std::string> cells;
};

/// What the cells that can be read in only one way use.
enum class DecimalMark : std::uint8_t { Unknown, Point, Comma, Mixed };

struct Table {
  /// All different. One that has cells but no heading is named by its place, as in "column 1".
  std::vector<std::string> columns;
  std::vector<TableRow> rows;
  char separator = ',';
  DecimalMark decimal_mark = DecimalMark::Unknown;
};

/// Finds the encoding and the separator, and skips a title above the header, blank rows and empty columns without
/// a heading. A ragged row, a repeated heading or an unclosed quote is an Error that gives its line.
Table parse_table(std::string_view bytes, std::string_view file_name);

/// Reads "1234.5", "1,234.5", "1234,5", "1.234,5" and "1 234,5". "1,234" and "1.234" each have two readings,
/// and are numbers only where the rest of the table settles which is meant. "60%" is 0.6, and a length with a unit
/// is in metres.
std::optional<double> parse_table_number(std::string_view cell, const Table& table);

/// The mark that the numbers in `rows` agree on.
DecimalMark find_decimal_mark(const std::vector<TableRow>& rows);

}  // namespace pfl
