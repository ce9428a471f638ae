// Breaks objects of a scene along Voronoi cells.
#pragma once

#include <functional>

#include "runtime/base/hash.h"
#include "runtime/fracture/solid.h"
#include "runtime/math/unit_fraction.h"
#include "runtime/spatial/scene_index.h"

namespace pfl::fracture {

/// A loose piece, which is not in the scene.
struct Shard {
  /// With the world's axes.
  Model model;
  /// Where the middle of its bounds is, which is its origin.
  Vec3 center{0};
  Vec3 size{0};
  double scale = 1;
  /// What most of it was. That may have been removed.
  ObjectId source = no_id;
  /// Depends on where it came from, and on nothing else.
  std::uint64_t key = 0;
};

/// From 0 to just below 1.
inline double unit_draw(std::uint64_t key) { return unit_of(scramble(key)); }

/// All of the objects as so many pieces, which stay in place. It changes nothing.
std::vector<Shard> shatter(const SceneIndex& index, const Makeups& makeups, std::size_t count, std::uint64_t seed);

struct Blow {
  /// A cell is taken out of the objects whose toughness is below this at its site.
  std::function<double(const Vec3&)> damage;
  /// There is no damage outside it.
  Bounds within;
  Vec3 cell_size{1};
  std::uint64_t seed = 0;
  /// The share of the cells that are wanted as shards.
  double debris = 1;
  /// Whether sheets get their linings even if nothing is taken.
  bool always_lines = false;
  /// Whether the mesh of an object without a makeup may fall, or be trimmed if it is not drawn.
  std::function<bool(ObjectId)> may_change;
};

struct Aftermath {
  /// The lowest first.
  std::vector<Shard> shards;
  /// The objects whose own meshes have changed, ascending.
  std::vector<ObjectId> changed;
};

/// Takes the cells out, and then all that is left without support. The index is out of date afterwards.
Aftermath cut_away(Scene& scene, const SceneIndex& index, const Makeups& makeups, const Blow& blow);

}  // namespace pfl::fracture
