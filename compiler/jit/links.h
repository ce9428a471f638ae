// What lets the machine code of a function serve in any program.
//
// The IR holds numbers that only one program gives a meaning: of types, builtins, globals, places, classes and other
// functions. Machine code reads each from a slot of its function's table, which is filled when the code is linked.
#pragma once

#include <map>

#include "compiler/ir/ir.h"
#include "compiler/jit/digest.h"

namespace pfl::jit {

struct Link {
  enum class Kind : std::uint8_t {
    // The slot holds the number itself.
    Global,
    Type,
    Native,
    Closure,
    /// The other places of a function are counted from this one.
    FirstPlace,
    /// The constant in that register.
    Index,
    /// The address of that function.
    Callee,
    /// The address of the array that has the entry point of each closure.
    EntryPoints,
  };

  Kind kind;
  std::uint32_t number = 0;

  auto operator<=>(const Link&) const = default;
};

struct LinkTable {
  explicit LinkTable(const ir::Function& function);

  /// The slot of each.
  std::map<Link, std::uint32_t> slots;
  /// In the order of their slots.
  std::vector<ir::FunctionId> callees;
  std::uint32_t first_place = 0;
  /// Of the function's provenance and its IR, with slots in place of the program's numbers.
  Digest name{};
};

}  // namespace pfl::jit
