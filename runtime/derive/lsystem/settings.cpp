#include "runtime/derive/lsystem/settings.h"

#include <array>
#include <cmath>

#include "runtime/base/text.h"
#include "runtime/geometry/tubes.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

constexpr double usual_susceptibility = 0.2;

/// Reads optionals one after the other.
class OptionReader {
 public:
  explicit OptionReader(const Slot* slots) : slots_(slots) {}

  /// Null for `none`.
  const Slot* next(std::size_t width = 1) {
    const Slot* flag = std::exchange(slots_, slots_ + 1 + width);
    return flag->integer ? flag + 1 : nullptr;
  }
  double next_number(double fallback) {
    const Slot* value = next();
    return value ? value->real : fallback;
  }

 private:
  const Slot* slots_;
};

void check(const GrowthSettings& settings, const std::string& generator, const Limits& limits) {
  const auto demand = [&](bool holds, std::string_view name, std::string_view rule, double value) {
    if (!holds) fail("the `{}` of `{}` must be {}, but is {}", name, generator, rule, format_float(value));
  };
  demand(settings.steps >= 0, "steps", "0 or more", settings.steps);
  if (settings.steps > static_cast<double>(limits.max_depth))
    throw Error(fmt::format("`{}` has {} steps, and the limit is {} (--max-depth)", generator,
                            format_float(settings.steps), limits.max_depth),
                "if so many are intended, raise --max-depth");
  demand(std::isfinite(settings.angle), "angle", "finite", settings.angle);
  demand(std::isfinite(settings.step), "step", "finite", settings.step);
  demand(std::isfinite(settings.width) && settings.width >= 0, "width", "finite and 0 or more", settings.width);
  demand(is_finite(settings.tropism * settings.susceptibility), "tropism", "finite",
         glm::length(settings.tropism) * settings.susceptibility);
  if (const auto sides = settings.sides)
    demand(*sides >= 3 && *sides <= most_tube_sides, "sides", fmt::format("from 3 to {}", most_tube_sides),
           static_cast<double>(*sides));
}

}  // namespace

GrowthSettings evaluate_settings(Worker& worker, const Generator& generator, std::uint64_t key) {
  // Seven numbers and lists, and a vector, each after its flag.
  std::array<Slot, 7 * 2 + 4> results{};
  Slot closure{};
  worker.start_stream(key);
  worker.call(generator, generator.table->settings.value(), &closure, results.data());

  OptionReader reader(results.data());
  GrowthSettings settings;
  for (double* number : {&settings.steps, &settings.angle, &settings.step}) *number = reader.next_number(*number);
  settings.width = reader.next_number(std::abs(settings.step) / 10);
  const Slot* tropism = reader.next(3);
  if (tropism) settings.tropism = {tropism[0].real, tropism[1].real, tropism[2].real};
  settings.susceptibility = reader.next_number(tropism ? usual_susceptibility : 0);
  if (const Slot* sides = reader.next()) settings.sides = sides->integer;
  if (const Slot* materials = reader.next()) {
    auto* list = cell_in<List>(*materials);
    for (std::int64_t i = 0; i < list->length; ++i)
      settings.materials.push_back(worker.material_in(list->type->item(), list->item(i)));
    worker.context.heap().release(list);
  }
  check(settings, generator.table->name, worker.context.budget().limits());
  return settings;
}

}  // namespace pfl
