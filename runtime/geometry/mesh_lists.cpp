// A mesh from a script's own points and faces.
#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/geometry/mesh_builder.h"
#include "runtime/geometry/primitives.h"
#include "runtime/geometry/triangulate.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

constexpr ArgumentChecks check("a mesh");

void add_face(Mesh& mesh, std::span<const std::int64_t> face, std::size_t number) {
  if (face.size() < 3) fail("face {} of a mesh has {}, but needs at least 3", number, counted(face.size(), "point"));
  std::vector<Vec3> outline;
  outline.reserve(face.size());
  for (const std::int64_t index : face) {
    if (index < 0 || std::cmp_greater_equal(index, mesh.positions.size()))
      throw Error(fmt::format("face {} of a mesh has the index {}, but the mesh has {}", number, index,
                              counted(mesh.positions.size(), "point")),
                  "points and faces are counted from 0");
    outline.push_back(mesh.positions[static_cast<std::size_t>(index)]);
  }
  for (Triangle triangle : triangulate(outline)) {
    for (std::uint32_t& corner : triangle) corner = static_cast<std::uint32_t>(face[corner]);
    if (has_area(mesh, triangle)) mesh.triangles.push_back(triangle);
  }
}

/// Weighting by angle makes the result independent of how the faces were cut into triangles.
std::vector<Vec3> normal_sums(const Mesh& mesh) {
  std::vector<Vec3> sums(mesh.positions.size(), Vec3(0));
  for (const Triangle& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 next = mesh.positions[triangle[(i + 1) % 3]] - mesh.positions[triangle[i]];
      const Vec3 previous = mesh.positions[triangle[(i + 2) % 3]] - mesh.positions[triangle[i]];
      const Vec3 normal = glm::cross(next, previous);
      const double size = glm::length(normal);
      if (size > 0) sums[triangle[i]] += normal / size * portable::atan2(size, glm::dot(next, previous));
    }
  }
  return sums;
}

/// Points in the same place share a normal unless they lie on a crease, so that a seam in the UVs does not show.
std::vector<glm::vec3> smooth_normals(const Mesh& mesh) {
  const std::vector<Vec3> sums = normal_sums(mesh);
  const auto place = [&](std::uint32_t i) {
    return std::tie(mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z);
  };
  std::vector<std::uint32_t> order(sums.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(place(i), i); });

  std::vector<glm::vec3> normals(sums.size(), glm::vec3(0, 1, 0));
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::find_if(first, order.end(), [&](std::uint32_t i) { return place(i) != place(*first); });
    Vec3 shared(0);
    for (auto i = first; i != end; ++i) shared += sums[*i];
    for (; first != end; ++first) {
      const Vec3& own = sums[*first];
      // The shared normal lies half-way across a crease, so compare with twice its angle.
      const double cosine = glm::dot(own, shared) / (glm::length(own) * glm::length(shared));
      const Vec3& chosen = cosine > 0 && 2 * cosine * cosine - 1 > crease_cosine ? shared : own;
      if (glm::length(chosen) > 0) normals[*first] = glm::normalize(chosen);
    }
  }
  return normals;
}

}  // namespace

Mesh mesh_from_lists(const MeshLists& lists, const Budget& budget) {
  check.coordinates("points", lists.points);
  check.coordinates("normals", lists.normals);
  check.coordinates("uvs", lists.uvs);
  check.one_per_point("normals", lists.normals.size(), lists.points.size());
  check.one_per_point("uvs", lists.uvs.size(), lists.points.size());
  check.one_per_point("colors", lists.colors.size(), lists.points.size());
  if (lists.faces.empty()) check.reject("faces", "have at least one face", "is empty");
  check.room(lists.points.size(), 1, budget);
  std::size_t corners = 0;
  for (const auto& face : lists.faces) corners += face.size();
  budget.check_room(corners, sizeof(Triangle), "a mesh with so many faces");

  Mesh mesh{.positions = lists.points, .uvs = {lists.uvs.begin(), lists.uvs.end()}};
  for (std::size_t i = 0; i < lists.normals.size(); ++i) {
    if (glm::length(lists.normals[i]) == 0) check.reject(fmt::format("normals[{}]", i), "have a direction", "is zero");
    mesh.normals.emplace_back(glm::normalize(lists.normals[i]));
  }
  for (std::size_t i = 0; i < lists.colors.size(); ++i) {
    const Vec4 color(lists.colors[i].r, lists.colors[i].g, lists.colors[i].b, lists.colors[i].a);
    check.coordinates("colors", i, color);
    // glTF allows no vertex colour outside this range.
    mesh.colors.emplace_back(glm::clamp(color, 0.0, 1.0));
  }
  for (std::size_t i = 0; i < lists.faces.size(); ++i) {
    budget.poll();
    add_face(mesh, lists.faces[i], i);
  }
  if (mesh.triangles.empty()) check.reject("faces", "have an area", "the points of each lie on one line");
  if (lists.smooth && mesh.normals.empty()) mesh.normals = smooth_normals(mesh);
  return mesh;
}

}  // namespace pfl
