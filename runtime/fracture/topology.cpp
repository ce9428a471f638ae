#include "runtime/fracture/topology.h"

#include <algorithm>
#include <tuple>

namespace pfl::fracture {
namespace {

struct EdgeUse {
  std::uint64_t ends;
  /// Among the chosen.
  std::uint32_t place;
  std::uint32_t corner;
  bool is_rising;

  auto operator<=>(const EdgeUse&) const = default;
};

/// Visits the uses of each edge together.
template <typename Visit>
void visit_edges(std::span<const Triangle> triangles, const Indices& chosen, const Visit& visit) {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * chosen.size());
  for (std::uint32_t place = 0; place < chosen.size(); ++place) {
    for (std::uint32_t corner = 0; corner < 3; ++corner) {
      const std::uint64_t from = triangles[chosen[place]][corner];
      const std::uint64_t to = triangles[chosen[place]][(corner + 1) % 3];
      if (from != to) uses.push_back({std::min(from, to) << 32U | std::max(from, to), place, corner, from < to});
    }
  }
  std::ranges::sort(uses);
  for (auto first = uses.begin(); first != uses.end();) {
    const auto last = std::find_if(first, uses.end(), [&](const EdgeUse& use) { return use.ends != first->ends; });
    visit(std::span<const EdgeUse>(first, last));
    first = last;
  }
}

}  // namespace

std::vector<Triangle> weld(Faces& faces) {
  constexpr double steps_per_metre = 1e5;
  // So that round coordinates do not lie between two steps.
  constexpr double shift = 0.371;
  std::vector<std::tuple<double, double, double, std::uint32_t>> keys(3 * faces.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    const Vec3 step = glm::floor(faces[i / 3].corners[i % 3] * steps_per_metre + shift);
    keys[i] = {step.x, step.y, step.z, i};
  }
  std::ranges::sort(keys);
  std::vector<Triangle> triangles(faces.size());
  Vec3 last(std::numeric_limits<double>::infinity());
  std::uint32_t first = 0;
  for (const auto& [x, y, z, corner] : keys) {
    if (std::exchange(last, Vec3(x, y, z)) != Vec3(x, y, z)) first = corner;
    triangles[corner / 3][corner % 3] = first;
    faces[corner / 3].corners[corner % 3] = faces[first / 3].corners[first % 3];
  }
  return triangles;
}

std::vector<Indices> joined_sets(std::span<const Triangle> triangles, const Indices& chosen, const JoinTest& joins) {
  constexpr std::size_t most_partners = 8;
  DisjointSets sets(chosen.size());
  visit_edges(triangles, chosen, [&](std::span<const EdgeUse> uses) {
    for (std::size_t i = 0; i < uses.size(); ++i)
      for (std::size_t k = i + 1; k < std::min(uses.size(), i + most_partners); ++k)
        if (joins(chosen[uses[i].place], chosen[uses[k].place], uses.size())) sets.join(uses[i].place, uses[k].place);
  });
  std::vector<Indices> found = sets.sort_into_sets(indices_below(chosen.size()));
  for (Indices& set : found)
    for (std::uint32_t& item : set) item = chosen[item];
  return found;
}

std::vector<FaceEdge> open_edges(std::span<const Triangle> triangles, const Indices& chosen) {
  std::vector<FaceEdge> edges;
  visit_edges(triangles, chosen, [&](std::span<const EdgeUse> uses) {
    auto surplus = 2 * std::ranges::count(uses, true, &EdgeUse::is_rising) - std::ssize(uses);
    for (const EdgeUse& use : uses) {
      if (surplus == 0 || use.is_rising != (surplus > 0)) continue;
      edges.push_back({chosen[use.place], use.corner});
      surplus -= use.is_rising ? 1 : -1;
    }
  });
  return edges;
}

Faces faces_at(const Faces& faces, const Indices& chosen) {
  Faces found(chosen.size());
  std::ranges::transform(chosen, found.begin(), [&](std::uint32_t index) { return faces[index]; });
  return found;
}

std::vector<Faces> connected_sets(Faces faces) {
  const std::vector<Triangle> triangles = weld(faces);
  DisjointSets sets(faces.size());
  for (std::uint32_t face = 0; face < faces.size(); ++face)
    for (const std::uint32_t corner : triangles[face]) sets.join(face, corner / 3);
  std::vector<Faces> found;
  for (const Indices& set : sets.sort_into_sets(indices_below(faces.size()))) found.push_back(faces_at(faces, set));
  return found;
}

}  // namespace pfl::fracture
