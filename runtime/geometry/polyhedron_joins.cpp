// Whole faces from loose edges, and from the triangles of a mesh.
#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/polyhedron_edges.h"
#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Rises from -2 to 2 with the angle by which `out` turns to the left of `in`.
double leftness(const Vec2& in, const Vec2& out) {
  const double cosine = glm::dot(in, out) / (glm::length(in) * glm::length(out));
  return wedge(in, out) < 0 ? cosine - 1 : 1 - cosine;
}

/// Follows the unpaired edges into loops that pass no point twice. Those that lead nowhere are dropped.
class LoopTracer {
 public:
  LoopTracer(const Wiring& wiring, std::span<const Vec2> points) : points_(points), places_(points.size(), nowhere) {
    for (const Wiring::Edge& edge : wiring.edges)
      if (!edge.other_face) exits_.emplace(edge.from, edge.to);
  }

  std::vector<Indices> loops() && {
    while (!exits_.empty()) walk_from(exits_.begin()->first);
    return std::move(loops_);
  }

 private:
  static constexpr std::size_t nowhere = std::numeric_limits<std::size_t>::max();

  /// Where faces touch at a corner, the sharpest turn to the left stays with the same one.
  std::optional<std::uint32_t> take_exit(std::uint32_t from, std::optional<std::uint32_t> before) {
    auto [best, end] = exits_.equal_range(from);
    if (best == end) return std::nullopt;
    if (before) {
      best = std::ranges::max_element(best, end, {}, [&](const auto& exit) {
        return leftness(points_[from] - points_[*before], points_[exit.second] - points_[from]);
      });
    }
    return exits_.extract(best).mapped();
  }

  void walk_from(std::uint32_t start) {
    std::optional<std::uint32_t> before;
    for (std::optional<std::uint32_t> at = start; at;) {
      if (const std::size_t place = places_[*at]; place != nowhere) {
        loops_.emplace_back(path_.begin() + static_cast<std::ptrdiff_t>(place), path_.end());
        shorten_path(place);
        if (place == 0) return;
      }
      places_[*at] = path_.size();
      path_.push_back(*at);
      at = take_exit(*at, before);
      before = path_.back();
    }
    shorten_path(0);
  }

  void shorten_path(std::size_t length) {
    for (; path_.size() > length; path_.pop_back()) places_[path_.back()] = nowhere;
  }

  std::span<const Vec2> points_;
  std::multimap<std::uint32_t, std::uint32_t> exits_;
  Indices path_;
  /// Of each point, in the path.
  std::vector<std::size_t> places_;
  std::vector<Indices> loops_;
};

template <typename T, typename Index>
std::vector<T> picked(const std::vector<T>& items, const std::vector<Index>& indices) {
  std::vector<T> result;
  result.reserve(indices.size());
  for (const Index index : indices) result.push_back(items[index]);
  return result;
}

bool lies_in_plane_of(const Face& seed, const Face& face, double flatness) {
  return glm::dot(seed.normal, face.normal) > 0.5 && std::ranges::all_of(face.rings[0], [&](const Vec3& point) {
           return std::abs(glm::dot(point - seed.rings[0][0], seed.normal)) <= flatness;
         });
}

/// Each starts with its largest face, whose plane is the surest.
std::vector<Indices> flat_patches(std::span<const Face> faces, const Wiring& wiring, double flatness) {
  std::vector<Indices> neighbours(faces.size());
  for (const Wiring::Edge& edge : wiring.edges) {
    if (!edge.other_face) continue;
    neighbours[edge.face].push_back(*edge.other_face);
    neighbours[*edge.other_face].push_back(edge.face);
  }
  std::vector<std::pair<double, std::uint32_t>> seeds;
  seeds.reserve(faces.size());
  for (std::uint32_t i = 0; i < faces.size(); ++i) seeds.emplace_back(-face_area(faces[i]), i);
  std::ranges::sort(seeds);

  std::vector<Indices> patches;
  std::vector<bool> is_taken(faces.size());
  for (const auto& [size, seed] : seeds) {
    if (is_taken[seed]) continue;
    is_taken[seed] = true;
    Indices& patch = patches.emplace_back(1, seed);
    for (std::size_t i = 0; i < patch.size(); ++i) {
      for (const std::uint32_t next : neighbours[patch[i]]) {
        if (is_taken[next] || !lies_in_plane_of(faces[seed], faces[next], flatness)) continue;
        is_taken[next] = true;
        patch.push_back(next);
      }
    }
  }
  return patches;
}

}  // namespace

std::vector<Face> faces_within(std::span<const HalfEdge> halves, const Vec3& normal, double tolerance) {
  const Wiring wiring = wire(halves, tolerance);
  const Mat3 axes = plane_axes(normal);
  std::vector<Vec2> flat_points;
  flat_points.reserve(wiring.points.size());
  for (const Vec3& point : wiring.points) flat_points.emplace_back(point * axes);

  std::vector<Indices> loops;
  for (const Indices& loop : LoopTracer(wiring, flat_points).loops())
    if (const auto corners = corners_of(picked(flat_points, loop), {tolerance}); !corners.empty())
      loops.push_back(picked(loop, corners));
  std::ranges::sort(loops);
  std::vector<Ring> rings;
  rings.reserve(loops.size());
  for (const Indices& loop : loops) rings.push_back(picked(flat_points, loop));

  std::vector<Face> faces;
  for (const std::vector<std::size_t>& nest : nest_rings(rings)) {
    Face& face = faces.emplace_back(Face{.normal = normal});
    for (const std::size_t ring : nest) face.rings.push_back(picked(wiring.points, loops[ring]));
  }
  return faces;
}

Polyhedron join_faces(std::span<const Face> faces, double tolerance, double flatness) {
  const Wiring wiring = wire(half_edges_of(faces), tolerance);
  Polyhedron joined;
  for (const Indices& patch : flat_patches(faces, wiring, flatness)) {
    std::vector<HalfEdge> halves;
    for (const std::uint32_t face : patch)
      std::ranges::copy(half_edges_of(faces.subspan(face, 1)), back_inserter(halves));
    std::ranges::move(faces_within(halves, faces[patch[0]].normal, tolerance), back_inserter(joined.faces));
  }
  // A sheet with faces on both sides is closed too, but holds nothing.
  double area = 0;
  for (const Face& face : joined.faces) area += face_area(face);
  joined.is_solid = wiring.is_closed() && enclosed_volume(joined) > area * tolerance;
  return joined;
}

}  // namespace pfl
