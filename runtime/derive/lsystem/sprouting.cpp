#include "runtime/derive/lsystem/sprouting.h"

#include <array>
#include <cmath>

#include "runtime/base/disjoint_sets.h"
#include "runtime/geometry/point_index.h"
#include "runtime/math/transform.h"
#include "runtime/scene/line_geometry.h"

namespace pfl {
namespace {

using Index = std::uint32_t;

constexpr double anywhere = std::numeric_limits<double>::infinity();
/// The front runs from 0 at the root to 1 at the furthest tip, and on to here while the last leaves open.
constexpr double last_front = 1.2;
/// Of a line: in its widths, and for each of its segments.
constexpr double longest_piece = 3, most_pieces = 16;

/// The joints of all lines as a forest, in world space.
class Skeleton {
 public:
  struct Line {
    Index first, end;
  };

  Line add_line(std::span<const LineJoint> joints, const Mat4& frame) {
    const auto first = static_cast<Index>(points_.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
      // A straight stem has joints only at its ends, but branches leave it all the way up.
      const Vec3 from = joints[i == 0 ? 0 : i - 1].position;
      const double pieces = glm::distance(from, joints[i].position) / (longest_piece * joints[i].width + 1e-9);
      const int count = joints[i].width > 0 ? static_cast<int>(std::clamp(pieces, 1.0, most_pieces)) : 1;
      for (int piece = 1; piece <= count; ++piece)
        points_.push_back(transform_point(frame, glm::mix(from, joints[i].position, double{1} * piece / count)));
    }
    return lines_.emplace_back(first, static_cast<Index>(points_.size()));
  }

  /// Lines that start at the bottom are roots. Each other one forks from the nearest that has found its way there.
  void connect(const PointIndex& index, double size, const Budget& budget) {
    parents_.assign(points_.size(), no_id);
    ways_.assign(points_.size(), anywhere);
    double bottom = anywhere;
    for (const Line& line : lines_) bottom = std::min(bottom, points_[line.first].y);
    std::vector<Line> loose;
    for (const Line& line : lines_) {
      points_[line.first].y <= bottom + 0.002 * size ? attach(line, no_id) : loose.push_back(line);
    }
    for (double reach = 1e-6 * size; !loose.empty();) {
      budget.poll();
      const auto finds_parent = [&](const Line& line) {
        const auto parent = index.nearest(points_[line.first], reach, [&](Index i) { return ways_[i] != anywhere; });
        if (parent) attach(line, *parent);
        return parent.has_value();
      };
      if (std::erase_if(loose, finds_parent) == 0) reach *= 2;
    }
    const double longest = std::ranges::max(ways_);
    for (double& way : ways_) way = longest > 0 ? way / longest : 0;
  }

  /// Where each joint is, if none has come further than the front.
  std::vector<Vec3> points_at(double front) const {
    std::vector<Vec3> points = points_;
    for (const Index i : order_) {
      const Index parent = parents_[i];
      if (ways_[i] <= front || parent == no_id) continue;
      points[i] = ways_[parent] >= front
                      ? points[parent]
                      : glm::mix(points_[parent], points_[i], (front - ways_[parent]) / (ways_[i] - ways_[parent]));
    }
    return points;
  }

  const std::vector<Vec3>& points() const { return points_; }
  /// From the root, as a share of the longest.
  double way_to(Index joint) const { return ways_[joint]; }

 private:
  void attach(const Line& line, Index parent) {
    for (Index i = line.first; i < line.end; parent = i++) {
      parents_[i] = parent;
      ways_[i] = parent == no_id ? 0 : ways_[parent] + glm::distance(points_[parent], points_[i]);
      order_.push_back(i);
    }
  }

  std::vector<Line> lines_;
  std::vector<Vec3> points_;
  std::vector<Index> parents_;
  std::vector<double> ways_;
  /// Parents first.
  std::vector<Index> order_;
};

struct Sprig {
  Vec3 position;
  /// What it grows out of.
  Index joint = 0;
  /// For a vertex of wood, the joints that it may belong to. Leaves have none.
  Skeleton::Line line{0, 0};

