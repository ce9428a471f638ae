#include "runtime/geometry/mesh_builder.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

// Within these, an area still fits the 32-bit floats of a saved file.
constexpr double largest_size = 1e18;
constexpr double smallest_size = 1e-18;

/// The rule that `value` breaks as a coordinate, if any.
std::string_view broken_rule(double value) {
  if (!std::isfinite(value)) return "be finite";
  return std::abs(value) > largest_size ? "be within 1e18 of 0" : "";
}

}  // namespace

void ArgumentChecks::reject(std::string_view name, std::string_view rule, std::string_view found) const {
  fail("the `{}` of {} must {}, but {}", name, shape_, rule, found);
}

void ArgumentChecks::positive(std::string_view name, double value) const {
  if (value <= 0) reject(name, "be more than 0", "is " + format_float(value));
  if (value < smallest_size) reject(name, "be at least 1e-18", "is " + format_float(value));
  not_negative(name, value);
}

void ArgumentChecks::not_negative(std::string_view name, double value) const {
  const std::string_view rule = value < 0 ? "not be negative" : broken_rule(value);
  if (!rule.empty()) reject(name, rule, "is " + format_float(value));
}

void ArgumentChecks::at_least(std::string_view name, std::int64_t value, std::int64_t least) const {
  if (value < least) reject(name, fmt::format("be at least {}", least), fmt::format("is {}", value));
}

void ArgumentChecks::enough_points(std::string_view name, std::size_t count, std::size_t least) const {
  if (count < least)
    reject(name, fmt::format("have at least {} different points", least), fmt::format("has {}", count));
}

void ArgumentChecks::one_per_point(std::string_view name, std::size_t count, std::size_t points) const {
  if (count != 0 && count != points)
    reject(name, "have one item for each point",
           fmt::format("has {} for {}", counted(count, "item"), counted(points, "point")));
}

void ArgumentChecks::coordinates(std::string_view name, std::size_t index, const Vec4& values) const {
  for (int axis = 0; axis < 4; ++axis)
    if (const std::string_view rule = broken_rule(values[axis]); !rule.empty())
      reject(fmt::format("{}[{}]", name, index), rule, "has " + format_float(values[axis]));
}

void ArgumentChecks::coordinates(std::string_view name, std::span<const Vec2> points) const {
  for (std::size_t i = 0; i < points.size(); ++i) coordinates(name, i, Vec4(points[i], 0, 0));
}

void ArgumentChecks::coordinates(std::string_view name, std::span<const Vec3> points) const {
  for (std::size_t i = 0; i < points.size(); ++i) coordinates(name, i, Vec4(points[i], 0));
}

void ArgumentChecks::room(std::size_t rows, std::size_t columns, const Budget& budget) const {
  constexpr std::size_t vertex_bytes = sizeof(Vec3) + sizeof(glm::vec3) + sizeof(glm::vec2) + 2 * sizeof(Triangle);
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  const std::size_t count = columns != 0 && rows > most / columns ? most : rows * columns;
  budget.check_room(count, vertex_bytes, fmt::format("{} with so many points", shape_));
  if (count >= std::numeric_limits<std::uint32_t>::max()) fail("{} cannot have {} points", shape_, count);
}

bool has_area(const Mesh& mesh, const Triangle& triangle) {
  const Vec3 first = mesh.positions[triangle[1]] - mesh.positions[triangle[0]];
  const Vec3 second = mesh.positions[triangle[2]] - mesh.positions[triangle[0]];
  return glm::length(glm::cross(first, second)) > 1e-14 * glm::length(first) * glm::length(second);
}

std::vector<double> taper_cuts(double from_radius, double to_radius) {
  constexpr std::size_t most_cuts = 6;
  constexpr double narrowing = 0.65;
  const double narrow = std::min(from_radius, to_radius);
  std::vector<double> cuts;
  // The margin leaves no sliver beside the narrow end.
  for (double radius = narrowing * std::max(from_radius, to_radius); radius > 1.1 * narrow && cuts.size() < most_cuts;
       radius *= narrowing)
    cuts.push_back((radius - from_radius) / (to_radius - from_radius));
  std::ranges::sort(cuts);
  return cuts;
}

void MeshBuilder::add_vertex(const Vec3& position, const Vec3& normal, const Vec2& uv) {
  // Adding zero turns -0 into 0, so that equal points have equal bits.
  mesh_.positions.push_back(position + 0.0);
  mesh_.normals.emplace_back(glm::normalize(normal) + 0.0);
  mesh_.uvs.emplace_back(uv);
}

void MeshBuilder::add_triangle(const Triangle& triangle) {
  if (has_area(mesh_, triangle)) mesh_.triangles.push_back(triangle);
}

void MeshBuilder::add_strip(std::uint32_t lower, std::uint32_t upper, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    add_triangle({lower + i, lower + i + 1, upper + i + 1});
    add_triangle({lower + i, upper + i + 1, upper + i});
  }
}

Mesh MeshBuilder::finish() && {
  std::vector<bool> is_used(vertex_count());
  for (const Triangle& triangle : mesh_.triangles)
    for (const std::uint32_t corner : triangle) is_used[corner] = true;
  std::vector<std::uint32_t> new_index(vertex_count());
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0; i < vertex_count(); ++i) {
    if (!is_used[i]) continue;
    mesh_.positions[kept] = mesh_.positions[i];
    mesh_.normals[kept] = mesh_.normals[i];
    mesh_.uvs[kept] = mesh_.uvs[i];
    new_index[i] = kept++;
  }
  mesh_.positions.resize(kept);
  mesh_.normals.resize(kept);
  mesh_.uvs.resize(kept);
  for (Triangle& triangle : mesh_.triangles)
    for (std::uint32_t& corner : triangle) corner = new_index[corner];
  return std::move(mesh_);
}

}  // namespace pfl
