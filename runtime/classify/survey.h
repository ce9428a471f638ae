// A scene's meshes as flat patches in world space, with what can be seen from each. Lengths are metres.
#pragma once

#include <array>
#include <deque>
#include <memory>

#include "runtime/classify/naming.h"
#include "runtime/classify/topology.h"
#include "runtime/geometry/box_index.h"
#include "runtime/geometry/proximity.h"
#include "runtime/geometry/ray_index.h"

namespace pfl::classify {

constexpr Vec3 up(0, 1, 0);
/// Eight level directions, a little off the axes so that they do not run along walls.
constexpr std::array<Vec3, 8> compass = {{{0.96, 0, 0.28},
                                          {0.48, 0, 0.8773},
                                          {-0.28, 0, 0.96},
                                          {-0.8773, 0, 0.48},
                                          {-0.96, 0, -0.28},
                                          {-0.48, 0, -0.8773},
                                          {0.28, 0, -0.96},
                                          {0.8773, 0, -0.48}}};

enum class Facing : std::uint8_t { Up, Sloped, Upright, Down };

/// One surface of one object.
struct Placement {
  ObjectId object = no_id;
  Index surface = 0;
  MaterialId material = 0;
  /// Null if the surface is only an obstacle, as its name has settled what it is.
  const Topology* topology = nullptr;
  Index first_patch = 0;
  /// What names say of it, and the object that is so named, or `no_id` if it is the material.
  const Claim* claim = nullptr;
  ObjectId claimant = no_id;
  /// By its material.
  bool is_glass = false;
};

/// A placed region.
struct Patch {
  Index placement = 0, piece = 0;
  /// Towards the side that can be seen, whichever way the triangles are wound.
  Vec3 normal{up};
  /// On the patch, in the middle of its largest triangle.
  Vec3 point{0};
  Bounds bounds;
  double area = 0;
  /// Twice the area over the length of the border: the width of a strip, or half that of a square.
  double breadth = 0;
  Tint tint{1};
  Facing facing = Facing::Up;
  /// The shares of it that have room before them, and of the view from there that is sky.
  float open = 1, sky = 0;

  /// For `open`, if it is covered only by another object.
  static constexpr float only_abutted = 0.001F;

  bool is_hidden() const { return open == 0; }
};

struct Piece {
  Index placement = 0;
  Indices patches;
  Bounds bounds;
  /// See `Survey::size_of`.
  Vec3 size{0};
  double area = 0;
  bool is_hidden = false;
};

/// Whether a patch counts. Obstacles never do.
using PatchFilter = std::function<bool(Index patch)>;

struct PatchHit {
  /// `no_id` for an obstacle.
  Index patch = no_id;
  double distance = 0;
};

/// The objects with a mesh that can be seen, the largest first.
std::vector<ObjectId> shown_by_size(const Scene& scene, const Naming& names);

/// Which objects a survey takes. Once it has `most_triangles`, the rest are only obstacles.
struct Sample {
  std::vector<ObjectId> objects;
  std::size_t most_triangles = 0;
};

class Survey {
 public:
  /// Measures the scene as if its lengths were multiplied by `scale`.
  Survey(const Scene& surveyed, const Naming& names, const Classes& classes, double scale, const Sample& sample);

  const Placement& placement_of(Index patch) const { return placements[patches[patch].placement]; }
  const Topology::Region& region_of(Index patch) const;
  /// The patches that share an edge with it.
  Indices neighbors(Index patch) const;
  Vec3 vertex(Index placement, Index index) const;
  Corners corners(Index placement, Index triangle) const;
  /// Spread evenly over its area.
  std::vector<Vec3> points_on(Index patch, std::size_t count) const;
  /// Some of its vertices, from all over it.
  std::vector<Vec3> outline_of(const Piece& piece) const;
  /// Around the patch, along these three axes.
  Bounds bounds_along(Index patch, const Mat3& axes) const;
  Bounds bounds_of(const Indices& some_patches) const;
  double area_of(const Indices& some_patches) const;
  /// Level axes along the largest side, as things seldom stand square to those of the world.
  Mat3 axes_of(const Indices& some_patches) const;
  /// Length, height and width, along those axes.
  Vec3 size_of(const Indices& some_patches) const;

  std::optional<PatchHit> cast(const Ray& ray, const PatchFilter& accepts = {}) const;
  std::optional<PatchHit> nearest(const Vec3& point, double within, const PatchFilter& accepts) const;
  /// Nothing if it is not hit. Otherwise whether from the front, and how far away.
  std::optional<std::pair<bool, double>> first_face(const Ray& ray) const;
  Indices patches_touching(const Bounds& box) const { return patch_tree_.touching(box); }
  /// The given patches in sets, such that the boxes of two sets are more than `gap` apart.
  std::vector<Indices> clusters(const Indices& some_patches, double gap) const;

  const Scene& scene;
  std::vector<Placement> placements;
  std::vector<Patch> patches;
  std::vector<Piece> pieces;
  /// Both are by object, and of its own surveyed patches.
  std::vector<Bounds> own_bounds;
  std::vector<Vec3> own_sizes;

 private:
  void find_topologies(const std::vector<bool>& is_surveyed);
  void add_patches(Index placement);
  void measure(Index id);
  void measure_pieces_and_objects();
  bool is_front(const RayHit& hit, const Vec3& direction) const;
  HitFilter as_hit_filter(const PatchFilter& accepts) const;
  std::optional<PatchHit> as_patch_hit(const std::optional<RayHit>& hit) const;

  std::deque<Topology> topologies_;
  std::unique_ptr<RayIndex> rays_;
  BoxIndex patch_tree_;
};

/// Its columns point along a surface with this normal, up it, and out of it.
Mat3 axes_facing(const Vec3& normal);
inline bool is_between(double value, double low, double high) { return value >= low && value <= high; }
inline double plan_length(const Bounds& box) { return glm::length(Vec2(box.size().x, box.size().z)); }

inline bool covers_in_plan(const Bounds& outer, const Bounds& inner) {
  return encloses(grown(outer, Vec3(0, std::numeric_limits<double>::infinity(), 0)), inner);
}

/// Whether most of the smaller lies over or under the larger.
inline bool is_stacked(const Bounds& a, const Bounds& b) {
  const Vec3 shared = glm::max(glm::min(a.max, b.max) - glm::max(a.min, b.min), 0.0);
  return shared.x * shared.z > 0.5 * std::min(a.size().x * a.size().z, b.size().x * b.size().z);
}

/// Upright, round and narrow.
bool is_wheel(const Survey& survey, const Piece& piece);

/// Sets `open` and `sky`, and turns round the patches that are wound the wrong way.
void look_around(Survey& survey);

}  // namespace pfl::classify
