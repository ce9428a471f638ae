// The typed IR that both engines run: basic blocks over registers of one slot each, which may be assigned many times.
//
// It knows nothing of structs, vectors, optionals, classes or filters. Those are runs of registers, plain functions and
// calls of builtins, and a production is a closure's function that a table names.
#pragma once

#include <string>
#include <vector>

#include "runtime/value/tables.h"

namespace pfl::ir {

using Reg = std::uint32_t;
using BlockId = std::uint32_t;
using FunctionId = std::uint32_t;

/// `index` and `extra` are the instruction's. An op that can fail says so in ops.cpp, and has a place.
// clang-format off
enum class Op : std::uint8_t {
  Move,
  /// Slot `index` of the globals, which are frozen.
  LoadGlobal,

  // Division and remainder round down.
  AddInt, SubtractInt, MultiplyInt, DivideInt, RemainderInt,
  AddWrapping, And, Or, Xor, ShiftLeft, ShiftRight,
  // Those of runtime/math/wrapping.h.
  Add32, Multiply32, Hash32, Floor32,
  AddFloat, SubtractFloat, MultiplyFloat, DivideFloat, NegateFloat, AbsFloat, Sqrt, Floor, Ceil, Round,
  /// a * b + c, rounded once.
  MultiplyAdd,
  IntToFloat, FloatToInt,
  EqualInt, NotEqualInt, LessInt, LessOrEqualInt, EqualFloat, NotEqualFloat, LessFloat, LessOrEqualFloat,
  /// (condition, a, b), for ints and floats.
  Select,

  /// (index, length): raises the fault `index` unless the one is below the other.
  CheckIndex,
  Length, SetLength,
  /// An empty list of type `index`, with room for `extra` items.
  NewList,
  /// (list): the list, unshared and with room for `extra` more items.
  MakeWritable,
  /// (list, position): slot `index` of an item `extra` slots wide. Take moves it out, and Store expects it to be empty.
  LoadItem, TakeItem, StoreItem,
  /// A closure of function `index`, whose captures have type `extra`.
  NewClosure,
  /// (closure): slot `index` of its captures.
  LoadCapture, StoreCapture,

  /// Function `index`. With `extra`, the call counts towards the depth and polls for a stop.
  Call,
  /// (closure, arguments…). The closure's function gets it as its first parameter.
  CallClosure,
  /// Builtin `index`. With `extra`, its first parameter is a `var`.
  CallNative,

  // Only `count_references` writes these.
  Retain, Release,

  // Each block ends in one of these.
  Jump,
  /// A jump backwards, which polls for a stop.
  Loop,
  Branch, Return, Unreachable,
};
// clang-format on

struct OpInfo {
  std::string_view name;
  /// Whether it can be dropped when its result is unused.
  bool is_pure;
  bool can_fail;
};

const OpInfo& info(Op op);

struct Instruction {
  Op op;
  std::vector<Reg> results, operands;
  std::uint32_t index = 0, extra = 0;
  std::uint32_t place = 0;
  /// Of a branch, the first is taken if its operand is not 0.
  std::vector<BlockId> targets;

  /// Whether the instruction takes over the reference in this operand, rather than borrowing it.
  bool consumes(std::size_t operand) const;
};

struct Block {
  std::vector<Instruction> instructions;

  const std::vector<BlockId>& successors() const { return instructions.back().targets; }
};

struct Register {
  SlotKind kind;
  /// The bits of a register that is never assigned.
  std::optional<std::int64_t> constant;
  /// Whether that is the number of a class, an attribute or a generator, which has another in another program.
  bool is_index = false;
};

/// Whether closures of a function may be handed to `Engine::call_batch`, and whether nothing else can call them.
enum class Batching : std::uint8_t { Never, Sometimes, Always };

/// Where a function was written, in terms that are the same in every program that has it.
struct Provenance {
  enum class Role : std::uint8_t { Plain, Filter, DefaultValue };

  /// Without its folder.
  std::string file;
  /// Tells it from other functions of the file that have the same code.
  std::string signature;
  Role role = Role::Plain;
  /// Whether it is of the library, a module or another file than the script.
  bool is_imported = false;
};

struct Function {
  /// For dumps.
  std::string name;
  /// The parameters come first. The function takes over their references.
  std::vector<Register> registers;
  std::uint32_t parameter_count = 0;
  std::vector<SlotKind> results;
  /// The first is the entry, which nothing jumps to. A register that is assigned once is read only in later code.
  std::vector<Block> blocks;
  /// Of a function that makes a generator: all that the runtime may call with the closure that it makes.
  std::vector<FunctionId> rules;
  /// Whether it is one of those.
  bool is_rule = false;
  /// Whether it is one of the library that makes a model or furnishes a room, and spends its time in builtins.
  bool is_recipe = false;
  Batching batching = Batching::Never;
  /// Whether its calls can be repeated or reordered unseen. Only known in a program that has batches.
  bool is_repeatable = false;
  Provenance provenance;

  Reg add_register(SlotKind kind, std::optional<std::int64_t> constant = {});
};

struct Module {
  std::vector<Function> functions;
  FunctionId entry = 0;
};

/// By block.
std::vector<std::vector<BlockId>> predecessors(const Function& function);

/// The functions that those can call or make closures of, with themselves, in order of id.
std::vector<FunctionId> reachable_from(const Module& module, std::vector<FunctionId> roots);

/// With the names of builtins and the lines of places.
std::string dump(const Module& module, const Tables& tables);

}  // namespace pfl::ir
