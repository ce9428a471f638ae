// Dart throwing with a radius that shrinks as time goes on. Each triangle throws its own darts, one for each square
// metre in a unit of time, and a dart sticks if no earlier one is too near.
#include "runtime/surface/scatter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/math/portable.h"
#include "runtime/math/unit_fraction.h"

namespace pfl {
namespace {

/// With this radius at time 1, about a third of the darts stick. A larger one costs many more darts for little.
constexpr double first_radius = 0.95;
/// Each round lasts until this many times as long as all before it.
constexpr double round_growth = 1.3;

std::vector<Vec3> clipped(std::vector<Vec3> polygon, const Bounds& box) {
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const auto depth = [&](const Vec3& p) { return side % 2 ? box.max[axis] - p[axis] : p[axis] - box.min[axis]; };
    std::vector<Vec3> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vec3& a = polygon[i];
      const Vec3& b = polygon[(i + 1) % polygon.size()];
      if (depth(a) >= 0) kept.push_back(a);
      if (depth(a) * depth(b) < 0) kept.push_back(a + (b - a) * (depth(a) / (depth(a) - depth(b))));
    }
    polygon = std::move(kept);
  }
  return polygon;
}

struct Dart {
  double time;
  ScatteredPoint point;
};

/// The darts that have stuck, in a hashed grid.
class Board {
 public:
  explicit Board(const ScatterGround& ground) : ground_(ground) {}

  /// Until the next call, no radius is larger than `radius`.
  void regrid(double radius) {
    const Vec3 size = ground_.bounds.size();
    per_metre_ = 1 / std::max(2 * radius, largest(size) * 1e-9);
    last_cell_ = Cell(size * per_metre_);
    heads_.assign(std::bit_ceil(2 * points.size() + 64), no_id);
    links_.clear();
    for (const ScatteredPoint& point : points) link(point.position);
  }

  bool has_room(const Dart& dart) const {
    const double radius = first_radius / std::sqrt(dart.time);
    const Cell low = cell_of(dart.point.position - radius);
    const Cell high = cell_of(dart.point.position + radius);
    for (auto y = low.y; y <= high.y; ++y)
      for (auto z = low.z; z <= high.z; ++z)
        for (auto x = low.x; x <= high.x; ++x)
          if (is_crowded(heads_[bucket({x, y, z})], dart.point, radius)) return false;
    return true;
  }

  void stick(const ScatteredPoint& point) {
    points.push_back(point);
    link(point.position);
  }

  std::vector<ScatteredPoint> points;

 private:
  using Cell = glm::vec<3, std::int64_t>;
  struct Link {
    Vec3 position;
    std::uint32_t next;
  };

  Cell cell_of(const Vec3& position) const {
    return {glm::clamp((position - ground_.bounds.min) * per_metre_, Vec3(0), Vec3(last_cell_))};
  }
  /// Neighbours along x stay neighbours in memory.
  std::size_t bucket(const Cell& cell) const {
    const auto row = scramble((static_cast<std::uint64_t>(cell.y) << 32U) + static_cast<std::uint64_t>(cell.z));
    return (row + static_cast<std::uint64_t>(cell.x)) & (heads_.size() - 1);
  }
  void link(const Vec3& position) {
    std::uint32_t& head = heads_[bucket(cell_of(position))];
    links_.push_back({position, head});
    head = static_cast<std::uint32_t>(links_.size() - 1);
  }
  bool is_crowded(std::uint32_t first, const ScatteredPoint& point, double radius) const {
    for (std::uint32_t i = first; i != no_id; i = links_[i].next) {
      const Vec3 gap = links_[i].position - point.position;
      if (glm::dot(gap, gap) >= radius * radius) continue;
      // The two sides of a thin wall do not compete.
      if (glm::dot(ground_.pieces[points[i].piece].normal, ground_.pieces[point.piece].normal) > -0.5) return true;
    }
    return false;
  }

  const ScatterGround& ground_;
  double per_metre_ = 1;
  Cell last_cell_{0};
  std::vector<std::uint32_t> heads_;
  std::vector<Link> links_;
};

/// The darts of one triangle, in the order of time.
class Thrower {
 public:
  Thrower(const ScatterGround::Piece& piece, std::uint64_t seed) : stream_(hash_combine(seed, piece.key)) {
    aim(piece);
  }

  double time() const { return time_; }

