// What the primitives share: checks of their arguments, and a mesh under construction.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/geometry/mesh.h"

namespace pfl {

/// The cosine of 40 degrees. Faces that meet at more than that are shaded apart, so a chamfer stays crisp.
constexpr double crease_cosine = 0.766;
/// Points nearer than this share of a shape's size are one point, as computed curves never close exactly.
constexpr double same_point_share = 1e-9;

/// Throws errors of the form "the `radius` of a sphere must be more than 0, but is -1".
class ArgumentChecks {
 public:
  /// `shape` has its article, and outlives the checks.
  constexpr explicit ArgumentChecks(std::string_view shape) : shape_(shape) {}

  void positive(std::string_view name, double value) const;
  void not_negative(std::string_view name, double value) const;
  void at_least(std::string_view name, std::int64_t value, std::int64_t least) const;
  void enough_points(std::string_view name, std::size_t count, std::size_t least) const;
  void one_per_point(std::string_view name, std::size_t count, std::size_t points) const;
  void coordinates(std::string_view name, std::size_t index, const Vec4& values) const;
  void coordinates(std::string_view name, std::span<const Vec2> points) const;
  void coordinates(std::string_view name, std::span<const Vec3> points) const;
  /// For a mesh of up to `rows` times `columns` vertices.
  void room(std::size_t rows, std::size_t columns, const Budget& budget) const;

  [[noreturn]] void reject(std::string_view name, std::string_view rule, std::string_view found) const;

 private:
  std::string_view shape_;
};

/// False if the corners lie on one line, but for rounding.
bool has_area(const Mesh& mesh, const Triangle& triangle);

/// Where to cut a round surface between two radii, as rising shares of the way. A quad that is much narrower at one end
/// shades as a facet and shears its texture, so rings are added, ever closer towards the narrow end.
std::vector<double> taper_cuts(double from_radius, double to_radius);

/// Builds a mesh with normals and UVs, and leaves out what collapses, as at a pole or a tip.
class MeshBuilder {
 public:
  std::uint32_t vertex_count() const { return static_cast<std::uint32_t>(mesh_.positions.size()); }
  /// `normal` need not have unit length.
  void add_vertex(const Vec3& position, const Vec3& normal, const Vec2& uv);
  void add_triangle(const Triangle& triangle);
  /// Joins the vertices from `lower` to those from `upper` with `count` quads. Both rows run to the right.
  void add_strip(std::uint32_t lower, std::uint32_t upper, std::uint32_t count);
  /// Drops the vertices that no triangle uses.
  Mesh finish() &&;

 private:
  Mesh mesh_;
};

}  // namespace pfl
