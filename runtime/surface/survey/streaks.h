// Water that runs down a wall from lines above it: the rims of sills, ledges and roofs, or the edges of a source.
#pragma once

#include <memory>

#include "runtime/surface/survey/edges.h"

namespace pfl::surveying {

struct Drip {
  Vec3 from, to;
  /// The way that the walls face which it wets, or 0 for any.
  Vec3 facing{0};
  /// How much comes over it, and how much at each end.
  double flow = 0, first_flow = 0, last_flow = 0;

  bool operator==(const Drip&) const = default;
};

/// From 0 to 1: how much of the water takes the way down through this point. Constant along the line of fall.
double rivulets(const Vec3& point, const Vec3& normal, double spacing);

/// Each gives at least those within `edge_reach` of a cell of `EdgeMap::cells_for`.
std::vector<Drip> rain_drips(const World& world, const EdgeMap& edges, const Lattice& lattice, const glm::ivec3& cell);
std::vector<Drip> source_drips(const World& sources, const Lattice& lattice, const glm::ivec3& cell);

class StreakMap {
 public:
  using Finder = std::function<std::vector<Drip>(const Lattice&, const glm::ivec3&)>;
  explicit StreakMap(Finder find) : find_(std::move(find)) {}

  /// For one thread, and one piece.
  class Reader {
   public:
    Reader(const StreakMap& map, double spacing, std::size_t probe_count);
    /// From 0 to 1. The spot must be on a steep face.
    double at(const Spot& spot);

   private:
    /// A drip as seen from before a wall: to the right, up, and out from the wall.
    struct Line {
      Vec3 left, right;
      double flow, left_flow, right_flow;
    };
    struct Cell {
      Vec3 origin, across, out;
      /// How far the wall comes out for each metre up.
      double lean;
      std::vector<Line> lines;
    };
    void fill(Cell& cell, const Spot& spot, const glm::ivec3& index) const;

    const StreakMap& map_;
    Lattice lattice_;
    double spacing_;
    /// Half the width of the streak from the end of a sill.
    double width_;
    Recent<Cell> cells_;
  };

 private:
  using Drips = std::shared_ptr<const std::vector<Drip>>;
  /// Those of the cell, and of the cells above from which water can reach it.
  Drips above(const Lattice& lattice, const glm::ivec3& cell) const;

  Finder find_;
  Memo<Drips, 128> within_, above_;
};

}  // namespace pfl::surveying
