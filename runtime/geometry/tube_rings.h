// Where the cross-sections of a tube lie, and how they are turned.
#pragma once

#include "runtime/geometry/tubes.h"

namespace pfl {

struct TubeRing {
  Vec3 center;
  double radius;
  /// Along the line.
  double distance;
  /// Of the ring's plane, and two axes in it that never twist about the line. All have length 1.
  Vec3 forward, right, up;
  /// A mitre is an ellipse: offsets grow by their part along this, times this.
  Vec3 stretch;
  /// The direction of the tube from here to the next ring.
  Vec3 onward;

  Vec3 radial(const Vec2& corner) const { return corner.x * right + corner.y * up; }
  Vec3 offset(const Vec3& radial) const { return radius * (radial + glm::dot(radial, stretch) * stretch); }
};

/// Directions are measured over a radius of the line and not between joints. So a leg that is shorter than the tube is
/// thick does not fold it, and one that grows from nothing changes it gradually.
class RingPlacer {
 public:
  /// Valid until the next call.
  std::span<const TubeRing> place(std::span<const LineJoint> joints, const CenterLine& line);

 private:
  Vec3 point_at(double distance, std::size_t near) const;
  Vec3 onward_from(std::size_t joint) const;
  void add_rings(std::size_t joint);
  void add_mitre(std::size_t joint, const Vec3& before, const Vec3& after, const Vec3& onward);
  void add_dome(double height);
  void carry_axes(const Vec3& across);

  std::span<const LineJoint> joints_;
  bool is_loop_ = false;
  std::vector<double> distances_;
  std::vector<TubeRing> rings_;
};

}  // namespace pfl
