#include "runtime/scene/features.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/scene/named_attributes.h"

namespace pfl {
namespace {

constexpr std::string_view georeference_attribute = "std.Object.georeference", id_attribute = "std.Object.feature_id",
                           properties_attribute = "std.Object.properties", courses_attribute = "std.Object.courses";

Datum pair_of(const Vec2& point) { return {Datum::List{{point.x}, {point.y}}}; }

std::optional<Vec2> point_in(const Datum& datum) {
  const auto* pair = datum.as<Datum::List>();
  if (!pair || pair->size() != 2) return std::nullopt;
  const auto x = (*pair)[0].as_number();
  const auto y = (*pair)[1].as_number();
  return x && y ? std::optional(Vec2(*x, *y)) : std::nullopt;
}

}  // namespace

std::optional<Georeference> georeference_of(const Scene& scene) {
  const auto* record = own_attribute_as<Datum::Record>(scene, Scene::root, georeference_attribute);
  if (!record) return std::nullopt;
  const Datum saved{*record};
  const Datum* crs = saved.find("crs");
  const Datum* origin = saved.find("origin");
  const std::optional<Vec2> point = origin ? point_in(*origin) : std::nullopt;
  if (!crs || !crs->as<std::string>() || !point) fail("the scene's saved georeference needs a `crs` and an `origin`");
  return Georeference{*crs->as<std::string>(), *point};
}

void set_georeference(Scene& scene, const Georeference& place) {
  set_named_attribute(scene, Scene::root, georeference_attribute,
                      {Datum::Record{{"crs", {place.crs}}, {"origin", pair_of(place.origin)}}});
}

const std::string* own_feature_id(const Scene& scene, ObjectId id) {
  return own_attribute_as<std::string>(scene, id, id_attribute);
}

void set_feature_id(Scene& scene, ObjectId id, std::string feature_id) {
  set_named_attribute(scene, id, id_attribute, {std::move(feature_id)});
}

const Datum::Record* own_properties(const Scene& scene, ObjectId id) {
  return own_attribute_as<Datum::Record>(scene, id, properties_attribute);
}

void set_properties(Scene& scene, ObjectId id, Datum::Record properties) {
  set_named_attribute(scene, id, properties_attribute, {std::move(properties)});
}

void set_property(Scene& scene, ObjectId id, std::string_view name, Datum value) {
  const Datum::Record* old = own_properties(scene, id);
  Datum::Record properties = old ? *old : Datum::Record();
  const auto place = std::ranges::find_if(properties, [&](const auto& one) { return one.first == name; });
  if (place == properties.end())
    properties.emplace_back(name, std::move(value));
  else
    place->second = std::move(value);
  set_properties(scene, id, std::move(properties));
}

std::vector<Polyline> courses_of(const Scene& scene, ObjectId id) {
  const auto* saved = own_attribute_as<Datum::List>(scene, id, courses_attribute);
  if (!saved) return {};
  const Mat4 to_world = scene.world_transform(id);
  const auto refuse = [&] { fail("the saved courses of `{}` must be lists of points", printable(scene[id].name)); };
  std::vector<Polyline> lines;
  for (const Datum& course : *saved) {
    if (!course.as<Datum::List>()) refuse();
    Polyline& line = lines.emplace_back();
    for (const Datum& item : *course.as<Datum::List>()) {
      const std::optional<Vec2> point = point_in(item);
      if (!point) refuse();
      const Vec2 local = point.value_or(Vec2(0));
      const Vec4 placed = to_world * Vec4(local.x, 0, local.y, 1);
      line.emplace_back(placed.x, placed.z);
    }
  }
  return lines;
}

void set_courses(Scene& scene, ObjectId id, std::span<const Polyline> lines) {
  Datum::List courses;
  for (const Polyline& line : lines) {
    Datum::List points(line.size());
    std::ranges::transform(line, points.begin(), pair_of);
    courses.push_back({std::move(points)});
  }
  set_named_attribute(scene, id, courses_attribute, {std::move(courses)});
}

}  // namespace pfl
