// Joins the turtle's steps into lines, one along each axis, and its corners into polygons.
#pragma once

#include "runtime/derive/lsystem/turtle_canvas.h"

namespace pfl::turtle {

struct Stroke {
  LineJoint from, to;
  Vec3 left;
  Ink ink;
  /// Whether its two widths were both stated. If not, it starts as wide as the line that it continues.
  bool states_widths;
  /// Below 1 while it grows, which its length shows already.
  double share;
};

class LinePen {
 public:
  LinePen(Canvas& canvas, const Budget& budget, std::optional<std::int64_t> sides)
      : canvas_(canvas), budget_(budget), sides_(sides) {}

  /// `order` is the number of open branches.
  void draw(const Stroke& stroke, std::size_t order);
  /// Ends the lines of this order and above.
  void end_lines(std::size_t order);

 private:
  struct OpenLine {
    /// Its joints reach from here to those of the next, as a branch ends before its parent goes on.
    std::size_t first_joint, order;
    Ink ink;
    Vec3 across;
    double widest = 0, bulge = 0;
  };

  void extend(const LineJoint& joint);
  void end_line();

  Canvas& canvas_;
  const Budget& budget_;
  std::optional<std::int64_t> sides_;
  std::vector<OpenLine> open_;
  std::vector<LineJoint> joints_;
};

/// Polygons nest, and take no notice of branches.
class PolygonPen {
 public:
  PolygonPen(Canvas& canvas, const Budget& budget) : canvas_(canvas), budget_(budget) {}

  bool is_open() const { return !open_.empty(); }
  void open(const Vec3& heading);
  /// For `.`.
  void mark(const Vec3& corner);
  /// For `f` and `F`. A polygon without a `.` also has a corner where its first edge starts.
  void trace(const Vec3& from, const Vec3& to);
  void close(const Ink& ink);

 private:
  struct OpenPolygon {
    std::size_t first_corner;
    Vec3 heading;
    bool has_implied_start = false, has_marks = false;
  };

  void add(const Vec3& corner);

  Canvas& canvas_;
  const Budget& budget_;
  std::vector<OpenPolygon> open_;
  std::vector<Vec3> corners_, outline_;
};

}  // namespace pfl::turtle
