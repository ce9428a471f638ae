#include "runtime/derive/site.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/polyhedron_faces.h"
#include "runtime/geometry/welding.h"
#include "runtime/scene/class_names.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

/// Reveals, frames and trim lie within this of the plane of their wall.
constexpr double relief = 0.6;
/// Cracks of this width between the modules of a wall or floor are closed.
constexpr double crack = 0.01;

/// A triangle in the world.
struct Facet {
  Corners corners;
  Vec3 normal;
  double area;
  /// Whether it is of the surface itself, rather than of a window in it or a house on it.
  bool is_own;
};

struct Plane {
  Vec3 point, normal;
  double area = 0;
  /// The middles of its largest triangles.
  std::vector<Vec3> samples;
};

/// The largest first.
std::vector<Facet> facets_of(const Scene& scene, const Body& body) {
  std::size_t count = 0;
  for (const auto& patch : body.patches) count += patch->triangle_count();
  scene.budget().check_room(count, 4 * sizeof(Facet), "the surface to spawn on");
  std::vector<Facet> facets;
  const ObjectId owner = classed_holder(scene, body.object);
  const bool is_facade = is_standard(scene, body.object, {"Facade"});
  body.for_each_triangle([&](const Patch& patch, const Corners& corners) {
    const ObjectId holder = classed_holder(scene, patch.object);
    const bool is_own = holder == owner || (is_facade && is_standard(scene, holder, {"Wall"}));
    if (const double area = glm::length(area_normal(corners)) / 2; std::isnormal(area))
      facets.push_back({corners, patch.normal(corners), area, is_own});
  });
  if (std::ranges::none_of(facets, &Facet::is_own))
    for (Facet& facet : facets) facet.is_own = true;
  std::ranges::stable_sort(facets, std::greater(), &Facet::area);
  return facets;
}

bool lies_in(const Facet& facet, const Plane& plane, double tolerance) {
  return std::ranges::all_of(facet.corners, [&](const Vec3& corner) {
    return std::abs(glm::dot(corner - plane.point, plane.normal)) <= tolerance;
  });
}

/// Of the surface's own triangles whose normals pass the test. The largest first.
std::vector<Plane> planes_of(std::span<const Facet> facets, const std::function<bool(const Vec3&)>& counts) {
  constexpr std::size_t most_planes = 256;
  constexpr std::size_t most_samples = 16;
  std::vector<Plane> planes;
  for (const Facet& facet : facets) {
    if (!facet.is_own || !counts(facet.normal)) continue;
    auto plane = std::ranges::find_if(planes, [&](const Plane& known) {
      return glm::dot(known.normal, facet.normal) > 0.99 && lies_in(facet, known, crack);
    });
    if (plane == planes.end() && planes.size() == most_planes) continue;
    if (plane == planes.end()) plane = planes.insert(plane, {facet.corners[0], facet.normal});
    plane->area += facet.area;
    if (plane->samples.size() < most_samples) plane->samples.push_back(point_at(facet.corners, Vec2(1.0 / 3)));
  }
  std::ranges::stable_sort(planes, std::greater(), &Plane::area);
  return planes;
}

/// From 0 to 1. By the root, so that a wall along an alley is still an outer one.
double room_before(const SceneIndex& index, const Plane& plane) {
  constexpr double horizon = 50;
  double room = 0;
  for (const Vec3& sample : plane.samples) {
    const auto hit = index.cast({sample, plane.normal, crack, horizon}, [](const Patch&) { return true; });
    // From inside a building, one sees the backs of its other walls.
    const bool is_indoors = hit && hit->is_back(plane.normal);
    room += std::sqrt(hit ? hit->distance / horizon : 1) / (is_indoors ? 4 : 1);
  }
  return room / static_cast<double>(plane.samples.size());
}

/// The upright plane that is large and has room before it.
std::optional<Plane> outer_plane(const SceneIndex& index, const Body& body, std::span<const Facet> facets) {
  const std::vector<Plane> planes = planes_of(facets, [](const Vec3& normal) { return std::abs(normal.y) < 0.5; });
  const Vec3 front = front_of(index, body);
  std::optional<Plane> best;
  double best_score = 0;
  for (const Plane& plane : planes) {
    if (plane.area < planes[0].area / 8) break;
    const double score = plane.area * room_before(index, plane) * (1 + glm::dot(plane.normal, front) / 10);
    if (score > best_score) std::tie(best, best_score) = std::pair(plane, score);
  }
  // Files hold floats, in which few walls are quite upright or square to the axes.
  if (best)
    best->normal = glm::normalize(glm::mix(best->normal, Vec3(0), glm::lessThan(glm::abs(best->normal), Vec3(1e-5))));
  return best;
}

