#include "runtime/io/table.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/table_text.h"

namespace pfl {
namespace {

/// The separator and the header are judged from this many rows.
constexpr std::size_t sample_rows = 200;

std::string_view trim_cell(std::string_view cell) {
  constexpr std::string_view no_break_space = "\u00a0";
  for (cell = trim(cell); cell.starts_with(no_break_space);) cell = trim(cell.substr(no_break_space.size()));
  while (cell.ends_with(no_break_space)) cell = trim(cell.substr(0, cell.size() - no_break_space.size()));
  return cell;
}

bool is_filled(const std::string& cell) { return !trim_cell(cell).empty(); }

struct Record : TableRow {
  bool follows_blank = false;

  /// Up to the last cell that is not empty.
  std::size_t extent() const {
    std::size_t count = cells.size();
    while (count > 0 && !is_filled(cells[count - 1])) --count;
    return count;
  }
  bool fits(const Record& header) const { return cells.size() >= header.extent() && extent() <= header.extent(); }
  std::size_t count_numbers() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(cells, [](const std::string& cell) { return parse_table_number(cell, {}).has_value(); }));
  }
};

/// Splits text into records as RFC 4180 does, but allows spaces around cells and quotes inside unquoted ones.
class RecordReader {
 public:
  RecordReader(std::string_view text, std::size_t first_line, char separator, std::string_view file_name)
      : text_(text), line_(first_line), separator_(separator), file_name_(file_name) {}

  /// The next that is not blank.
  std::optional<Record> next() {
    for (bool follows_blank = false; !text_.empty(); follows_blank = true) {
      Record record{{line_, {}}, follows_blank};
      do record.cells.push_back(take_cell());
      while (take(separator_));
      if (take('\n')) ++line_;
      if (record.extent() > 0) return record;
    }
    return std::nullopt;
  }

 private:
  bool take(char c) {
    if (!text_.starts_with(c)) return false;
    text_.remove_prefix(1);
    return true;
  }

  std::string_view take_to_end_of_cell() {
    const auto* end = std::ranges::find_if(text_, [&](char c) { return c == separator_ || c == '\n'; });
    const std::string_view taken(text_.begin(), end);
    text_.remove_prefix(taken.size());
    return trim_cell(taken);
  }

  std::string take_cell() {
    const char* const end = text_.data() + text_.size();
    const std::string_view bare = take_to_end_of_cell();
    if (!bare.starts_with('"')) return std::string(bare);

    constexpr const char* hint = R"(a quoted cell ends with ", and a quote inside it is written "")";
    text_ = {bare.data() + 1, end};
    const std::size_t opened = line_;
    std::string cell;
    while (true) {
      const std::size_t quote = text_.find('"');
      if (quote == std::string_view::npos)
        throw Error(fmt::format("{}:{}: a quote is never closed", file_name_, opened), hint);
      cell += text_.substr(0, quote);
      text_.remove_prefix(quote + 1);
      if (!take('"')) break;
      cell += '"';
    }
    line_ += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
    if (take_to_end_of_cell().empty()) return cell;
    const char* fault = line_ == opened ? "text follows the closing quote of a cell" : "a quote is never closed";
    throw Error(fmt::format("{}:{}: {}", file_name_, opened, fault), hint);
  }

  std::string_view text_;
  std::size_t line_;
  char separator_;
  std::string_view file_name_;
};

/// The first records, up to any fault: with the wrong separator, good quotes look misplaced.
std::vector<Record> sample(RecordReader reader) {
  std::vector<Record> records;
  try {
    while (records.size() < sample_rows) {
      std::optional<Record> record = reader.next();
      if (!record) break;
      records.push_back(std::move(*record));
    }
  } catch (const Error&) {
    return records;
  }
  return records;
}

/// How many records stand above the header. A title is narrower than the header, and either has only a first cell or
/// is set off by a blank row. What follows it must read as headings, lest a ragged row be taken for the header.
std::size_t count_title_rows(std::span<const Record> records) {
  std::size_t widest = 0;
  for (std::size_t i = 1; i < records.size(); ++i) {
    widest = std::max(widest, records[i - 1].extent());
    const Record& header = records[i];
    if (header.extent() <= widest) continue;
    if (widest > 1 && !header.follows_blank) return 0;
    const std::size_t numbers = header.count_numbers();
    const bool may_be_years = (header.follows_blank || header.extent() > 2) && numbers < header.extent();
    const std::span<const Record> rows = records.subspan(i + 1);
    const auto wide = std::ranges::count_if(rows, [&](const Record& row) { return row.cells.size() > widest; });
    const bool has_rows = 2 * wide > std::ssize(rows);
    if (has_rows && (numbers == 0 || (may_be_years && widest == 1))) return i;
  }
  return 0;
}

