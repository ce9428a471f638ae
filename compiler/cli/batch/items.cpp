#include "compiler/cli/batch/items.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/base/splitting.h"
#include "runtime/base/text.h"
#include "runtime/io/table_file.h"
#include "runtime/value/conversion.h"

namespace pfl::cli {
namespace {

std::optional<std::pair<std::int64_t, std::int64_t>> read_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  const auto first = parse_int(text.substr(0, dots));
  if (!first) return std::nullopt;
  if (dots == std::string_view::npos) return std::pair(*first, *first);
  const bool includes_end = text.substr(dots).starts_with("..=");
  const auto end = parse_int(text.substr(dots + (includes_end ? 3 : 2)));
  if (!end || *end < *first || (*end == *first && !includes_end)) return std::nullopt;
  return std::pair(*first, includes_end ? *end : *end - 1);
}

/// Letters of any script stay. What a file system, a shell or a spreadsheet would take for more than text does not.
std::string fit_for_files(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string shown = printable(text);
  for (const std::string_view gap : {"\u00a0", "\ufffd"})
    for (std::size_t at = shown.find(gap); at != std::string::npos; at = shown.find(gap, at))
      shown.replace(at, gap.size(), gap.size(), ' ');
  std::string name;
  for (const char c : shown) {
    if (name.size() >= longest && !is_continuation_byte(c)) break;
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
    if (is_letter || is_digit(c) || c == '_') {
      name += c;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name.ends_with('-') ? name.substr(0, name.size() - 1) : name;
}

class DistinctNames {
 public:
  std::string claim(std::string_view wanted, std::string_view fallback) {
    std::string stem = fit_for_files(wanted);
    if (stem.empty()) stem = fallback;
    std::string name = stem;
    for (int& number = repeats_[stem]; !taken_.insert(ascii_lower(name)).second;)
      name = fmt::format("{}-{}", stem, ++number + 1);
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

class TableReader {
 public:
  TableReader(const Path& path, std::span<const Parameter> parameters, Table table)
      : file_(path.string()), table_(std::move(table)) {
    for (const std::string& heading : table_.columns) {
      auto found = std::ranges::find(parameters, heading, &Parameter::name);
      if (found == parameters.end())
        found = std::ranges::find_if(parameters, [&](const Parameter& one) { return same_name(one.name, heading); });
      if (found == parameters.end()) check_special(heading, parameters);
      if (found != parameters.end() && std::ranges::count(columns_, &*found) > 0)
        fail("{}: two columns set the param `{}`", file_, found->name);
      columns_.push_back(found == parameters.end() ? nullptr : &*found);
    }
    if (table_.rows.empty()) fail("{}: the table has no rows below its headings", file_);
  }

  std::vector<ParameterRow> read() const {
    std::vector<ParameterRow> rows;
    DistinctNames names;
    for (const TableRow& written : table_.rows) {
      ParameterRow& row = rows.emplace_back();
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        const std::string& cell = written.cells[column];
        if (cell.empty()) continue;
        if (const Parameter* parameter = columns_[column]) {
          row.settings.emplace_back(parameter->name, setting(*parameter, written, column));
        } else if (same_name(table_.columns[column], "seed")) {
          row.seed = whole(written, column);
        } else if (same_name(table_.columns[column], "name")) {
          row.name = cell;
        }
      }
      row.name = names.claim(row.name, fmt::format("row{}", rows.size()));
    }
    return rows;
  }

 private:
  void check_special(const std::string& heading, std::span<const Parameter> parameters) const {
    std::vector<std::string> names{"name", "seed", "note"};
    if (std::ranges::any_of(names, [&](const std::string& name) { return same_name(name, heading); })) return;
    for (const Parameter& parameter : parameters) names.push_back(parameter.name);
    const std::string hint = suggest(heading, names);
    throw Error(fmt::format("{}: the script has no param for the column `{}`", file_, printable(heading)),
                hint.empty() ? "the columns can be " + list_in_words(names, "and") : hint);
  }

  [[noreturn]] void refuse(const TableRow& row, std::size_t column, std::string_view wanted) const {
    const std::string& cell = row.cells[column];
    const auto is_number_with = [&](DecimalMark mark) {
      return parse_table_number(cell, {.decimal_mark = mark}).has_value();
    };
    const bool is_unclear =
        !parse_table_number(cell, table_) && (is_number_with(DecimalMark::Point) || is_number_with(DecimalMark::Comma));
    throw Error(
        fmt::format("{}, line {}: `{}` needs {}, not `{}`", file_, row.line, printable(table_.columns[column]), wanted,
                    printable(cell)),
        is_unclear ? "the table leaves open whether that mark stands before decimals or between thousands" : "");
  }

  std::int64_t whole(const TableRow& row, std::size_t column) const {
    if (const auto exact = parse_int(row.cells[column])) return *exact;
    const std::optional<double> number = parse_table_number(row.cells[column], table_);
    // A spreadsheet rounds a longer one, and writes it with an exponent.
    constexpr double largest_exact = 1e15;
    if (!number || *number != std::floor(*number) || std::abs(*number) >= largest_exact)
      refuse(row, column, "a whole number");
    return static_cast<std::int64_t>(*number);
  }

  std::string setting(const Parameter& parameter, const TableRow& row, std::size_t column) const {
    const std::string& cell = row.cells[column];
    if (parameter.is_optional && cell == "none") return cell;
    if (parameter.type == "int") return std::to_string(whole(row, column));
    const bool has_items = parameter.type.starts_with("vec") || parameter.type.starts_with('[');
    if (has_items && table_.separator != ',' && cell.find(',') != std::string::npos && parse_table_number(cell, table_))
      refuse(row, column, "its items in brackets, as (1, 5) or [1.5]");
    if (parameter.type != "float") return cell;
    const std::optional<double> number = parse_table_number(cell, table_);
    if (!number) refuse(row, column, "a number");
    return format_float(*number);
  }

  std::string file_;
  Table table_;
  /// Null for a column that sets no param.
  std::vector<const Parameter*> columns_;
};

}  // namespace

Seeds read_seeds(const std::string& text) {
  Seeds seeds;
  for (const std::string_view part : split_at(text, ',')) {
    const auto range = read_range(part);
    if (!range) fail("seeds and ranges of them, as 1..=100 or 3,7,10..20");
    const auto [first, last] = *range;
    if (static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first) >= Items::most_items)
      fail("at most {} seeds", Items::most_items);
    if (std::ranges::any_of(seeds,
                            [&](const auto& old) { return old.first <= range->second && range->first <= old.second; }))
      fail("each seed once");
    seeds.push_back(*range);
  }
  return seeds;
}

std::vector<ParameterRow> read_parameter_table(const Path& path, std::span<const Parameter> parameters,
                                               const Budget& budget, std::vector<std::string>& warnings) {
  return TableReader(path, parameters, read_table(disk_files(), path, budget, warnings)).read();
}

Items::Items(std::vector<Path> inputs, std::vector<ParameterRow> rows, Seeds seeds)
    : inputs_(std::move(inputs)), rows_(std::move(rows)), seeds_(std::move(seeds)) {
  if (!seeds_.empty() && std::ranges::any_of(rows_, [](const ParameterRow& row) { return row.seed.has_value(); }))
    throw Error("both --seeds and the table give seeds", "leave out one of them");
  if (seeds_.empty()) seeds_.emplace_back(0, 0);
  if (rows_.empty()) rows_.emplace_back();
  DistinctNames names;
  for (const Path& input : inputs_) input_names_.push_back(names.claim(input.stem().string(), "input"));
  if (inputs_.empty()) input_names_.emplace_back();
  for (const auto& [first, last] : seeds_) seed_count_ += last - first + 1;
  if (static_cast<double>(seed_count_) * static_cast<double>(rows_.size() * input_names_.size()) > most_items)
    throw Error(fmt::format("a batch can have at most {} items", most_items), "divide it among several folders");
  std::set<std::string> starts;
  for (const std::string& input : input_names_)
    for (const ParameterRow& row : rows_)
      if (!starts.insert(ascii_lower(input + "_" + row.name)).second)
        throw Error(fmt::format("two items would have names that start with {}_{}", input, row.name),
                    "rename an input or a row");
}

Item Items::operator[](std::int64_t index) const {
  const auto input = static_cast<std::size_t>(index / for_each_input());
  const ParameterRow& row = rows_[static_cast<std::size_t>(index % for_each_input() / seed_count_)];
  std::int64_t place = index % seed_count_;
  auto range = seeds_.begin();
  for (; place > range->second - range->first; ++range) place -= range->second - range->first + 1;
  const std::int64_t seed = row.seed.value_or(range->first + place);

  std::string name;
  for (const std::string* part : {&input_names_[input], &row.name})
    if (!part->empty()) name += *part + "_";
  return {fmt::format("{}{:04}", name.empty() ? "seed_" : name, seed), inputs_.empty() ? nullptr : &inputs_[input],
          seed, row.settings};
}

}  // namespace pfl::cli
