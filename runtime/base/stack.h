// Room for deep recursion, whatever thread the host calls from.
#pragma once

#include <cstddef>
#include <functional>

namespace pfl {

/// Runs `work` on a new stack of this size, waits for it, and passes on what it throws. Unused pages cost nothing.
void run_on_stack(std::size_t bytes, const std::function<void()>& work);

}  // namespace pfl
