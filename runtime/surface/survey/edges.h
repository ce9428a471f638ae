// The sharp edges of the scene. An edge of a triangle is judged by feeling around it with three short rays, and not by
// the mesh's indices. So a wall of many objects, with T-junctions and doubled or flipped faces, has no edges within it.
#pragma once

#include <memory>

#include "runtime/surface/survey/world.h"

namespace pfl::surveying {

/// As seen from one of the faces that meet there.
struct Edge {
  Vec3 from, to;
  /// Of the face, and in its plane away from it.
  Vec3 normal, outward;
  /// In radians, and above 0 if it is convex. A rim counts as a right angle.
  double turn;
  /// Whether it stops at each end, and is not continued by another.
  bool starts = false, stops = false;
};

using Edges = std::shared_ptr<const std::vector<Edge>>;

/// The greatest distance to an edge that is told apart, in metres.
constexpr double edge_reach = 0.5;

struct NearEdges {
  double distance = edge_reach;
  /// To the nearest crease that water can run along, and to the nearest rim that it runs over.
  double valley_distance = edge_reach, eave_distance = edge_reach;
  double curvature = 0;
};

class EdgeMap {
 public:
  explicit EdgeMap(const World& world) : world_(world) {}

  static Lattice cells_for(double spacing) { return Lattice(0.5, 16 * spacing); }
  /// At least those within `edge_reach` of the cell, in no fixed order.
  Edges around(const Lattice& lattice, const glm::ivec3& cell) const;

  /// Whether it finds no edge anywhere.
  bool is_blind = false;

  /// For one thread, and one piece.
  class Reader {
   public:
    Reader(const EdgeMap& map, double spacing, std::size_t probe_count);
    NearEdges at(const Spot& spot);

   private:
    struct Candidate {
      Vec3 from, along;
      double inverse_square, turn;
      bool is_valley, is_eave;
    };
    /// Each triangle goes through all edges of its cells, so a small one gets small cells however coarse its texels
    /// are.
    void fit_cells_to(const Facet& facet);
    void fill(std::vector<Candidate>& candidates, const Spot& spot, const glm::ivec3& cell);

    const EdgeMap& map_;
    double spacing_;
    /// Those of the triangle that was read last.
    std::optional<std::uint32_t> triangle_;
    Lattice coarse_, fine_;
    /// Over which an edge's turn is spread.
    double width_;
    Recent<Edges> gathered_;
    Recent<std::vector<Candidate>> cells_;
  };

 private:
  Edges of_triangle(std::uint32_t piece, std::uint32_t triangle) const;

  const World& world_;
  Memo<Edges> by_triangle_;
  Memo<Edges, 128> by_cell_;
};

/// The mean curvature that a mesh's normals show at each of its vertices.
std::vector<float> vertex_curvatures(const World& world, std::uint32_t piece);

}  // namespace pfl::surveying
