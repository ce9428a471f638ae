// Which registers hold a value that is still to be read.
#pragma once

#include <set>

#include "compiler/ir/ir.h"

namespace pfl::ir {

/// Constants are never live.
class Liveness {
 public:
  explicit Liveness(const Function& function);

  /// In order.
  const std::vector<Reg>& at_start(BlockId block) const { return live_in_[block]; }
  std::set<Reg> at_end(BlockId block) const;
  /// Turns what is live after the instruction into what is live before it.
  void step_back(const Instruction& instruction, std::set<Reg>& live) const;

 private:
  const Function& function_;
  std::vector<std::vector<Reg>> live_in_;
};

}  // namespace pfl::ir
