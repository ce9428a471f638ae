// A blanket is the upper sheet of the objects, divided, lifted, cut off where its depth runs out, and given a lip.
#include "runtime/surface/blanket.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <set>

#include "runtime/base/disjoint_sets.h"
#include "runtime/geometry/box_index.h"
#include "runtime/math/portable.h"
#include "runtime/surface/settling.h"
#include "runtime/surface/sheet_division.h"

namespace pfl {
namespace {

/// A leaf or a twig gets only a film, which floats this far above it and has no lip.
constexpr double film = 0.008;

class Blanket {
 public:
  Blanket(const Shelter& shelter, UpperSheet sheet)
      : shelter_(shelter), sheet_(std::move(sheet)), open_(divide_sheet(shelter, sheet_)) {
    const std::set<ObjectId> own(sheet_.owners.begin(), sheet_.owners.end());
    const BoxIndex triangles = index_triangles();
    for (const UpperSheet::Edge& edge : sheet_.rim())
      if (open_[edge.from] > 0 || open_[edge.to] > 0) rim_.push_back(look_beyond(edge, own, triangles));
  }

  Mesh make(const DepthField& depth, double steepest) && {
    find_depths(depth, steepest);
    slump();
    cut_off_bare();
    Mesh& mesh = sheet_.mesh;
    for (std::size_t i = 0; i < depths_.size(); ++i) mesh.positions[i].y += depths_[i];
    mesh.normals = vertex_normals(mesh);
    settle(mesh, depths_, freedom_);
    add_lips();
    return used_part();
  }

 private:
  struct RimEdge : UpperSheet::Edge {
    /// Not where a wall rises or another surface goes on.
    bool is_drop = false;
    /// How far down it is to the same thing, where the blanket settles over that.
    double step = 0;
    /// A point of the sheet beyond the edge, if that goes on there.
    std::uint32_t beyond = no_id;
    bool meets_other = false;
  };

  /// What an island has to hold its blanket. The widths are 0 for a leaf or a twig.
  struct Room {
    /// Between its drops and steps.
    double width;
    /// Together with the islands that its steps join it to, and how far it stands above those.
    double joint_width, step;
  };

  bool is_porous(std::uint32_t point) const { return shelter_.cover_of(sheet_.owners[point]) == Sheltering::Porous; }

  BoxIndex index_triangles() const {
    std::vector<BoxIndex::Entry> entries;
    entries.reserve(sheet_.mesh.triangles.size());
    for (std::uint32_t i = 0; i < sheet_.mesh.triangles.size(); ++i)
      entries.push_back({corner_bounds(placed_corners(sheet_.mesh, Mat4(1), i)), i});
    return BoxIndex(std::move(entries));
  }

  /// A corner of the sheet's first triangle at that point, or `no_id`.
  std::uint32_t corner_at(const Vec3& point, const BoxIndex& triangles) const {
    constexpr double welded = 0.001;
    std::uint32_t first = no_id;
    for (const std::uint32_t i : triangles.touching(grown({point, point}, welded)))
      if (i < first && closest_point(placed_corners(sheet_.mesh, Mat4(1), i), point).distance < welded) first = i;
    return first == no_id ? no_id : sheet_.mesh.triangles[first][0];
  }

  RimEdge look_beyond(const UpperSheet::Edge& edge, const std::set<ObjectId>& own, const BoxIndex& triangles) const {
    // The blanket settles over a step down to more of itself.
    constexpr double own_step = 0.16;
    constexpr double step = 0.02;
    if (is_porous(edge.from)) return {edge, true};
    const Vec3 middle = (sheet_.mesh.positions[edge.from] + sheet_.mesh.positions[edge.to]) / 2.0;
    const Vec3 above = middle + upwards * step;
    const Vec3 outside = above + edge.outward * step;
    const auto is_own = [&](const Patch& patch) { return own.contains(patch.object); };
    const auto is_other = [&](const Patch& patch) {
      return !is_own(patch) && shelter_.cover_of(patch.object) == Sheltering::Solid;
    };
    const bool meets_wall = shelter_.gap(above - edge.outward * 0.003, edge.outward, 2 * step).has_value();
    RimEdge found{edge};
    found.meets_other = shelter_.index().cast({outside, -upwards, 0, 2 * step}, is_other).has_value();
    if (const auto hit = shelter_.index().cast({outside, -upwards, 0, own_step}, is_own)) {
      found.beyond = corner_at(outside - upwards * hit->distance, triangles);
      if (!meets_wall && found.beyond != no_id) found.step = std::max(hit->distance - step, 0.0);
    }
    found.is_drop = !meets_wall && !found.meets_other && found.beyond == no_id;
    return found;
  }

