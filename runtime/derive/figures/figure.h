// A figure of a classic shape grammar: maximal lines and labelled points in the plane, with Stiny's algebra.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/derive/figures/element.h"
#include "runtime/derive/figures/grain.h"

namespace pfl::figures {

/// What an element may cost while its figure is rewritten: the figures before and after, their indices and the copies
/// that are sorted.
constexpr std::size_t working_bytes_per_element = 8 * sizeof(Element);

constexpr double farthest = 1e18;
/// Throws if it is not finite, or beyond that.
void check_point(const Vec2& point);

/// Immutable, and so safe to share between threads.
class Figure {
 public:
  /// No two of `maximal` may merge. `make_figure` takes any.
  explicit Figure(std::vector<Element> maximal);

  /// In the order of their ends' cells, whichever way they were given.
  const std::vector<Element>& elements() const { return elements_; }
  const Bounds& bounds() const { return bounds_; }
  const Grain& grain() const { return grain_; }
  double tolerance() const { return grain_.tolerance(); }
  /// With its index.
  std::size_t byte_size() const;

  /// The indices of the elements whose boxes come within `margin` of that one, ascending.
  std::vector<std::uint32_t> near(const Bounds& box, double margin) const;
  /// Whether an element of that kind covers all from `from` to `to`.
  bool covers(const Element& kind, const Vec2& from, const Vec2& to, double tolerance) const;

 private:
  std::vector<Element> elements_;
  Bounds bounds_;
  Grain grain_;
  /// Most figures are only a step on the way to another, and are never searched.
  mutable std::once_flag is_indexed_;
  mutable BoxIndex index_;
};

using SharedFigure = std::shared_ptr<const Figure>;

/// Merges lines that overlap or continue each other, and drops repeated points and lines of no length.
SharedFigure make_figure(std::vector<Element> elements, const Budget& budget);

SharedFigure sum(std::span<const SharedFigure> parts, const Budget& budget);
SharedFigure difference(const Figure& whole, const Figure& taken, const Budget& budget);
bool is_part(const Figure& part, const Figure& whole);
/// The plane is the ground: (x, y) is transformed as (x, 0, y).
SharedFigure transformed(const Figure& figure, const Mat4& transform, const Budget& budget);

}  // namespace pfl::figures
