// Cells that are cut to fit a face, and the stones that they become.
#pragma once

#include "runtime/geometry/masonry/face.h"

namespace pfl::masonry {

/// The room for one stone, with half of the joint around it.
struct Cell {
  /// Three points or more, in either winding.
  Ring outline;
  /// How far the stone stands out from the wall.
  double depth = 0;
  /// Whether a narrow remnant of it may join the cell before or after it, if that may too.
  bool may_join = false;
};

struct Stone {
  std::size_t cell = 0;
  /// Without the joint.
  Outline outline;
  double depth = 0;
};

/// Lays the cells in their order, and cuts each to what is still free. One may give no stone, or several.
std::vector<Stone> fit_cells(const Face& face, std::span<const Cell> cells, double joint, const Budget& budget);

struct Dressing {
  /// The height above the wall at which a stone starts to show, and the width of its rounded edge.
  double base = 0, bevel = 0;
  glm::vec4 color{1};
  /// Added to its UVs, which are metres.
  Vec2 uv_offset{0};
};

/// In world space. It has no back, and is mitred where it reaches a fold.
void add_stone(Mesh& mesh, const Face& face, const Stone& stone, const Dressing& dressing);
/// A layer of mortar over the whole face.
Mesh mortar_mesh(const Face& face, double depth);

/// The fold that the edge lies on, or null.
const Seam* fold_along(const Face& face, const Vec2& from, const Vec2& to);

}  // namespace pfl::masonry
