// Marching cubes. Two more layers of nodes wrap the samples, each a hair from the last. The inner repeats the outermost
// samples, which gives a cap a rim of vertices for its own normal. The outer is empty, which closes the surface.
#include "runtime/geometry/isosurface.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/geometry/mesh_builder.h"

namespace pfl {
namespace {

/// As a share of a cell. No vertex comes nearer to a node than this either, so no two vertices coincide.
constexpr double hair = 0.01;
constexpr std::size_t wrapping = 2;

using Node = glm::vec<3, std::size_t>;

/// Three times its lower corner, plus its axis. A corner has a bit for each axis.
using CubeEdge = unsigned;

/// Where one sheet of the surface meets the faces of a cube, anticlockwise from outside the solid.
struct Loop {
  std::vector<CubeEdge> edges;
  /// If so, a diagonal could lie in that face, where the next cube may put one too.
  bool crosses_a_face_twice = false;
};

struct Crossing {
  CubeEdge to = 0;
  /// Its bit, or 0 where there is no crossing.
  unsigned face = 0;
};

/// By the edge at which each starts. A face always keeps its solid corners apart, so its two cubes agree.
std::array<Crossing, 24> face_crossings(unsigned solid_corners) {
  std::array<Crossing, 24> crossings{};
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned axis = face / 2;
    const unsigned u = 1U << ((axis + 1) % 3);
    const unsigned v = 1U << ((axis + 2) % 3);
    const unsigned far = 1U << axis;
    const auto corners = face % 2 == 0 ? std::array{0U, v, u | v, u} : std::array{far, far | u, 7U, far | v};
    const auto is_solid = [&](unsigned i) { return (solid_corners >> corners[i % 4] & 1U) != 0; };
    const auto edge_after = [&](unsigned i) {
      const unsigned a = corners[i % 4];
      const unsigned b = corners[(i + 1) % 4];
      return 3 * (a & b) + (a ^ b) / 2;
    };
    for (unsigned start = 0; start < 4; ++start) {
      if (is_solid(start) || !is_solid(start + 1)) continue;
      unsigned end = start + 1;
      while (is_solid(end + 1)) ++end;
      crossings[edge_after(start)] = {edge_after(end), 1U << face};
    }
  }
  return crossings;
}

std::vector<Loop> loops_of(unsigned solid_corners) {
  std::array<Crossing, 24> crossings = face_crossings(solid_corners);
  std::vector<Loop> loops;
  for (CubeEdge start = 0; start < crossings.size(); ++start) {
    Loop loop;
    unsigned faces = 0;
    for (CubeEdge edge = start; crossings[edge].face != 0; edge = crossings[edge].to) {
      loop.edges.push_back(edge);
      loop.crosses_a_face_twice |= (faces & crossings[edge].face) != 0;
      faces |= std::exchange(crossings[edge].face, 0);
    }
    if (!loop.edges.empty()) loops.push_back(std::move(loop));
  }
  return loops;
}

glm::vec3 unit_or_zero(const Vec3& v) { return v == Vec3(0) ? v : glm::normalize(v); }

class Marcher {
 public:
  Marcher(const VolumeLattice& lattice, std::span<const float> samples)
      : lattice_(lattice), samples_(samples), nodes_(lattice.counts + 2 * wrapping) {
    for (unsigned corners = 0; corners < loops_.size(); ++corners) loops_[corners] = loops_of(corners);
  }

  Mesh march(const Budget& budget) && {
    read_layer(0);
    for (std::size_t z = 0; z + 1 < nodes_.z; ++z) {
      read_layer(z + 1);
      for (std::size_t y = 0; y + 1 < nodes_.y; ++y) {
        budget.poll();
        budget.check_room(mesh_.byte_size() + samples_.size_bytes() / 2, 2, "the surface of this volume");
        march_row(y, z);
      }
    }
    mend_normals();
    return std::move(mesh_);
  }

 private:
  static constexpr std::uint32_t no_vertex = UINT32_MAX;

  struct Layer {
    std::vector<std::uint8_t> is_solid;
    /// On the three edges that start at each node.
    std::vector<std::uint32_t> vertices;
  };

