// Saying where in a file a fault lies, without every reader having to know.
#pragma once

#include <string_view>

#include "runtime/base/error.h"

namespace pfl {

/// Runs `work`, and puts `place` before the message of an Error that it throws.
template <typename Work>
decltype(auto) within(std::string_view place, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", place, error.what()), error.hint());
  }
}

/// The same for an item of an array, as `accessors[3]`.
template <typename Work>
decltype(auto) within(std::string_view array, std::size_t index, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}[{}]: {}", array, index, error.what()), error.hint());
  }
}

}  // namespace pfl
