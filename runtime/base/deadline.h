// Enforces `max_seconds`.
#pragma once

#include <thread>

#include "runtime/base/limits.h"

namespace pfl {

/// While it lives, a thread waits to stop the budget's run when its time is up. The time counts from now.
class Deadline {
 public:
  explicit Deadline(Budget& budget);

 private:
  std::jthread watcher_;
};

}  // namespace pfl