  Dart next(const ScatterGround::Piece& piece, std::uint32_t index) {
    const std::uint64_t place = scramble(key() + 1);
    Vec2 weights = Vec2(place >> 32U, place & 0xffffffffU) * 0x1p-32;
    if (weights.x + weights.y > 1) weights = 1.0 - weights;
    const Dart dart{time_, {point_at(piece.corners, weights), index, scramble(place)}};
    ++thrown_;
    aim(piece);
    return dart;
  }

 private:
  std::uint64_t key() const { return scramble(stream_ + thrown_); }
  void aim(const ScatterGround::Piece& piece) {
    time_ = (static_cast<double>(thrown_) + 1 - unit_of(key())) / piece.area;
  }

  std::uint64_t stream_;
  std::uint64_t thrown_ = 0;
  double time_ = 0;
};

}  // namespace

std::uint64_t hash_point(const Vec3& point) {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis)
    hash = scramble(hash + 1 + std::bit_cast<std::uint32_t>(static_cast<float>(point[axis]) + 0.0F));
  return hash;
}

void ScatterGround::add(const Scene& scene, const Patch& patch, const Interval& slopes,
                        const std::optional<Bounds>& box) {
  constexpr double slack = 1e-9;
  const Interval rise{portable::cos(slopes.to) - slack, portable::cos(slopes.from) + slack};
  const std::uint64_t owner = hash_combine(scene[patch.object].identity, patch.order);
  const Mesh& mesh = patch.source->mesh();
  scene.budget().check_room(pieces.size() + patch.triangle_count(), 2 * sizeof(Piece), "the ground to scatter on");
  for (std::uint32_t triangle = 0; triangle < patch.triangle_count(); ++triangle) {
    Corners corners = patch.corners(triangle);
    const Vec3 normal = patch.normal(corners);
    if (!is_finite(normal) || normal.y < rise.from || normal.y > rise.to) continue;
    if (box && box_distance(*box, corner_bounds(corners)) > 0) continue;
    std::array<std::uint64_t, 3> keys{};
    for (std::size_t i = 0; i < 3; ++i) keys[i] = hash_point(mesh.positions[mesh.triangles[triangle][i]]);
    std::ranges::rotate(corners, corners.begin() + (std::ranges::min_element(keys) - keys.begin()));
    std::uint64_t key = hash_combine(owner, keys[0] + keys[1] + keys[2]);
    const auto add_piece = [&](const Corners& piece) {
      const double size = glm::length(area_normal(piece)) / 2;
      if (size < 1e-18 || !std::isfinite(size)) return;
      pieces.push_back({piece, &patch, triangle, key++, size, normal});
      bounds.include(corner_bounds(piece));
      area += size;
    };
    if (!box) {
      add_piece(corners);
      continue;
    }
    const std::vector<Vec3> polygon = clipped({corners.begin(), corners.end()}, *box);
    for (std::size_t i = 2; i < polygon.size(); ++i) add_piece({polygon[0], polygon[i - 1], polygon[i]});
  }
}

std::vector<ScatteredPoint> scatter_points(const ScatterGround& ground, std::size_t count, std::uint64_t seed,
                                           const Budget& budget) {
  if (ground.pieces.empty() || count == 0) return {};
  budget.check_room(count, 8 * sizeof(ScatteredPoint), "the scattered points");
  std::vector<Thrower> throwers;
  throwers.reserve(ground.pieces.size());
  for (const auto& piece : ground.pieces) throwers.emplace_back(piece, seed);

  Board board(ground);
  board.points.reserve(count);
  std::vector<Dart> darts;
  double start = 0;
  while (board.points.size() < count) {
    budget.poll();
    // How time is cut into rounds changes only the speed.
    const auto stuck = static_cast<double>(board.points.size());
    const double end =
        start == 0 ? 64 / ground.area : start * std::min(round_growth, 0.01 + static_cast<double>(count) / stuck);
    board.regrid(start == 0 ? unlimited : first_radius / std::sqrt(start));
    darts.clear();
    for (std::uint32_t i = 0; i < throwers.size(); ++i)
      while (throwers[i].time() < end)
        if (const Dart dart = throwers[i].next(ground.pieces[i], i); board.has_room(dart)) darts.push_back(dart);
    std::ranges::sort(darts, {}, [](const Dart& dart) { return std::tie(dart.time, dart.point.key); });
    for (const Dart& dart : darts)
      if (board.points.size() < count && board.has_room(dart)) board.stick(dart.point);
    if (end * ground.area > 1000.0 * static_cast<double>(count + 64))
      fail("there is no room for {} points, as these surfaces lie on top of one another", count);
    start = end;
  }
  return std::move(board.points);
}

}  // namespace pfl
