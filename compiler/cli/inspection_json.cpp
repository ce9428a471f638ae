#include <array>

#include "compiler/cli/inspection.h"
#include "runtime/io/json.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/parts.h"
#include "runtime/scene/short_id.h"

namespace pfl::cli {
namespace {

/// In the order of their enums.
constexpr std::array evidence_names{"none", "shape", "name", "saved", "map"};
constexpr std::array kind_names{"node", "part", "group"};
constexpr std::array role_names{"visible", "collider", "visible_collider", "helper", "lower_detail"};
constexpr std::array exposure_names{"unknown", "outside", "inside", "both", "hidden"};
constexpr std::array scale_source_names{"assumed", "estimated", "saved", "given"};

Datum text(std::string_view value) { return {std::string(value)}; }
Datum whole(std::size_t value) { return {static_cast<std::int64_t>(value)}; }
Datum point(const Vec3& value) { return {Datum::List{{value.x}, {value.y}, {value.z}}}; }
Datum name_in(std::span<const char* const> names, auto value) { return text(names[static_cast<std::size_t>(value)]); }
Datum link(const Scene& scene, ObjectId id) {
  return id == no_id || id == Scene::root ? Datum{} : text(short_id(scene, id));
}

Datum ancestry(const Scene& scene, ClassId id) {
  Datum::List names = {text(spelled_class(scene, id))};
  while (id != object_class) names.push_back(text(spelled_class(scene, id = scene.vocabulary().parent(id))));
  return {std::move(names)};
}

Datum substances(const Scene& scene, const Finding& finding) {
  Datum::List shares;
  shares.reserve(finding.substances.size());
  for (const auto& [substance, share] : finding.substances)
    shares.push_back({Datum::Record{{"substance", text(spelled_class(scene, substance))}, {"share", {share}}}});
  return {std::move(shares)};
}

Datum triangle_ranges(const Scene& scene, ObjectId part) {
  Datum::List primitives;
  for (const TriangleSet& set : source_triangles(scene, part)) {
    Datum::List ranges;
    for (std::size_t first = 0, end = 0; first < set.triangles.size(); first = end) {
      do ++end;
      while (end < set.triangles.size() && set.triangles[end] == set.triangles[end - 1] + 1);
      ranges.push_back({Datum::List{whole(set.triangles[first]), whole(set.triangles[end - 1] + 1)}});
    }
    primitives.push_back({Datum::Record{{"primitive", whole(set.surface)}, {"ranges", {std::move(ranges)}}}});
  }
  return {std::move(primitives)};
}

Datum describe(const Inspection& inspection, ObjectId id) {
  const Scene& scene = inspection.scene;
  const Object& object = scene[id];
  const Finding finding = finding_of(scene, id);
  const Bounds& bounds = inspection.census.bounds(id);
  Datum::Record record = {
      {"id", link(scene, id)},
      {"name", text(object.name)},
      {"class", text(spelled_class(scene, object.class_id))},
      {"ancestry", ancestry(scene, object.class_id)},
      {"confidence", {finding.confidence}},
      {"evidence", name_in(evidence_names, finding.evidence)},
      {"reason", text(finding.reason)},
      {"kind", name_in(kind_names, object.kind)},
      {"role", name_in(role_names, object.role)},
      {"locked", {inspection.understanding.is_locked(id)}},
      {"parent", link(scene, object.parent)},
      {"group", link(scene, object.group)},
      {"node", object.node == no_id ? Datum{} : whole(object.node)},
      {"bounds",
       bounds.is_empty() ? Datum{} : Datum{Datum::Record{{"min", point(bounds.min)}, {"max", point(bounds.max)}}}},
      {"area", {inspection.census.area(id)}},
      {"substances", substances(scene, finding)},
      {"exposure", name_in(exposure_names, finding.exposure)},
  };
  if (object.kind == ObjectKind::Part) record.emplace_back("source_triangles", triangle_ranges(scene, id));
  return {std::move(record)};
}

}  // namespace

void report_inspection(const Inspection& inspection, Console& console) {
  const auto& [scene, understanding, census] = inspection;
  console.report("scale", to_json({Datum::Record{{"metres_per_unit", {scene.metres_per_unit()}},
                                                 {"source", name_in(scale_source_names, understanding.scale_source)},
                                                 {"reason", text(understanding.scale_reason)}}}));
  Datum::List unknown;
  unknown.reserve(census.unknown().size());
  for (const ObjectId id : census.unknown()) unknown.push_back(link(scene, id));
  console.report("unknown",
                 to_json({Datum::Record{{"area_share", {census.unknown_share()}}, {"ids", {std::move(unknown)}}}}));
  std::string objects = "[";
  for (const ObjectId id : census.order()) {
    scene.budget().poll();
    const std::string one = to_json(describe(inspection, id));
    scene.budget().charge(one.size(), 1, "the report");
    objects += (objects.size() > 1 ? "," : "") + one;
  }
  console.report("objects", objects + "]");
}

}  // namespace pfl::cli
