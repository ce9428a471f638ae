// Finds what is left hanging in the air.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "runtime/fracture/topology.h"

namespace pfl::fracture {

/// Faces that stand or fall together.
struct Lump {
  Solid solid;
  Bounds box;
  /// Whether its faces are other than in the scene.
  bool is_changed = false;
  bool has_fallen = false;
};

/// Finds the faces of lumps, but for those that are covered. The lumps must outlive it.
class LumpIndex {
 public:
  struct Place {
    std::uint32_t lump;
    const Face* face;
  };

  explicit LumpIndex(std::span<const Lump> lumps);

  std::vector<Place> touching(const Bounds& box) const;
  std::optional<Place> nearest(const Vec3& point, double within) const;

 private:
  std::vector<Place> places_;
  BoxIndex index_;
};

/// Whether two sets of faces come within `gap` of each other.
bool are_in_contact(const Faces& a, const Faces& b, double gap);

struct SupportRules {
  /// Lumps this close hold each other.
  double gap = 0;
  /// Only what is this close to a loss is looked at, so that what always hung in the air stays.
  double reach = 0;
  /// Whether a lump is held by something that is no lump, within a gap.
  std::function<bool(const Lump&, double)> is_anchored;
};

/// Marks the lumps near the `losses` that no chain of contacts ties to an anchor, and then those near these.
/// Gives each set that falls together.
std::vector<Indices> let_fall(std::span<Lump> lumps, const LumpIndex& index, std::vector<Bounds> losses,
                              const SupportRules& rules, const Budget& budget);

}  // namespace pfl::fracture
