// Printing, failing, and what the compiler needs for any type.
#include "runtime/builtins/binding.h"
#include "runtime/builtins/run_context.h"
#include "runtime/builtins/topics.h"
#include "runtime/value/comparison.h"
#include "runtime/value/formatting.h"

namespace pfl {

void add_basics(Registry& registry) {
  registry.start_topic("Basics");
  registry.add({"print(value)", "Writes a line to standard output.", "print([1.5, 2]);", "[1.5, 2]"},
               [](RunContext& run, Any<> value) { run.print(format_value(run, value.type, value.slots) + "\n"); });
  registry.add({"print()"}, [](RunContext& run) { run.print("\n"); });
  registry.add({"string(value)", "The text that `print` would write.", R"(string(12) + "m")", "12m"},
               [](Context& context, Any<> value) { return format_value(context, value.type, value.slots); });
  registry.add({R"(assert(condition, message = ""))", "Fails the run if the condition is false.",
                R"(assert(1 < 2); print("fine");)", "fine"},
               [](bool condition, std::string_view message) {
                 if (!condition) fail("assertion failed{}{}", message.empty() ? "" : ": ", message);
               });
  registry.add({"fail(message)", "Fails the run. It fits wherever a value is needed.",
                R"(parse_int("7") ?? fail("not a number"))", "7"},
               [](std::string_view message) -> Never { fail("{}", message); });

  registry.add({"$format(value, format)"}, [](Context& context, Any<> value, std::string_view format) {
    return format_value(context, value.type, value.slots, Format::parse(format));
  });
  registry.add({"$equal(a, b)"},
               [](Context& context, Any<> a, Any<> b) { return values_equal(context, a.type, a.slots, b.slots); });
  registry.add({"$compare(a, b)"}, [](Context& context, Any<> a, Any<> b) -> Int {
    return compare_values(context, a.type, a.slots, b.slots);
  });
  registry.add(
      {"$out_of_bounds(name, value, low, high, includes_high)"},
      [](Context& context, std::string_view name, Any<> value, Any<> low, Any<> high, bool includes_high) -> Never {
        const auto show = [&](Any<> number) { return format_value(context, number.type, number.slots); };
        fail("{} must be from {} to {}{}, but is {}", name, show(low), includes_high ? "" : "below ", show(high),
             show(value));
      });
}

}  // namespace pfl
