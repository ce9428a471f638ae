// Which frame of a sequence a run makes.
#include "runtime/builtins/binding.h"
#include "runtime/builtins/run_context.h"
#include "runtime/builtins/topics.h"
#include "runtime/scene/moment.h"

namespace pfl {

template <>
struct Record<Moment> {
  static constexpr const char* name = "Moment";
  static constexpr std::tuple members{Member{"frame", &Moment::frame}, Member{"frames", &Moment::frames},
                                      Member{"progress", &Moment::progress}};
};

void add_sequences(Registry& registry) {
  registry.start_topic("Sequences", Effects::None);
  registry.add_type<Moment>("Moment");
  registry.add({"moment()",
                "Under `--frames`, this `frame` from 0, the number of `frames`, and the `progress` from 0 to 1. Any "
                "other run is the last frame of one.",
                "moment()", "Moment(frame = 0, frames = 1, progress = 1)"},
               [](RunContext& run) { return run.shared.moment ? *run.shared.moment : Moment(); });
}

}  // namespace pfl