  /// 0 for the empty nodes, 1 for those that repeat a sample, and more for the samples.
  std::size_t depth(const Node& node, int axis) const { return std::min(node[axis], nodes_[axis] - 1 - node[axis]); }
  Node sample_of(const Node& node) const {
    return glm::clamp(node, Node(wrapping), nodes_ - wrapping - Node(1)) - wrapping;
  }
  const float& value(const Node& sample) const {
    return samples_[sample.x + lattice_.counts.x * (sample.y + lattice_.counts.y * sample.z)];
  }

  Vec3 position(const Node& node) const {
    Vec3 point = lattice_.first + Vec3(sample_of(node)) * lattice_.step;
    for (int axis = 0; axis < 3; ++axis) {
      const double wall = node[axis] < wrapping ? lattice_.box.min[axis] : lattice_.box.max[axis];
      if (depth(node, axis) < wrapping) point[axis] = depth(node, axis) == 0 ? wall : (wall + point[axis]) / 2;
    }
    return point;
  }

  Vec3 gradient(const Node& sample) const {
    Vec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
      Node before = sample;
      Node after = sample;
      if (before[axis] > 0) --before[axis];
      if (after[axis] + 1 < lattice_.counts[axis]) ++after[axis];
      slope[axis] = (static_cast<double>(value(after)) - value(before)) /
                    (static_cast<double>(after[axis] - before[axis]) * lattice_.step[axis]);
    }
    return slope;
  }

  void read_layer(std::size_t z) {
    Layer& layer = layers_[z % 2];
    layer.is_solid.assign(nodes_.x * nodes_.y, 0);
    layer.vertices.assign(3 * nodes_.x * nodes_.y, no_vertex);
    if (z == 0 || z + 1 == nodes_.z) return;
    for (std::size_t y = 1; y + 1 < nodes_.y; ++y) {
      const std::span row(&value(sample_of({0, y, z})), lattice_.counts.x);
      std::uint8_t* const solid = &layer.is_solid[y * nodes_.x];
      std::ranges::transform(row, solid + wrapping, [](float sample) { return sample < 0; });
      solid[1] = solid[wrapping];
      solid[nodes_.x - 2] = solid[nodes_.x - 3];
    }
  }

  void march_row(std::size_t y, std::size_t z) {
    const std::uint8_t* const near = &layers_[z % 2].is_solid[y * nodes_.x];
    const std::uint8_t* const far = &layers_[(z + 1) % 2].is_solid[y * nodes_.x];
    unsigned corners = 0;
    for (std::size_t x = 1; x < nodes_.x; ++x) {
      corners =
          (corners >> 1U & 0x55U) | (2U * near[x] + 8U * near[x + nodes_.x] + 32U * far[x] + 128U * far[x + nodes_.x]);
      if (corners == 0 || corners == 255) continue;
      for (const Loop& loop : loops_[corners]) fill(loop, {x - 1, y, z});
    }
  }

  std::uint32_t add_vertex(const Vec3& point, const glm::vec3& normal) {
    mesh_.positions.push_back(point);
    mesh_.normals.push_back(normal);
    return static_cast<std::uint32_t>(mesh_.positions.size() - 1);
  }

  std::uint32_t add_crossing(const Node& from, int axis) {
    Node to = from;
    ++to[axis];
    Vec3 outwards(0);
    if (depth(from, axis) == 0 || depth(to, axis) == 0) {
      outwards[axis] = from[axis] == 0 ? -1 : 1;
      return add_vertex(position(from[axis] == 0 ? from : to), outwards);
    }
    const Node a = sample_of(from);
    const Node b = sample_of(to);
    const double share = std::clamp(value(a) / (static_cast<double>(value(a)) - value(b)), hair, 1 - hair);
    for (int other = 0; other < 3; ++other)
      if (depth(from, other) == 1) outwards[other] = from[other] == 1 ? -1 : 1;
    if (outwards == Vec3(0)) outwards = glm::mix(gradient(a), gradient(b), share);
    return add_vertex(position(from) + (position(to) - position(from)) * share, unit_or_zero(outwards));
  }

  std::uint32_t vertex_on(CubeEdge edge, const Node& cube) {
    const unsigned corner = edge / 3;
    const Node from = cube + Node(corner & 1U, corner >> 1U & 1U, corner >> 2U);
    std::uint32_t& vertex = layers_[from.z % 2].vertices[3 * (from.x + from.y * nodes_.x) + edge % 3];
    if (vertex == no_vertex) vertex = add_crossing(from, static_cast<int>(edge % 3));
    return vertex;
  }

