#include "compiler/program/catalog.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/interp/interpreter.h"
#include "compiler/program/loader.h"
#include "runtime/base/stack.h"
#include "runtime/base/text.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

std::vector<std::string> strings_in(const Datum& list) {
  std::vector<std::string> strings;
  for (const Datum& item : *list.as<Datum::List>()) strings.push_back(*item.as<std::string>());
  return strings;
}

/// From `StreetLight` to "street light", and from `TVStand` to "tv stand".
std::string as_words(std::string_view name) {
  const auto is_capital = [&](std::size_t i) { return i < name.size() && name[i] >= 'A' && name[i] <= 'Z'; };
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && is_capital(i) && (!is_capital(i - 1) || (i + 1 < name.size() && !is_capital(i + 1)))) words += ' ';
    words += name[i];
  }
  return ascii_lower(words);
}

void add_words(ClassFacts& facts, const Datum& list) {
  for (const std::string& written : strings_in(list)) {
    const std::string word = ascii_lower(trim(written));
    // A later word overrules an earlier one, so that a class can mark its own name as doubtful.
    std::erase_if(facts.words, [&](const std::string& known) { return known == word || known + "?" == word; });
    facts.words.push_back(word);
  }
}

std::optional<Vec3> as_size(const ClassFacts& facts, const Datum& value) {
  const auto* list = value.as<Datum::List>();
  if (!list) return std::nullopt;
  const auto part = [&](std::size_t axis) {
    const double length = *(*list)[axis].as<double>();
    if (length > 0 && std::isfinite(length)) return length;
    fail("the `usual_size` of `{}` must be above 0 each way, but holds {}", facts.saved_name, format_float(length));
  };
  return Vec3{part(0), part(1), part(2)};
}

double as_gap(const ClassFacts& facts, std::string_view fact, const Datum& value) {
  constexpr double widest = 100;
  const double gap = *value.as<double>();
  if (gap >= 0 && gap <= widest) return gap;
  fail("the `{}` of `{}` must be from 0 to {} m, but holds {}", fact, facts.saved_name, widest, format_float(gap));
}

void set_fact(ClassFacts& facts, std::string_view name, const Datum& value) {
  if (name == "known_as") {
    add_words(facts, value);
  } else if (name == "usual_size") {
    facts.usual_size = as_size(facts, value);
  } else if (name == "size_spread") {
    facts.size_spread = *value.as<double>();
    if (facts.size_spread < 1 || !std::isfinite(facts.size_spread))
      fail("the `size_spread` of `{}` must be 1 or more, but is {}", facts.saved_name, format_float(facts.size_spread));
  } else if (name == "usual_substance") {
    facts.substance = value.is_null() ? "" : *value.as<std::string>();
  } else if (name == "usual_clearance") {
    const auto side = [&](std::string_view field) { return as_gap(facts, name, *value.find(field)); };
    facts.clearance = {side("front"), side("back"), side("sides")};
  } else if (name == "usually_in_rows") {
    facts.row_gaps.reset();
    if (const auto* gaps = value.as<Datum::List>())
      facts.row_gaps = {as_gap(facts, name, (*gaps)[0]), as_gap(facts, name, (*gaps)[1])};
  } else if (name == "usual_services") {
    facts.services = strings_in(value);
  } else {
    const std::string kind(std::ranges::find(relation_kinds, name, &RelationKind::fact)->name);
    std::erase_if(facts.relations, [&](const RelationFacts& inherited) { return inherited.kind == kind; });
    for (std::string& other : strings_in(value)) facts.relations.push_back({kind, std::move(other)});
  }
}

/// Adds the classes and words of a program that the catalog lacks.
class Cataloguer {
 public:
  Cataloguer(const tree::Program& checked, const GlobalPlan& plan, const Context& constants, Catalog& catalog)
      : checked_(checked),
        plan_(plan),
        reader_(constants.tables(), constants.global_slots(), constants.budget(), constants.files(), 0),
        catalog_(catalog) {}

