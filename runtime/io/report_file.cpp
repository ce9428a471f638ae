#include "runtime/io/report_file.h"

#include "runtime/base/text.h"
#include "runtime/io/csv_cell.h"
#include "runtime/io/json_tree.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/reports.h"

namespace pfl {
namespace {

constexpr int report_version = 1;

struct Group {
  std::string_view name, class_name;
  Vec3 position;
  Reports reports;
};

std::vector<Group> reporting_groups(const Scene& scene) {
  std::vector<Group> groups;
  for (ObjectId id = Scene::root; id != no_id; id = scene.next_in(Scene::root, id)) {
    scene.budget().poll();
    Reports reports = own_reports(scene, id);
    if (reports.empty()) continue;
    const std::string_view class_name = spelled_class(scene, scene[id].class_id);
    groups.push_back({scene[id].name, class_name, Vec3(scene.world_transform(id)[3]) + 0.0, std::move(reports)});
  }
  return groups;
}

std::string as_json(std::span<const Group> groups, const Reports& total, std::span<const ChangeRow> changes) {
  const auto sums = [](const Reports& reports) { return Json(Json::Object(reports.begin(), reports.end())); };
  std::string text = fmt::format(R"({{"version": {}, "total": {}, "groups": [)", report_version, sums(total).to_text());
  for (const Group& group : groups) {
    text += &group == groups.data() ? "\n  " : ",\n  ";
    Json(Json::Object{{"name", group.name},
                      {"class", group.class_name},
                      {"position", Json::Array{group.position.x, group.position.y, group.position.z}},
                      {"reports", sums(group.reports)}})
        .write(text);
  }
  text += "\n], \"changes\": [";
  for (const ChangeRow& row : changes) {
    text += &row == changes.data() ? "\n  " : ",\n  ";
    change_json(row).write(text);
  }
  return text + "\n]}\n";
}

/// A row for each sum, so that no name of a report can be mistaken for one of the other columns.
std::string as_csv(std::span<const Group> groups, const Reports& total, std::span<const ChangeRow> changes) {
  std::string text = fmt::format("{}group,name,class,x,y,z,report,value,change,id,filter,line\n", csv_start);
  const auto cells_of = [](std::string_view name, std::string_view class_name, const Vec3& position) {
    return fmt::format("{},{},{},{},{}", csv_cell(name), csv_cell(class_name), format_float(position.x),
                       format_float(position.y), format_float(position.z));
  };
  const auto add_rows = [&](std::string_view first_cells, const Reports& reports) {
    for (const auto& [name, value] : reports)
      text += fmt::format("{},{},{},,,,\n", first_cells, csv_cell(name), csv_cell(format_float(value)));
  };
  for (std::size_t number = 1; const Group& group : groups)
    add_rows(fmt::format("{},{}", number++, cells_of(group.name, group.class_name, group.position)), group.reports);
  add_rows("total,,,,,", total);
  for (const ChangeRow& row : changes)
    text += fmt::format(",{},,,{},{},{},{}\n", cells_of(row.name, row.class_name, row.position), name_of(row.deed),
                        row.id, csv_cell(filters_of(row)), csv_cell(lines_of(row)));
  return text;
}

}  // namespace

std::string report_text(const Scene& scene, std::span<const ChangeRow> changes, const Path& path, Warnings& warnings) {
  const std::vector<Group> groups = reporting_groups(scene);
  if (groups.empty() && changes.empty())
    warnings.push_back(path.string() + ": nothing has changed and no grammar has reported anything, so it is empty");
  const Reports total = total_reports(scene, Scene::root);
  return lower_extension(path) == ".json" ? as_json(groups, total, changes) : as_csv(groups, total, changes);
}

}  // namespace pfl
