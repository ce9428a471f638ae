// The occupancy of a face is exact: a cell loses what the cells before it have taken. Most cells are convex and meet
// nothing, and never reach GEOS.
#include <algorithm>
#include <cmath>

#include "runtime/geometry/box_index.h"
#include "runtime/geometry/masonry/stones.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl::masonry {
namespace {

/// In metres. Outlines that reach no further into each other only touch.
constexpr double graze = 1e-6;
/// A thinner stone is left to the mortar.
constexpr double thinnest_stone = 0.006;

Bounds box_of(const Outline& outline) { return outline_bounds({&outline, 1}); }

bool is_convex(const Outline& outline) {
  if (outline.rings.size() != 1) return false;
  const Ring& ring = outline.rings[0];
  bool holds = true;
  for_each_edge({&outline, 1}, [&](const Vec2& from, const Vec2& to) {
    holds =
        holds && std::ranges::all_of(ring, [&](const Vec2& p) { return wedge(to - from, p - from) > -graze * graze; });
  });
  return holds;
}

/// Whether an edge of the convex outline has all the points on its outside.
bool keeps_out(const Outline& convex, std::span<const Vec2> points) {
  bool holds = false;
  for_each_edge({&convex, 1}, [&](const Vec2& from, const Vec2& to) {
    const Vec2 along = glm::normalize(to - from);
    holds = holds || std::ranges::all_of(points, [&](const Vec2& p) { return wedge(along, p - from) < graze; });
  });
  return holds;
}

/// Anticlockwise, and repaired if it crosses itself.
Outlines tidied(Ring ring) {
  if (ring.size() < 3) return {};
  if (ring_area(ring) < 0) std::ranges::reverse(ring);
  Outline outline = straightened({{ring}}, {graze});
  if (outline.rings.empty()) return {};
  return is_convex(outline) ? Outlines{std::move(outline)} : inside_of_ring(ring);
}

/// What lies more than `distance` to the left of the line.
Ring clipped(const Ring& convex, const Vec2& from, const Vec2& to, double distance) {
  const Vec2 along = glm::normalize(to - from);
  Ring kept;
  for (std::size_t i = 0; i < convex.size(); ++i) {
    const Vec2& next = convex[(i + 1) % convex.size()];
    const double here = wedge(along, convex[i] - from) - distance;
    const double there = wedge(along, next - from) - distance;
    if (here >= 0) kept.push_back(convex[i]);
    if (here * there < 0) kept.push_back(convex[i] + (next - convex[i]) * (here / (here - there)));
  }
  return kept;
}

/// There is no joint along a fold, so that the two halves of a stone that wraps round it are one.
Outlines without_joint(const Face& face, const Outline& outline, double width) {
  const bool can_clip = is_convex(outline);
  Ring ring = outline.rings[0];
  Outlines joints;
  for_each_edge({&outline, 1}, [&](const Vec2& from, const Vec2& to) {
    if (width == 0 || fold_along(face, from, to)) return;
    if (can_clip) {
      ring = clipped(ring, from, to, width);
    } else {
      const Vec2 more = glm::normalize(to - from) * width;
      joints.push_back(band_beside(from - more, to + more, -width, width));
    }
  });
  return can_clip ? tidied(std::move(ring)) : outlines_without({&outline, 1}, united_outlines(joints));
}

class Fitter {
 public:
  Fitter(const Face& face, std::span<const Cell> cells) : face_(face), cells_(cells), pieces_(cells.size()) {
    std::vector<BoxIndex::Entry> cell_boxes;
    cell_boxes.reserve(cells.size());
    for (std::uint32_t i = 0; i < cells.size(); ++i) cell_boxes.push_back({box_of({{cells[i].outline}}), i});
    cell_index_ = BoxIndex(std::move(cell_boxes));
  }

