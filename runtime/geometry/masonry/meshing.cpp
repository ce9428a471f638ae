// A stone is its outline at three heights: where it leaves the mortar, where its bevel starts, and its front.
#include <algorithm>
#include <cmath>

#include "runtime/geometry/masonry/stones.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/outline_triangles.h"

namespace pfl::masonry {
namespace {

/// Moves each edge to its left by its own distance.
Ring with_edges_moved(const Ring& ring, std::span<const double> distances) {
  // Below this sine, the two moved edges would meet far away.
  constexpr double least_turn = 0.2;
  Ring moved;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const std::size_t before = (i + ring.size() - 1) % ring.size();
    const Vec2 in = glm::normalize(ring[i] - ring[before]);
    const Vec2 out = glm::normalize(ring[(i + 1) % ring.size()] - ring[i]);
    const double turn = wedge(in, out);
    moved.push_back(ring[i] + (std::abs(turn) < least_turn
                                   ? (left_of(in) * distances[before] + left_of(out) * distances[i]) / 2.0
                                   : (out * distances[before] - in * distances[i]) / turn));
  }
  return moved;
}

bool keeps_directions(const Ring& ring, const Ring& moved) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const std::size_t next = (i + 1) % ring.size();
    if (glm::dot(ring[next] - ring[i], moved[next] - moved[i]) <= 0) return false;
  }
  return true;
}

class StoneMesher {
 public:
  StoneMesher(Mesh& mesh, const Face& face, const Dressing& dressing) : mesh_(mesh), face_(face), dressing_(dressing) {}

  void add(const Outline& outline, double depth) {
    const double shoulder = std::max(depth - dressing_.bevel, dressing_.base);
    Outline front;
    for (const Ring& ring : outline.rings) {
      const Ring upper = section(ring, shoulder, 0);
      if (shoulder > dressing_.base + 1e-4) add_sides(section(ring, dressing_.base, 0), upper, shoulder);
      front.rings.push_back(front_of(ring, depth));
      if (shoulder < depth) add_bevel(ring, upper, front.rings.back(), {shoulder, depth});
    }
    add_flat(front, depth, 1);
  }

  /// `side` is 1 to face as the face does, or -1.
  void add_flat(const Outline& outline, double height, double side) {
    Triangulation cut;
    const Ring& ring = outline.rings[0];
    const auto is_in_fan = [&](std::size_t i) { return wedge(ring[i] - ring[0], ring[i + 1] - ring[0]) > 0; };
    for (std::uint32_t i = 1; i + 1 < ring.size() && is_in_fan(i); ++i) cut.triangles.push_back({0, i, i + 1});
    cut.points = ring;
    if (outline.rings.size() > 1 || cut.triangles.size() + 2 != ring.size()) cut = triangulate_outline(outline);
    const std::uint32_t first = next_vertex();
    for (const Vec2& point : cut.points) add_vertex(point, height, {0, 0, side});
    for (const auto& [a, b, c] : cut.triangles)
      mesh_.triangles.push_back({first + a, first + (side > 0 ? b : c), first + (side > 0 ? c : b)});
  }

 private:
  std::uint32_t next_vertex() const { return static_cast<std::uint32_t>(mesh_.positions.size()); }

  /// `normal` is in the face's frame.
  void add_vertex(const Vec2& point, double height, const Vec3& normal) {
    mesh_.positions.push_back(face_.point(point, height));
    mesh_.normals.emplace_back(glm::normalize(face_.right * normal.x + face_.up * normal.y + face_.normal * normal.z));
    const Vec2 unfolded = point - Vec2(normal) * height;
    mesh_.uvs.emplace_back(Vec2(unfolded.x, -unfolded.y) + dressing_.uv_offset);
    mesh_.colors.push_back(dressing_.color);
  }

  void add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    mesh_.triangles.push_back({a, b, c});
    mesh_.triangles.push_back({a, c, d});
  }

  const Seam* fold_after(const Ring& ring, std::size_t i) const {
    return fold_along(face_, ring[i % ring.size()], ring[(i + 1) % ring.size()]);
  }

  Ring section(const Ring& ring, double height, double inset) const {
    std::vector<double> distances;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Seam* fold = fold_after(ring, i);
      distances.push_back(fold ? -fold->lean * height : inset);
    }
    return with_edges_moved(ring, distances);
  }

  /// The bevel is narrower where a short edge would not survive it.
  Ring front_of(const Ring& ring, double depth) const {
    for (const double share : {1.0, 0.5, 0.2})
      if (Ring front = section(ring, depth, share * dressing_.bevel); keeps_directions(ring, front)) return front;
    return section(ring, depth, 0);
  }

  void add_sides(const Ring& lower, const Ring& upper, double shoulder) {
    for (std::size_t i = 0; i < lower.size(); ++i) {
      const std::size_t next = (i + 1) % lower.size();
      if (lower[i] == lower[next]) continue;
      const Vec3 outwards(-left_of(glm::normalize(lower[next] - lower[i])), 0);
      const std::uint32_t first = next_vertex();
      add_vertex(lower[i], dressing_.base, outwards);
      add_vertex(lower[next], dressing_.base, outwards);
      add_vertex(upper[next], shoulder, outwards);
      add_vertex(upper[i], shoulder, outwards);
      add_quad(first, first + 1, first + 2, first + 3);
    }
  }

  /// It is shaded as if it were round.
  void add_bevel(const Ring& ring, const Ring& outer, const Ring& inner, const Vec2& heights) {
    const auto count = static_cast<std::uint32_t>(ring.size());
    const std::uint32_t first = next_vertex();
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto outwards = [&](std::size_t edge) {
        return fold_after(ring, edge) ? Vec2(0)
                                      : -left_of(glm::normalize(ring[(edge + 1) % count] - ring[edge % count]));
      };
      add_vertex(outer[i], heights.x, Vec3(outwards(i + count - 1) + outwards(i), 0.5));
      add_vertex(inner[i], heights.y, {0, 0, 1});
      const std::uint32_t next = (i + 1) % count;
      if (!fold_after(ring, i)) add_quad(first + 2 * i, first + 2 * next, first + 2 * next + 1, first + 2 * i + 1);
    }
  }

  Mesh& mesh_;
  const Face& face_;
  Dressing dressing_;
};

}  // namespace

void add_stone(Mesh& mesh, const Face& face, const Stone& stone, const Dressing& dressing) {
  StoneMesher(mesh, face, dressing).add(stone.outline, stone.depth);
}

Mesh mortar_mesh(const Face& face, double depth) {
  Mesh mesh;
  StoneMesher mesher(mesh, face, {});
  for (const Outline& outline : face.region) {
    mesher.add(outline, depth);
    // A coping overhangs its wall.
    if (face.is_top()) mesher.add_flat(outline, 0, -1);
  }
  mesh.colors.clear();
  return mesh;
}

}  // namespace pfl::masonry
