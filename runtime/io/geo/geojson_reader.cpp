#include "runtime/io/geo/geojson_reader.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/geo/reprojection.h"
#include "runtime/io/json_tree.h"
#include "runtime/io/table_text.h"

namespace pfl::geo {
namespace {

constexpr double farthest_coordinate = 1e9;

std::span<const Json> list_in(const Json& value) {
  if (!value.as<Json::Array>()) fail("its coordinates are not nested as its type says");
  return value.items();
}

Vec2 read_position(const Json& value, Feature& feature) {
  const std::span<const Json> numbers = list_in(value);
  const auto coordinate = [&](std::size_t i) {
    if (i < numbers.size() && numbers[i].as<Json::Array>()) fail("its coordinates are not nested as its type says");
    const std::optional<double> number = i < numbers.size() ? numbers[i].as_number() : std::nullopt;
    if (!number || !(std::abs(*number) <= farthest_coordinate)) fail("a position needs two numbers, and none huge");
    return *number;
  };
  if (numbers.size() > 2 && !numbers[2].is_null())
    feature.altitude = std::min(feature.altitude.value_or(farthest_coordinate), coordinate(2));
  return {coordinate(0), coordinate(1)};
}

Polyline read_positions(const Json& value, Feature& feature) {
  Polyline points;
  for (const Json& item : list_in(value))
    if (const Vec2 point = read_position(item, feature); points.empty() || points.back() != point)
      points.push_back(point);
  return points;
}

void read_part(std::string_view type, const Json& coordinates, Feature& feature) {
  if (type == "Point") {
    feature.points.push_back(read_position(coordinates, feature));
  } else if (type == "LineString") {
    feature.lines.push_back(read_positions(coordinates, feature));
    if (feature.lines.back().size() < 2) fail("a line needs two different points");
  } else if (type != "Polygon") {
    fail("`{}` is no type of geometry", printable(type));
  } else if (!list_in(coordinates).empty()) {
    std::vector<Ring>& rings = feature.polygons.emplace_back();
    for (const Json& item : coordinates.items()) {
      Ring& ring = rings.emplace_back(read_positions(item, feature));
      if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
      if (ring.size() < 3 && rings.size() == 1) fail("a ring needs three different points");
      if (ring.size() < 3) rings.pop_back();
    }
  }
}

void read_geometry(const Json& geometry, Feature& feature) {
  if (geometry.is_null()) return;
  constexpr std::string_view several = "Multi";
  const std::string_view type = geometry.text("type");
  if (type == "GeometryCollection") {
    for (const Json& part : geometry.list("geometries")) read_geometry(part, feature);
  } else if (type.starts_with(several)) {
    for (const Json& part : list_in(geometry["coordinates"])) read_part(type.substr(several.size()), part, feature);
  } else {
    read_part(type, geometry["coordinates"], feature);
  }
}

std::optional<std::string> id_in(const Json& value) {
  if (const auto* text = value.as<std::string>()) return text->empty() ? std::nullopt : std::optional(*text);
  if (const auto whole = value.as_size()) return std::to_string(*whole);
  return value.as_number() ? std::optional(value.to_text()) : std::nullopt;
}

std::string id_of(const Json& entry, std::size_t index) {
  if (const auto own = id_in(entry["id"])) return *own;
  for (const std::string_view usual : {"id", "@id", "osm_id", "fid", "objectid"})
    for (const auto& [name, value] : entry["properties"].members())
      if (const auto id = name.size() == usual.size() && ascii_lower(name) == usual ? id_in(value) : std::nullopt)
        return *id;
  return std::to_string(index + 1);
}

/// Exports from OpenStreetMap may have their tags one level down.
void read_properties(const Json& properties, Feature& feature) {
  for (const auto& [name, value] : properties.members()) {
    if (name == "tags" && value.is_object())
      read_properties(value, feature);
    else
      feature.properties.emplace_back(name, value.as<Json::Digits>() ? Datum{value.to_text()} : value.to_datum());
  }
}

/// Python writes `NaN` for an empty cell of a table, though JSON has no such value.
std::string without_nans(std::string text) {
  if (text.find("NaN") == std::string::npos) return text;
  std::string mended;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_quoted && text.compare(i, 3, "NaN") == 0) {
      mended += "null";
      i += 2;
      continue;
    }
    mended += text[i];
    if (text[i] == '"') is_quoted = !is_quoted;
    if (text[i] == '\\' && i + 1 < text.size()) mended += text[++i];
  }
  return mended;
}

Feature read_feature(const Json& entry, std::size_t index) {
  Feature feature{.id = id_of(entry, index)};
  try {
    if (!entry.is_object()) fail("it is not an object");
    read_properties(entry["properties"], feature);
    read_geometry(entry.has("coordinates") || entry.has("geometries") ? entry : entry["geometry"], feature);
    if (feature.polygons.empty() && feature.lines.empty() && feature.points.empty()) fail("it has no geometry");
  } catch (const Error& error) {
    return {.id = feature.id, .fault = error.what()};
  }
  return feature;
}

/// From the member that GeoJSON had until 2016, and that GIS programs still write.
std::optional<std::string> crs_in(const Json& properties) {
  if (const auto* name = properties["name"].as<std::string>()) return canonical_crs(*name);
  if (const auto code = properties["code"].as_size()) return canonical_crs(std::to_string(*code));
  return std::nullopt;
}

}  // namespace

FeatureCollection read_geojson(std::string_view bytes, const std::string& file_name, const Budget& budget) {
  constexpr std::size_t bytes_for_each_parsed = 16;
  budget.check_room(bytes.size(), bytes_for_each_parsed, file_name);
  const Json root = Json::parse(without_nans(decode_table_text(bytes, file_name)), file_name);
  return within(file_name, [&] {
    if (root["type"] == "Topology") throw Error("this is TopoJSON", "export it as GeoJSON");
    if (root.has("geometryType")) throw Error("this is Esri's JSON", "export it as GeoJSON");
    const bool is_single = root.has("geometry") || root.has("coordinates") || root.has("geometries");
    if (!is_single && !root["features"].as<Json::Array>()) fail("this is not GeoJSON, as it has no list of `features`");
    const std::span<const Json> entries = is_single ? std::span(&root, 1) : root["features"].items();
    budget.check_objects(entries.size());
    FeatureCollection collection{.crs = crs_in(root["crs"]["properties"])};
    for (std::size_t i = 0; i < entries.size(); ++i) {
      budget.poll();
      collection.features.push_back(read_feature(entries[i], i));
    }
    return collection;
  });
}

}  // namespace pfl::geo
