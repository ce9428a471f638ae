// What a run tells its host: snapshots, values, the filters that it calls, and the lines that it is at.
#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/builtins/painting.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/scene/history.h"
#include "runtime/scene/recipe.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

void check_snapshot_name(std::string_view name) {
  constexpr std::size_t longest = 40;
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_' || c == '-'; };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, is_plain))
    throw Error(fmt::format("a snapshot cannot be called \"{}\"", printable(name)),
                fmt::format("its name goes into those of files: use up to {} of a to z, digits, `_` and `-`", longest));
}

void note_value(RunContext& run, std::string_view name, Any<> value) {
  if (const Type* part = find_unstorable(value.type)) fail("a `{}` cannot be noted", part->spelling());
  if (holds_objects(value.type)) throw Error("an object cannot be noted", "note its `short_id`");
  if (!run.shared.recipe) return;
  Datum::Record& values = run.shared.recipe->values;
  auto entry = std::ranges::find(values, name, &Datum::Record::value_type::first);
  if (entry == values.end()) {
    constexpr std::size_t most_values = 1000;
    if (values.size() == most_values) fail("a run can note at most {} values", most_values);
    entry = values.emplace(entry, name, Datum());
  }
  entry->second = to_datum(run, value.type, value.slots);
}

}  // namespace

void add_recording(Registry& registry) {
  registry.start_topic("Datasets", Effects::ChangesScene);
  registry.add({"save_snapshot(name)",
                "Under [`pfl batch`](batch.md#snapshots), saves the scene as it is now, beside the finished one. "
                "`pfl view` shows the first as `before`. Other runs pass over it.",
                R"(save_snapshot("before"); print(len(scene.children));)", "0"},
               [](RunContext& run, std::string_view name) {
                 check_snapshot_name(name);
                 if (run.shared.take_snapshot) run.shared.take_snapshot(name);
               });
  registry.add({"note_value(name, value)",
                "Gives the value back, and has it listed in the saved scene and in the manifest of a batch.",
                R"(note_value("guests", 12) + 1)", "13"},
               [](RunContext& run, std::string_view name, Any<> value) {
                 note_value(run, name, value);
                 return value;
               });

  registry.add({"$calls(filter)"}, [](RunContext& run, std::string_view filter) {
    Recipe* recipe = run.shared.recipe;
    if (recipe && recipe->call_count == 0 && run.shared.before_filters) run.shared.before_filters();
    if (recipe && ++recipe->call_count <= Recipe::most_calls) recipe->calls.push_back({std::string(filter)});
  });
  registry.add({"$passes(name, value)"}, [](RunContext& run, std::string_view name, Any<> value) {
    Recipe* recipe = run.shared.recipe;
    if (recipe && recipe->call_count <= Recipe::most_calls)
      recipe->calls.back().arguments.emplace_back(name, to_datum_or_null(run, value.type, value.slots));
  });
  registry.add({"$at(line)"}, [](RunContext& run, const NativeCall& call, Int line) {
    if (History* history = run.director.history()) history->move_to(call.caller->name(), line);
  });
  registry.needing(Insight::Classes, {"save_snapshot"});
}

}  // namespace pfl
