// Wave function collapse: gives each cell of a box one of some numbered options, so that all neighbours fit.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/base/limits.h"

namespace pfl {

/// Cells are numbered along the first axis, then the second, then the third.
struct TilePuzzle {
  using Options = std::vector<std::size_t>;
  /// Some cells, and all that they may hold.
  struct Restriction {
    std::vector<std::size_t> cells;
    Options allowed;
  };

  std::array<std::size_t, 3> size{};
  std::array<bool, 3> wraps{};
  /// By axis and option: what may come next along that axis.
  std::array<std::vector<Options>, 3> followers;
  /// By option. What has a weight of 0 in a cell is never put there.
  std::vector<double> weights;
  /// By option: the index of its factors.
  std::vector<std::size_t> factors_of;
  /// Each is empty, or has a factor of the weight for each cell.
  std::vector<std::vector<double>> factors;
  std::vector<Restriction> restrictions;
  /// Scales the work after which the search gives up.
  double effort = 1;
  std::uint64_t key = 0;
};

/// Two neighbours, and what was left for each when nothing of the one fitted anything of the other.
struct TileClash {
  std::size_t cell = 0;
  /// Twice the axis that leads to the neighbour, plus 1 if it leads backwards. Nothing if the cell had no option at
  /// all.
  std::optional<std::size_t> direction;
  std::size_t neighbour = 0;
  TilePuzzle::Options here, there;
  /// Whether there is no solution. If not, the search gave up.
  bool is_certain = true;
};

struct TileSolution {
  /// By cell. Empty after a clash.
  TilePuzzle::Options chosen;
  std::optional<TileClash> clash;
};

TileSolution collapse(const TilePuzzle& puzzle, const Budget& budget);

}  // namespace pfl
