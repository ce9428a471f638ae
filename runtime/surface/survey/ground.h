// The level of the ground at each spot of the plan, also where a building stands on it or where none is modelled.
#pragma once

#include "runtime/geometry/box_tree.h"
#include "runtime/surface/survey/world.h"

namespace pfl::surveying {

class GroundMap {
 public:
  GroundMap(const Scene& scene, const World& world);

  /// For one thread.
  class Reader {
   public:
    Reader(const GroundMap& map, double spacing, std::size_t probe_count);
    /// Never below 0.
    double height(const Vec3& point);

   private:
    const GroundMap& map_;
    Lattice lattice_;
    Recent<std::array<double, 4>> cells_;
  };

 private:
  double level_at(double x, double z, double reach) const;
  /// The lowest point of what stands near, or infinity.
  double foot_at(double x, double z, double reach) const;

  const World& world_;
  /// What is of a class of land, and what is wide and flat enough to be land.
  World land_, flats_;
  /// Of the boxes of all pieces, pressed flat.
  std::unique_ptr<BoxTree> plans_;
  Memo<double> levels_;
};

}  // namespace pfl::surveying
