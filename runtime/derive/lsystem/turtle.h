// Follows the symbols of a word through space.
#pragma once

#include <span>

#include "runtime/derive/lsystem/drawing.h"
#include "runtime/derive/lsystem/settings.h"
#include "runtime/derive/piece.h"

namespace pfl {

/// What `turtle` tells a production. In world space.
struct Pose {
  Vec3 position, heading, left, up;
  double width;
  /// How many branches are open.
  std::int64_t order;
};

/// Why the turtle cannot follow a symbol with these parameters, if it is one of its own and it cannot.
std::optional<Error> turtle_refuses(std::string_view symbol, std::span<const Type* const> parameters);
/// Whether the turtle does anything for a symbol of this name.
bool is_turtle_symbol(std::string_view symbol);

class Turtle {
 public:
  enum class Task : std::uint8_t { Draw, OnlyMove };

  /// All that it is given must outlive it.
  Turtle(Worker& worker, const GeneratorTable& table, const GrowthSettings& settings, const Piece& start, Task task);
  Turtle(const Turtle&) = delete;
  Turtle& operator=(const Turtle&) = delete;
  ~Turtle();

  /// `share` is 1, but for what is growing or withering in a fraction of a step. It multiplies lengths, angles and the
  /// sizes of surfaces, and a new width is taken only that far. At 0 the symbol changes nothing that can be seen.
  /// Brackets come in pairs, and `%` never comes. Throws an Error that names the symbol if a parameter is not finite.
  void follow(SymbolId symbol, const Slot* values, double share, std::uint64_t key);
  Pose pose() const;
  Drawing finish();

 private:
  class Walk;
  std::unique_ptr<Walk> walk_;
};

}  // namespace pfl
