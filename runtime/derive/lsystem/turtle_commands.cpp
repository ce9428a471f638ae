#include "runtime/derive/lsystem/turtle_commands.h"

#include <algorithm>

#include "runtime/derive/lsystem/turtle.h"

namespace pfl::turtle {
namespace {

using Kind = Operand::Kind;

struct Sign {
  std::string_view name;
  Action action;
  double sign = 1;
};

// clang-format off
constexpr auto signs = std::to_array<Sign>({
    {"F", Action::Draw}, {"G", Action::DrawUnmarked}, {"f", Action::Move},
    {"+", Action::Turn}, {"-", Action::Turn, -1}, {"^", Action::Pitch}, {"&", Action::Pitch, -1},
    {"\\", Action::Roll}, {"/", Action::Roll, -1}, {"|", Action::TurnAround}, {"$", Action::Level},
    {"[", Action::Save}, {"]", Action::Restore},
    {"{", Action::OpenPolygon}, {".", Action::MarkCorner}, {"}", Action::ClosePolygon},
    {"!", Action::SetWidth}, {"'", Action::Paint}, {"~", Action::PlaceShape}});
// clang-format on

const Sign* find_sign(std::string_view name) {
  const auto* found = std::ranges::find(signs, name, &Sign::name);
  return found == signs.end() ? nullptr : found;
}

Kind kind_of(const Type* type) {
  if (type->is(TypeKind::Int)) return Kind::Int;
  if (type->is(TypeKind::Float)) return Kind::Float;
  if (type->is(TypeKind::Class)) return Kind::Class;
  if (type->is(TypeKind::Vector) && type->name == "vec3") return Kind::Vector;
  if (type->is(TypeKind::Opaque) && type->name == "Shape") return Kind::Shape;
  if (type->is(TypeKind::Opaque) && type->name == "Asset") return Kind::Asset;
  // A script's own struct may have either name, but not these marks.
  if (type->name == "color" && type->is_positional) return Kind::Color;
  if (type->name == "Material" && std::ranges::any_of(type->fields, &Field::is_hidden)) return Kind::Material;
  return Kind::Other;
}

/// What the first parameter must be, if it is not that.
std::optional<std::string_view> wanted_instead(Action action, const Operand& first) {
  const auto unless = [](bool fits, std::string_view wanted) { return fits ? std::nullopt : std::optional(wanted); };
  switch (action) {
    case Action::Draw:
    case Action::DrawUnmarked:
    case Action::Move: return unless(first.is_number() || first.is(Kind::Vector), "a length or a point");
    case Action::Turn:
    case Action::Pitch:
    case Action::Roll: return unless(first.is_number(), "an angle");
    case Action::Level: return unless(first.is_number() || first.is(Kind::Vector), "a direction");
    case Action::SetWidth: return unless(first.is_number(), "a width");
    case Action::Paint: return unless(first.is_paint(), "a number, a `color`, a `Material` or a class");
    case Action::PlaceShape: return unless(first.is(Kind::Shape) || first.is(Kind::Asset), "a `Shape` or an `Asset`");
    default: return std::nullopt;
  }
}

}  // namespace

Command command_for(const SymbolInfo& symbol) {
  if (symbol.is_generator) return {.action = Action::HandOver};
  const Sign* sign = find_sign(symbol.name);
  if (!sign || turtle_refuses(symbol.name, symbol.parameters)) return {};
  Command command{.action = sign->action, .sign = sign->sign};
  std::uint32_t offset = 0;
  for (std::size_t i = 0; i < std::min(symbol.parameters.size(), command.operands.size()); ++i) {
    command.operands[i] = {kind_of(symbol.parameters[i]), offset, symbol.parameters[i]};
    offset += static_cast<std::uint32_t>(symbol.parameters[i]->width());
  }
  const Operand& first = command.operands[0];
  if (command.action == Action::Level && first.is(Kind::Vector))
    command.action = command.operands[1].is_number() ? Action::SetTropism : Action::Aim;
  if (command.action == Action::PlaceShape && !first.is(Kind::Shape))
    command.action = first.is(Kind::Asset) ? Action::PlaceAsset : Action::Nothing;
  return command;
}

}  // namespace pfl::turtle

namespace pfl {

bool is_turtle_symbol(std::string_view symbol) { return turtle::find_sign(symbol) != nullptr; }

std::optional<Error> turtle_refuses(std::string_view symbol, std::span<const Type* const> parameters) {
  const auto* sign = turtle::find_sign(symbol);
  if (!sign || parameters.empty() || parameters[0]->mentions(TypeKind::Invalid)) return std::nullopt;
  const auto wanted = turtle::wanted_instead(sign->action, {.kind = turtle::kind_of(parameters[0])});
  if (!wanted) return std::nullopt;
  return Error(fmt::format("the turtle's `{}` takes {}, not `{}`", symbol, *wanted, parameters[0]->spelling()));
}

}  // namespace pfl
