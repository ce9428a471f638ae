// The LLVM module for a program: its functions, the table of entry points, and the runtime as generated code sees it.
//
// A function takes the Machine and its slots, and returns a flag for success and its slots.
#pragma once

#include <map>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/jit/effort.h"

namespace pfl::jit {

/// Memory of one kind never overlaps that of another, which lets LLVM keep a list's length in a register while its
/// items are written.
enum class Memory : std::uint8_t { Count, Size, Content, Depth, Passing, Unchanging };

class ModuleEmitter {
 public:
  ModuleEmitter(const EffortPlan& plan, llvm::Module& target);

  /// Defines the functions that get this effort, and declares the others. The table goes with the optimised ones.
  void emit(Effort effort);

  bool was_loop(ir::FunctionId id) const { return id >= plan_.first_loop; }
  llvm::Type* type_of(SlotKind kind) const;
  llvm::Function* function(ir::FunctionId id) const { return functions_.at(id); }
  llvm::Value* load(llvm::IRBuilder<>& code, Memory memory, llvm::Type* type, llvm::Value* base,
                    std::size_t offset = 0) const;
  void store(llvm::IRBuilder<>& code, Memory memory, llvm::Value* value, llvm::Value* base,
             std::size_t offset = 0) const;
  llvm::Function* declare(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<llvm::Type*> parameters,
                          llvm::GlobalValue::LinkageTypes linkage);
  /// Builtins and closures take their arguments and give their results as arrays of slots. These give the status.
  llvm::Value* call_native(llvm::IRBuilder<>& code, llvm::Value* machine, std::uint32_t index, llvm::Value* arguments,
                           llvm::Value* results) const;
  llvm::Value* call_closure(llvm::IRBuilder<>& code, llvm::Value* machine, llvm::Value* closure, llvm::Value* arguments,
                            llvm::Value* results) const;

  llvm::FunctionType* entry_point_type;
  llvm::FunctionType* native_type;
  llvm::GlobalVariable* entry_points;
  /// Those of support.h, and two that inline the counting of references.
  llvm::Function *raise, *add_to_trace, *destroy, *new_list, *new_closure, *make_writable, *retain, *release;

 private:
  void declare_support();
  llvm::Function* define_counting(const char* name, int change);
  /// Defined only in the part that has the function itself.
  llvm::Function* entry_point(ir::FunctionId id, Effort effort);
  void tag(llvm::Instruction* access, Memory memory) const;

  const EffortPlan& plan_;
  const ir::Module& source_;
  llvm::Module& target_;
  llvm::LLVMContext& context_;
  std::map<ir::FunctionId, llvm::Function*> functions_;
  std::vector<llvm::MDNode*> memory_tags_;
};

/// Offsets into cells, which have base classes and so no `offsetof`.
namespace layout {
constexpr std::size_t count = 0;
constexpr std::size_t length = sizeof(Cell);
constexpr std::size_t capacity = length + sizeof(Slot);
constexpr std::size_t items = sizeof(List);
constexpr std::size_t function = sizeof(Cell);
constexpr std::size_t captures = sizeof(Closure);
static_assert(items == capacity + sizeof(Slot) && captures == function + sizeof(Slot));
}  // namespace layout

void emit_function(ModuleEmitter& module, const ir::Function& source, llvm::Function* target);

}  // namespace pfl::jit
