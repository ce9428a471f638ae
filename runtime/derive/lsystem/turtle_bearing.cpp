#include "runtime/derive/lsystem/turtle_bearing.h"

#include <numbers>

#include "runtime/math/directions.h"
#include "runtime/math/portable.h"

namespace pfl::turtle {

Angle Angle::of(double degrees) { return {portable::cos(degrees), portable::sin(degrees)}; }

void Bearing::head_along(const Vec3& direction) {
  up = unit_across(direction, carried(up, heading, direction));
  heading = direction;
  left = glm::cross(up, heading);
}

void Bearing::aim(const Vec3& direction, double share) {
  if (share == 1) {
    head_along(direction);
    return;
  }
  const Vec3 aside = unit_across(heading, direction);
  const Angle angle = Angle::of(share * portable::atan2(glm::dot(direction, aside), glm::dot(direction, heading)));
  head_along(glm::normalize(angle.cosine * heading + angle.sine * aside));
}

void Bearing::roll_towards(const Vec3& direction, double share) {
  const Vec2 across(glm::dot(direction, up), glm::dot(direction, left));
  const double length = glm::length(across);
  if (length < 1e-9) return;
  roll_left(share == 1 ? Angle{across.x / length, across.y / length}
                       : Angle::of(share * portable::atan2(across.y, across.x)));
}

void Bearing::bend(const Vec3& pull) {
  const Vec3 across = pull - glm::dot(pull, heading) * heading;
  const double radians = glm::length(across);
  if (radians < 1e-12) return;
  const Angle angle = Angle::of(radians * (180 / std::numbers::pi));
  head_along(glm::normalize(angle.cosine * heading + (angle.sine / radians) * across));
}

}  // namespace pfl::turtle
