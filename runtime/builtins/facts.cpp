// What is known of an object beyond its class: the facts of that class, its substance, and what inference found.
#include <algorithm>

#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/substances.h"
#include "runtime/builtins/topics.h"
#include "runtime/classify/lexicon.h"
#include "runtime/scene/looks.h"
#include "runtime/scene/named_attributes.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

/// A `Class<Substance>`.
struct SubstanceClass {
  const ClassInfo* info;
};

}  // namespace

template <>
struct Marshal<SubstanceClass> {
  static const Type* type(TypeTable& types) {
    const auto found = std::ranges::find(types.classes(), "std.Substance", &ClassInfo::saved_name);
    return types.class_value(found == types.classes().end() ? types.any_object() : types.object({&*found}));
  }
  static SubstanceClass read(Context& context, const Type* type, const Slot* slots) {
    return {&Marshal<ClassValue>::read(context, type, slots).info};
  }
  static void write(Context&, const Type*, Slot* slots, SubstanceClass kind) { slots->integer = kind.info->index; }
};

namespace {

/// Less than this is a detail, as the handle of a wooden door is.
constexpr double least_share = 0.2;

Datum list_of(const std::vector<std::string>& strings) {
  Datum::List list;
  list.reserve(strings.size());
  for (const std::string& text : strings) list.push_back({text});
  return {std::move(list)};
}

/// As the struct `Facts` of the library.
auto as_struct(RunContext& run, const ClassFacts& facts) {
  Datum::Record record{{"known_as", list_of(facts.words)},
                       {"size_spread", {facts.size_spread}},
                       {"usual_services", list_of(facts.services)}};
  if (const std::optional<Vec3>& size = facts.usual_size)
    record.emplace_back("usual_size", Datum{Datum::List{{size->x}, {size->y}, {size->z}}});
  const Clearances& free = facts.clearance;
  record.emplace_back("usual_clearance",
                      Datum{Datum::Record{{"front", {free.front}}, {"back", {free.back}}, {"sides", {free.sides}}}});
  if (const std::optional<Vec2>& gaps = facts.row_gaps)
    record.emplace_back("usually_in_rows", Datum{Datum::List{{gaps->x}, {gaps->y}}});
  if (!facts.substance.empty()) record.emplace_back("usual_substance", Datum{facts.substance});
  for (const RelationKind& kind : relation_kinds) {
    std::vector<std::string> others;
    for (const RelationFacts& relation : facts.relations)
      if (relation.kind == kind.name) others.push_back(relation.other_class);
    record.emplace_back(kind.fact, list_of(others));
  }
  return Written{[&run, datum = Datum{std::move(record)}](const Type* type, Slot* result) {
    from_datum(run, type, datum, result, [] { return "the facts of a class"; });
  }};
}

const ClassFacts& facts_of(RunContext& run, ClassId id) { return run.catalog().facts_of(run.scene.vocabulary(), id); }

const Finding& finding_of(Target object) {
  static const Finding nothing;
  const auto found = object.scene.findings.find(object.id);
  return found == object.scene.findings.end() ? nothing : found->second;
}

/// Unlike a declared attribute, it is not taken from an ancestor: the windows of a brick house are glass.
std::optional<ClassId> assigned_substance(Target object) {
  const auto* name = own_attribute_as<std::string>(object.scene, object.id, substance_attribute);
  if (!name) return std::nullopt;
  Vocabulary& vocabulary = object.scene.vocabulary();
  const ClassId id = vocabulary.class_named(*name);
  return vocabulary.descends_from(id, vocabulary.class_named("std.Substance")) ? std::optional(id) : std::nullopt;
}

std::vector<SubstanceShare> substances_by_material(RunContext& run, Target object) {
  if (object->model == no_id) return {};
  const std::vector<Surface>& surfaces = run.scene.model(object->model).surfaces;
  std::vector<SubstanceShare> shares;
  double total = 0;
  for (const Surface& surface : surfaces) {
    const double area = surfaces.size() == 1 ? 1 : mesh_area(surface.geometry->mesh());
    total += area;
    const auto named = run.lexicon().read(run.scene.material(surface.material).name, NameOf::Material).substance;
    if (!named || area <= 0) continue;
    const auto known = std::ranges::find(shares, named->class_id, &SubstanceShare::substance);
    (known == shares.end() ? shares.emplace_back(SubstanceShare{named->class_id}) : *known).share += area;
  }
  for (SubstanceShare& one : shares) one.share /= total;
  std::ranges::stable_sort(shares, std::greater(), &SubstanceShare::share);
  return shares;
}

/// The largest share first.
std::vector<SubstanceShare> substances_of(RunContext& run, Target object) {
  const std::string& usual = facts_of(run, object->class_id).substance;
  if (const std::optional<ClassId> assigned = assigned_substance(object)) return {{*assigned, 1}};
  std::vector<SubstanceShare> shares = finding_of(object).substances;
  if (shares.empty()) shares = substances_by_material(run, object);
  if (shares.empty() && !usual.empty()) shares = {{run.scene.vocabulary().class_named(usual), 1}};
  return shares;
}

double share_of(RunContext& run, Target object, SubstanceClass kind) {
  double share = 0;
  for (const SubstanceShare& one : substances_of(run, object))
    if (run.scene.vocabulary().descends_from(one.substance, run.scene_class(*kind.info))) share += one.share;
  return share;
}

void add_substances(Registry& registry) {
  registry.add({".substance(object)",
                "What most of its own mesh is made of: as assigned, as inferred, as its material's name says, or else "
                "as is usual for its class. Assigning changes no material, and `none` takes an assignment back.",
                "scene.add(Table).substance", "Wood"},
               [](RunContext& run, Target object) {
                 const std::vector<SubstanceShare> shares = substances_of(run, object);
                 if (shares.empty()) return std::optional<SubstanceClass>();
                 return std::optional(SubstanceClass{&run.nearest_known(shares[0].substance)});
               });
  registry.add({".substance=(object, substance)"},
               [](RunContext& run, Target object, const std::optional<SubstanceClass>& kind) {
                 if (!run.director.allows(Change::SetAttribute, object.id)) return;
                 run.scene.set_attribute(object.id, run.scene.vocabulary().attribute_named(substance_attribute),
                                         kind ? Datum{kind->info->saved_name} : Datum{});
               });
  registry.add(
      {"share_of(object, substance)", "How much of its own mesh is that substance or a kind of it, from 0 to 1.",
       "scene.add(House).share_of(Stone)", "1"},
      [](RunContext& run, Target object, SubstanceClass kind) { return share_of(run, object, kind); });
  registry.add(
      {"is_made_of(object, substance)", "Whether that share is a fifth or more.",
       "scene.add(Hydrant).is_made_of(Metal)", "true"},
      [](RunContext& run, Target object, SubstanceClass kind) { return share_of(run, object, kind) >= least_share; });
}

void add_findings(Registry& registry) {
  registry.add(
      {".confidence(object)", "How sure its class is, from 0 to 1. It is 0 if nothing says what the object is.",
       "scene.add(Wall).confidence", "1"},
      [](Target object) {
        const Finding& finding = finding_of(object);
        if (finding.evidence != Evidence::None) return finding.confidence;
        return object->class_id == object_class ? 0.0 : 1.0;
      });
  registry.add({".reason(object)", "Why it has its class.", "scene.add(Wall).reason", "a script says so"},
               [](Target object) -> std::string_view {
                 const Finding& finding = finding_of(object);
                 if (finding.evidence != Evidence::None || object->class_id == object_class) return finding.reason;
                 return "a script says so";
               });
  registry.add({".is_outside(object)",
                "Whether inference found that it can be seen from outdoors, from indoors, or from nowhere. All are "
                "false for what a script has made.",
                "scene.add(Wall).is_outside", "false"},
               [](Target object) {
                 const Exposure exposure = finding_of(object).exposure;
                 return exposure == Exposure::Outside || exposure == Exposure::Both;
               });
  registry.add({".is_inside(object)"}, [](Target object) {
    const Exposure exposure = finding_of(object).exposure;
    return exposure == Exposure::Inside || exposure == Exposure::Both;
  });
  registry.add({".is_hidden(object)"}, [](Target object) { return finding_of(object).exposure == Exposure::Hidden; });
}

}  // namespace