  /// For each point.
  std::vector<Room> rooms() const {
    struct Sums {
      double area = 0, rim = 1e-9, steps = 1e-9, risers = 0;
      bool meets_other = false;
    };
    const Mesh& mesh = sheet_.mesh;
    DisjointSets islands(mesh.positions.size());
    for (const auto& [a, b, c] : mesh.triangles) {
      islands.join(a, b);
      islands.join(a, c);
    }
    DisjointSets joints = islands;
    for (const RimEdge& edge : rim_)
      if (edge.beyond != no_id) joints.join(edge.from, edge.beyond);
    std::vector<Sums> alone(mesh.positions.size());
    std::vector<Sums> together(alone.size());
    Bounds extent;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
      const Corners corners = placed_corners(mesh, Mat4(1), i);
      const double area = glm::length(area_normal(corners)) / 2;
      alone[islands.find(mesh.triangles[i][0])].area += area;
      together[joints.find(mesh.triangles[i][0])].area += area;
      extent.include(corner_bounds(corners));
    }
    for (const RimEdge& edge : rim_) {
      const double length = glm::distance(mesh.positions[edge.from], mesh.positions[edge.to]);
      Sums& island = alone[islands.find(edge.from)];
      Sums& joint = together[joints.find(edge.from)];
      joint.meets_other |= edge.meets_other;
      if (edge.is_drop) joint.rim += length;
      if (edge.is_drop || edge.beyond != no_id) island.rim += length;
      if (edge.beyond != no_id) island.steps += length;
      island.risers += length * edge.step;
    }
    // A hollow has no drop, but holds no more than the thing that it is in.
    const double whole = std::min(extent.size().x, extent.size().z);
    std::vector<Room> result(alone.size());
    for (std::uint32_t i = 0; i < result.size(); ++i) {
      const Sums& island = alone[islands.find(i)];
      const Sums& joint = together[joints.find(i)];
      const double joint_width = std::min(2 * joint.area / joint.rim, joint.meets_other ? unlimited : whole);
      const double width = std::min(2 * island.area / island.rim, joint_width);
      if (!is_porous(i) || (width >= 0.04 && island.area >= 0.1))
        result[i] = {width, joint_width, island.risers / island.steps};
    }
    return result;
  }

  static double depth_within(double width, double wanted) {
    const double most = std::max(0.9 * width, film);
    return wanted * most / std::sqrt(wanted * wanted + most * most);
  }

  void find_depths(const DepthField& field, double steepest) {
    // A sheltered point is only just bare, so that the blanket reaches a wall before it runs out.
    constexpr double sheltered = -0.1;
    const double least_rise = portable::cos(steepest);
    const double full_rise = portable::cos(0.7 * steepest);
    const std::vector<glm::vec3> normals = vertex_normals(sheet_.mesh);
    const std::vector<Room> room = rooms();
    depths_.resize(room.size());
    is_film_.resize(room.size());
    freedom_.resize(room.size());
    for (std::size_t i = 0; i < room.size(); ++i) {
      const double wanted = field(sheet_.mesh.positions[i], sheet_.owners[i]);
      // A knob has its own small cap, unless the blanket around it rises higher.
      const double cap = depth_within(room[i].width, wanted);
      const double depth = wanted > 0 ? std::max(cap, depth_within(room[i].joint_width, wanted) - room[i].step) : cap;
      const double slope = 0.15 + 0.85 * glm::smoothstep(least_rise, full_rise, double{normals[i].y});
      depths_[i] = open_[i] > 0 ? depth * slope * open_[i] : std::min(depth, sheltered * depth);
      // Settling reaches so far that on a small thing it would draw the blanket up to its other pieces.
      freedom_[i] = glm::smoothstep(0.1, 0.35, room[i].joint_width);
      is_film_[i] = room[i].width < film && depth <= film;
    }
  }

  /// Depth grows only so fast from point to point, or a narrow ledge beside a steep face would carry a
  /// wall.
  void slump() {
    constexpr double steepest_growth = 1.5;
    const Mesh& mesh = sheet_.mesh;
    std::vector<std::uint64_t> edges;
    const auto limit = [&](std::uint32_t from, std::uint32_t to) {
      // A bare point may only lie under the next tile.
      if (depths_[from] <= 0) return unlimited;
      return depths_[from] + steepest_growth * glm::distance(mesh.positions[from], mesh.positions[to]);
    };
    using Entry = std::pair<double, std::uint32_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shallowest;
    for (const auto& [a, b, c] : mesh.triangles) {
      for (const auto& [from, to] : {std::pair(a, b), {b, a}, {b, c}, {c, b}, {c, a}, {a, c}}) {
        edges.push_back(edge_key(from, to));
        if (depths_[to] > limit(from, to)) shallowest.emplace(depths_[from], from);
      }
    }
    if (shallowest.empty()) return;
    std::ranges::sort(edges);
    while (!shallowest.empty()) {
      const auto [depth, from] = shallowest.top();
      shallowest.pop();
      if (depth > depths_[from]) continue;
      for (auto edge = std::ranges::lower_bound(edges, edge_key(from, 0)); edge != edges.end() && *edge >> 32U == from;
           ++edge) {
        const auto to = static_cast<std::uint32_t>(*edge);
        if (depths_[to] <= limit(from, to)) continue;
        depths_[to] = limit(from, to);
        shallowest.emplace(depths_[to], to);
      }
    }
  }

