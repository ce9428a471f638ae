// Whether anything is above a point, by a map of the highest surface over each spot of the ground.
#pragma once

#include "runtime/surface/survey/world.h"

namespace pfl::surveying {

class ShelterMap {
 public:
  explicit ShelterMap(const World& world) : world_(world) {}

  /// For one thread.
  class Reader {
   public:
    Reader(const ShelterMap& map, double spacing, std::size_t probe_count);
    /// From 0 under a roof to 1 in the open, within about 15 cm of its edge. The spot must face upwards.
    double openness(const Spot& spot);

   private:
    const ShelterMap& map_;
    Lattice lattice_;
    Recent<std::array<float, 9>> cells_;
  };

 private:
  /// Above the bottom of the node's band of heights.
  float top(const glm::ivec3& node, const Lattice& lattice) const;

  const World& world_;
  Memo<float, 8192> tops_;
};

}  // namespace pfl::surveying
