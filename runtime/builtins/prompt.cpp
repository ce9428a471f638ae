// The builtins that the entries at a prompt are wrapped in.
#include "runtime/builtins/prompt.h"

#include "runtime/builtins/binding.h"
#include "runtime/builtins/run_context.h"
#include "runtime/builtins/topics.h"

namespace pfl {

void add_prompt(Registry& registry) {
  registry.start_topic("Prompt", Effects::None);
  registry.add({"$recall(name)"}, [](RunContext& run, std::string_view name) {
    return Written{[&run, name](const Type* type, Slot* value) { run.shared.prompt->recall(run, name, type, value); }};
  });
  registry.add({"$keep_variable(name, value)"}, [](RunContext& run, std::string_view name, Any<> value) {
    run.shared.prompt->keep(run, name, value.type, value.slots);
  });
  registry.add({"$show(value)"},
               [](RunContext& run, Any<> value) { run.shared.prompt->show(run, value.type, value.slots); });
}

}  // namespace pfl