  /// The corner from which a fan has the shortest spokes.
  std::size_t best_hub(std::span<const std::uint32_t> ring) const {
    std::pair best(std::numeric_limits<double>::infinity(), std::size_t{0});
    for (std::size_t hub = 0; hub < ring.size(); ++hub) {
      double length = 0;
      for (std::size_t i = 2; i + 1 < ring.size(); ++i)
        length += glm::distance(mesh_.positions[ring[hub]], mesh_.positions[ring[(hub + i) % ring.size()]]);
      best = std::min(best, {length, hub});
    }
    return best.second;
  }

  void fill(const Loop& loop, const Node& cube) {
    std::array<std::uint32_t, 12> ring{};
    const std::size_t count = loop.edges.size();
    for (std::size_t i = 0; i < count; ++i) ring[i] = vertex_on(loop.edges[i], cube);
    if (loop.crosses_a_face_twice) {
      Vec3 sum(0);
      for (std::size_t i = 0; i < count; ++i) sum += mesh_.positions[ring[i]];
      const std::uint32_t middle = add_vertex(sum / static_cast<double>(count), glm::vec3(0));
      for (std::size_t i = 0; i < count; ++i) mesh_.triangles.push_back({middle, ring[i], ring[(i + 1) % count]});
      return;
    }
    const std::size_t hub = best_hub({ring.data(), count});
    for (std::size_t i = 1; i + 1 < count; ++i)
      mesh_.triangles.push_back({ring[hub], ring[(hub + i) % count], ring[(hub + i + 1) % count]});
  }

  /// Where the function changes within a cell, its gradient says little about the faces.
  void mend_normals() {
    constexpr float least_agreement = 0.5F;
    const std::vector<glm::vec3> of_faces = vertex_normals(mesh_);
    for (std::size_t i = 0; i < of_faces.size(); ++i)
      if (glm::dot(mesh_.normals[i], of_faces[i]) < least_agreement) mesh_.normals[i] = of_faces[i];
  }

  const VolumeLattice& lattice_;
  std::span<const float> samples_;
  Node nodes_;
  std::array<std::vector<Loop>, 256> loops_;
  std::array<Layer, 2> layers_;
  Mesh mesh_;
};

}  // namespace

VolumeLattice::VolumeLattice(const Bounds& bounds, double cell, const Budget& budget) : box(bounds) {
  constexpr ArgumentChecks check("a volume");
  check.positive("cell", cell);
  check.coordinates("bounds", std::array{box.min, box.max});
  const Vec3 size = box.size();
  if (std::min({size.x, size.y, size.z}) <= 0)
    check.reject("bounds", "have a size above 0 along each axis",
                 fmt::format("measure {} by {} by {}", size.x, size.y, size.z));

  const Vec3 cells = glm::max(glm::round(size / cell), 1.0);
  // The samples, and two layers of nodes with their vertices.
  const double floats = (cells.x + 5) * (cells.y + 5) * (cells.z + 8);
  budget.check_room(static_cast<std::size_t>(std::min(floats, 1e18)), sizeof(float),
                    fmt::format("a volume of {:g} by {:g} by {:g} cells", cells.x, cells.y, cells.z));
  counts = cells + 1.0;
  step = size / (cells + 2 * wrapping * hair);
  first = box.min + wrapping * hair * step;

  // Up to here, a hair is more than two steps of a 32-bit float.
  constexpr double farthest_in_cells = 40'000;
  const Vec3 reach = glm::max(glm::abs(box.min), glm::abs(box.max)) / step;
  if (std::max({reach.x, reach.y, reach.z}) > farthest_in_cells)
    throw Error(
        fmt::format("this volume reaches more than {} cells from the origin, where glTF's numbers are too coarse",
                    farthest_in_cells),
        "make it near the origin and place it with `at`, or use a larger `cell`");
}

Mesh isosurface_mesh(const VolumeLattice& lattice, std::span<const float> samples, const Budget& budget) {
  return Marcher(lattice, samples).march(budget);
}

}  // namespace pfl