  /// The point between a covered and a bare one at which the depth is 0.
  std::uint32_t shore(std::uint32_t covered, std::uint32_t bare) {
    const auto [entry, is_new] =
        shores_.try_emplace(edge_key(covered, bare), static_cast<std::uint32_t>(depths_.size()));
    if (is_new) {
      std::vector<Vec3>& points = sheet_.mesh.positions;
      points.push_back(glm::mix(points[covered], points[bare], depths_[covered] / (depths_[covered] - depths_[bare])));
      depths_.push_back(0);
      freedom_.push_back(0);
      is_film_.push_back(is_film_[covered]);
    }
    return entry->second;
  }

  void cut_off_bare() {
    const auto is_covered = [this](std::uint32_t point) { return depths_[point] > 0; };
    for (const Triangle& triangle : std::exchange(sheet_.mesh.triangles, {})) {
      std::array<std::uint32_t, 4> kept{};
      std::size_t count = 0;
      for (std::size_t i = 0; i < 3; ++i) {
        const std::uint32_t a = triangle[i];
        const std::uint32_t b = triangle[(i + 1) % 3];
        if (is_covered(a)) kept[count++] = a;
        if (is_covered(a) != is_covered(b)) kept[count++] = is_covered(a) ? shore(a, b) : shore(b, a);
      }
      for (std::size_t i = 2; i < count; ++i) sheet_.mesh.triangles.push_back({kept[0], kept[i - 1], kept[i]});
    }
    std::erase_if(rim_,
                  [&](const RimEdge& e) { return is_film_[e.from] || (!is_covered(e.from) && !is_covered(e.to)); });
    for (RimEdge& edge : rim_) {
      if (!is_covered(edge.from))
        edge.from = shore(edge.to, edge.from);
      else if (!is_covered(edge.to))
        edge.to = shore(edge.from, edge.to);
    }
  }

  void add_lips() {
    // Outwards and downwards from the top, in depths, and how far the normal has turned outwards.
    struct Ring {
      double out, down, turn;
    };
    constexpr std::array rings{Ring{0.27, 0.2, 0.5}, Ring{0.36, 0.62, 0.95}, Ring{0, 1.05, 1.3}};
    Mesh& mesh = sheet_.mesh;
    std::vector<Vec3> outward(depths_.size(), Vec3(0));
    for (const RimEdge& edge : rim_)
      for (const std::uint32_t end : {edge.from, edge.to}) outward[end] += edge.outward * (edge.is_drop ? 1.0 : 0.0);
    std::vector<std::uint32_t> first(depths_.size(), no_id);
    const auto lip_of = [&](std::uint32_t top) {
      if (first[top] != no_id) return first[top];
      const Vec3 out = outward[top] / std::max(glm::length(outward[top]), 1.0);
      const Vec3 up = mesh.normals[top];
      for (const Ring& ring : rings) {
        mesh.positions.push_back(mesh.positions[top] + (out * ring.out - upwards * ring.down) * depths_[top]);
        mesh.normals.emplace_back(glm::normalize(glm::mix(up, out, ring.turn * glm::length(out))));
      }
      mesh.normals[top] = glm::normalize(up + out * 0.2);
      return first[top] = static_cast<std::uint32_t>(mesh.positions.size() - rings.size());
    };
    for (const RimEdge& edge : rim_) {
      const std::array lips{lip_of(edge.from), lip_of(edge.to)};
      const bool is_flush = outward[edge.from] == Vec3(0) && outward[edge.to] == Vec3(0);
      const bool is_thin = std::max(depths_[edge.from], depths_[edge.to]) < 0.025;
      std::array upper{edge.from, edge.to};
      for (std::uint32_t ring = is_flush || is_thin ? 2 : 0; ring < rings.size(); ++ring) {
        const std::array lower{lips[0] + ring, lips[1] + ring};
        if (depths_[edge.from] > 0) mesh.triangles.push_back({upper[0], lower[0], lower[1]});
        if (depths_[edge.to] > 0) mesh.triangles.push_back({upper[0], lower[1], upper[1]});
        upper = lower;
      }
    }
  }

  Mesh used_part() const {
    Mesh used{.triangles = sheet_.mesh.triangles};
    std::vector<std::uint32_t> numbers(sheet_.mesh.positions.size(), no_id);
    for (Triangle& triangle : used.triangles) {
      for (std::uint32_t& corner : triangle) {
        if (numbers[corner] == no_id) {
          numbers[corner] = static_cast<std::uint32_t>(used.positions.size());
          used.positions.push_back(sheet_.mesh.positions[corner]);
          used.normals.push_back(sheet_.mesh.normals[corner]);
        }
        corner = numbers[corner];
      }
    }
    return used;
  }

  const Shelter& shelter_;
  UpperSheet sheet_;
  /// For each point.
  std::vector<double> open_, depths_, freedom_;
  std::vector<bool> is_film_;
  std::vector<RimEdge> rim_;
  std::unordered_map<std::uint64_t, std::uint32_t> shores_;
};

}  // namespace

Mesh blanket_over(const Shelter& shelter, std::span<const ObjectId> objects, const DepthField& depth, double steepest) {
  return Blanket(shelter, upper_sheet(shelter, objects, steepest)).make(depth, steepest);
}

}  // namespace pfl
