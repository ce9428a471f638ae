// How tight a corner is. Balls of three sizes are set on the surface, and other triangles cut into them. That needs
// only distances, which are smooth and do not mind doubled or flipped faces.
#pragma once

#include "runtime/surface/survey/world.h"

namespace pfl::surveying {

/// For one thread.
class OcclusionReader {
 public:
  OcclusionReader(const DistanceField& field, double spacing, std::size_t probe_count);
  double at(const Spot& spot);

 private:
  struct Ball {
    double radius, weight;
    DistanceField::Reader distances;
  };
  /// The largest first.
  std::vector<Ball> balls_;
};

}  // namespace pfl::surveying
