// The attributes of a shape: a list that each `set` lengthens at the front, and that shapes share with their ancestors.
#pragma once

#include <vector>

#include "runtime/value/cells.h"

namespace pfl {

struct AttributeLink {
  /// Stands for a name and a type.
  std::int64_t id;
  /// Frozen.
  std::vector<Slot> value;
  /// Whether it comes from the declaration, and not from `set`.
  bool is_default;
  const AttributeLink* earlier;
};

/// Null if the shape does not have it.
inline const AttributeLink* find_attribute(const AttributeLink* link, std::int64_t id) {
  while (link && link->id != id) link = link->earlier;
  return link;
}

}  // namespace pfl
