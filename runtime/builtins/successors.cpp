// The steps of a successor in a grammar.
#include "runtime/builtins/generator_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/grammar/attributes.h"
#include "runtime/derive/grammar/control.h"
#include "runtime/derive/grammar/successor.h"
#include "runtime/value/conversion.h"

namespace pfl {

template <>
struct Marshal<Reports> {
  static const Type* type(TypeTable& types) {
    return types.map(types.basic(TypeKind::String), types.basic(TypeKind::Float));
  }
  static void write(Context& context, const Type* type, Slot* slots, const Reports& reports) {
    Datum::Record record;
    for (const auto& [name, sum] : reports) record.emplace_back(name, Datum{sum});
    from_datum(context, type, {std::move(record)}, slots, [] { return "the reports"; });
  }
};

namespace {

/// The compiler calls for steps only within a successor.
Successor& successor_of(RunContext& run) { return *run.worker->focus.successor; }

void add_symbols(Registry& registry) {
  registry.add({"$argument(value)"},
               [](RunContext& run, Any<> value) { successor_of(run).add_argument(value.type, value.slots); });
  registry.add({"$object_name(name)"},
               [](RunContext& run, std::string_view name) { successor_of(run).name_object(name); });
  registry.add({"$object_attribute(index, value)"}, [](RunContext& run, Int index, Any<> value) {
    successor_of(run).label_object(run.shared.scene_attributes[static_cast<std::size_t>(index)],
                                   to_datum(run, value.type, value.slots));
  });
  registry.add({"$own_object()"}, [](RunContext& run) { successor_of(run).label_own_object(); });
  registry.add({"$symbol(id)"},
               [](RunContext& run, Int id) { successor_of(run).add_symbol(static_cast<SymbolId>(id)); });
  registry.add({"$hand_over(generator)"},
               [](RunContext& run, const Generator& generator) { successor_of(run).hand_over(generator); });
  registry.add({"$save()"}, [](RunContext& run) { successor_of(run).save(); });
  registry.add({"$restore()"}, [](RunContext& run) { successor_of(run).restore(); });
  registry.add({"$keep()"}, [](RunContext& run) { successor_of(run).keep(); });
}

void add_divisions(Registry& registry) {
  registry.add({"$split_part(kind, size)"}, [](RunContext& run, Int kind, double size) {
    successor_of(run).add_part(static_cast<SplitPart::Kind>(kind), size);
  });
  registry.add({"$split_open()"}, [](RunContext& run) { successor_of(run).open_repeat(); });
  registry.add({"$split_close()"}, [](RunContext& run) { successor_of(run).close_repeat(); });
  const auto split = [](RunContext& run, Int axis, std::optional<std::string_view> snap, std::optional<double> reach) {
    successor_of(run).split(static_cast<int>(axis), snap, reach);
  };
  registry.add({"$split(axis, snap, reach)"}, split);
  registry.add({"$snapping_split(axis, snap, reach)"}, split).effects = Effects::AsksNeighbours;
  registry.add({"$selector(selector)"},
               [](RunContext& run, Int selector) { successor_of(run).add_selector(static_cast<Selector>(selector)); });
  registry.add({"$comp(kind)"},
               [](RunContext& run, Int kind) { successor_of(run).take_apart(static_cast<Component>(kind)); });
  registry.add({"$next_piece()"}, [](RunContext& run) { return successor_of(run).next_piece(); });

  registry.add({".index(turn)", "`split.index` and `comp.index`: which piece of the last split or comp, from 0.",
                "grammar Row() { A -> split(x) { { 1: B }* }; B : split.index == 2 -> Prop; B -> nil; } "
                "print(scene.spawn(Row(), on = box(4, 1, 1)).bounds.min.x);",
                "2"},
               [](Turn turn) { return Int{turn.index}; });
  registry.add({".count(turn)", "`split.count` and `comp.count`: how many pieces that made.",
                "grammar Row() { A -> split(x) { { 1: Prop(age = split.count) }* }; } "
                "print(scene.spawn(Row(), on = box(4, 1, 1)).children[0].age);",
                "4"},
               [](Turn turn) { return Int{turn.count}; });
}

void add_attributes(Registry& registry) {
  registry.add({"$has_shape_attribute(id)"}, [](RunContext& run, Int id) {
    const bool has = find_attribute(seen_scope(run).piece.attributes, id) != nullptr;
    if (!has) successor_of(run).expect_default();
    return has;
  });
  registry.add({"$shape_attribute(id)"}, [](RunContext& run, Int id) {
    const AttributeLink* link = find_attribute(seen_scope(run).piece.attributes, id);
    if (!link) fail("this attribute has no value here, since its grammar has not given it one yet");
    return Written{[link](const Type*, Slot* result) { std::ranges::copy(link->value, result); }};
  });
  registry.add({"$set_shape_attribute(id, value)"}, [](RunContext& run, Int id, Any<> value) {
    successor_of(run).set_attribute(id, value.type, value.slots);
  });

  registry.add({"control(scope, grammar, columns, rows)",
                "Derives a second grammar on an upright rectangle of so many cells. Each of its last shapes hands the "
                "attributes that it has `set` to the cells that it covers. `cell` gives a shape those of one cell.",
                "grammar Plan() { attribute old: float = 0; A -> split(x) { 1: nil | ~1: set(old = 9) }; } "
                "grammar Row() { attribute old: float = 0; "
                "A -> control(Plan(), 2, 1) split(x) { { ~1: cell(split.index, 0) Prop(age = old) }* }; } "
                "print(scene.spawn(Row(), on = box(2, 1, 1)).children.map(|p| p.age));",
                "[0, 9]"},
               [](EditedScope scope, const Generator& grammar, Int columns, Int rows) {
                 control(scope.worker, scope.piece, grammar, columns, rows);
               });
  registry.add({"cell(scope, column, row)"},
               [](EditedScope scope, Int column, Int row) { enter_cell(scope.worker, scope.piece, column, row); });
}

void add_reports(Registry& registry) {
  constexpr std::string_view example = R"(grammar Row() { A -> split(x) { { 1: report("bays") Prop }* }; } )"
                                       R"(print(scene.spawn(Row(), on = box(4, 1, 1)).reports["bays"]);)";
  registry.add(
      {"report(scope, name, value = 1)", "Adds to the sum of that name, which the spawned group keeps.", example, "4"},
      [](EditedScope scope, std::string_view name, double value) {
        scope.worker.focus.successor->ledger().report(scope.piece.site, name, value);
      });
  registry
      .add({".reports(object)", "The sums that grammars have reported, over it and all below it.", "scene.reports",
            "[:]"},
           [](Target object) { return total_reports(object.scene, object.id); })
      .effects = Effects::UsesScene;
}

}  // namespace

void add_successors(Registry& registry) {
  registry.start_topic("Grammars", Effects::None);
  add_symbols(registry);
  add_divisions(registry);
  add_attributes(registry);
  add_reports(registry);
}

}  // namespace pfl
