// How a left side is put in register with a figure: the few of its elements that fix a similarity once each has a
// partner.
//
// Given the turn, the scale and the shift are three unknowns. A line that must lie along its partner gives one linear
// equation in them, and a point gives two. So lines need not end, or even meet, where those of the left side do.
#pragma once

#include <optional>

#include "runtime/derive/figures/figure.h"
#include "runtime/math/planar.h"

namespace pfl::figures {

/// What a match may do to the left side. Without `translate` the origin stays; without `rotate` the only mirror is the
/// y axis.
struct Freedoms {
  bool translate = true, rotate = true, reflect = true, scale = true;
};

/// Mirrors x, turns, scales and shifts, in that order.
struct Similarity {
  bool is_mirrored = false;
  /// The cosine and the sine.
  Vec2 turn{1, 0};
  double scale = 1;
  Vec2 shift{0};

  Vec2 oriented(const Vec2& point) const { return turned({is_mirrored ? -point.x : point.x, point.y}, turn); }
  Vec2 operator()(const Vec2& point) const { return oriented(point) * scale + shift; }
  /// On the ground, and scaling heights too.
  Mat4 matrix() const;
};

class Registration {
 public:
  struct Anchor {
    const Element* element;
    /// An earlier anchor that it meets, so that its partner must meet that one's.
    std::optional<std::size_t> meets;
  };

  /// Chooses anchors that have few candidates in `figure`. Throws if `left` could match in endlessly many ways.
  Registration(const Figure& left, const Figure& figure, const Freedoms& freedoms);

  /// Three at most.
  const std::vector<Anchor>& anchors() const { return anchors_; }
  /// Appends the allowed similarities that put each anchor in line with its partner.
  void solve(std::span<const Element* const> partners, std::vector<Similarity>& found) const;

 private:
  /// Of the equations so far.
  struct Knowledge;

  Knowledge knowing(Knowledge before, const Element& element) const;
  std::optional<Anchor> next_anchor(const Knowledge& known, const Figure& figure) const;
  std::optional<Vec2> turn_for(std::span<const Element* const> partners, bool is_mirrored) const;
  Similarity placed(Similarity similarity, std::span<const Element* const> partners) const;

  const Figure& left_;
  Freedoms freedoms_;
  /// The equations are about offsets from this, in units of this, to keep them well conditioned.
  Vec2 center_{0};
  double size_ = 1;
  std::vector<Anchor> anchors_;
  /// Which three of the equations, in the order that they arise, are solved.
  std::vector<std::size_t> solved_;
};

}  // namespace pfl::figures
