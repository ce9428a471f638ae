// Layers of real maps, the properties of their features, and joins by place. Zoning is in stdlib/prelude.
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/builtins/properties.h"
#include "runtime/builtins/sandbox.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/text_input.h"
#include "runtime/builtins/topics.h"
#include "runtime/io/geo/lengths.h"
#include "runtime/io/geo/map_layer.h"
#include "runtime/io/json.h"
#include "runtime/scene/features.h"
#include "runtime/scene/footprints.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

using MaybeText = std::optional<std::string>;
using MaybeNumber = std::optional<double>;

/// Tables fill the cells of features that lack a property with null or "".
MaybeText own_property(const Scene& scene, ObjectId id, std::string_view name) {
  const Datum::Record* properties = own_properties(scene, id);
  if (!properties) return std::nullopt;
  auto found = std::ranges::find_if(*properties, [&](const auto& one) { return one.first == name; });
  if (found == properties->end())
    found = std::ranges::find_if(*properties, [&](const auto& one) { return same_name(one.first, name); });
  if (found == properties->end() || found->second.is_null()) return std::nullopt;
  const Datum& value = found->second;
  if (const auto* text = value.as<std::string>()) return trim(*text).empty() ? std::nullopt : MaybeText(*text);
  return value.as<double>() ? format_float(*value.as<double>()) : to_json(value);
}

MaybeText property(const Scene& scene, ObjectId id, std::string_view name) {
  for (; id != no_id; id = scene[id].parent)
    if (MaybeText text = own_property(scene, id, name)) return text;
  return std::nullopt;
}

void warn_of_property(RunContext& run, ObjectId id, std::string_view name, std::string_view text,
                      std::string_view wanted) {
  constexpr std::size_t most_warnings = 20;
  const std::string warning = fmt::format("the property `{}` of {} is \"{}\", which is no {}, so it is not used",
                                          printable(name), run.describe_object(id), printable(text), wanted);
  if (run.warnings.size() < most_warnings) run.warn_once(warning);
}

MaybeNumber measure(RunContext& run, ObjectId id, std::string_view name, double least, double most) {
  const MaybeText text = property(run.scene, id, name);
  if (!text) return std::nullopt;
  const MaybeNumber number = parse_length(*text);
  if (number && *number >= least && *number <= most) return number;
  warn_of_property(run, id, name, *text,
                   number ? fmt::format("number from {} to {}", least, most) : "number or length");
  return std::nullopt;
}

void add_layers(Registry& registry) {
  registry.add({"load_layer(path, class = none, crs = none)",
                "Adds the features of a GeoJSON file to the scene, below one new object, around the origin that all "
                "layers share. Without a class, polygons are `Lot`s and lines `Road`s.",
                R"(if false { load_layer("parks.geojson", Park); } print(len(scene.children));)", "0"},
               [](RunContext& run, const NativeCall& call, std::string_view name, const std::optional<AnyClass>& kind,
                  const MaybeText& crs) {
                 const auto [files, path] = locate_data_file(run, call, name);
                 const auto class_id = kind ? std::optional(run.scene_class(kind->info)) : std::nullopt;
                 const ObjectId id =
                     add_map_layer(run.scene, files.read(path, run.budget()), path, class_id, {crs}, run.warnings);
                 run.director.note_added(id);
                 return Handle{id};
               });
  registry.add({".courses(object)", "The lines that a feature was drawn from, as (x, z) in the world.",
                "len(scene.add(Road).courses)", "0"},
               [](Target object) { return courses_of(object.scene, object.id); });
  registry.add(
      {"spatial_join(objects, others, within = 0)",
       "For each object, the others whose footprints overlap its own, the largest overlap first, and then "
       "those `within` so many metres, the nearest first. One without a mesh counts as a point.",
       "let well = scene.add(Well, at = vec3(1, 0, 1)); scene.add(Lot, rect(2, 2)); "
       "print(spatial_join([well], select l: Lot in scene));",
       R"([[Lot "Lot"]])"},
      [](RunContext& run, const std::vector<Target>& objects, const std::vector<Target>& others, double reach) {
        if (!(reach >= 0)) fail("`within` cannot be {}", reach);
        std::vector<std::vector<Handle>> joined;
        for (const auto& indices : join_by_place(run.scene, ids_of(objects), ids_of(others), reach)) {
          joined.emplace_back();
          for (const std::size_t index : indices) joined.back().push_back({others[index].id});
        }
        return joined;
      });
  registry.add({"_ways_to(objects, starts, directions, reach)"},
               [](RunContext& run, const std::vector<Target>& objects, const std::vector<Vec2>& starts,
                  const std::vector<Vec2>& directions, double reach) {
                 const PlanIndex index(run.scene, ids_of(objects));
                 std::vector<double> ways(std::min(starts.size(), directions.size()));
                 parallel_for(run.budget(), ways.size(),
                              [&](std::size_t i) { ways[i] = index.way(starts[i], directions[i], reach); });
                 return ways;
               });
}