/// The level plane of most of what looks that way, or if it is uneven the one through its lowest point.
std::optional<Plane> level_plane(std::span<const Facet> facets, const Vec3& normal) {
  double area = 0;
  std::optional<Vec3> lowest;
  for (const Facet& facet : facets) {
    if (!facet.is_own) continue;
    area += facet.area * std::max(0.0, glm::dot(facet.normal, normal));
    for (const Vec3& corner : facet.corners)
      if (!lowest || corner.y < lowest->y) lowest = corner;
  }
  const auto planes = planes_of(facets, [&](const Vec3& other) { return glm::dot(other, normal) > 0.9999; });
  if (!planes.empty() && planes[0].area > area / 3) return Plane{planes[0].point, normal};
  return lowest ? std::optional(Plane{*lowest, normal}) : std::nullopt;
}

/// With x along the ground and z out of the plane.
Frame frame_on(const Plane& plane, const Mat4& to_world) {
  const Mat4 to_site = glm::inverse(to_world);
  const Vec3 out = glm::normalize(plane.normal * Mat3(to_world));
  Vec3 along = glm::cross(glm::normalize(Mat3(to_site) * upwards), out);
  if (glm::length(along) < 1e-6)
    along = std::abs(out.x) < 0.9 ? Vec3(1, 0, 0) - out * out.x : Vec3(0, 0, 1) - out * out.z;
  along = glm::normalize(along);
  return {transform_point(to_site, plane.point), Mat3(along, glm::cross(out, along), out)};
}

/// What the triangles cover of the plane, seen along its normal. Nothing if that has no area.
std::optional<Form> flattened(std::span<const Facet> facets, const Plane& plane, const Mat4& to_world,
                              const Budget& budget) {
  const Frame frame = frame_on(plane, to_world);
  const Mat4 to_frame = glm::inverse(to_world * frame.matrix());
  std::vector<Vec2> corners;
  for (const Facet& facet : facets)
    for (const Vec3& corner : facet.corners) corners.emplace_back(transform_point(to_frame, corner));
  const std::vector<Outline> outlines = welded(corners, crack * glm::length(Vec3(to_frame[0])), budget);
  if (outlines.empty()) return std::nullopt;

  // A level shape has the axes of a `rect`.
  const bool is_level = std::abs(plane.normal.y) > 1 - 1e-9;
  const double up = plane.normal.y > 0 ? 1 : -1;
  const Mat3 turn = is_level ? Mat3(Vec3(1, 0, 0), Vec3(0, 0, up), Vec3(0, -up, 0)) : Mat3(1);
  Polyhedron sheet;
  for (const Outline& outline : outlines) sheet.faces.push_back(face_of(outline, {Vec3(0), glm::transpose(turn)}));
  return refitted({.frame = {frame.origin, frame.axes * turn}}, std::move(sheet));
}

/// Chooses the plane, and drops the triangles that have no part in its outline. Nothing if the object is not flat.
std::optional<Plane> main_plane(const SceneIndex& index, const Body& body, std::vector<Facet>& facets) {
  const auto is_a = [&](std::initializer_list<std::string_view> names) {
    return is_standard(index.scene(), body.object, names);
  };
  if (is_a({"Land", "Floor", "Ceiling"})) {
    std::erase_if(facets, [](const Facet& facet) { return !facet.is_own; });
    return level_plane(facets, is_a({"Ceiling"}) ? -upwards : upwards);
  }
  if (is_a({"Facade", "Wall", "Window", "Door", "Fence"})) {
    if (const std::optional<Plane> plane = outer_plane(index, body, facets)) {
      std::erase_if(facets, [&](const Facet& facet) { return !lies_in(facet, *plane, relief); });
      return plane;
    }
  }
  const Plane first{facets[0].corners[0], facets[0].normal};
  const bool is_sheet = std::ranges::all_of(facets, [&](const Facet& facet) { return lies_in(facet, first, 1e-4); });
  return is_sheet ? std::optional(first) : std::nullopt;
}

}  // namespace

Form form_of_object(const SceneIndex& index, ObjectId id, const Mat4& to_world) {
  const Mat4 to_site = glm::inverse(to_world);
  if (!is_finite(to_site)) fail("nothing can be spawned below an object whose scale is 0");
  const Body body = index.body_of(id);
  std::vector<Facet> facets = facets_of(index.scene(), body);
  std::optional<Form> form;
  if (const auto plane = facets.empty() ? std::nullopt : main_plane(index, body, facets)) {
    form = flattened(facets, *plane, to_world, index.scene().budget());
  } else if (!facets.empty()) {
    Mesh whole;
    for (const auto& patch : body.patches) append_mesh(whole, patch->source->mesh(), to_site * patch->transform);
    form = form_of_mesh(whole);
  }
  if (!form)
    throw Error(fmt::format("\"{}\" has no surface to spawn on", index.scene()[id].name),
                "give `on` an object with a mesh, or a shape such as `rect(8, 12)`");
  return *form;
}

}  // namespace pfl
