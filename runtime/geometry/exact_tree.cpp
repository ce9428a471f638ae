// Rays and distances in doubles. Every triangle is tested where it stands in the world, so the answer does not depend
// on how the trees were built.
#include <tuple>
#include <unordered_map>

#include "runtime/geometry/proximity.h"
#include "runtime/geometry/ray_trees.h"

namespace pfl {
namespace {

constexpr std::size_t spare_triangles = 250'000;

struct SharedMesh {
  Bounds bounds;
  std::unique_ptr<BoxTree> tree;
};

struct Instance {
  std::uint32_t placement;
  PlacedTree triangles;
};

/// Keeps the closest hit that is accepted.
struct Closest {
  const HitFilter& accepts;
  double reach;
  std::optional<RayHit> best;

  void offer(const RayHit& hit) {
    const auto rank = [](const RayHit& h) { return std::tie(h.distance, h.placement, h.triangle); };
    const bool is_closer = hit.distance <= reach && (!best || rank(hit) < rank(*best));
    if (!is_closer || (accepts && !accepts(hit))) return;
    best = hit;
    reach = hit.distance;
  }
};

/// Embree shows every triangle of a leaf that is near, and this is much cheaper than finding the closest point. The
/// margins are far above the rounding of either.
bool is_surely_beyond(const Corners& corners, const Vec3& point, double reach) {
  const auto& [a, b, c] = corners;
  const Vec3 gap = glm::max(glm::min(a, glm::min(b, c)) - point, point - glm::max(a, glm::max(b, c)));
  const Vec3 least = glm::max(gap - (glm::abs(a) + glm::abs(b) + glm::abs(c)) * 1e-12, 0.0);
  return glm::dot(least, least) > reach * reach * (1 + 1e-9);
}

}  // namespace

struct ExactTree::State {
  std::span<const PlacedMesh> meshes;
  std::unordered_map<const Mesh*, SharedMesh> shared;
  /// The top tree's boxes are the instances, and then these placements' triangles.
  std::vector<Instance> instances;
  std::vector<std::array<std::uint32_t, 2>> flattened;
  std::optional<BoxTree> top;

  Corners corners(std::uint32_t placement, std::uint32_t triangle) const {
    return placed_corners(*meshes[placement].mesh, meshes[placement].transform, triangle);
  }

  Bounds top_box(std::uint32_t box) const {
    if (box < instances.size()) {
      const auto& [mesh, transform] = meshes[instances[box].placement];
      return transformed_bounds(shared.at(mesh).bounds, transform);
    }
    const auto [placement, triangle] = flattened[box - instances.size()];
    return corner_bounds(corners(placement, triangle));
  }
};

ExactTree::ExactTree(std::span<const PlacedMesh> meshes, Budget& budget) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.meshes = meshes;
  const RayLayout layout = lay_out(meshes, spare_triangles, budget);
  state.instances.reserve(layout.instanced.size());
  for (const std::uint32_t i : layout.instanced) {
    const auto& [mesh, transform] = meshes[i];
    SharedMesh& shared = state.shared[mesh];
    if (!shared.tree) shared = {triangle_bounds(*mesh), make_mesh_tree(*mesh, budget)};
    state.instances.push_back({i, PlacedTree(*shared.tree, transform)});
  }
  budget.check_room(layout.flattened_triangles, sizeof(state.flattened[0]), "the index for casting rays");
  state.flattened.reserve(layout.flattened_triangles);
  for (const std::uint32_t i : layout.flattened)
    for (std::uint32_t t = 0; t < meshes[i].mesh->triangles.size(); ++t) state.flattened.push_back({i, t});
  state.top.emplace(
      layout.frame, state.instances.size() + state.flattened.size(),
      [&](std::uint32_t box) { return state.top_box(box); }, budget);
}

ExactTree::~ExactTree() = default;

std::optional<RayHit> ExactTree::cast(const Ray& ray, const HitFilter& accepts, bool any_will_do) const {
  const State& state = *state_;
  const WatertightLine line(ray.origin, ray.direction);
  Closest closest{accepts, ray.far};
  const auto reach = [&] { return any_will_do && closest.best ? stop_searching : closest.reach; };
  const auto test = [&](std::uint32_t placement, std::uint32_t triangle) {
    const std::optional<TrianglePoint> crossing = line.crossing(state.corners(placement, triangle));
    if (crossing && crossing->distance >= ray.near)
      closest.offer({placement, triangle, crossing->distance, crossing->weights});
    return reach();
  };
  state.top->along(ray, [&](std::uint32_t box) {
    if (box >= state.instances.size()) return std::apply(test, state.flattened[box - state.instances.size()]);
    const Instance& instance = state.instances[box];
    instance.triangles.along({ray.origin, ray.direction, ray.near, closest.reach},
                             [&](std::uint32_t triangle) { return test(instance.placement, triangle); });
    return reach();
  });
  return closest.best;
}

std::optional<RayHit> ExactTree::nearest(const Vec3& point, double within, const HitFilter& accepts) const {
  const State& state = *state_;
  Closest closest{accepts, within};
  const auto test = [&](std::uint32_t placement, std::uint32_t triangle) {
    const Corners corners = state.corners(placement, triangle);
    if (is_surely_beyond(corners, point, closest.reach)) return closest.reach;
    const TrianglePoint found = closest_point(corners, point);
    closest.offer({placement, triangle, found.distance, found.weights});
    return closest.reach;
  };
  state.top->around(point, within, [&](std::uint32_t box) {
    if (box >= state.instances.size()) return std::apply(test, state.flattened[box - state.instances.size()]);
    const Instance& instance = state.instances[box];
    instance.triangles.around(point, closest.reach,
                              [&](std::uint32_t triangle) { return test(instance.placement, triangle); });
    return closest.reach;
  });
  return closest.best;
}

}  // namespace pfl
