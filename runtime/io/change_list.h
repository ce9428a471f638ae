// The differences between two scenes as rows for people and programs. docs/changes.md has the formats.
#pragma once

#include "runtime/io/json_tree.h"
#include "runtime/scene/differences.h"

namespace pfl {

struct ChangeRow {
  Deed deed;
  std::string id, name, class_name;
  /// In the world: where it is, or was before it was removed.
  Vec3 position;
  /// Of one that has moved.
  std::optional<Vec3> former_position;
  /// Empty without a history.
  std::vector<Authors> authors;
};

/// The history may be null.
std::vector<ChangeRow> list_changes(const Scene& before, const Scene& after, std::span<const Difference> differences,
                                    const History* history);

Json authors_json(const Authors& authors);
Json change_json(const ChangeRow& row);
/// As `age > moss; winter > snow`.
std::string filters_of(const ChangeRow& row);
/// As `street.pfl:12`: for each who did it, the innermost line that is not of the library.
std::string lines_of(const ChangeRow& row);

}  // namespace pfl
