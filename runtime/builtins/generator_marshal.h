// Generators, and what `scope`, `split`, `comp` and `turtle` stand for, in the signatures of builtins.
#pragma once

#include <bit>

#include "runtime/builtins/scene_marshal.h"
#include "runtime/derive/piece.h"
#include "runtime/derive/worker.h"

namespace pfl {

template <>
struct Marshal<Generator> {
  static const Type* type(TypeTable& types) {
    return types.builtin({.kind = TypeKind::Struct,
                          .name = "Generator",
                          .fields = {{"$table", types.basic(TypeKind::Int)},
                                     {"$closure", types.function({}, types.basic(TypeKind::Void))}}});
  }
  static Generator read(Context& context, const Type*, const Slot* slots) {
    return context.tables().generator_in(slots);
  }
};

/// A type whose values hold nothing: they stand for whatever the worker's focus is on.
inline const Type* token_type(TypeTable& types, const char* name) {
  return types.builtin({.kind = TypeKind::Struct, .name = name, .fields = {{"$token", types.basic(TypeKind::Int)}}});
}

/// Throws outside a production.
Worker& worker_of(Context& context);

/// A `Scope` to ask about.
struct SeenScope {
  Worker& worker;
  const Piece& piece;
};

/// A `Scope` to change. A function whose first parameter is a `Scope` is an operation of grammars.
struct EditedScope {
  Worker& worker;
  Piece& piece;
};

SeenScope seen_scope(Context& context);
/// Throws outside the successor of a grammar.
EditedScope edited_scope(Context& context);

template <>
struct Marshal<SeenScope> {
  static constexpr bool needs_run = true;
  static const Type* type(TypeTable& types) { return token_type(types, "Scope"); }
  static SeenScope read(Context& context, const Type*, const Slot*) { return seen_scope(context); }
};

template <>
struct Marshal<EditedScope> : Marshal<SeenScope> {
  static EditedScope read(Context& context, const Type*, const Slot*) { return edited_scope(context); }
};

/// `split` and `comp`, which are both a `Turn`. The token is 0 for the one and 1 for the other.
template <>
struct Marshal<Turn> {
  static constexpr bool needs_run = true;
  static const Type* type(TypeTable& types) { return token_type(types, "Turn"); }
  static Turn read(Context& context, const Type*, const Slot* slots) {
    const Piece& piece = seen_scope(context).piece;
    return slots->integer == 0 ? piece.split : piece.comp;
  }
};

/// One bit for each axis.
enum class Axes : std::uint8_t { None, X, Y, Xy, Z, Xz, Yz, Xyz };

constexpr bool has_axis(Axes axes, int axis) {
  return (static_cast<unsigned>(axes) >> static_cast<unsigned>(axis) & 1U) != 0;
}

/// Nothing unless it is just one.
constexpr std::optional<int> sole_axis(Axes axes) {
  const auto bits = static_cast<unsigned>(axes);
  return std::has_single_bit(bits) ? std::optional(std::countr_zero(bits)) : std::nullopt;
}

template <>
struct Enumeration<Axes> {
  static constexpr const char* name = "Axes";
  static constexpr auto cases = std::to_array<std::string_view>({"neither", "x", "y", "xy", "z", "xz", "yz", "xyz"});
};

template <>
struct Enumeration<Selector> {
  static constexpr const char* name = "Selector";
  static constexpr auto cases = selector_names;
};

}  // namespace pfl
