// What both engines call for the parts of an instruction that are too large or too rare to inline.
// None throws: a null result means that a failure is recorded.
#pragma once

#include "runtime/value/context.h"

namespace pfl::support {

/// As wide as the register that generated code passes it in.
enum class Fault : std::uint32_t {  // NOLINT(performance-enum-size)
  Overflow,
  DivisionByZero,
  /// With the index and the length.
  IndexOutOfRange,
  EmptyList,
  /// With the float's bits.
  NotAnInt,
  TooDeep,
  Stopped,
};

/// Records the failure, with its place.
void raise(Machine* machine, std::uint32_t place, Fault fault, std::int64_t first, std::int64_t second) noexcept;
void add_to_trace(Machine* machine, std::uint32_t place) noexcept;
void destroy(Machine* machine, Cell* cell) noexcept;
/// `type` is an index into the tables.
Cell* new_list(Machine* machine, std::uint32_t type, std::int64_t capacity) noexcept;
Cell* new_closure(Machine* machine, std::uint32_t type, std::int64_t function) noexcept;
/// See `writable_list`.
Cell* make_writable(Machine* machine, Cell* list, std::int64_t extra) noexcept;

}  // namespace pfl::support