  void run() {
    for (const ClassInfo& info : reader_.tables().all_types->classes()) add_class(info);
    for (const tree::Global* global : checked_.synonyms) {
      const Datum value = value_of(*global);
      const auto* list = value.as<Datum::List>();
      for (const Datum& synonyms : list ? std::span(*list) : std::span(&value, 1)) {
        ClassFacts facts = *catalog_.find(*synonyms.find("kind")->as<std::string>());
        if (global->span.file->kind() != SourceKind::Library) take_from_other_classes(*synonyms.find("words"));
        add_words(facts, *synonyms.find("words"));
        catalog_.add(std::move(facts));
      }
    }
  }

 private:
  Datum value_of(const tree::Global& global) {
    return plan_.is_constant(global) ? to_datum(reader_, global.type, reader_.global(global.index)) : Datum{};
  }

  void take_from_other_classes(const Datum& words) {
    for (const std::string& written : strings_in(words)) {
      const std::string word = ascii_lower(trim(written));
      for (const ClassFacts& facts : catalog_.all()) {
        if (std::ranges::count(facts.words, word) == 0) continue;
        ClassFacts changed = facts;
        std::erase(changed.words, word);
        catalog_.add(std::move(changed));
      }
    }
  }

  void add_class(const ClassInfo& info) {
    if (catalog_.find(info.saved_name)) return;
    ClassFacts facts;
    if (info.parent) {
      add_class(*info.parent);
      facts = *catalog_.find(info.parent->saved_name);
      facts.parent = info.parent->saved_name;
      facts.words = {as_words(info.name)};
    }
    facts.saved_name = info.saved_name;
    for (const auto& [attribute, global] : info.default_globals)
      set_default(facts, reader_.tables().all_types->attributes()[attribute], checked_.globals[global]);
    if (const auto stated = checked_.facts.find(info.index); stated != checked_.facts.end())
      for (const tree::Global* fact : stated->second) set_fact(facts, fact->name, value_of(*fact));
    catalog_.add(std::move(facts));
  }

  void set_default(ClassFacts& facts, const AttributeInfo& attribute, const tree::Global& global) {
    const auto known = std::ranges::find(facts.attributes, attribute.name, &AttributeFacts::name);
    const Type* plain = attribute.type->is(TypeKind::Optional) ? attribute.type->item() : attribute.type;
    AttributeFacts& entry = known == facts.attributes.end() ? facts.attributes.emplace_back() : *known;
    entry = {attribute.name, attribute.owner->saved_name + "." + attribute.name, attribute.type->spelling(),
             plain->cases, value_of(global)};
  }

  const tree::Program& checked_;
  const GlobalPlan& plan_;
  Context reader_;
  Catalog& catalog_;
};

Catalog compile_standard_catalog(std::size_t stack_bytes) {
  Diagnostics diagnostics;
  const auto expect_no_error = [&] {
    if (diagnostics.error_count() > 0) throw InternalError("the standard classes do not compile; `pfl doc` says why");
  };
  Budget budget;
  Loader loader(disk_files(), budget);
  loader.load_whole_class_module(diagnostics);
  TypeTable types;
  const tree::Program checked = check(loader.check_input(), types, diagnostics);
  expect_no_error();
  const LoweredProgram lowered = lower(checked, types, standard_registry(), diagnostics);
  const GlobalPlan plan(lowered, diagnostics);
  const auto interpreter = make_interpreter(lowered.module);
  Context constants(lowered.tables, std::vector<Slot>(lowered.global_slot_count), budget, disk_files(), stack_bytes);
  constants.engine = interpreter.get();
  plan.compute_constants(constants, diagnostics);
  expect_no_error();
  Catalog catalog;
  Cataloguer(checked, plan, constants, catalog).run();
  return catalog;
}

}  // namespace

const Catalog& standard_catalog() {
  static const Catalog catalog = [] {
    constexpr std::size_t stack_bytes = 8U << 20U;
    Catalog made;
    run_on_stack(2 * stack_bytes, [&] { made = compile_standard_catalog(stack_bytes); });
    return made;
  }();
  return catalog;
}

Catalog program_catalog(const tree::Program& checked, const GlobalPlan& plan, const Context& constants) {
  Catalog catalog = standard_catalog();
  Cataloguer(checked, plan, constants, catalog).run();
  return catalog;
}

}  // namespace pfl
