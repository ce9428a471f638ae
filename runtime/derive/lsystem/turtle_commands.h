// What a symbol asks of the turtle, worked out once from its name and the types of its parameters.
#pragma once

#include <array>

#include "runtime/value/productions.h"

namespace pfl::turtle {

// clang-format off
enum class Action : std::uint8_t {
  Nothing,
  Draw, DrawUnmarked, Move,
  Turn, Pitch, Roll, TurnAround, Level, Aim, SetTropism,
  Save, Restore, OpenPolygon, MarkCorner, ClosePolygon,
  SetWidth, Paint, PlaceShape, PlaceAsset, HandOver,
};
// clang-format on

struct Operand {
  enum class Kind : std::uint8_t { Missing, Int, Float, Vector, Color, Material, Class, Shape, Asset, Other };

  Kind kind = Kind::Missing;
  /// Among the symbol's slots.
  std::uint32_t offset = 0;
  const Type* type = nullptr;

  bool is(Kind other) const { return kind == other; }
  bool is_number() const { return kind == Kind::Int || kind == Kind::Float; }
  bool is_paint() const { return is_number() || kind == Kind::Color || kind == Kind::Material || kind == Kind::Class; }
};

struct Command {
  Action action = Action::Nothing;
  /// Of an angle.
  double sign = 1;
  /// Any further parameters are ignored.
  std::array<Operand, 3> operands;
};

Command command_for(const SymbolInfo& symbol);

}  // namespace pfl::turtle
