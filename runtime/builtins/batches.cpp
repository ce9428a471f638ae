#include "runtime/builtins/batches.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/base/progress.h"
#include "runtime/builtins/crew.h"

namespace pfl {

void run_in_batches(Context& context, Closure* closure, const BatchWork& work) {
  // It does not depend on the threads, and so neither do the random draws of a task.
  constexpr std::size_t task_size = 16 * batch_size;
  const std::size_t task_count = (work.count + task_size - 1) / task_size;
  Progress progress(context.budget(), work.activity, task_count);

  const auto run_task = [&](Context& own, std::size_t task) {
    std::vector<Slot> slots((work.widths.arguments + work.widths.results) * batch_size);
    Slot* const results = slots.data() + work.widths.arguments * batch_size;
    const std::size_t end = std::min((task + 1) * task_size, work.count);
    for (std::size_t first = task * task_size; first < end; first += batch_size) {
      const std::size_t count = std::min(batch_size, end - first);
      own.check_progress();
      work.write(first, count, slots.data());
      if (!own.engine->call_batch(own, closure, work.widths, count, slots.data(), results)) throw Unwinding();
      work.keep(first, count, results);
    }
    progress.advance();
  };

  if (auto* run = dynamic_cast<RunContext*>(&context)) {
    const std::uint64_t key = run->streams.new_key(hash_text(work.name));
    const Generator lent{nullptr, closure};
    with_crew(*run, {&lent, 1}, [&](Worker& leader) {
      leader.share(task_count, [&](std::size_t task, Worker& worker) {
        worker.start_stream(hash_combine(key, task));
        run_task(worker.context, task);
      });
    });
    return;
  }
  // A constant is computed before there is a run, or any other thread.
  if (--context.depth_left < 0) context.fail_too_deep();
  context.heap().freeze(closure);
  for (std::size_t task = 0; task < task_count; ++task) run_task(context, task);
  ++context.depth_left;
}

}  // namespace pfl