/// How many records agree with a header of several columns.
std::size_t count_agreeing(std::span<const Record> records) {
  records = records.subspan(count_title_rows(records));
  if (records.empty() || records[0].cells.size() < 2) return 0;
  return static_cast<std::size_t>(std::ranges::count_if(records, [&](const Record& r) { return r.fits(records[0]); }));
}

/// Whether commas split only numbers, as in a single column of "1,5".
bool splits_only_numbers(std::span<const Record> records) {
  const auto is_split = [](const Record& record) { return record.cells.size() > 1; };
  return std::ranges::any_of(records, is_split) && std::ranges::all_of(records, [&](const Record& record) {
           return !is_split(record) || (record.cells.size() == 2 && record.count_numbers() == 2);
         });
}

char find_separator(std::string_view text) {
  // A tie goes to the sign that is least common inside cells.
  char best = 0;
  std::size_t most = 0;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const std::size_t agreeing = count_agreeing(sample({text, 1, separator, {}}));
    if (agreeing > most) {
      best = separator;
      most = agreeing;
    }
  }
  if (best != 0) return best;
  return splits_only_numbers(sample({text, 1, ',', {}})) ? ';' : ',';
}

/// Takes off Excel's first line of the form `sep=;`.
std::optional<char> take_declared_separator(std::string_view& text) {
  const std::string_view whole = text.substr(0, text.find('\n'));
  const std::string_view line = whole.starts_with('"') ? whole.substr(1) : whole;
  if (line.size() < 5 || ascii_lower(line.substr(0, 4)) != "sep=" || line[4] == '"') return std::nullopt;
  if (line.find_first_not_of(std::string{line[4], '"', ' '}, 5) != std::string_view::npos) return std::nullopt;
  text.remove_prefix(std::min(text.size(), whole.size() + 1));
  return line[4];
}

[[noreturn]] void reject_ragged(const Record& row, const Record& header, char separator, std::string_view file_name) {
  const bool is_long = row.extent() > header.extent();
  const std::string sign = separator == '\t' ? "tab" : fmt::format("`{}`", separator);
  throw Error(fmt::format("{}:{}: this row has {}, but the header on line {} has {}", file_name, row.line,
                          counted(is_long ? row.extent() : row.cells.size(), "cell"), header.line, header.extent()),
              is_long ? fmt::format("put quotes around a cell that holds a {}, and give each column a heading", sign)
                      : fmt::format("an empty cell still needs its {}", sign));
}

/// Names the columns, and drops those with neither a heading nor a cell.
void name_columns(Table& table, const Record& header, std::string_view file_name) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < header.extent(); ++i) {
    std::string name(trim_cell(header.cells[i]));
    if (name.empty()) {
      if (std::ranges::none_of(table.rows, [&](const TableRow& row) { return is_filled(row.cells[i]); })) continue;
      name = fmt::format("column {}", i + 1);
    }
    if (const auto [first, is_new] = places.emplace(name, i); !is_new)
      throw Error(fmt::format("{}:{}: columns {} and {} are both called `{}`", file_name, header.line,
                              first->second + 1, i + 1, printable(name)),
                  "the first row must give each column a heading of its own");
    if (i != table.columns.size())
      for (TableRow& row : table.rows) row.cells[table.columns.size()] = std::move(row.cells[i]);
    table.columns.push_back(std::move(name));
  }
  for (TableRow& row : table.rows) row.cells.resize(table.columns.size());
}

}  // namespace

Table parse_table(std::string_view bytes, std::string_view file_name) {
  const std::string decoded = decode_table_text(bytes, file_name);
  std::string_view text = decoded;
  const std::optional<char> declared = take_declared_separator(text);
  Table table{.separator = declared ? *declared : find_separator(text)};

  RecordReader reader(text, declared ? 2 : 1, table.separator, file_name);
  for (std::size_t titles = count_title_rows(sample(reader)); titles > 0; --titles) reader.next();
  const std::optional<Record> header = reader.next();
  if (!header) throw Error(fmt::format("{}: the table is empty", file_name), "its first row must name the columns");
  while (std::optional<Record> row = reader.next()) {
    if (!row->fits(*header)) reject_ragged(*row, *header, table.separator, file_name);
    table.rows.push_back({row->line, std::move(row->cells)});
  }
  name_columns(table, *header, file_name);
  table.decimal_mark = find_decimal_mark(table.rows);
  return table;
}

}  // namespace pfl
