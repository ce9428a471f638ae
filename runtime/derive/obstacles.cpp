#include "runtime/derive/obstacles.h"

#include <algorithm>
#include <cmath>

#include "runtime/derive/neighbours.h"
#include "runtime/geometry/box_index.h"
#include "runtime/scene/class_names.h"
#include "runtime/spatial/scene_index.h"

namespace pfl {
namespace {

/// A window or a door may lie so deep in its wall.
constexpr double deepest_recess = 0.5;
/// How far the pieces of a mass usually reach out of it, with their margins.
constexpr double mass_fringe = 1;

class Obstacles {
 public:
  Obstacles(const SceneIndex& index, const Site& site) : index_(index), site_(site) {}

  /// Visits those that touch a box of the world, until `visit` returns false.
  void visit_patches(const Bounds& box, const std::function<bool(const Patch&)>& visit) const {
    bool goes_on = true;
    index_.around(box, 0, [&](const Patch& patch) {
      if (goes_on && is_obstacle(index_.scene(), site_, patch)) goes_on = visit(patch);
      return goes_on ? 0 : stop_searching;
    });
  }

  /// Whether any is near the box, or over it, as the roof of a building around it would be.
  bool are_near(const Bounds& box) const {
    const Bounds world = grown(transformed(box, site_.to_world), deepest_recess);
    bool is_found = false;
    visit_patches(world, [&](const Patch&) {
      is_found = true;
      return false;
    });
    return is_found || cast(world.center(), upwards);
  }

  /// Whether a point sees the backs of a building's walls around it, or is in a recess no deeper than `recess`.
  bool enclose(const Vec3& point, const Mat3& axes, double recess) const {
    const std::optional<PatchHit> ahead = cast(point, axes[2]);
    if (!ahead && axes[2].y > -0.5) return false;
    const bool is_recess = ahead && ahead->distance < recess && !ahead->is_back(axes[2]);
    const Vec3 from = is_recess ? point + axes[2] * (ahead->distance / 2) : point;
    int back_count = ahead && ahead->is_back(axes[2]) ? 1 : 0;
    for (const Vec3& way : {axes[0], -axes[0], axes[1], -axes[1], -axes[2]}) {
      // Many buildings have no floor.
      if (way.y < -0.5 || (is_recess && way == -axes[2])) continue;
      const std::optional<PatchHit> hit = cast(from, way);
      if (!hit) return false;
      if (hit->is_back(way)) ++back_count;
    }
    return is_recess || back_count >= 2;
  }

 private:
  std::optional<PatchHit> cast(const Vec3& from, const Vec3& way) const {
    return index_.cast({from, way}, [&](const Patch& patch) { return is_obstacle(index_.scene(), site_, patch); });
  }

  const SceneIndex& index_;
  const Site& site_;
};

/// Whether it is of the roof of a house that adjoins, and reaches through the pane only by a surveyor's error.
bool is_eave(const Corners& triangle) {
  const Vec3 normal = area_normal(triangle);
  return corner_bounds(triangle).min.z > -survey_error && std::abs(normal.y) > 0.1 * glm::length(normal);
}

/// `triangle` is in the pane's frame, and `facing` is the cosine by which it looks at the pane.
void add_triangle(Cover& cover, const Pane& pane, const Corners& triangle, double facing, bool is_of_mass) {
  // The wall of a mass also yields to one that it overlaps a little, and to one that was in its place first.
  if (facing >= pane.least_facing) {
    cover.add_ring(cover.new_region(), between_depths(triangle, is_of_mass ? -survey_error : -flush, pane.box.max.z));
  } else if (-facing >= pane.least_facing) {
    cover.add_ring(cover.new_region(), between_depths(triangle, is_of_mass ? -flush : flush, pane.box.max.z));
  } else if (!is_eave(triangle)) {
    std::vector<Vec2> ends;
    add_passages(triangle, flush, ends);
    if (!ends.empty()) cover.add_line(ends[0], ends[1]);
  }
}

}  // namespace

bool is_obstacle(const Scene& scene, const Site& site, const Patch& patch) {
  if (patch.is_point) return false;
  const ObjectId classed = classed_holder(scene, patch.object);
  if (classed != no_id && is_standard(scene, classed, {"Land"})) return false;
  const auto excuses = [&](ObjectId holder) {
    // What has been built on a lot belongs to it, and still hides what is built next.
    return holder == site.host ? !is_standard(scene, holder, {"Land"})
                               : is_standard(scene, holder, {"Plant", "Vehicle", "Person", "Animal", "Sky", "Cloud"});
  };
  return find_holder(scene, patch.object, excuses) == no_id;
}

bool may_meet_scene(Worker& worker, const Piece& piece, const Bounds& box) {
  if (worker.scene.model_count() == 0) return false;
  const auto is_near = [&](const Bounds& searched) {
    bool answer = false;
    worker.with_index([&](const SceneIndex& index) { answer = Obstacles(index, *piece.site).are_near(searched); });
    return answer;
  };
  if (!piece.masses) return true;
  const Bounds fringe = grown(scope_bounds(piece.masses->form), mass_fringe);
  return !encloses(fringe, box) ||
         worker.focus.neighbours->is_near_scene(*piece.masses, [&] { return is_near(fringe); });
}

Occlusion measure_with_scene(Worker& worker, const Piece& piece, const Pane& pane, Cover& cover) {
  const Mat4 to_world = piece.site->to_world * pane.frame.matrix();
  const Mat4 to_pane = glm::inverse(to_world);
  if (!is_finite(to_pane)) return cover.measure(worker.scene.budget());
  const Mat3 axes(glm::normalize(Vec3(to_world[0])), glm::normalize(Vec3(to_world[1])),
                  glm::normalize(Vec3(to_world[2])));
  const Bounds searched = grown(pane.box, Vec3(0, 0, survey_error));
  const Bounds box = transformed(searched, to_world);
  Occlusion found = Occlusion::None;
  worker.with_index([&](const SceneIndex& index) {
    const Obstacles obstacles(index, *piece.site);
    obstacles.visit_patches(box, [&](const Patch& patch) {
      const double radius = with_slack(glm::length(box.size()) / 2);
      patch.around(box.center(), radius, [&](std::uint32_t triangle) {
        Corners corners = patch.corners(triangle);
        const double facing = -glm::dot(patch.normal(corners), axes[2]);
        for (Vec3& corner : corners) corner = transform_point(to_pane, corner);
        if (touches(corner_bounds(corners), searched))
          add_triangle(cover, pane, corners, facing, piece.masses != nullptr);
        return radius;
      });
      return true;
    });
    found = cover.measure(worker.scene.budget(), [&](const Vec2& point) {
      return obstacles.enclose(transform_point(to_world, Vec3(point, 2 * flush)), axes,
                               pane.least_facing > 1 ? 0 : deepest_recess);
    });
  });
  return found;
}

}  // namespace pfl
