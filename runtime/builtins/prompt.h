// What a run takes from the entries before it at a prompt, and leaves to those after it.
#pragma once

#include "runtime/value/context.h"

namespace pfl {

class RunContext;

class Prompt {
 public:
  virtual ~Prompt() = default;

  /// Before the first statement, and after the last if all went well.
  virtual void start(RunContext& run) = 0;
  virtual void finish(RunContext& run) = 0;

  /// These carry out the builtins in prompt.cpp. `recall` gives the slots a reference, and the others borrow.
  virtual void recall(RunContext& run, std::string_view name, const Type* type, Slot* value) = 0;
  virtual void keep(RunContext& run, std::string_view name, const Type* type, const Slot* value) = 0;
  virtual void show(RunContext& run, const Type* type, const Slot* value) = 0;
};

}  // namespace pfl
