// The LLVM module for a group of units: their functions and tables, and the runtime as generated code sees it.
//
// A function takes the Machine and its slots, and returns a flag for success and its slots.
#pragma once

#include <map>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/jit/backend.h"

namespace pfl::jit {

/// Memory of one kind never overlaps that of another, which lets LLVM keep a list's length in a register while its
/// items are written.
enum class Memory : std::uint8_t { Count, Size, Content, Depth, Passing, Unchanging };

class ModuleEmitter {
 public:
  ModuleEmitter(const UnitPlan& unit_plan, const UnitGroup& group, llvm::Module& target);

  /// It is defined by `finish`, with all that it has copies of.
  llvm::Function* function(ir::FunctionId id);
  llvm::Function* entry_point(ir::FunctionId id);
  void finish(llvm::ArrayRef<llvm::Constant*> unit_addresses);
  const std::vector<Pack::Table>& tables() const { return tables_; }

  /// For dumps. With its id, a script's function can never be taken for one of the C library.
  std::string name_of(ir::FunctionId id) const { return plan.function(id).name + "." + std::to_string(id); }
  llvm::Type* type_of(SlotKind kind) const;
  llvm::Value* load(llvm::IRBuilder<>& code, Memory memory, llvm::Type* type, llvm::Value* base,
                    std::size_t offset = 0) const;
  void store(llvm::IRBuilder<>& code, Memory memory, llvm::Value* value, llvm::Value* base,
             std::size_t offset = 0) const;
  llvm::Function* declare(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<llvm::Type*> parameters,
                          llvm::GlobalValue::LinkageTypes linkage);

  // In these, `owner` is the function whose code is being emitted.
  llvm::Value* slot_of(llvm::IRBuilder<>& code, ir::FunctionId owner, Link link) const;
  llvm::Value* linked(llvm::IRBuilder<>& code, ir::FunctionId owner, Link link) const;
  llvm::Value* constant(llvm::IRBuilder<>& code, ir::FunctionId owner, ir::Reg reg, const ir::Register& declared) const;
  llvm::Value* global_address(llvm::IRBuilder<>& code, ir::FunctionId owner, llvm::Value* machine,
                              std::uint32_t slot) const;
  /// Calls the module's own copy of the function if it has one for this caller, and else the function's unit.
  llvm::Value* call(llvm::IRBuilder<>& code, ir::FunctionId owner, ir::FunctionId callee,
                    llvm::ArrayRef<llvm::Value*> arguments);
  /// Builtins and closures take their arguments and give their results as arrays of slots. These give the status.
  llvm::Value* call_native(llvm::IRBuilder<>& code, ir::FunctionId owner, llvm::Value* machine, std::uint32_t index,
                           llvm::Value* arguments, llvm::Value* results) const;
  llvm::Value* call_closure(llvm::IRBuilder<>& code, ir::FunctionId owner, llvm::Value* machine, llvm::Value* closure,
                            llvm::Value* arguments, llvm::Value* results) const;

  const UnitPlan& plan;
  /// Those of support.h, and two that inline the counting of references.
  llvm::Function *raise, *add_to_trace, *new_list, *new_closure, *make_writable, *retain, *release;

 private:
  void declare_support();
  llvm::Function* define_counting(const char* name, int change);
  llvm::FunctionType* signature_of(const ir::Function& source) const;
  void tag(llvm::Instruction* access, Memory memory) const;

  llvm::Module& target_;
  llvm::LLVMContext& context_;
  std::map<ir::FunctionId, llvm::Function*> functions_;
  std::vector<ir::FunctionId> undefined_;
  bool has_copies_;
  llvm::FunctionType *entry_point_type_, *native_type_;
  llvm::Function* destroy_;
  llvm::GlobalVariable* links_;
  std::map<ir::FunctionId, std::uint32_t> first_slots_;
  std::vector<Pack::Table> tables_;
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

/// Return from the function that `code` writes to.
void emit_success(llvm::IRBuilder<>& code, llvm::ArrayRef<llvm::Value*> results);
void emit_failure(llvm::IRBuilder<>& code);

void emit_function(ModuleEmitter& module, ir::FunctionId id, llvm::Function* target);

}  // namespace pfl::jit
