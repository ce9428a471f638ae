// LLVM's errors as exceptions. None of them can be a user's fault.
#pragma once

#include <llvm/Support/Error.h>

#include "runtime/base/error.h"

namespace pfl::jit {

inline void throw_if_failed(llvm::Error error) {
  if (error) throw InternalError("LLVM: " + llvm::toString(std::move(error)));
}

template <typename T>
T value_or_throw(llvm::Expected<T> expected) {
  throw_if_failed(expected.takeError());
  return std::move(*expected);
}

}  // namespace pfl::jit