  bool is_wood() const { return line.end > 0; }
};

/// The vertices of one surface.
struct Shoot {
  const Mesh* mesh;
  std::vector<Sprig> vertices;
};

Shoot read_shoot(const Geometry& geometry, const Mat4& frame, Skeleton& skeleton, const Budget& budget) {
  Shoot shoot{&geometry.mesh()};
  for (const Vec3& position : shoot.mesh->positions) shoot.vertices.push_back({transform_point(frame, position)});
  const auto* tubes = dynamic_cast<const LineGeometry*>(&geometry);
  if (!tubes) return shoot;
  std::size_t vertex = 0;
  for (CenterLine line : tubes->lines().lines) {
    const std::span<const LineJoint> joints = tubes->lines().joints_of(line);
    const Skeleton::Line added = skeleton.add_line(joints, frame);
    // The mesh has the tubes one after the other, and only making one tells how many vertices it has.
    line.first = 0;
    const std::size_t end = vertex + tube_mesh({{joints.begin(), joints.end()}, {line}}, budget).positions.size();
    for (; vertex < std::min(end, shoot.vertices.size()); ++vertex) shoot.vertices[vertex].line = added;
  }
  return shoot;
}

/// The vertices that hang together, by triangles or by lying in one place.
std::vector<Indices> islands_of(const Mesh& mesh) {
  DisjointSets sets(mesh.positions.size());
  std::map<std::array<double, 3>, Index> firsts;
  for (Index i = 0; i < mesh.positions.size(); ++i)
    sets.join(i, firsts.try_emplace({mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z}, i).first->second);
  for (const auto& [a, b, c] : mesh.triangles) {
    sets.join(a, b);
    sets.join(a, c);
  }
  return sets.sort_into_sets(indices_below(mesh.positions.size()));
}

/// A plant without lines gets an upright one, and its wood is what reaches the ground.
void add_stem(std::span<Shoot> shoots, const Bounds& bounds, Skeleton& skeleton) {
  const double ground = bounds.min.y + 0.02 * bounds.size().y;
  Bounds foot;
  for (const Shoot& shoot : shoots)
    for (const Sprig& vertex : shoot.vertices)
      if (vertex.position.y <= ground) foot.include(vertex.position);
  constexpr int steps = 32;
  std::vector<LineJoint> joints;
  for (int i = 0; i <= steps; ++i)
    joints.push_back({Vec3(foot.center().x, bounds.min.y + bounds.size().y * i / steps, foot.center().z), 0});
  const Skeleton::Line stem = skeleton.add_line(joints, Mat4(1));
  for (Shoot& shoot : shoots)
    for (const Indices& island : islands_of(*shoot.mesh))
      if (std::ranges::any_of(island, [&](Index i) { return shoot.vertices[i].position.y <= ground; }))
        for (const Index i : island) shoot.vertices[i].line = stem;
}

/// A leaf hangs from one joint as a whole: the one that it comes nearest to.
void find_joints(Shoot& shoot, const Skeleton& skeleton, const PointIndex& index, const Budget& budget) {
  for (Sprig& vertex : shoot.vertices) {
    budget.poll();
    const auto fits = [&](Index i) { return !vertex.is_wood() || (i >= vertex.line.first && i < vertex.line.end); };
    vertex.joint = index.nearest(vertex.position, anywhere, fits).value_or(0);
  }
  if (std::ranges::all_of(shoot.vertices, &Sprig::is_wood)) return;
  const auto gap = [&](Index i) {
    return glm::distance(shoot.vertices[i].position, skeleton.points()[shoot.vertices[i].joint]);
  };
  for (const Indices& island : islands_of(*shoot.mesh)) {
    const Index joint = shoot.vertices[std::ranges::min(island, {}, gap)].joint;
    for (const Index i : island)
      if (!shoot.vertices[i].is_wood()) shoot.vertices[i].joint = joint;
  }
}

/// The share of its full size that a vertex lies from its joint.
double size_at(double front, double way, bool is_wood) {
  const double age = front / last_front;
  if (is_wood) return std::max(front - way, 0.0) / (last_front - way);
  return glm::mix(0.6 * age, std::sqrt(age), glm::smoothstep(way - 0.15, way + last_front - 1, front));
}

}  // namespace

std::vector<std::vector<std::shared_ptr<const Morph>>> growth_stages(const Scene& scene,
                                                                     std::span<const ObjectId> objects,
                                                                     std::size_t count) {
  Budget& budget = scene.budget();
  Skeleton skeleton;
  std::vector<Shoot> shoots;
  Bounds bounds;
  for (const ObjectId id : objects) {
    for (const Surface& surface : scene.model(scene[id].model).surfaces) {
      budget.check_room(surface.geometry->mesh().positions.size(), count * sizeof(glm::vec3), "stages of growth");
      shoots.push_back(read_shoot(*surface.geometry, mesh_frame(scene, id), skeleton, budget));
      for (const Sprig& vertex : shoots.back().vertices) bounds.include(vertex.position);
    }
  }
  std::vector<std::vector<std::shared_ptr<const Morph>>> stages(objects.size());
  const double size = glm::length(bounds.size());
  if (bounds.is_empty() || size == 0) return stages;
  if (skeleton.points().empty()) add_stem(shoots, bounds, skeleton);
  const PointIndex index(skeleton.points());
  skeleton.connect(index, size, budget);
  for (Shoot& shoot : shoots) find_joints(shoot, skeleton, index, budget);

  for (std::size_t stage = 0; stage < count; ++stage) {
    const double front = last_front * static_cast<double>(stage) / static_cast<double>(count);
    const std::vector<Vec3> joints = skeleton.points_at(front);
    auto shoot = shoots.begin();
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const Model& model = scene.model(scene[objects[i]].model);
      const Mat3 to_mesh = glm::inverse(Mat3(mesh_frame(scene, objects[i])));
      std::vector<glm::vec3> offsets;
      for (const auto end = shoot + std::ssize(model.surfaces); shoot != end; ++shoot) {
        for (const Sprig& vertex : shoot->vertices) {
          const Vec3 arm = vertex.position - skeleton.points()[vertex.joint];
          const double share = size_at(front, skeleton.way_to(vertex.joint), vertex.is_wood());
          offsets.emplace_back(to_mesh * (joints[vertex.joint] + arm * share - vertex.position));
        }
      }
      budget.poll();
      budget.charge(offsets.size(), sizeof(glm::vec3), "stages of growth");
      stages[i].push_back(std::make_shared<const Morph>(model, std::move(offsets)));
    }
  }
  return stages;
}

}  // namespace pfl
