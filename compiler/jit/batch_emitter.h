// The vector forms of closures that are called in batches, and of all that they call: see ir/lanes.h.
//
// Such a function takes the Machine, a mask of the lanes that run, and its slots, each a vector if it varies. It does
// not say why it fails: the engine then runs the batch item by item, which fails in the same way on every engine.
#pragma once

#include "compiler/ir/lanes.h"
#include "compiler/jit/module_emitter.h"

namespace pfl::jit {

class BatchEmitter {
 public:
  BatchEmitter(ModuleEmitter& scalar_code, llvm::Module& target, unsigned lane_count)
      : module(scalar_code), planner(scalar_code.plan.lanes()), lanes(lane_count), target_(target) {}

  llvm::Function* entry_point(ir::FunctionId id);
  /// Defines all that the entry points need.
  void finish();

  llvm::Type* type_of(SlotKind kind, bool varies) const;
  llvm::Type* mask_type() const;
  /// It is defined later.
  llvm::Function* function(const ir::LanePlan& plan);

  ModuleEmitter& module;
  /// A copy, as planning changes it and other threads have theirs.
  ir::LanePlanner planner;
  unsigned lanes;

 private:
  llvm::Module& target_;
  std::map<const ir::LanePlan*, llvm::Function*> functions_;
  std::vector<const ir::LanePlan*> undefined_;
};

void emit_lanes(BatchEmitter& batches, const ir::LanePlan& plan, llvm::Function* target);

}  // namespace pfl::jit
