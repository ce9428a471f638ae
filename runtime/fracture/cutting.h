// Takes Voronoi cells out of a solid.
#pragma once

#include <functional>
#include <optional>

#include "runtime/fracture/filling.h"
#include "runtime/fracture/solid.h"
#include "runtime/geometry/voronoi.h"

namespace pfl::fracture {

using CellTest = std::function<bool(CellId)>;

/// The pieces and the remainder of a closed solid are closed, and their volumes add up to its own.
class Cut {
 public:
  /// The solid and the cells must outlive it. No cell whose site is outside `within` may pass the test.
  Cut(const Solid& solid, Voronoi& voronoi, CellTest is_taken, const Bounds& within, const Budget& budget);

  /// Those that are taken and hold some of the solid, ascending.
  std::vector<CellId> cells() const;
  Faces piece(CellId cell);
  /// It is not cut where two cells meet that both stay.
  Faces remainder();

 private:
  /// What a cell holds of a face. An edge's label is the index of a side of the cell, or -1, -2 or -3 along the face's.
  struct Fragment {
    std::uint32_t face;
    LabelledPolygon polygon;
  };
  struct Content {
    std::vector<Fragment> fragments;
    /// The one that its inner faces belong to.
    std::uint32_t nearest_face = 0;
  };

  void find_fragments(const Bounds& within, const Budget& budget);
  void find_buried_cells(const Budget& budget);
  bool stays(CellId cell) const { return cell == no_cell || !is_taken_(cell); }
  bool is_inside(const Vec3& point);
  /// The section of the solid on one side of a cell, facing out of that cell.
  std::vector<Corners> section(CellId cell, std::size_t side);
  std::vector<Corners> rest_of(const Face& face, std::span<const std::pair<CellId, const Fragment*>> taken);

  const Solid& solid_;
  Voronoi& voronoi_;
  CellTest is_taken_;
  Bounds box_;
  std::map<CellId, Content> contents_;
  std::optional<BoxIndex> face_index_;
};

}  // namespace pfl::fracture
