#include "runtime/geometry/flat_patches.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace pfl {
namespace {

/// The cosine of 2 degrees.
constexpr double least_agreement = 0.9994;

using Edge = std::array<double, 6>;

struct Side {
  Edge edge;
  std::size_t triangle;

  auto operator<=>(const Side&) const = default;
};

class PatchFinder {
 public:
  explicit PatchFinder(const Mesh& mesh) : mesh_(mesh), is_taken_(mesh.triangles.size()) {
    normals_.reserve(mesh.triangles.size());
    areas_.reserve(mesh.triangles.size());
    sides_.reserve(3 * mesh.triangles.size());
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) measure(triangle);
    std::ranges::sort(sides_);
  }

  std::vector<FlatPatch> find(const Budget& budget) {
    std::vector<std::size_t> order(areas_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [this](std::size_t triangle) { return areas_[triangle]; });
    std::vector<FlatPatch> patches;
    for (const std::size_t seed : order) {
      budget.poll();
      if (!is_taken_[seed] && areas_[seed] > 0) patches.push_back(framed(grown_from(seed)));
    }
    return patches;
  }

 private:
  const Vec3& corner(std::size_t triangle, std::size_t index) const {
    return mesh_.positions[mesh_.triangles[triangle][index % 3]];
  }

  Edge edge(std::size_t triangle, std::size_t index) const {
    const Vec3& a = corner(triangle, index);
    const Vec3& b = corner(triangle, index + 1);
    return std::min(Edge{a.x, a.y, a.z, b.x, b.y, b.z}, Edge{b.x, b.y, b.z, a.x, a.y, a.z});
  }

  void measure(std::size_t triangle) {
    const Vec3 product =
        glm::cross(corner(triangle, 1) - corner(triangle, 0), corner(triangle, 2) - corner(triangle, 0));
    const double length = glm::length(product);
    const bool has_area = std::isfinite(length) && length > 0;
    areas_.push_back(has_area ? length / 2 : 0);
    normals_.push_back(has_area ? product / length : Vec3(0));
    if (!has_area) return;
    for (std::size_t i = 0; i < 3; ++i) sides_.push_back({edge(triangle, i), triangle});
  }

  /// Each is compared with the seed, not with its neighbour, so that a patch does not creep round a gentle curve.
  std::vector<std::size_t> grown_from(std::size_t seed) {
    std::vector<std::size_t> members = {seed};
    is_taken_[seed] = true;
    for (std::size_t next = 0; next < 3 * members.size(); ++next) {
      for (const Side& side : std::ranges::equal_range(sides_, edge(members[next / 3], next), {}, &Side::edge)) {
        if (is_taken_[side.triangle] || glm::dot(normals_[side.triangle], normals_[seed]) < least_agreement) continue;
        is_taken_[side.triangle] = true;
        members.push_back(side.triangle);
      }
    }
    return members;
  }

  FlatPatch framed(std::span<const std::size_t> members) const {
    FlatPatch patch{};
    patch.largest_triangle = members.front();
    patch.normal = normals_[members.front()] + 0.0;
    const Vec3 across = std::abs(patch.normal.y) < least_agreement ? glm::cross(Vec3(0, 1, 0), patch.normal)
                                                                   : Vec3(1, 0, 0) - patch.normal * patch.normal.x;
    patch.right = glm::normalize(across) + 0.0;
    patch.up = glm::cross(patch.normal, patch.right) + 0.0;
    const Mat3 axes(patch.right, patch.up, patch.normal);
    const Vec3& origin = corner(members.front(), 0);
    Bounds extent;
    for (const std::size_t triangle : members) {
      patch.area += areas_[triangle];
      for (std::size_t i = 0; i < 3; ++i) extent.include((corner(triangle, i) - origin) * axes);
    }
    patch.center = origin + axes * extent.center();
    patch.size = Vec2(extent.size());
    return patch;
  }

  const Mesh& mesh_;
  std::vector<Vec3> normals_;
  std::vector<double> areas_;
  std::vector<Side> sides_;
  std::vector<bool> is_taken_;
};

}  // namespace

std::vector<FlatPatch> flat_patches(const Mesh& mesh, const Budget& budget) { return PatchFinder(mesh).find(budget); }

}  // namespace pfl
