#include "runtime/surface/survey/shelter.h"

namespace pfl::surveying {
namespace {

/// Each band of heights has a map of its own, which also holds what is in the band above.
const Lattice bands(64);

/// Of a quadratic B-spline, which hides the steps of a diagonal edge.
Vec3 spline_weights(double t) { return {(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2}; }

}  // namespace

float ShelterMap::top(const glm::ivec3& node, const Lattice& lattice) const {
  return tops_.get({node, lattice.level}, [&] {
    const Vec3 above(lattice.at(node.x), bands.at(node.y + 2), lattice.at(node.z));
    const std::optional<RayHit> hit = world_.index().cast({above, -up, 0, 2 * bands.step});
    return static_cast<float>(hit ? 2 * bands.step - hit->distance : -bands.step);
  });
}

ShelterMap::Reader::Reader(const ShelterMap& map, double spacing, std::size_t probe_count)
    : map_(map), lattice_(1.0 / 16, 3 * spacing), cells_(probe_count) {}

double ShelterMap::Reader::openness(const Spot& spot) {
  const Vec3& point = spot.position;
  const Between x = lattice_.locate(point.x - lattice_.step / 2);
  const Between z = lattice_.locate(point.z - lattice_.step / 2);
  const glm::ivec3 cell(x.node, bands.locate(point.y).node, z.node);
  const std::array<float, 9>& tops = cells_.get({cell}, [&](std::array<float, 9>& slot) {
    for (int i = 0; i < 9; ++i) slot[i] = map_.top(cell + glm::ivec3(i % 3, 0, i / 3), lattice_);
  });
  const double level = point.y - bands.at(cell.y);
  // A slope does not shelter itself, nor does one side of a valley the other.
  const double least = lattice_.step;
  if (std::ranges::max(tops) <= level + least) return 1;
  const Vec2 rise = Vec2(spot.normal.x, spot.normal.z) * (-lattice_.step / std::max(spot.normal.y, 0.05));
  const Vec3 across = spline_weights(x.share);
  const Vec3 along = spline_weights(z.share);
  double sum = 0;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const double own = std::max(rise.x * (column - 0.5 - x.share) + rise.y * (row - 0.5 - z.share), 0.0);
      sum += across[column] * along[row] * ramp(3 * least, least, tops[row * 3 + column] - level - own);
    }
  }
  return std::min(sum, 1.0);
}

}  // namespace pfl::surveying
