// Which types fit where.
#pragma once

#include <optional>

#include "compiler/check/tree.h"

namespace pfl::checker {

/// Whether a value can be used as the other type just as it is. As values copy, a `[Chair]` is a `[Furniture]`.
bool is_subtype(const Type* from, const Type* to);
/// The narrowest type that both can become, or null.
const Type* join(TypeTable& types, const Type* a, const Type* b);

/// How far the expression is from having that type, to rank overloads; nothing if it cannot have it.
/// `[1, 2]` can become a `[float]`, though a variable of type `[int]` cannot.
std::optional<int> conversion_cost(const tree::Expr& expr, const Type* to);
/// For an expression that has a cost.
tree::ExprPtr convert(tree::ExprPtr expr, const Type* to);

/// Puts each type parameter that `type` mentions at its index.
void collect_type_parameters(const Type* type, std::vector<const Type*>& parameters);

/// What a call has shown of the type parameters of a generic function.
class Bindings {
 public:
  explicit Bindings(std::size_t count) : bound_(count) {}

  /// Matches `pattern` with `actual`. With `widens`, a parameter that is bound already grows to hold both.
  void learn(TypeTable& types, const Type* pattern, const Type* actual, bool widens);
  /// Null if the pattern mentions a parameter that is still open.
  const Type* apply(TypeTable& types, const Type* pattern) const;
  /// Null for each that is open.
  std::vector<const Type*>& arguments() { return bound_; }

 private:
  std::vector<const Type*> bound_;
};

}  // namespace pfl::checker
