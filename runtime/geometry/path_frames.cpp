#include "runtime/geometry/path_frames.h"

#include <algorithm>

#include "runtime/math/portable.h"

namespace pfl {
namespace {

/// Mirroring in the mitre's plane moves the cross axes as the smallest rotation between the two legs does.
PathFrame carried(const PathFrame& frame, const Vec3& forward) {
  const Vec3 right = glm::reflect(frame.right, glm::normalize(frame.forward + forward));
  const Vec3 up = glm::normalize(glm::cross(right, forward));
  return {glm::cross(forward, up), up, forward};
}

bool is_vertical(const PathFrame& leg) { return glm::length(Vec2(leg.forward.x, leg.forward.z)) < 1e-9; }

}  // namespace

PathFrame PathFrame::rolled(double degrees) const {
  const double cosine = portable::cos(degrees);
  const double sine = portable::sin(degrees);
  return {across({cosine, sine}), across({-sine, cosine}), forward};
}

PathFrames path_frames(std::span<const Vec3> path) {
  std::vector<PathFrame> legs(path.size() - 1);
  for (std::size_t i = 0; i < legs.size(); ++i) legs[i].forward = glm::normalize(path[i + 1] - path[i]);

  const auto leaning = std::ranges::find_if_not(legs, is_vertical);
  const auto first = leaning == legs.end() ? 0 : static_cast<std::size_t>(leaning - legs.begin());
  const Vec3 up = leaning == legs.end() ? Vec3(0, 0, 1) : Vec3(0, 1, 0);
  legs[first].right = glm::normalize(glm::cross(legs[first].forward, up));
  legs[first].up = glm::cross(legs[first].right, legs[first].forward);
  for (std::size_t i = first; i > 0; --i) legs[i - 1] = carried(legs[i], legs[i - 1].forward);
  for (std::size_t i = first + 1; i < legs.size(); ++i) legs[i] = carried(legs[i - 1], legs[i].forward);

  if (path.front() != path.back()) return {std::move(legs)};
  const PathFrame arrived = carried(legs.back(), legs.front().forward);
  const Vec3& wanted = legs.front().right;
  const double roll = portable::atan2(glm::dot(wanted, arrived.up), glm::dot(wanted, arrived.right));
  return {std::move(legs), roll};
}

}  // namespace pfl
