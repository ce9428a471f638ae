// Voronoi cells in space, each made when it is first asked for.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

/// The points whose dot product with `normal` is at most `offset`.
struct HalfSpace {
  Vec3 normal{0};
  double offset = 0;

  double height_of(const Vec3& point) const { return glm::dot(normal, point) - offset; }
};

/// Of length 1, and at right angles to the normal.
inline Vec3 direction_in_plane(const Vec3& normal) {
  return glm::normalize(glm::cross(normal, std::abs(normal.x) < 0.6 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
}

/// A corner of a convex polygon, with a label for the edge that starts at it.
struct LabelledCorner {
  Vec3 point{0};
  std::int32_t label = 0;
};
using LabelledPolygon = std::vector<LabelledCorner>;

/// Leaves what is in the half-space, or nothing. The new edge gets the label.
void clip_polygon(LabelledPolygon& polygon, const HalfSpace& space, std::int32_t label = 0);

using CellId = std::uint64_t;
constexpr CellId no_cell = ~CellId{0};

struct VoronoiCell {
  struct Side {
    CellId neighbour = no_cell;
    HalfSpace space;
    /// Anticlockwise from outside.
    LabelledPolygon outline;
  };

  std::vector<Side> sides;
  Bounds box;
};

class Voronoi {
 public:
  /// One site in each box of an endless lattice. So a cell depends only on the size, the seed and where it is.
  Voronoi(const Vec3& cell_size, std::uint64_t seed) : size_(cell_size), seed_(seed) {}
  /// Cells that end at `bounds`. Their ids are the indices of the sites, of which no two are equal.
  Voronoi(std::vector<Vec3> sites, const Bounds& bounds) : sites_(std::move(sites)), bounds_(bounds) {}

  Vec3 site(CellId id) const;
  /// At least those that reach into the box, ascending. Throws if they are too many, or too far out.
  std::vector<CellId> cells_near(const Bounds& box) const;
  /// Holds the cell, and is quicker to find.
  Bounds rough_box(CellId id);
  /// The reference stays valid.
  const VoronoiCell& cell(CellId id);

 private:
  bool is_lattice() const { return sites_.empty(); }
  VoronoiCell build(CellId id) const;

  Vec3 size_{1};
  std::uint64_t seed_ = 0;
  std::vector<Vec3> sites_;
  Bounds bounds_;
  std::unordered_map<CellId, VoronoiCell> cells_;
};

}  // namespace pfl
