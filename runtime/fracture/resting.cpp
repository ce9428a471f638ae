#include "runtime/fracture/resting.h"

#include <algorithm>
#include <deque>
#include <set>

#include "runtime/geometry/hull.h"
#include "runtime/geometry/voronoi.h"
#include "runtime/math/portable.h"
#include "runtime/scene/class_names.h"
#include "runtime/spatial/queries.h"

namespace pfl::fracture {
namespace {

/// What is left between a shard and its support, so that the rounding of a file makes them cross nowhere.
constexpr double air = 5e-4;
/// Points this close to their support carry.
constexpr double carrying = 0.003;
/// The tangent of the steepest slope of a heap, and the cosine of the steepest that a shard lies at.
constexpr double repose = 0.65, steepest_cosine = 0.75;
/// The tangent of the steepest slope that it does not slide down, unless that is of rubble.
constexpr double friction = 0.35;

/// A shard about its centre of mass.
struct Rigid {
  /// The second are those of a simple hull.
  std::vector<Corners> faces, sides;
  Vec3 center{0};
  double radius = 0;
  /// Lays it on the side that leaves its centre lowest, which is stable.
  Mat3 laid_flat{1};

  explicit Rigid(const Shard& shard) {
    double area = 0;
    for (const Surface& surface : shard.model.surfaces) {
      const Mesh& mesh = surface.geometry->mesh();
      for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Corners& face = faces.emplace_back(placed_corners(mesh, scaling_matrix(Vec3(shard.scale)), i));
        center += point_at(face, Vec2(1.0 / 3)) * glm::length(area_normal(face));
        area += glm::length(area_normal(face));
      }
    }
    if (!std::isnormal(area)) return;
    center /= area;
    std::vector<Vec3> points;
    for (Corners& face : faces)
      for (Vec3& corner : face) radius = std::max(radius, glm::length(points.emplace_back(corner -= center)));
    const Mesh hull = simple_hull(points);
    double lowest = unlimited;
    for (std::size_t i = 0; i < hull.triangles.size(); ++i) {
      const Vec3 down = glm::normalize(area_normal(sides.emplace_back(placed_corners(hull, Mat4(1), i))));
      double height = 0;
      for (const Vec3& point : points) height = std::max(height, glm::dot(point, down));
      if (!is_finite(down) || height >= lowest) continue;
      lowest = height;
      const Vec3 x = direction_in_plane(down);
      laid_flat = glm::transpose(Mat3(x, -down, glm::cross(down, x)));
    }
  }
};

/// A point of a shard's underside, from its centre, and how far it is above what is below it.
struct Gap {
  Vec3 point;
  double height;
};

/// The triangles around a place, from a point above it, as far as they are below a ceiling.
class Bed {
 public:
  void add(const Corners& corners, const Bounds& room, bool is_underside) {
    if (!touches(corner_bounds(corners), room)) return;
    LabelledPolygon polygon{{corners[0]}, {corners[1]}, {corners[2]}};
    clip_polygon(polygon, {upwards, room.max.y});
    Bounds box;
    for (const LabelledCorner& corner : polygon) box.include(corner.point);
    if (!polygon.empty()) polygons_.push_back({std::move(polygon), box, is_underside});
  }

  /// At the corners of each overlap of a face and a triangle, seen from above: the least gap is at one of them.
  /// If it `is_exact` only that one is sure to be listed. If not, the hull stands for the shard, and the undersides
  /// of other shards are left out.
  std::vector<Gap> gaps(const Rigid& body, const Mat3& turn, bool is_exact) const {
    std::vector<Gap> found;
    double least = unlimited;
    const double slack = is_exact ? 0 : body.radius / 2;
    LabelledPolygon overlap;
    std::vector<Corners> faces = is_exact ? body.faces : body.sides;
    for (Corners& face : faces) face = {turn * face[0], turn * face[1], turn * face[2]};
    std::ranges::stable_sort(faces, {},
                             [](const Corners& face) { return std::min({face[0].y, face[1].y, face[2].y}); });
    for (const Corners& face : faces) {
      const Vec3 normal = area_normal(face);
      if (std::abs(normal.y) <= 1e-7 * glm::length(normal) || (normal.y > 0 && !is_exact)) continue;
      Bounds box = corner_bounds(face);
      const double bottom = std::exchange(box.min.y, -unlimited);
      box.max.y = unlimited;
      for (const Polygon& below : polygons_) {
        if (bottom - below.box.max.y > least + slack) break;
        if ((below.is_underside && !is_exact) || !touches(box, below.box)) continue;
        overlap = below.corners;
        for (int i = 0; i < 3 && !overlap.empty(); ++i) {
          const Vec3 out = glm::cross(face[(i + 1) % 3] - face[i], upwards) * (normal.y > 0 ? 1.0 : -1.0);
          clip_polygon(overlap, {out, glm::dot(out, face[i])});
        }
        for (const LabelledCorner& corner : overlap) {
          const double y = std::max(bottom, corner.point.y + glm::dot(normal, face[0] - corner.point) / normal.y);
          found.push_back({{corner.point.x, y, corner.point.z}, y - corner.point.y});
          least = std::min(least, found.back().height);
        }
      }
    }
    return found;
  }

