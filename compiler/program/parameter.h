// What a control or a table must know of a `param`, or of a parameter of a filter.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pfl {

struct Type;
namespace ast {
struct Node;
}
namespace tree {
struct Global;
}

struct Parameter {
  std::string name;
  /// As a script writes it, without the `?` of an optional.
  std::string type;
  bool is_optional = false;
  /// Of an enum.
  std::vector<std::string> cases;
  /// Both ends are allowed. Nothing unless they are written as numbers.
  std::optional<std::pair<double, double>> range;
  std::string doc;
};

/// `bounds` may be null.
Parameter describe_parameter(std::string name, const Type* type, const ast::Node* bounds);
Parameter parameter_of(const tree::Global& global);

}  // namespace pfl
