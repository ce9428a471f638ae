// The way a turtle faces, and how it turns.
#pragma once

#include "runtime/math/vectors.h"

namespace pfl::turtle {

struct Angle {
  double cosine = 1, sine = 0;

  static Angle of(double degrees);
  Angle times_sign(double sign) const { return {cosine, sign * sine}; }
};

/// Three axes of length 1. Each turn changes only two of them, so a roll keeps a line exactly straight.
struct Bearing {
  Vec3 heading{0, 1, 0}, left{-1, 0, 0}, up{0, 0, 1};

  void turn_left(const Angle& angle) { rotate(heading, left, angle); }
  void pitch_up(const Angle& angle) { rotate(heading, up, angle); }
  void roll_left(const Angle& angle) { rotate(up, left, angle); }

  /// Turns `share` of the shortest way to a direction of length 1.
  void aim(const Vec3& direction, double share);
  /// Rolls `share` of the way that brings `up` nearest to a direction. Does nothing while it heads along that.
  void roll_towards(const Vec3& direction, double share);
  /// Turns towards `pull`, by as many radians as its part across the heading is long.
  void bend(const Vec3& pull);

  /// With y along the heading and z along `up`.
  Mat3 axes() const { return {-left, heading, up}; }

 private:
  static void rotate(Vec3& from, Vec3& towards, const Angle& angle) {
    const Vec3 turned = angle.cosine * from + angle.sine * towards;
    towards = angle.cosine * towards - angle.sine * from;
    from = turned;
  }
  void head_along(const Vec3& direction);
};

}  // namespace pfl::turtle
