// What compiled code refers to by index, so that it holds no address and can be cached.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/source.h"
#include "runtime/value/cells.h"
#include "runtime/value/productions.h"

namespace pfl {

struct Machine;

/// Borrows its arguments, but for a first one marked `var`, which it takes over and gives back before its result.
/// Returns false after recording a failure.
using NativeFunction = bool (*)(Machine* machine, std::uint32_t call, const Slot* arguments, Slot* results) noexcept;

/// A builtin, with the types that it is called with.
struct NativeCall {
  std::string_view name;
  /// Whether it needs a run: a scene, random streams or output. If not, a `const` may use it.
  bool needs_run = false;
  Effects effects = Effects::None;
  std::vector<const Type*> parameters;
  const Type* result = nullptr;
  const SourceFile* caller = nullptr;
  /// See `Builtin::state`.
  const void* state = nullptr;
};

/// Where code can fail.
struct Place {
  Span span;
  /// Empty at the top level.
  std::string function;
  /// Whether a fault here is the caller's, as an argument outside its bounds is.
  bool blames_caller = false;
};

struct Tables {
  const TypeTable* all_types = nullptr;
  std::vector<const Type*> types;
  /// In step with each other.
  std::vector<NativeFunction> native_functions;
  std::vector<NativeCall> native_calls;
  std::vector<Place> places;
  /// The first slot of each global: constants, parameters and the defaults of fields and attributes.
  std::vector<std::uint32_t> global_offsets;
  std::vector<GeneratorTable> generators;
  /// By function: a bit for each of the first 64 slots of its arguments, after its closure, that can affect what it
  /// does. A function that is not listed may read them all.
  std::vector<std::uint64_t> read_arguments;

  /// A `Generator` is two slots: the index of its table, and its closure.
  Generator generator_in(const Slot* value) const {
    return {&generators[static_cast<std::size_t>(value[0].integer)], cell_in<Closure>(value[1])};
  }
};

}  // namespace pfl