std::optional<ClassId> substance_of_surface(RunContext& run, ObjectId id, std::uint32_t surface) {
  const Target object{run.scene, id};
  if (const std::optional<ClassId> assigned = assigned_substance(object)) return assigned;
  const auto named_by = [&](const Surface& one) {
    const Material& material = run.scene.material(one.material);
    if (const auto named = run.lexicon().read(material.name, NameOf::Material).substance)
      return std::optional(named->class_id);
    const bool is_clear = material.color.a < 0.9 || opacity_of(material) == Opacity::Transmissive;
    return is_clear ? std::optional(run.scene.vocabulary().class_named("std.Glass")) : std::nullopt;
  };
  const std::vector<Surface>& surfaces = run.scene.model(object->model).surfaces;
  if (const std::optional<ClassId> named = named_by(surfaces[surface])) return named;
  // What another material accounts for says nothing about this one.
  const auto is_unclaimed = [&](ClassId substance) {
    return std::ranges::none_of(surfaces, [&](const Surface& other) { return named_by(other) == substance; });
  };
  for (const SubstanceShare& one : finding_of(object).substances)
    if (is_unclaimed(one.substance)) return one.substance;
  const std::string& usual = facts_of(run, object->class_id).substance;
  if (usual.empty()) return std::nullopt;
  return run.scene.vocabulary().class_named(usual);
}

void add_facts(Registry& registry) {
  registry.start_topic("Classes");
  add_substances(registry);
  add_findings(registry);
  registry.add({"_class_facts(class)"}, [](RunContext& run, AnyClass kind) {
    return as_struct(run, facts_of(run, run.scene_class(kind.info)));
  });
  registry.add({"_object_facts(object)"},
               [](RunContext& run, Target object) { return as_struct(run, facts_of(run, object->class_id)); });
  registry.add({"_offers(object, service)"}, [](RunContext& run, Target object, Any<> service) {
    const std::string& name = service.type->cases[static_cast<std::size_t>(service.slots->integer)];
    return std::ranges::count(facts_of(run, object->class_id).services, name) > 0;
  });
  registry.needing(Insight::Classes, {".substance", "share_of", "is_made_of", ".confidence", ".reason", ".is_outside",
                                      ".is_inside", ".is_hidden", "_object_facts", "_offers"});
}

}  // namespace pfl
