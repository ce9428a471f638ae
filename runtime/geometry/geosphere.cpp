#include "runtime/geometry/geosphere.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "runtime/geometry/mesh_builder.h"

namespace pfl {
namespace {

using Corners = std::array<Vec3, 12>;

Corners icosahedron_corners() {
  Corners corners{};
  for (int i = 0; i < 12; ++i) {
    corners[i][i / 4] = i % 2 == 0 ? 1 : -1;
    corners[i][(i / 4 + 1) % 3] = i % 4 < 2 ? std::numbers::phi : -std::numbers::phi;
  }
  return corners;
}

std::vector<Triangle> icosahedron_faces(const Corners& corners) {
  const auto are_joined = [&](unsigned a, unsigned b) { return glm::dot(corners[a], corners[b]) > 0; };
  std::vector<Triangle> faces;
  for (unsigned a = 0; a < 12; ++a)
    for (unsigned b = a + 1; b < 12; ++b)
      for (unsigned c = a + 1; c < 12; ++c)
        if (b != c && are_joined(a, b) && are_joined(b, c) && are_joined(c, a) &&
            glm::dot(corners[a], glm::cross(corners[b], corners[c])) > 0)
          faces.push_back({a, b, c});
  return faces;
}

class Divider {
 public:
  Divider(double radius, std::size_t divisions) : radius_(radius), divisions_(divisions) {}

  Mesh divide(const Budget& budget) && {
    for (const Triangle& face : icosahedron_faces(corners_)) {
      std::vector<std::uint32_t> above;
      for (std::size_t row = 0; row <= divisions_; ++row) {
        budget.poll();
        std::vector<std::uint32_t> below;
        for (std::size_t i = 0; i <= row; ++i) below.push_back(vertex_at(face, {divisions_ - row, row - i, i}));
        for (std::size_t i = 0; i < row; ++i) {
          mesh_.triangles.push_back({above[i], below[i], below[i + 1]});
          if (i > 0) mesh_.triangles.push_back({above[i - 1], below[i], above[i]});
        }
        above = std::move(below);
      }
    }
    return std::move(mesh_);
  }

 private:
  std::uint32_t vertex_at(const Triangle& face, const std::array<std::size_t, 3>& weights) {
    const auto vertex = static_cast<std::uint32_t>(mesh_.positions.size());
    if (std::ranges::count(weights, 0) > 0) {
      std::array<std::size_t, 12> of_corners{};
      for (std::size_t i = 0; i < 3; ++i) of_corners[face[i]] = weights[i];
      if (const auto [entry, is_new] = on_edges_.try_emplace(of_corners, vertex); !is_new) return entry->second;
    }
    // The start of the series of sin(share * 63.4 degrees), which spaces the points evenly along an edge's arc.
    constexpr double bend = 0.2;
    Vec3 direction(0);
    for (std::size_t i = 0; i < 3; ++i) {
      const double share = static_cast<double>(weights[i]) / static_cast<double>(divisions_);
      direction += corners_[face[i]] * share * (1 - bend * share * share);
    }
    direction = glm::normalize(direction);
    mesh_.positions.push_back(radius_ * direction);
    mesh_.normals.emplace_back(direction);
    return vertex;
  }

  double radius_;
  std::size_t divisions_;
  Corners corners_ = icosahedron_corners();
  std::map<std::array<std::size_t, 12>, std::uint32_t> on_edges_;
  Mesh mesh_;
};

}  // namespace

Mesh geosphere_mesh(double radius, std::int64_t divisions, const Budget& budget) {
  constexpr ArgumentChecks check("a geosphere");
  check.positive("radius", radius);
  check.at_least("divisions", divisions, 1);
  const auto count = static_cast<std::size_t>(divisions);
  check.room(count, 10 * std::min(count, SIZE_MAX / 10), budget);
  return Divider(radius, count).divide(budget);
}

}  // namespace pfl
