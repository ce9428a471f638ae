// Between a map's coordinates and the metres of a scene.
#pragma once

#include "runtime/io/geo/reprojection.h"
#include "runtime/scene/features.h"

namespace pfl::geo {

/// A projection whose units are metres or feet on the ground is taken as it is, so that areas agree with a surveyor's.
/// Degrees, and projections that stretch as Web Mercator does, are laid flat around the origin.
class MapFrame {
 public:
  /// Throws if the projection is not known, or the origin is outside it.
  explicit MapFrame(const Georeference& place);

  /// As (x, z). Not finite for a point that is not on the earth.
  Vec2 to_scene(const Vec2& point) const;
  Vec2 to_map(const Vec2& point) const;

 private:
  Vec2 laid_flat(const Vec2& point) const;

  Vec2 origin_;
  /// Unless it has to be laid flat.
  std::optional<double> metres_per_unit_;
  Reprojection to_degrees_;
  double meridian_ = 0, origin_northing_ = 0;
};

/// From east, north and up at a longitude and latitude to the earth-centred frame of WGS 84.
Mat4 earth_frame_at(const Vec2& degrees);

}  // namespace pfl::geo