  std::vector<Stone> fit(double joint, const Budget& budget) && {
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      budget.poll();
      for (const Outline& outline : tidied(cells_[cell].outline))
        for (Outline& piece : free_part(outline, cell)) pieces_[cell].push_back(std::move(piece));
    }
    for (std::size_t cell = 0; cell < cells_.size(); ++cell)
      if (is_remnant(cell) && !join(cell, cell - 1)) join(cell, cell + 1);
    std::vector<Stone> stones;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      budget.poll();
      for (const Outline& piece : pieces_[cell]) {
        for (Outline& body : without_joint(face_, piece, joint / 2))
          if (outline_area(body) > thinnest_stone * glm::length(box_of(body).size()))
            stones.push_back({cell, std::move(body), cells_[cell].depth});
      }
    }
    return stones;
  }

 private:
  bool crosses_the_rim(const Bounds& box) const {
    bool crosses = false;
    for_each_edge(face_.region, [&](const Vec2& from, const Vec2& to) {
      crosses = crosses || touches(box, {Vec3(glm::min(from, to), 0), Vec3(glm::max(from, to), 0)});
    });
    return crosses;
  }

  Outlines free_part(const Outline& outline, std::size_t cell) const {
    const Bounds box = box_of(outline);
    Outlines part = {outline};
    if (crosses_the_rim(box)) {
      part = outlines_within(part, face_.region);
    } else if (std::ranges::none_of(face_.region,
                                    [&](const Outline& o) { return outline_contains(o, box.center(), 0); })) {
      return {};
    }
    const bool can_tell = is_convex(outline);
    const auto take_away = [&](const Outline& taken) {
      if (!touches(grown(box, Vec3(-graze, -graze, 0)), box_of(taken)) ||
          (can_tell && keeps_out(outline, taken.rings[0])))
        return;
      part = outlines_without(part, {&taken, 1});
    };
    // Each stone keeps to its own side of the plane that halves the nook.
    for (const Seam& nook : face_.nooks)
      take_away(band_beside(nook.from, nook.to, -0.002, -nook.lean * cells_[cell].depth));
    for (const std::uint32_t earlier : cell_index_.touching(box))
      if (earlier < cell) std::ranges::for_each(pieces_[earlier], take_away);
    return part;
  }

  bool is_remnant(std::size_t cell) const {
    constexpr double narrow = 0.3;
    return cells_[cell].may_join && pieces_[cell].size() == 1 &&
           box_of(pieces_[cell][0]).size().x < narrow * box_of({{cells_[cell].outline}}).size().x;
  }

  bool join(std::size_t remnant, std::size_t other) {
    if (other >= cells_.size() || !cells_[other].may_join || pieces_[other].size() != 1) return false;
    const Outlines both = united_outlines(Outlines{pieces_[remnant][0], pieces_[other][0]});
    if (both.size() != 1) return false;
    pieces_[other] = {straightened(both[0], {graze})};
    std::erase_if(pieces_[other], [](const Outline& outline) { return outline.rings.empty(); });
    pieces_[remnant].clear();
    return true;
  }

  const Face& face_;
  std::span<const Cell> cells_;
  /// What each cell has taken.
  std::vector<Outlines> pieces_;
  BoxIndex cell_index_;
};

}  // namespace

const Seam* fold_along(const Face& face, const Vec2& from, const Vec2& to) {
  constexpr double tolerance = 1e-4;
  const auto found = std::ranges::find_if(face.folds, [&](const Seam& fold) {
    const Vec2 along = fold.direction();
    const Vec2 middle = (from + to) / 2.0;
    return std::abs(wedge(along, from - fold.from)) < tolerance && std::abs(wedge(along, to - fold.from)) < tolerance &&
           glm::dot(middle - fold.from, along) > 0 && glm::dot(middle - fold.to, along) < 0;
  });
  return found == face.folds.end() ? nullptr : &*found;
}

std::vector<Stone> fit_cells(const Face& face, std::span<const Cell> cells, double joint, const Budget& budget) {
  return Fitter(face, cells).fit(joint, budget);
}

}  // namespace pfl::masonry
