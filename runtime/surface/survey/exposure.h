// What a point sees of the sky and the sun, and whether it is outdoors. Rays leave from the nodes of a lattice that is
// laid on the point's plane, and a point takes its values only from the nodes that no wall parts it from.
#pragma once

#include "runtime/surface/survey/world.h"

namespace pfl::surveying {

struct Exposure {
  /// Each is the share of what the surface would get if it stood alone.
  double sky = 0, sun = 0, slanting_rain = 0;
  double outdoors = 0;
};

/// What a surface that stands alone gets of a day's sun.
double unshaded_sun(const Vec3& normal);
/// From 0 to 1: whether the sky is overhead, or a few steps away in many directions.
double outdoors_at(const World& world, const Vec3& point);
/// Whether the back of a triangle is seen, and has the weather that its front has not.
bool is_weathered_behind(const World& world, const Facet& facet);

class ExposureField {
 public:
  explicit ExposureField(const World& world) : world_(world) {}

  /// For one thread, and one piece.
  class Reader {
   public:
    /// Without `wants_sky`, only `outdoors` is worked out.
    Reader(const ExposureField& field, double spacing, bool wants_sky, std::size_t probe_count);
    Exposure at(const Spot& spot);

   private:
    /// In the coordinates of a cell, from 0 to 1.
    struct Barrier {
      Vec2 from, to;
    };
    struct Cell {
      std::array<Exposure, 4> corners;
      /// A bit for each corner.
      unsigned usable = 0;
      /// By another layer, close before it.
      bool is_covered = false;
      std::vector<Barrier> barriers;
    };
    class Plane;

    void fill(Cell& cell, const Plane& plane, const glm::ivec2& index) const;
    void find_barriers(Cell& cell, const Plane& plane, const glm::ivec2& index) const;

    const ExposureField& field_;
    bool wants_sky_;
    /// The second is for nooks that hold no node of the first.
    std::array<Lattice, 2> lattices_;
    std::array<Recent<Cell>, 2> cells_;
  };

 private:
  /// With a bit for each direction.
  struct View {
    std::uint64_t known = 0, open = 0;
    double outdoors = 0;
  };
  Exposure at_node(const Key& key, const Vec3& place, const Vec3& normal, bool wants_sky) const;

  const World& world_;
  Memo<View, 4096> views_;
};

}  // namespace pfl::surveying
