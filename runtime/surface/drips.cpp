#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/math/unit_fraction.h"
#include "runtime/surface/blanket.h"
#include "runtime/surface/scatter.h"

namespace pfl {
namespace {

/// Water runs no further down the face of an eave, and what is thicker is a wall.
constexpr double thickest_eave = 0.6;
constexpr double steepest_roof = 75;

/// The lowest point of the eave or ledge whose upper edge is at `top`.
std::optional<Vec3> underside(const Shelter& shelter, const Vec3& top, const Vec3& outward, double fall) {
  constexpr double inset = 0.015;
  constexpr double beside = 0.05;
  constexpr double step = 0.1;
  if (shelter.gap(top + outward * beside + upwards * 0.01, -upwards, fall)) return std::nullopt;
  for (int steps = 1; steps * step <= thickest_eave; ++steps) {
    const Vec3 below = top - upwards * (steps * step);
    if (shelter.gap(below + outward * beside, -outward, beside + 2 * inset)) continue;
    const Vec3 under = below - outward * inset;
    const auto rise = shelter.gap(under, upwards, 2 * step);
    if (!rise || shelter.gap(under, -upwards, fall)) return std::nullopt;
    return under + upwards * *rise;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Drip> drips_of(const Shelter& shelter, std::span<const ObjectId> objects, double spacing, double fall,
                           double floor) {
  const UpperSheet sheet = upper_sheet(shelter, objects, steepest_roof);
  std::vector<Drip> drips;
  for (const UpperSheet::Edge& edge : sheet.rim()) {
    const Vec3& from = sheet.mesh.positions[edge.from];
    const Vec3 along = sheet.mesh.positions[edge.to] - from;
    const double length = glm::length(along);
    // Water runs along a gable's edge, and away from an upper one.
    if (std::abs(along.y) > 0.35 * length || edge.outward.y > 0.1) continue;
    const Vec3 outward = glm::normalize(edge.outward * Vec3(1, 0, 1));
    const ObjectId owner = sheet.owners[edge.from];
    const std::uint64_t edge_hash = hash_combine(hash_point(from), hash_point(along));
    const auto count = static_cast<std::size_t>(std::min(length / spacing + unit_of(edge_hash), 1e15));
    shelter.index().scene().budget().check_room(drips.size() + count, 4 * sizeof(Drip), "the drips");
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t key = hash_combine(edge_hash, i);
      const Vec3 top = from + along * ((static_cast<double>(i) + unit_of(scramble(key))) / static_cast<double>(count));
      const auto point = underside(shelter, top, outward, fall);
      if (point && point->y - fall >= floor && shelter.openness(top - edge.outward * 0.01, owner) > 0)
        drips.push_back({*point, outward, owner, key});
    }
  }
  return drips;
}

}  // namespace pfl