  /// The highest first, as they rule out most others.
  void sort() {
    std::ranges::stable_sort(polygons_, std::greater{}, [](const Polygon& polygon) { return polygon.box.max.y; });
  }

 private:
  struct Polygon {
    LabelledPolygon corners;
    Bounds box;
    bool is_underside;
  };

  std::vector<Polygon> polygons_;
};

double least_of(std::span<const Gap> gaps) { return std::ranges::min(gaps, {}, &Gap::height).height; }

/// The point of the carrying area that is nearest to below the centre of mass, by Gilbert's iteration.
Vec3 pivot_of(std::span<const Gap> gaps) {
  const double least = least_of(gaps);
  std::vector<Vec3> feet;
  for (const Gap& gap : gaps)
    if (gap.height <= least + carrying) feet.emplace_back(gap.point.x, 0, gap.point.z);
  Vec3 pivot = feet[0];
  for (int round = 0; round < 24; ++round) {
    const Vec3 way = std::ranges::min(feet, {}, [&](const Vec3& foot) { return glm::dot(foot, pivot); }) - pivot;
    if (glm::dot(way, pivot) >= 0) break;
    pivot += way * std::min(1.0, -glm::dot(way, pivot) / glm::dot(way, way));
  }
  return pivot;
}

class Fall {
 public:
  Fall(const Shard& shard, const Terrain& terrain) : shard_(shard), terrain_(terrain), body_(shard), key_(shard.key) {}

  std::optional<Mat4> run() {
    constexpr int tries = 10;
    for (int tried = 0; tried < tries && body_.radius > 0; ++tried) {
      const Vec3 start = shard_.center + level_way(360 * draw()) * (tried * (0.04 + 0.35 * body_.radius));
      const std::optional<Vec3> spot = rolled(start + upwards * body_.radius);
      if (!spot || is_in_solid(*spot + upwards * 0.005)) continue;
      if (const auto place = laid_at(*spot); place && passes_queries(*place)) return place;
    }
    return {};
  }

 private:
  double draw() { return unit_draw(key_ = hash_combine(key_, 1)); }
  static Vec3 level_way(double degrees) { return {portable::cos(degrees), 0, portable::sin(degrees)}; }

  std::optional<PatchHit> cast(const Ray& ray) const {
    return terrain_.index.cast(ray, [&](const Patch& patch) { return counts(patch); });
  }
  bool counts(const Patch& patch) const {
    return !patch.is_point && !is_standard(terrain_.index.scene(), patch.object, {"Sky", "Cloud"});
  }

  bool is_rubble(ObjectId id) const { return is_standard(terrain_.index.scene(), id, {"Rubble"}); }

  std::optional<Vec3> below(const Vec3& point) const {
    if (const auto hit = cast({point, -upwards})) return point - upwards * hit->distance;
    return terrain_.ground ? std::optional(Vec3(point.x, *terrain_.ground, point.z)) : std::nullopt;
  }

  /// Falls, and goes on down roofs, ledges and heaps for as long as they are steep.
  std::optional<Vec3> rolled(const Vec3& start) {
    constexpr int most_steps = 40;
    constexpr int ways = 5;
    const double step = std::max(0.2, 1.4 * body_.radius);
    std::optional<Vec3> spot = below(start);
    for (int steps = 0; spot && steps < most_steps; ++steps) {
      const Vec3 from = *spot + upwards * step;
      const double first = 360 * draw();
      Vec3 lowest = *spot;
      for (int i = 0; i < ways; ++i) {
        const Vec3 way = level_way(first + 360.0 * i / ways);
        const std::optional<Vec3> next = below(from + way * step);
        if (next && next->y < lowest.y && !cast({from, way, 0, step})) lowest = *next;
      }
      const auto floor = cast({*spot + upwards * air, -upwards, 0, 2 * air});
      const bool is_on_heap = floor && is_rubble(floor->patch->object);
      if (spot->y - lowest.y < (is_on_heap ? repose : friction) * step) return spot;
      spot = lowest;
    }
    return {};
  }

  /// Between the backs of two faces.
  bool is_in_solid(const Vec3& point) const {
    const auto meets_back = [&](const Vec3& way) {
      const auto hit = cast({point, way, 0, 1});
      return hit && glm::dot(hit->normal(), way) > 0;
    };
    return std::ranges::any_of(std::array{Vec3(1, 0, 0), upwards, Vec3(0, 0, 1)},
                               [&](const Vec3& way) { return meets_back(way) && meets_back(-way); });
  }

