// Seeded random outlines, to make forms of and to put roofs on.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include "runtime/geometry/outline_rings.h"
#include "runtime/math/portable.h"

namespace pfl::test {

/// The standard distributions differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11U) / 0x1p53;
  }
  int below(int count) { return static_cast<int>(between(0, count)); }

 private:
  std::mt19937_64 engine_;
};

inline Vec2 turned(const Vec2& point, double angle) {
  return point * portable::cos(angle) + Vec2(-point.y, point.x) * portable::sin(angle);
}

inline Outline star(Dice& dice, int corners, double least_radius = 3) {
  Ring ring;
  for (int i = 0; i < corners; ++i)
    ring.push_back(turned({dice.between(least_radius, 10), 0}, (i + dice.between(0, 0.7)) * 360 / corners));
  return {{ring}};
}

inline Outline regular(int corners) {
  Ring ring;
  for (int i = 0; i < corners; ++i) ring.push_back(turned({10, 0}, i * 360.0 / corners));
  return {{ring}};
}

/// Cells of 2 by 2 that hang together by their sides, with a point at each cell's corner. Holes may touch.
inline Outline cells(Dice& dice, int side) {
  using Point = std::pair<int, int>;
  const std::array<Point, 4> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  std::set<Point> taken;
  Point at{side / 2, side / 2};
  for (int i = 0; i < 2 * side * side; ++i) {
    taken.insert(at);
    int& coordinate = dice.below(2) == 0 ? at.first : at.second;
    coordinate = std::clamp(coordinate + 2 * dice.below(2) - 1, 0, side - 1);
  }
  std::set<std::pair<Point, Point>> edges;
  for (const auto& [x, y] : taken)
    for (std::size_t i = 0; i < 4; ++i) {
      const Point from{x + corners[i].first, y + corners[i].second};
      const Point to{x + corners[(i + 1) % 4].first, y + corners[(i + 1) % 4].second};
      if (edges.erase({to, from}) == 0) edges.insert({from, to});
    }
  Outline outline;
  while (!edges.empty()) {
    Ring& ring = outline.rings.emplace_back();
    for (auto edge = edges.begin(); edge != edges.end();) {
      const auto [from, to] = *edge;
      ring.emplace_back(2 * from.first, 2 * from.second);
      edges.erase(edge);
      const Point ahead{to.first - from.first, to.second - from.second};
      // Right first, which keeps a hole apart from what it touches.
      for (const Point& step : {Point{ahead.second, -ahead.first}, ahead, Point{-ahead.second, ahead.first}}) {
        edge = edges.find({to, {to.first + step.first, to.second + step.second}});
        if (edge != edges.end()) break;
      }
      if (Vec2(2 * to.first, 2 * to.second) == ring.front()) break;
    }
  }
  return outline;
}

/// Turned as a whole, and with each point moved by up to `noise`. Points that were one stay one.
inline Outline jittered(Outline outline, Dice& dice, double noise) {
  const double angle = dice.between(0, 360);
  std::map<std::pair<double, double>, Vec2> moves;
  for (Ring& ring : outline.rings)
    for (Vec2& point : ring) {
      const Vec2 move{dice.between(-noise, noise), dice.between(-noise, noise)};
      point = turned(point, angle) + moves.try_emplace({point.x, point.y}, move).first->second;
    }
  return outline;
}

}  // namespace pfl::test
