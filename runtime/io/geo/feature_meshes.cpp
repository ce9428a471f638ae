#include "runtime/io/geo/feature_meshes.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/geometry/outline_polygon.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/io/geo/lengths.h"
#include "runtime/io/json.h"

namespace pfl::geo {
namespace {

std::string tag(const Feature& feature, std::string_view name) {
  for (const auto& [key, value] : feature.properties)
    if (key == name && !value.is_null()) return value.as<std::string>() ? *value.as<std::string>() : to_json(value);
  return {};
}

/// By OpenStreetMap's `highway`.
bool is_for_walking(const Feature& feature) {
  constexpr auto kinds = std::to_array<std::string_view>(
      {"footway", "path", "cycleway", "steps", "pedestrian", "bridleway", "platform", "corridor", "elevator", "trail"});
  return std::ranges::count(kinds, tag(feature, "highway")) > 0;
}

double width_of(const Feature& feature) {
  constexpr double widest = 40;
  constexpr double lane = 3.25;
  const auto is_likely = [](double metres) { return metres >= 0.5 && metres <= widest; };
  if (const auto width = parse_length(tag(feature, "width")); width && is_likely(*width)) return *width;
  if (const auto lanes = parse_length(tag(feature, "lanes")); lanes && is_likely(*lanes * lane)) return *lanes * lane;
  const std::string kind = tag(feature, "highway");
  if (is_for_walking(feature)) return kind == "pedestrian" ? 5 : 2.2;
  return kind == "service" || kind == "track" ? 3.5 : 2 * lane;
}

/// A rectangle for each stretch, and a wedge that fills the outside of each bend.
void add_strip(Mesh& mesh, const Polyline& line, double width) {
  const auto add_point = [&](const Vec2& point) {
    mesh.positions.emplace_back(point.x, 0, point.y);
    mesh.normals.emplace_back(0, 1, 0);
    return static_cast<std::uint32_t>(mesh.positions.size() - 1);
  };
  std::optional<Vec2> last_direction;
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (line[i] == line[i - 1]) continue;
    const Vec2 direction = glm::normalize(line[i] - line[i - 1]);
    const Vec2 aside = left_of(direction) * (width / 2);
    const double turn = last_direction ? wedge(*last_direction, direction) : 0;
    const auto before = static_cast<std::uint32_t>(mesh.positions.size());
    if (std::abs(turn) > 1e-3) {
      const std::uint32_t joint = add_point(line[i - 1]);
      mesh.triangles.push_back(turn > 0 ? Triangle{joint, joint + 1, before - 2}
                                        : Triangle{joint, before - 1, joint + 2});
    }
    const std::uint32_t first = add_point(line[i - 1] - aside);
    for (const Vec2& corner : {line[i - 1] + aside, line[i] - aside, line[i] + aside}) add_point(corner);
    mesh.triangles.push_back({first, first + 1, first + 3});
    mesh.triangles.push_back({first, first + 3, first + 2});
    last_direction = direction;
  }
}

/// A slip of the pen is repaired. An outline whose area would be a guess is not.
void add_polygon(FeatureLook& look, const std::vector<Ring>& rings, const Budget& budget) {
  constexpr double most_repair = 0.02;
  const MadePolygon made = polygon_mesh(rings[0], std::span(rings).subspan(1), budget);
  if (!made.warning.empty()) {
    double drawn = 2 * std::abs(ring_area(rings[0]));
    for (const Ring& ring : rings) drawn -= std::abs(ring_area(ring));
    if (std::abs(mesh_area(made.mesh) - drawn) > most_repair * drawn)
      fail("its outline crosses itself, or a hole is not inside it");
    look.warning = "its outline touches or crosses itself a little, and was repaired";
  }
  append_mesh(look.mesh, made.mesh);
}

}  // namespace

FeatureLook look_of(const Feature& feature, bool is_lot, const Budget& budget) {
  constexpr double step = 0.02;
  FeatureLook look{.material = {.name = "lot", .color = {0.3, 0.29, 0.24, 1}}};
  for (const std::vector<Ring>& rings : feature.polygons) add_polygon(look, rings, budget);
  const double width = feature.lines.empty() ? 0 : width_of(feature);
  for (const Polyline& line : feature.lines) add_strip(look.mesh, line, width);
  if (is_lot) return look;
  if (feature.lines.empty()) {
    look.material = {.name = "ground", .color = {0.2, 0.25, 0.14, 1}};
    look.lift = feature.polygons.empty() ? 0 : -step;
    return look;
  }
  const bool is_footway = is_for_walking(feature);
  look.material = is_footway ? Material{.name = "concrete paving", .color = {0.36, 0.35, 0.32, 1}}
                             : Material{.name = "asphalt", .color = {0.07, 0.07, 0.075, 1}};
  look.lift = tag(feature, "tunnel") == "yes" ? -2 * step : is_footway ? step : 2 * step;
  return look;
}

}  // namespace pfl::geo