  Bed bed_in(const Vec3& spot, const Bounds& room) const {
    // In a fixed order, as ties between them must fall the same way on every machine.
    std::vector<std::pair<std::tuple<ObjectId, std::uint32_t, std::uint32_t>, Corners>> near;
    const Bounds placed{room.min + spot, room.max + spot};
    const double reach = glm::length(room.size()) / 2 + hair;
    terrain_.index.around(placed, 0, [&](const Patch& patch) {
      if (!counts(patch)) return 0.0;
      patch.around(placed.center(), reach, [&](std::uint32_t triangle) {
        const auto [a, b, c] = patch.corners(triangle);
        const Corners corners{a - spot, b - spot, c - spot};
        if (touches(corner_bounds(corners), room)) near.push_back({{patch.object, patch.order, triangle}, corners});
        return reach;
      });
      return 0.0;
    });
    std::ranges::sort(near, {}, [](const auto& entry) { return entry.first; });
    Bed bed;
    for (const auto& [key, corners] : near)
      bed.add(corners, room, area_normal(corners).y < 0 && is_rubble(std::get<0>(key)));
    if (terrain_.ground) {
      const double far = 4 * body_.radius;
      const double y = *terrain_.ground - spot.y;
      bed.add({Vec3(-far, y, -far), Vec3(0, y, far), Vec3(far, y, -far)}, room, false);
    }
    bed.sort();
    return bed;
  }

  /// Tips it over the edge of what carries it, until it meets something else. Nothing if it would slide or fall off.
  std::optional<Mat3> tipped(const Bed& bed, Mat3 turn, double ceiling) const {
    constexpr int most_tips = 14;
    Vec3 up = upwards;
    for (int tips = 0; tips < most_tips && up.y > steepest_cosine; ++tips) {
      const std::vector<Gap> gaps = bed.gaps(body_, turn, false);
      if (gaps.empty()) return {};
      const double least = least_of(gaps);
      if (-least > ceiling) return {};
      const Vec3 pivot = pivot_of(gaps);
      if (glm::length(pivot) < 0.06 * body_.radius) return turn;
      const Vec3 way = -glm::normalize(pivot);
      double slope = 0.3;
      for (const Gap& gap : gaps)
        if (const double lever = glm::dot(gap.point - pivot, way); lever > 0 && gap.height > least + carrying)
          slope = std::min(slope, (gap.height - least) / lever);
      const Mat3 tip = axis_rotation(glm::cross(upwards, way), portable::atan2(slope, 1));
      turn = tip * turn;
      up = tip * up;
    }
    return {};
  }

  std::optional<Mat4> laid_at(const Vec3& spot) {
    const double radius = body_.radius;
    const auto roof = cast({spot + upwards * 0.005, upwards, 0, 2.5 * radius});
    const Bounds room{Vec3(-radius, -1.5 * radius, -radius),
                      Vec3(radius, roof ? roof->distance : 2.5 * radius, radius)};
    const Bounds placed{room.min + spot, room.max + spot};
    if (std::ranges::any_of(terrain_.kept_clear, [&](const Bounds& clear) { return touches(clear, placed); }))
      return {};
    const Bed bed = bed_in(spot, room);
    const auto turn = tipped(bed, axis_rotation(upwards, 360 * draw()) * body_.laid_flat, room.max.y);
    if (!turn) return {};
    const std::vector<Gap> gaps = bed.gaps(body_, *turn, true);
    // What carries its hull may lie under a hole in it.
    if (gaps.empty()) return {};
    const double lift = air - least_of(gaps);
    for (const Corners& face : body_.faces)
      for (const Vec3& corner : face)
        if (const double y = (*turn * corner).y + lift; y >= room.max.y || y <= room.min.y) return {};
    return translation_matrix(spot + upwards * lift) * Mat4(*turn) * translation_matrix(-body_.center) *
           scaling_matrix(Vec3(shard_.scale));
  }

  /// Whether the spatial queries agree that it is on something, and in no solid that its faces do not meet.
  bool passes_queries(const Mat4& place) const {
    const SceneIndex& index = terrain_.index;
    std::deque<SearchedMesh> meshes;
    Body own;
    for (const Surface& surface : shard_.model.surfaces) {
      const SearchedMesh& mesh = meshes.emplace_back(surface.geometry, index.scene().budget());
      own.patches.push_back(std::make_shared<Patch>(Patch{&mesh, place, mesh_bounds(mesh.mesh(), place)}));
      own.box.include(own.patches.back()->box);
    }
    std::set<ObjectId> near;
    index.around(own.box, 2 * air, [&](const Patch& patch) {
      if (counts(patch)) near.insert(patch.object);
      return 2 * air;
    });
    const Body corner = index.body_at(own.patches[0]->corners(0)[0]);
    bool is_carried = terrain_.ground && own.box.min.y < *terrain_.ground + 2 * air;
    for (const ObjectId id : near) {
      Body other = index.body_of(id);
      std::erase_if(other.patches, [&](const auto& patch) { return patch->object != id; });
      if (bodies_overlap(corner, other, hair)) return false;
      is_carried = is_carried || rests_on(own, other, 0.008);
    }
    return is_carried;
  }

  const Shard& shard_;
  const Terrain& terrain_;
  Rigid body_;
  std::uint64_t key_;
};

}  // namespace

std::optional<Mat4> resting_place(const Shard& shard, const Terrain& terrain) { return Fall(shard, terrain).run(); }

}  // namespace pfl::fracture
