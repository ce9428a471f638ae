#include "runtime/io/geo/map_frame.h"

#include <cmath>

#include <GeographicLib/Geocentric.hpp>
#include <GeographicLib/TransverseMercator.hpp>

#include "runtime/base/error.h"

namespace pfl::geo {
namespace {

/// True to scale along its middle meridian, and to 12 parts in a million 30 km from it.
const GeographicLib::TransverseMercator& mercator() {
  static const GeographicLib::TransverseMercator projection(GeographicLib::Constants::WGS84_a(),
                                                            GeographicLib::Constants::WGS84_f(), 1);
  return projection;
}

/// Given where a step of one unit along each axis leads, east and north.
std::optional<double> unit_of_grid(const Vec2& first, const Vec2& second) {
  constexpr double foot = 0.3048;
  constexpr double most_stretch = 0.01;
  if (first.x <= 0 || second.y <= 0) return std::nullopt;
  for (const double unit : {1.0, foot})
    if (std::max(std::abs(glm::length(first) / unit - 1), std::abs(glm::length(second) / unit - 1)) < most_stretch)
      return unit;
  return std::nullopt;
}

}  // namespace

MapFrame::MapFrame(const Georeference& place)
    : origin_(place.origin), to_degrees_(place.crs == local_crs ? degrees_crs : place.crs, degrees_crs) {
  if (place.crs == local_crs) {
    metres_per_unit_ = 1;
    return;
  }
  const Vec2 degrees = to_degrees_.forward(origin_);
  if (!std::isfinite(degrees.x) || !(std::abs(degrees.y) <= 90))
    throw Error(fmt::format("({:.10g}, {:.10g}) is no place in {}", origin_.x, origin_.y, place.crs),
                "--crs names the projection of the coordinates, and `--crs local` takes them as plain metres");
  meridian_ = degrees.x;
  origin_northing_ = laid_flat(origin_).y;
  metres_per_unit_ = unit_of_grid(laid_flat(origin_ + Vec2(1, 0)), laid_flat(origin_ + Vec2(0, 1)));
}

Vec2 MapFrame::laid_flat(const Vec2& point) const {
  const Vec2 degrees = to_degrees_.forward(point);
  Vec2 flat(0);
  mercator().Forward(meridian_, degrees.y, degrees.x, flat.x, flat.y);
  return {flat.x, flat.y - origin_northing_};
}

Vec2 MapFrame::to_scene(const Vec2& point) const {
  const Vec2 flat = metres_per_unit_ ? (point - origin_) * *metres_per_unit_ : laid_flat(point);
  // So that neither the size of the coordinates nor a machine's trigonometry shows in the scene.
  constexpr double steps_in_a_metre = 1e5;
  return glm::round(Vec2(flat.x, -flat.y) * steps_in_a_metre) / steps_in_a_metre + 0.0;
}

Vec2 MapFrame::to_map(const Vec2& point) const {
  if (metres_per_unit_) return origin_ + Vec2(point.x, -point.y) / *metres_per_unit_;
  Vec2 degrees(0);
  mercator().Reverse(meridian_, point.x, origin_northing_ - point.y, degrees.y, degrees.x);
  return to_degrees_.backward(degrees);
}

Mat4 earth_frame_at(const Vec2& degrees) {
  Vec3 position(0);
  std::vector<double> rows(9);
  GeographicLib::Geocentric::WGS84().Forward(degrees.y, degrees.x, 0, position.x, position.y, position.z, rows);
  Mat4 frame(1);
  for (std::size_t i = 0; i < rows.size(); ++i) frame[static_cast<int>(i % 3)][static_cast<int>(i / 3)] = rows[i];
  frame[3] = Vec4(position, 1);
  return frame;
}

}  // namespace pfl::geo
