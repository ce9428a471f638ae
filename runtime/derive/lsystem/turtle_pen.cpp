#include "runtime/derive/lsystem/turtle_pen.h"

#include <algorithm>

#include "runtime/geometry/mesh_builder.h"

namespace pfl::turtle {
namespace {

template <typename T>
void push_checked(std::vector<T>& items, const T& item, const Budget& budget, std::string_view what) {
  if (items.size() == items.capacity()) budget.check_room(2 * items.size(), sizeof(T), what);
  items.push_back(item);
}

/// Whether the middle one adds nothing, neither a bend nor a change of taper.
bool lies_between(const LineJoint& a, const LineJoint& b, const LineJoint& c) {
  const Vec3 first = b.position - a.position;
  const Vec3 second = c.position - b.position;
  const double along = glm::dot(first, second);
  const Vec3 across = glm::cross(first, second);
  if (along <= 0 || glm::dot(across, across) > 1e-18 * along * along) return false;
  return std::abs((b.width - a.width) * along - (c.width - b.width) * glm::dot(first, first)) <= 1e-9 * b.width * along;
}

}  // namespace

void LinePen::draw(const Stroke& stroke, std::size_t order) {
  if (stroke.from.position == stroke.to.position) return;
  const bool is_seen = stroke.from.width > 0 || stroke.to.width > 0;
  const bool touches = !open_.empty() && joints_.back().position == stroke.from.position && is_seen;
  const bool is_on_axis = !open_.empty() && open_.back().order == order;
  if (touches && is_on_axis && open_.back().ink == stroke.ink) {
    const double width = joints_.back().width;
    if (stroke.states_widths && std::abs(stroke.from.width - width) > 1e-6 * width)
      extend({stroke.from.position, glm::mix(width, stroke.from.width, stroke.share)});
    extend({stroke.to.position, stroke.share == 1 ? stroke.to.width : glm::mix(width, stroke.to.width, stroke.share)});
    open_.back().bulge = 0;
  } else {
    // What is far thinner than its parent leaves no notch to fill.
    if (touches && stroke.from.width > joints_.back().width / 2)
      open_.back().bulge = std::max(open_.back().bulge, glm::distance(stroke.from.position, stroke.to.position));
    if (is_on_axis) end_line();
    if (!is_seen) return;
    push_checked(open_, {joints_.size(), order, stroke.ink, stroke.left}, budget_, "open branches");
    extend({stroke.from.position, stroke.from.width * stroke.share});
    extend({stroke.to.position, stroke.to.width * stroke.share});
  }
  open_.back().widest = std::max({open_.back().widest, stroke.from.width, stroke.to.width});
}

void LinePen::extend(const LineJoint& joint) {
  if (joints_.size() - open_.back().first_joint >= 2 && lies_between(joints_.end()[-2], joints_.back(), joint)) {
    joints_.back() = joint;
  } else {
    push_checked(joints_, joint, budget_, "joints of lines");
  }
}

void LinePen::end_line() {
  const OpenLine& line = open_.back();
  const std::uint32_t sides = sides_ ? static_cast<std::uint32_t>(*sides_) : sides_for_width(line.widest);
  canvas_.add_line(line.ink, std::span(joints_).subspan(line.first_joint),
                   {.sides = sides, .across = line.across, .bulge = static_cast<float>(line.bulge)});
  joints_.resize(line.first_joint);
  open_.pop_back();
}

void LinePen::end_lines(std::size_t order) {
  while (!open_.empty() && open_.back().order >= order) end_line();
}

void PolygonPen::open(const Vec3& heading) {
  push_checked(open_, {corners_.size(), heading}, budget_, "open polygons");
}

void PolygonPen::add(const Vec3& corner) { push_checked(corners_, corner, budget_, "corners of polygons"); }

void PolygonPen::mark(const Vec3& corner) {
  if (open_.empty()) return;
  open_.back().has_marks = true;
  add(corner);
}

void PolygonPen::trace(const Vec3& from, const Vec3& to) {
  if (open_.empty()) return;
  if (corners_.size() == open_.back().first_corner) {
    open_.back().has_implied_start = true;
    add(from);
  }
  add(to);
}

void PolygonPen::close(const Ink& ink) {
  const OpenPolygon polygon = open_.back();
  open_.pop_back();
  const auto corners =
      std::span(corners_).subspan(polygon.first_corner + (polygon.has_implied_start && polygon.has_marks ? 1 : 0));
  Bounds bounds;
  for (const Vec3& corner : corners) bounds.include(corner);
  const double rounding = same_point_share * glm::length(bounds.size());
  outline_.clear();
  for (const Vec3& corner : corners)
    if (outline_.empty() || glm::distance(outline_.back(), corner) > rounding) outline_.push_back(corner);
  if (outline_.size() > 1 && glm::distance(outline_.front(), outline_.back()) <= rounding) outline_.pop_back();
  corners_.resize(polygon.first_corner);
  canvas_.add_polygon(ink, outline_, polygon.heading);
}

}  // namespace pfl::turtle