void add_properties(Registry& registry) {
  registry.add(
      {".feature_id(object)", "The id of the feature that it is, or belongs to.", "scene.add(Lot).feature_id", "none"},
      [](Target object) {
        for (ObjectId id = object.id; id != no_id; id = object.scene[id].parent)
          if (const std::string* own = own_feature_id(object.scene, id)) return MaybeText(*own);
        return MaybeText();
      });
  registry.add({".property_names(object)", "Those of its own properties, in the order of the file.",
                R"(scene.set_property("zone", "R1"); print(scene.property_names);)", R"(["zone"])"},
               [](Target object) {
                 std::vector<std::string> names;
                 if (const Datum::Record* properties = own_properties(object.scene, object.id))
                   for (const auto& [name, value] : *properties) names.push_back(name);
                 return names;
               });
  registry.add({"property(object, name)",
                "A property of the object, or else of its nearest ancestor that has it, as text. One that is null or "
                "blank is `none`.",
                R"(scene.set_property("Levels", 4); print(scene.add(Lot).property("levels"));)", "4"},
               [](Target object, std::string_view name) { return property(object.scene, object.id, name); });
  registry.add(
      {"measure(object, name, least = none, most = none)",
       "The same as a number, by `parse_length`. One that is no number, or is out of range, is `none`, with a warning.",
       R"(scene.set_property("height", "40'"); print(scene.measure("height"));)", "12.192"},
      [](RunContext& run, Target object, std::string_view name, MaybeNumber least, MaybeNumber most) {
        return measure(run, object.id, name, least.value_or(-HUGE_VAL), most.value_or(HUGE_VAL));
      });
  registry.add({"set_property(object, name, value)",
                "Gives it a property, and so a row in the tables that `-o` saves as .csv or .geojson.",
                R"(scene.set_property("sold", true); print(scene.property("sold"));)", "true"},
               [](RunContext& run, Target object, std::string_view name, Any<> value) {
                 if (const Type* part = find_unstorable(value.type))
                   fail("a property cannot hold a `{}`", part->spelling());
                 if (run.director.allows(Change::SetAttribute, object.id))
                   set_property(run.scene, object.id, name, to_datum(run, value.type, value.slots));
               });
  registry.add({"parse_length(text)", "Metres, from text as people type it, with a decimal comma or a unit.",
                R"(["2,5", "12.13 m", "40'", "tall"].map(|text| parse_length(text)))", "[2.5, 12.13, 12.192, none]"},
               [](std::string_view text) { return parse_length(text); });
}

}  // namespace

bool read_from_property(RunContext& run, ObjectId id, const AttributeInfo& attribute, Slot* result) {
  for (; id != no_id; id = run.scene[id].parent) {
    const MaybeText text = own_property(run.scene, id, attribute.name);
    if (!text || !run.known_class(id).descends_from(attribute.owner)) continue;
    const Type* core = attribute.type->is(TypeKind::Optional) ? attribute.type->item() : attribute.type;
    if (core->width() != 1 || core->is(TypeKind::List) || core->is(TypeKind::Map) || core->is(TypeKind::Struct))
      return false;
    try {
      from_datum(run, attribute.type, datum_from_text(attribute.type, *text, parse_length), result,
                 [] { return "a property"; });
      return true;
    } catch (const Error&) {
      warn_of_property(run, id, attribute.name, *text, fmt::format("`{}`", core->spelling()));
      return false;
    }
  }
  return false;
}

void add_geography(Registry& registry) {
  registry.start_topic("Geodata");
  add_layers(registry);
  add_properties(registry);
  registry.having(Effects::ChangesScene, {"load_layer", "set_property"});
  registry.needing(Insight::Scale, {"load_layer", "spatial_join", "_ways_to"});
}

}  // namespace pfl
