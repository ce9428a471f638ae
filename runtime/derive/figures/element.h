// The lines and labelled points that figures are made of, and how they lie to each other.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "runtime/geometry/box_index.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/math/planar.h"

namespace pfl::figures {

inline Bounds box_around(const Vec2& a, const Vec2& b) { return {Vec3(glm::min(a, b), 0), Vec3(glm::max(a, b), 0)}; }

struct Element {
  /// The same for a point.
  Vec2 from, to;
  std::string label;
  bool is_point = false;

  double length() const { return glm::distance(from, to); }
  Vec2 direction() const { return glm::normalize(to - from); }
  Bounds box() const { return box_around(from, to); }
  double distance_to(const Vec2& point) const { return distance_to_segment(point, from, to); }
  /// Elements of different kinds never merge, erase or match each other.
  bool is_kind_of(const Element& other) const { return is_point == other.is_point && label == other.label; }
};

/// Whether the ends of each line are on opposite sides of the other.
inline bool crosses(const Element& a, const Element& b) {
  const auto separates = [](const Element& line, const Element& other) {
    return wedge(line.to - line.from, other.from - line.from) * wedge(line.to - line.from, other.to - line.from) < 0;
  };
  return separates(a, b) && separates(b, a);
}

inline bool meets(const Element& a, const Element& b, double tolerance) {
  return crosses(a, b) || std::min({a.distance_to(b.from), a.distance_to(b.to), b.distance_to(a.from),
                                    b.distance_to(a.to)}) <= tolerance;
}

/// Of two lines. The longer one decides, as its direction suffers less from rounding.
inline bool are_collinear(const Element& a, const Element& b, double tolerance) {
  const bool a_is_longer = a.length() >= b.length();
  const Element& longer = a_is_longer ? a : b;
  const Element& shorter = a_is_longer ? b : a;
  const Vec2 direction = longer.direction();
  return std::abs(wedge(direction, shorter.from - longer.from)) <= tolerance &&
         std::abs(wedge(direction, shorter.to - longer.from)) <= tolerance;
}

}  // namespace pfl::figures
