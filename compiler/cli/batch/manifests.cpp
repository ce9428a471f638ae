#include <algorithm>

#include "compiler/cli/batch/summaries.h"
#include "runtime/base/staged_files.h"
#include "runtime/base/text.h"
#include "runtime/io/csv_cell.h"

namespace pfl::cli {
namespace {

std::string cell_text(const Json& value) {
  if (const auto* text = value.as<std::string>()) return *text;
  if (const auto* real = value.as<double>()) return format_float(*real);
  return value.is_null() ? "" : value.to_text();
}

const Json& first_of(const Json& list) { return list.items().empty() ? list["nothing"] : list.items().front(); }
const Json& finished_scene(const Json& record) {
  const std::span<const Json> snapshots = record["snapshots"].items();
  return (snapshots.empty() ? record["snapshots"] : snapshots.back())["scene"];
}

/// Without what only its own record need hold.
Json summary_of(const Json& record) {
  Json summary = record;
  for (const std::string_view key : {"version", "files", "made_with"}) summary.erase(key);
  if (Json* snapshots = summary.find("snapshots"))
    for (Json& snapshot : snapshots->items())
      if (Json* picture = snapshot.find("picture")) picture->erase("objects");
  summary.set("record", cell_text(record["name"]) + ".json");
  return summary;
}

}  // namespace

void write_manifests(const BatchFolder& folder, const Records& records) {
  // A member of the records, and a key in that.
  std::vector<std::pair<std::string_view, std::string>> columns;
  GrowingFile json(folder.path() / "manifest.json");
  json.append(fmt::format(R"({{"version": {}, "items": [)", batch_format_version));
  const char* lead = "\n  ";
  records([&](const Json& record) {
    json.append(std::exchange(lead, ",\n  ") + summary_of(record).to_text());
    for (const std::string_view group : {"parameters", "values"})
      for (const auto& [name, value] : record[group].members())
        if (std::ranges::count(columns, std::pair(group, name)) == 0) columns.emplace_back(group, name);
  });
  json.append("\n]}\n");

  GrowingFile table(folder.path() / "manifest.csv");
  std::vector<std::string> headings{"item", "ok", "input", "seed", "scene", "error"};
  for (const auto& [group, name] : columns)
    headings.push_back(std::ranges::count(headings, name) > 0 ? fmt::format("{}.{}", group, name) : name);
  const auto write_row = [&](const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) table.append(csv_cell(cell) + (&cell == &cells.back() ? "\n" : ","));
  };
  table.append(csv_start);
  write_row(headings);
  records([&](const Json& record) {
    std::vector<std::string> cells;
    for (const Json* value : {&record["name"], &record["ok"], &record["input"], &record["seed"],
                              &finished_scene(record), &first_of(record["errors"])})
      cells.push_back(cell_text(*value));
    for (const auto& [group, name] : columns) cells.push_back(cell_text(record[group][name]));
    write_row(cells);
  });
  table.commit();
  json.commit();
}

}  // namespace pfl::cli
