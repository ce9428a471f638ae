#include "runtime/direction/map_writer.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/direction/map_file.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/short_id.h"

namespace pfl {
namespace {

/// The last few names on the way to the object.
std::string path_of(const Scene& scene, ObjectId id) {
  constexpr int most_names = 4;
  std::string path = scene[id].name.empty() ? "(no name)" : scene[id].name;
  for (int count = 1; count < most_names && (id = scene[id].parent) != Scene::root; ++count)
    if (!scene[id].name.empty()) path.insert(0, scene[id].name + " > ");
  return path;
}

Datum::Record row_for(const Scene& scene, ObjectId id, Anchor anchor) {
  const Finding finding = finding_of(scene, id);
  const std::string class_name(scene[id].class_id == object_class ? "" : spelled_class(scene, scene[id].class_id));
  const std::string substance(finding.substances.empty() ? "" : spelled_class(scene, finding.substances[0].substance));
  anchor.written_class = digest(ascii_lower(class_name));
  anchor.written_substance = digest(ascii_lower(substance));
  // As a percentage, the confidence has no decimal mark that could contradict those which the user types.
  return {{"id", {short_id(scene, id)}},
          {"object", {path_of(scene, id)}},
          {"class", {class_name}},
          {"substance", {substance}},
          {"confidence", {class_name.empty() ? "" : fmt::format("{:.0f}%", 100 * finding.confidence)}},
          {"reason", {finding.reason}},
          {"anchor", {anchor.text()}}};
}

Datum::Record carried_over(const Scene& scene, const CorrectedRow& corrected, std::span<const Anchor> anchors) {
  const auto& [row, id] = corrected;
  Datum::Record cells;
  if (id != no_id)
    cells = {{"id", {short_id(scene, id)}}, {"object", {path_of(scene, id)}}, {"anchor", {anchors[id].text()}}};
  for (const char* column : {"id", "object", "anchor", "name", "material", "box"})
    if (row.find(column) && std::ranges::count(cells, column, &Datum::Record::value_type::first) == 0)
      cells.emplace_back(column, *row.find(column));
  std::ranges::move(corrections_in(row), std::back_inserter(cells));
  return cells;
}

}  // namespace

std::string map_text(const Scene& scene, const Census& census, std::span<const CorrectedRow> corrected,
                     const Path& path) {
  constexpr std::size_t bytes_for_each_row = 1024;
  scene.budget().check_room(census.order().size(), bytes_for_each_row, "the map");
  const std::vector<Anchor> anchors = make_anchors(scene);
  std::vector<Datum::Record> rows;
  rows.reserve(census.order().size() + corrected.size());
  for (const ObjectId id : census.order()) rows.push_back(row_for(scene, id, anchors[id]));
  for (const CorrectedRow& row : corrected) rows.push_back(carried_over(scene, row, anchors));
  return sheet_text(rows,
                    {"id", "object", "class", "substance", "lock", "filter", "strength", "seed", "note", "confidence",
                     "reason", "anchor"},
                    path);
}

std::string map_with_class(const Files& files, const Path& path, const Scene& scene, ObjectId id,
                           const std::string& class_name) {
  const auto erase = [](Datum::Record& cells, std::string_view column) {
    std::erase_if(cells, [&](const auto& cell) { return cell.first == column; });
  };
  const Datum own_id{short_id(scene, id)};
  const Datum anchor{make_anchors(scene)[id].text()};
  std::vector<Datum::Record> rows;
  const bool is_there = files.is_file(path) && !files.read(path, scene.budget()).empty();
  MapSheet sheet = is_there ? read_sheet(files, path, scene.budget()) : MapSheet();
  for (SheetRow& row : sheet.rows) {
    erase(row.cells, "version");
    const bool is_same = row.find("id") && *row.find("id") == own_id && !row.find("material");
    if (is_same) erase(row.cells, "class");
    if (!is_same || !corrections_in(row).empty()) rows.push_back(std::move(row.cells));
  }
  // The last row overrules the others.
  rows.push_back({{"id", own_id}, {"object", {path_of(scene, id)}}, {"class", {class_name}}, {"anchor", anchor}});
  // The separator stays, as it decides what a number such as 1,250 is.
  return sheet_text(rows, {"id", "object", "class"}, path, sheet.style.separator);
}

void check_map_may_be_replaced(const Files& files, const Path& path, Budget& budget) {
  if (!files.is_file(path) || files.read(path, budget).empty()) return;
  MapSheet sheet;
  try {
    sheet = read_sheet(files, path, budget);
  } catch (const Error&) {
    throw Error(fmt::format("{} is there already, and is no map that PFL wrote", path.string()),
                "choose another name, or delete it");
  }
  for (const SheetRow& row : sheet.rows)
    if (!row.find("anchor") || !corrections_in(row).empty())
      throw Error(fmt::format("{} holds corrections, as in row {}, so it is not replaced", path.string(), row.number),
                  fmt::format("choose another name; with `--map {}` the new file keeps them", path.string()));
}

}  // namespace pfl
