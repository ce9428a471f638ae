#include "runtime/surface/survey/occlusion.h"

namespace pfl::surveying {
namespace {

constexpr double finest_step = 0.04;
/// With a radius of two steps, the nodes around a ball's middle all lie before the surface. There the distance to a
/// plane is linear, so that a plane does not occlude itself.
constexpr double steps_in_radius = 2;

}  // namespace

OcclusionReader::OcclusionReader(const DistanceField& field, double spacing, std::size_t probe_count) {
  balls_.reserve(3);
  for (const auto& [step, weight] : {std::pair{0.15, 0.4}, {0.07, 0.3}, {0.0, 0.3}}) {
    const Lattice lattice(finest_step, step);
    const double radius = steps_in_radius * lattice.step;
    if (lattice.step >= (balls_.empty() ? 1 : 3) * spacing) {
      balls_.push_back({radius, weight, {field, lattice, radius + 1.8 * lattice.step, probe_count}});
    } else if (!balls_.empty()) {
      balls_.back().weight += weight / 2;
    }
  }
}

double OcclusionReader::at(const Spot& spot) {
  std::array<double, 3> cuts{};
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    const double free = balls_[i].distances.at(spot.position + spot.normal * balls_[i].radius) / balls_[i].radius;
    // Each ball holds the smaller ones.
    if (free > 0.999) break;
    cuts[i] = ramp(0.999, 0.1, free);
    if (i > 0) cuts[i] *= ramp(0, 0.02, cuts[i - 1]);
  }
  double sum = 0;
  double deepest = 0;
  // In a narrow gap, the middle of a large ball lies beyond the other side.
  for (std::size_t i = balls_.size(); i-- > 0;) {
    deepest = std::max(deepest, cuts[i]);
    sum += balls_[i].weight * deepest;
  }
  return std::min(sum, 1.0);
}

}  // namespace pfl::surveying
