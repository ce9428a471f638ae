// Which selectors fit a face, an edge or a vertex.
#pragma once

#include <bitset>

#include "runtime/geometry/form.h"

namespace pfl {

/// What is within half a degree of level or upright counts as that.
constexpr double level_sine = 0.0087;

class SelectorSet {
 public:
  SelectorSet() = default;
  explicit SelectorSet(Selector selector) { add(selector); }

  void add(Selector selector) { bits_.set(static_cast<std::size_t>(selector)); }
  void add(const SelectorSet& others) { bits_ |= others.bits_; }
  /// `All` is in each set, and `Side` in each that has no `Top`, `Bottom` or trim.
  bool has(Selector selector) const;
  std::optional<std::size_t> first_of(std::span<const Selector> selectors) const;

 private:
  std::bitset<selector_names.size()> bits_;
};

/// The directions that selectors go by. All are in the form's frame, and of length 1.
class Compass {
 public:
  Compass(const Form& form, const Streets& streets);

  const Vec3& up() const { return up_; }
  const Vec3& front() const { return front_; }
  /// The sides of the form that something faces.
  SelectorSet sides(const Vec3& outwards) const;
  /// Those, and how steep a face with that normal is; or else its trim alone.
  SelectorSet of_face(const Vec3& normal, Trim trim = Trim::None) const;
  /// An edge with a face on its left, and none on its right.
  SelectorSet of_border(const Vec3& direction, const Vec3& normal) const;
  /// An edge between two faces.
  SelectorSet of_fold(const Vec3& direction, const Vec3& left_normal, const Vec3& right_normal) const;
  /// An end of a form that is an edge.
  SelectorSet of_end(const Vec3& outwards) const { return sides(outwards, Vec3(0, 0, -1)); }
  /// How steep an edge is.
  SelectorSet of_line(const Vec3& direction) const;

 private:
  SelectorSet sides(const Vec3& outwards, const Vec3& front) const;
  bool is_roof_slope(const Vec3& normal) const;
  bool is_level(const Vec3& direction) const;
  bool is_upright(const Vec3& direction) const;

  const Mat3& axes_;
  const Streets& streets_;
  Vec3 up_;
  /// At right angles to the scope's y.
  Vec3 front_{0, 0, -1};
};

}  // namespace pfl
