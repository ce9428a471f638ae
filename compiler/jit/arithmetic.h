// The ops on ints and floats as LLVM IR, alike for single values and for vectors of them.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/ir.h"
#include "runtime/value/support.h"

namespace pfl::jit {

/// Emits what happens where the condition holds. The detail is an int for the message, or null.
using RaiseIf = llvm::function_ref<void(llvm::Value* condition, support::Fault fault, llvm::Value* detail)>;

/// Null for an op that is not arithmetic. The operands are all single values or all vectors.
llvm::Value* emit_arithmetic(llvm::IRBuilder<>& code, ir::Op op, llvm::ArrayRef<llvm::Value*> operands,
                             RaiseIf raise_if);

}  // namespace pfl::jit
