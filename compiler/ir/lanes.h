// How a function runs on several items at once, each in a lane of a vector.
//
// The blocks run in their order, each for the lanes that have come to it, and not at all if none has. The other lanes
// wait at later blocks. Nothing is allocated, so every cell is a frozen one, and no references are counted.
#pragma once

#include <map>
#include <set>

#include "compiler/ir/liveness.h"

namespace pfl::ir {

/// For one function, and one choice of the parameters that differ between lanes.
struct LanePlan {
  FunctionId id = 0;
  /// Only a `Loop` goes backwards, only the last block returns, and a branch to sure failure is a `CheckIndex`.
  const Function* code = nullptr;
  std::vector<bool> varying_parameters;
  /// By register: whether it may differ between lanes. If not, it is one value for all.
  std::vector<bool> varies;
  /// By register: whether it is read in another block than wrote it.
  std::vector<bool> crosses_blocks;

  struct BlockPlan {
    /// Where other lanes may wait while the block runs, and the registers that they will read.
    std::set<BlockId> waiting;
    std::set<Reg> kept;
    /// Whether its turn may come with no lanes, or with lanes from several blocks.
    bool gathers_lanes = false;
  };
  std::vector<BlockPlan> blocks;

  const std::vector<Reg>& results() const { return code->blocks.back().instructions.back().operands; }
};

class LanePlanner {
 public:
  /// Looks at the closures that can be handed to `Engine::call_batch`, and at what they call.
  LanePlanner(const Module& module, const std::vector<FunctionId>& entries);

  /// Those closures that can run in lanes.
  const std::vector<FunctionId>& closures() const { return closures_; }
  /// If not, it can still be called for one lane after another.
  bool runs_in_lanes(FunctionId id) const { return prepared_.contains(id); }
  /// In instructions, with those of all that it calls. Counting stops at a million.
  std::size_t inlined_size(FunctionId id) const { return prepared_.at(id).inlined_size; }

  const LanePlan& plan(FunctionId id, const std::vector<bool>& varying_parameters);
  /// Null unless the instruction calls a function that runs in lanes.
  const LanePlan* plan_of_callee(const LanePlan& caller, const Instruction& instruction);

 private:
  struct Prepared {
    Function code;
    std::size_t inlined_size;
  };

  void prepare(FunctionId id, const Function& function);
  bool allocates(const Function& function, const Instruction& instruction) const;
  bool spread_variation(LanePlan& plan, BlockId block);

  std::map<FunctionId, Prepared> prepared_;
  std::vector<FunctionId> closures_;
  std::map<std::pair<FunctionId, std::vector<bool>>, LanePlan> plans_;
};

/// The function in the form of `LanePlan::code`. Nothing if it never returns.
std::optional<Function> straighten(Function function);

}  // namespace pfl::ir
