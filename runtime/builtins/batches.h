// Calls a script's function for many items, in vectorised batches on all cores.
#pragma once

#include <functional>
#include <string_view>

#include "runtime/value/context.h"

namespace pfl {

/// Slot `s` of a batch's item `i` is at `[s * batch_size + i]`. The two callbacks run on several threads.
struct BatchWork {
  /// Keys the random draws.
  std::string_view name;
  /// As progress shows it.
  const char* activity;
  std::size_t count;
  Engine::BatchWidths widths;
  std::function<void(std::size_t first, std::size_t count, Slot* arguments)> write;
  /// Beyond `count`, the batch holds zeros or earlier results.
  std::function<void(std::size_t first, std::size_t count, const Slot* results)> keep;
};

/// The builtin that calls it must set `takes_batches`.
void run_in_batches(Context& context, Closure* closure, const BatchWork& work);

}  // namespace pfl
