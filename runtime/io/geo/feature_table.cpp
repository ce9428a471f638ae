#include "runtime/io/geo/feature_table.h"

#include <algorithm>

#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/io/csv_cell.h"
#include "runtime/io/geo/map_frame.h"
#include "runtime/io/json.h"
#include "runtime/io/json_tree.h"
#include "runtime/scene/footprints.h"
#include "runtime/scene/reports.h"

namespace pfl {
namespace {

constexpr int table_version = 1;

struct Row {
  ObjectId object;
  std::string id;
  Datum::Record cells;
};

bool has_cell(const Datum::Record& cells, std::string_view name) {
  return std::ranges::any_of(cells, [&](const auto& cell) { return cell.first == name; });
}

std::vector<Row> rows_of(const Scene& scene) {
  std::vector<Row> rows;
  for (ObjectId id = Scene::root; id != no_id; id = scene.next_in(Scene::root, id)) {
    scene.budget().poll();
    const Datum::Record* properties = own_properties(scene, id);
    if (!properties) continue;
    const std::string* feature_id = own_feature_id(scene, id);
    Row& row = rows.emplace_back(Row{id, feature_id ? *feature_id : scene[id].name, *properties});
    for (const auto& [name, sum] : total_reports(scene, id))
      row.cells.emplace_back(has_cell(row.cells, name) ? "reported " + name : name, Datum{sum});
  }
  return rows;
}

std::string cell_text(const Datum& value) {
  if (value.is_null()) return {};
  if (const auto* text = value.as<std::string>()) return *text;
  return value.as<double>() ? format_float(*value.as<double>()) : to_json(value);
}

std::string as_csv(std::span<const Row> rows) {
  std::map<std::string_view, std::size_t> columns;
  std::string text = fmt::format("{}feature_id", csv_start);
  for (const Row& row : rows)
    for (const auto& [name, value] : row.cells)
      if (columns.try_emplace(name, columns.size()).second)
        text += ',' + csv_cell(name == "feature_id" ? "property feature_id" : name);
  for (const Row& row : rows) {
    std::vector<std::string> cells(columns.size());
    for (const auto& [name, value] : row.cells) cells[columns.at(name)] = csv_cell(cell_text(value));
    text += '\n' + csv_cell(row.id);
    for (const std::string& cell : cells) text += ',' + cell;
  }
  return text + '\n';
}

class GeometryWriter {
 public:
  explicit GeometryWriter(const Georeference& place) : frame_(place) {
    const double metres_per_unit = glm::length(frame_.to_scene(place.origin + Vec2(0.01, 0))) * 100;
    steps_ = metres_per_unit > 10 ? 1e10 : 1e5;
  }

  Json geometry(const Scene& scene, ObjectId id, const Outlines& footprint) const {
    Json::Array parts;
    for (const Polyline& course : courses_of(scene, id)) parts.emplace_back(positions(course));
    if (!parts.empty()) return one_or_many("LineString", std::move(parts));
    for (const Outline& outline : footprint) parts.emplace_back(polygon(outline));
    if (!parts.empty()) return one_or_many("Polygon", std::move(parts));
    for (ObjectId child = scene[id].first_child; child != no_id; child = scene[child].next_sibling)
      parts.push_back(place_of(scene, child));
    if (parts.empty()) parts.push_back(place_of(scene, id));
    return one_or_many("Point", std::move(parts));
  }

 private:
  static Json one_or_many(const std::string& type, Json::Array parts) {
    if (parts.size() == 1) return Json::Object{{"type", type}, {"coordinates", std::move(parts[0])}};
    return Json::Object{{"type", "Multi" + type}, {"coordinates", std::move(parts)}};
  }

  Json position(const Vec2& point) const {
    const Vec2 rounded = glm::round(frame_.to_map(point) * steps_) / steps_ + 0.0;
    return Json::Array{rounded.x, rounded.y};
  }

  Json place_of(const Scene& scene, ObjectId id) const {
    const Vec4 point = scene.world_transform(id)[3];
    return position({point.x, point.z});
  }

  Json::Array positions(const Polyline& line) const {
    Json::Array all;
    for (const Vec2& point : line) all.push_back(position(point));
    return all;
  }

  /// A map's y is the scene's -z, so each ring is turned round to wind as RFC 7946 asks.
  Json::Array polygon(const Outline& outline) const {
    Json::Array rings;
    for (Ring ring : outline.rings) {
      ring.push_back(ring.front());
      std::ranges::reverse(ring);
      rings.emplace_back(positions(ring));
    }
    return rings;
  }

  geo::MapFrame frame_;
  double steps_;
};

std::string as_geojson(const Scene& scene, std::span<const Row> rows) {
  const Georeference place = georeference_of(scene).value_or(Georeference{std::string(geo::local_crs)});
  std::string text = fmt::format(R"({{"type": "FeatureCollection", "pfl_version": {}, )", table_version);
  if (place.crs != geo::local_crs && place.crs != geo::degrees_crs) {
    const std::string code = geo::canonical_crs(place.crs);
    const std::string name = fmt::format("{}:{}", code.substr(0, code.find(':')), code.substr(code.find(':')));
    text += fmt::format(R"("crs": {{"type": "name", "properties": {{"name": "urn:ogc:def:crs:{}"}}}}, )", name);
  }
  text += R"("features": [)";
  std::vector<Outlines> footprints(rows.size());
  parallel_for(scene.budget(), rows.size(),
               [&](std::size_t i) { footprints[i] = footprint_of(scene, rows[i].object); });
  const GeometryWriter writer(place);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    scene.budget().poll();
    text += fmt::format(R"({}{{"type":"Feature","id":{},"properties":{},"geometry":{}}})", i == 0 ? "\n" : ",\n",
                        Json(rows[i].id).to_text(), to_json({rows[i].cells}),
                        writer.geometry(scene, rows[i].object, footprints[i]).to_text());
  }
  return text + "\n]}\n";
}

}  // namespace

bool names_feature_table(const Path& path) {
  const std::string extension = lower_extension(path);
  return extension == ".csv" || extension == ".geojson";
}

std::string feature_table(const Scene& scene, const Path& path, std::vector<std::string>& warnings) {
  const std::vector<Row> rows = rows_of(scene);
  if (rows.empty()) warnings.push_back(path.string() + ": no object has properties, so it lists none");
  return lower_extension(path) == ".csv" ? as_csv(rows) : as_geojson(scene, rows);
}

}  // namespace pfl
