#include "runtime/io/svg/view.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/math/directions.h"
#include "runtime/math/transform.h"
#include "runtime/scene/measures.h"

namespace pfl::svg {
namespace {

/// Differences below this share of the scene's size are rounding.
constexpr double rounding = 1e-6;

std::vector<Figure> figures_of(const Scene& scene) {
  const std::vector<Mat4> worlds = world_transforms(scene);
  const std::vector<Mat4> once{Mat4(1)};
  std::vector<Figure> figures;
  for (ObjectId id = Scene::root; id != no_id; id = scene.next_in(Scene::root, id)) {
    if (scene[id].model == no_id || !is_drawn(scene[id].role)) continue;
    const auto placed = scene.placements.find(id);
    for (const Surface& surface : scene.model(scene[id].model).surfaces) {
      for (const Mat4& placement : placed == scene.placements.end() ? once : placed->second) {
        if (figures.size() == figures.capacity())
          scene.budget().check_room(figures.size(), 3 * sizeof(Figure), "shapes of a drawing");
        figures.push_back({id, &surface, worlds[id] * placement});
      }
    }
  }
  return figures;
}

/// `visit` is given each point, and the radius of the line there.
template <typename Visit>
void visit_points(const Figure& figure, const Visit& visit) {
  if (const CenterLines* lines = figure.lines()) {
    const double scale = figure.width_scale() / 2;
    for (const LineJoint& joint : lines->joints)
      visit(transform_point(figure.transform, joint.position), joint.width * scale);
  } else {
    for (const Vec3& position : figure.surface->geometry->mesh().positions)
      visit(transform_point(figure.transform, position), 0);
  }
}

/// As in glTF, so that squares and sums of the coordinates are finite too.
void check_range(const Figure& figure, const Scene& scene) {
  visit_points(figure, [&](const Vec3& point, double radius) {
    if (!(glm::length(point) + radius <= std::numeric_limits<float>::max()))
      fail("`{}` is too large or too far away to draw", printable(scene[figure.object].name));
  });
}

class PlaneFinder {
 public:
  PlaneFinder(const std::vector<Figure>& figures, const Budget& budget) : figures_(figures), budget_(budget) {}

  /// Towards the viewer. One of the world's axes, unless the scene is far flatter along another direction.
  Vec3 normal() const {
    Bounds bounds;
    each([&](const Vec3& point) { bounds.include(point); });
    if (bounds.is_empty()) return {0, 0, 1};
    const Vec3 size = bounds.size();
    const double slack = rounding * glm::length(size);
    int thinnest = 2;
    for (const int axis : {0, 1})
      if (size[axis] < size[thinnest] - slack) thinnest = axis;
    const Vec3 axis = Mat3(1)[thinnest];
    if (size[thinnest] <= slack) return axis;
    const Vec3 slanted = widest_triangle_normal(bounds.center());
    if (thickness(slanted) > size[thinnest] / 4) return axis;
    const double side = std::abs(slanted.z) > rounding   ? slanted.z
                        : std::abs(slanted.x) > rounding ? slanted.x
                                                         : slanted.y;
    const bool is_lying = std::abs(slanted.y) > 0.5;
    return (is_lying ? slanted.y : side) < 0 ? -slanted : slanted;
  }

 private:
  template <typename Visit>
  void each(const Visit& visit) const {
    for (const Figure& figure : figures_) {
      budget_.poll();
      visit_points(figure, [&](const Vec3& point, double) { visit(point); });
    }
  }

  template <typename Measure>
  Vec3 highest(const Measure& measure) const {
    Vec3 best(0);
    double most = -std::numeric_limits<double>::infinity();
    each([&](const Vec3& point) {
      if (const double value = measure(point); value > most) std::tie(best, most) = std::pair(point, value);
    });
    return best;
  }

  double thickness(const Vec3& direction) const {
    Bounds bounds;
    each([&](const Vec3& point) { bounds.include(Vec3(glm::dot(point, direction))); });
    return bounds.size().x;
  }

  Vec3 widest_triangle_normal(const Vec3& center) const {
    const Vec3 a = highest([&](const Vec3& point) { return glm::distance(point, center); });
    const Vec3 b = highest([&](const Vec3& point) { return glm::distance(point, a); });
    const Vec3 along = glm::normalize(b - a);
    const Vec3 c = highest([&](const Vec3& point) { return glm::length(glm::cross(along, point - a)); });
    return unit_or(glm::cross(along, c - a), unit_across(along, {0, 0, 1}), rounding * glm::distance(a, b));
  }

  const std::vector<Figure>& figures_;
  const Budget& budget_;
};

Mat4 to_page(const Vec3& normal) {
  const Vec3 up = unit_across(normal, std::abs(normal.y) > 1 - rounding ? Vec3(0, 0, -1) : Vec3(0, 1, 0));
  return {glm::transpose(Mat3(glm::cross(up, normal), -up, normal))};
}

}  // namespace

const CenterLines* Figure::lines() const {
  const auto* geometry = dynamic_cast<const LineGeometry*>(surface->geometry.get());
  return geometry ? &geometry->lines() : nullptr;
}

double Figure::width_scale() const {
  std::array scales{glm::length(transform[0]), glm::length(transform[1]), glm::length(transform[2])};
  std::ranges::sort(scales);
  return scales[1];
}

View view_of(const Scene& scene) {
  std::vector<Figure> figures = figures_of(scene);
  for (const Figure& figure : figures) check_range(figure, scene);
  const Mat4 page = to_page(PlaneFinder(figures, scene.budget()).normal());
  View view;
  std::vector<std::pair<double, std::size_t>> by_depth;
  for (Figure& figure : figures) {
    figure.transform = page * figure.transform;
    Bounds bounds;
    visit_points(figure, [&](const Vec3& point, double radius) {
      bounds.include(Bounds{point - Vec3(radius, radius, 0), point + Vec3(radius, radius, 0)});
    });
    view.bounds.include(bounds);
    if (!bounds.is_empty()) by_depth.emplace_back(bounds.max.z, &figure - figures.data());
  }
  // What lies in one plane keeps the order of the scene.
  const double step = std::max(rounding * glm::length(view.bounds.size()), 1e-30);
  for (auto& entry : by_depth) entry.first = std::round((entry.first - view.bounds.max.z) / step);
  std::ranges::sort(by_depth);
  for (const auto& entry : by_depth) view.figures.push_back(figures[entry.second]);
  return view;
}

}  // namespace pfl::svg
