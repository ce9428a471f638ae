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
  BatchEmitter(ModuleEmitter& scalar_code, ir::LanePlanner& lane_planner, llvm::Module& target, unsigned lane_count)
      : module(scalar_code), planner(lane_planner), lanes(lane_count), target_(target) {}

  /// Defines the table of entry points for batches, and all that those need.
  void emit(std::size_t function_count);

  llvm::Type* type_of(SlotKind kind, bool varies) const;
  llvm::Type* mask_type() const;
  /// It is defined later.
  llvm::Function* function(const ir::LanePlan& plan);

  ModuleEmitter& module;
  ir::LanePlanner& planner;
  unsigned lanes;

 private:
  llvm::Function* entry_point(ir::FunctionId id);

  llvm::Module& target_;
  std::map<const ir::LanePlan*, llvm::Function*> functions_;
  std::vector<const ir::LanePlan*> undefined_;
};

void emit_lanes(BatchEmitter& batches, const ir::LanePlan& plan, llvm::Function* target);

}  // namespace pfl::jit
