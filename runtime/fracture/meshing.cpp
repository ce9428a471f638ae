#include "runtime/fracture/meshing.h"

#include <algorithm>
#include <tuple>

#include "runtime/scene/details.h"
#include "runtime/scene/overlay.h"

namespace pfl::fracture {
namespace {

using UvSets = std::vector<std::vector<glm::vec2>>;

class CutGeometry final : public LayeredGeometry {
 public:
  /// The last of the further sets is empty.
  CutGeometry(Mesh mesh, UvSets further) : mesh_(std::move(mesh)), further_(std::move(further)) {}

  const Mesh& mesh() const override { return mesh_; }
  const std::vector<glm::vec2>& further_uvs(std::size_t set) const override {
    return further_[std::min(set, further_.size()) - 1];
  }

 private:
  Mesh mesh_;
  UvSets further_;
};

/// A surface that faces were taken from.
struct Source {
  const Mesh* mesh;
  MaterialId material;
  Mat4 world;
  UvSets further;

  Source(const Scene& scene, ObjectId id, std::uint32_t index) : world(scene.world_transform(id)) {
    const Surface& surface = scene.model(scene[id].model).surfaces[index];
    const Geometry& geometry = shown_by(*surface.geometry);
    mesh = &geometry.mesh();
    material = surface.material;
    const auto* layered = dynamic_cast<const LayeredGeometry*>(&geometry);
    for (std::size_t set = 1; layered && !layered->further_uvs(set).empty(); ++set)
      further.push_back(layered->further_uvs(set));
  }

  /// Sources with the same can share a mesh.
  auto layout() const {
    return std::tuple(material, mesh->normals.empty(), mesh->uvs.empty(), mesh->colors.empty(), further.size());
  }
};

class MeshMaker {
 public:
  /// `frame` leads from the mesh to the world.
  explicit MeshMaker(const Mat4& frame) : inverse_(glm::inverse(frame)), mirrors_(glm::determinant(Mat3(frame)) < 0) {}

  /// For a source that has this mesh's frame.
  void add_triangle(const Source& source, std::uint32_t index) {
    const Triangle& old = source.mesh->triangles[index];
    Triangle triangle{};
    for (int i = 0; i < 3; ++i) {
      const auto [known, is_new] = copies_.try_emplace(old[i], vertex_count());
      if (is_new) add_blend(source, {old[i], old[i], old[i]}, Vec3(1, 0, 0), source.mesh->positions[old[i]], Mat3(1));
      triangle[i] = known->second;
    }
    mesh_.triangles.push_back(triangle);
  }

  void add_skin(const Source& source, const Face& face) {
    const Corners whole = placed_corners(*source.mesh, source.world, face.triangle);
    const Vec3 normal = area_normal(whole);
    const Mat3 turn = glm::transpose(glm::inverse(Mat3(inverse_ * source.world)));
    add_face(face, {&source, face.triangle, 0, 0, 0}, [&](const Vec3& point) {
      Vec3 weights;
      for (int i = 0; i < 3; ++i)
        weights[i] = std::max(0.0, glm::dot(area_normal({point, whole[(i + 1) % 3], whole[(i + 2) % 3]}), normal));
      add_blend(source, source.mesh->triangles[face.triangle], weights / (weights.x + weights.y + weights.z),
                transform_point(inverse_, point), turn);
    });
  }

  /// Flat, and with UVs in metres that run on over all faces in one plane.
  void add_inner(const Face& face) {
    const Vec3 normal = glm::normalize(area_normal(face.corners));
    if (!is_finite(normal)) return;
    const Vec3 right = glm::normalize(glm::cross(std::abs(normal.y) > 0.99 ? Vec3(0, 0, -1) : Vec3(0, 1, 0), normal));
    const glm::ivec3 way = glm::round(normal * 1e4);
    add_face(face, {nullptr, 0, way.x, way.y, way.z}, [&](const Vec3& point) {
      mesh_.positions.push_back(transform_point(inverse_, point));
      mesh_.normals.emplace_back(glm::normalize(glm::transpose(glm::inverse(Mat3(inverse_))) * normal));
      mesh_.uvs.emplace_back(glm::dot(point, right), glm::dot(point, glm::cross(right, normal)));
    });
  }

  std::shared_ptr<const Geometry> finish(Budget& budget) && {
    budget.charge(1, mesh_.byte_size(), "what is broken");
    further_.emplace_back();
    return std::make_shared<const CutGeometry>(std::move(mesh_), std::move(further_));
  }

 private:
  /// Faces with the same share their corners.
  using Sheet = std::tuple<const Source*, std::uint32_t, int, int, int>;

  std::uint32_t vertex_count() const { return static_cast<std::uint32_t>(mesh_.positions.size()); }

  template <typename AddVertex>
  void add_face(const Face& face, const Sheet& sheet, const AddVertex& add_vertex) {
    Triangle triangle{};
    for (int i = 0; i < 3; ++i) {
      const Vec3& point = face.corners[mirrors_ ? 2 - i : i];
      const auto [known, is_new] = corners_.try_emplace({point.x, point.y, point.z, sheet}, vertex_count());
      if (is_new) add_vertex(point);
      triangle[i] = known->second;
    }
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0])
      mesh_.triangles.push_back(triangle);
  }

  void add_blend(const Source& source, const Triangle& vertices, const Vec3& weights, const Vec3& position,
                 const Mat3& turn) {
    const glm::vec3 shares = weights;
    const auto blend = [&](const auto& channel) {
      return channel[vertices[0]] * shares.x + channel[vertices[1]] * shares.y + channel[vertices[2]] * shares.z;
    };
    const Mesh& old = *source.mesh;
    mesh_.positions.push_back(position);
    if (!old.normals.empty()) {
      const Vec3 normal = glm::normalize(turn * Vec3(blend(old.normals)));
      mesh_.normals.emplace_back(is_finite(normal) ? normal : Vec3(0, 1, 0));
    }
    if (!old.uvs.empty()) mesh_.uvs.push_back(blend(old.uvs));
    if (!old.colors.empty()) mesh_.colors.push_back(blend(old.colors));
    further_.resize(source.further.size());
    for (std::size_t set = 0; set < further_.size(); ++set) further_[set].push_back(blend(source.further[set]));
  }

  Mat4 inverse_;
  bool mirrors_;
  Mesh mesh_;
  UvSets further_;
  std::unordered_map<std::uint32_t, std::uint32_t> copies_;
  std::map<std::tuple<double, double, double, Sheet>, std::uint32_t> corners_;
};

void add_inner_surfaces(Model& model, const Faces& faces, const Mat4& frame, const Makeups& makeups, Budget& budget) {
  std::map<MaterialId, MeshMaker> makers;
  for (const Face& face : faces) {
    if (face.is_skin()) continue;
    const Makeup& makeup = makeups.at(face.object);
    const MaterialId material = face.kind == FaceKind::Lining ? makeup.lining : makeup.inner;
    makers.try_emplace(material, frame).first->second.add_inner(face);
  }
  for (auto& [material, maker] : makers) model.surfaces.push_back({std::move(maker).finish(budget), material});
}

bool shows_nothing(const Surface& surface) { return shown_by(*surface.geometry).mesh().triangles.empty(); }

}  // namespace

Model model_of(const Scene& scene, const Faces& faces, const Vec3& origin, const Makeups& makeups) {
  const Mat4 frame = translation_matrix(origin);
  std::map<std::pair<ObjectId, std::uint32_t>, Source> sources;
  std::map<decltype(std::declval<Source>().layout()), MeshMaker> makers;
  for (const Face& face : faces) {
    if (!face.is_skin()) continue;
    const Source& source =
        sources.try_emplace({face.object, face.surface}, scene, face.object, face.surface).first->second;
    makers.try_emplace(source.layout(), frame).first->second.add_skin(source, face);
  }
  Model model;
  for (auto& [layout, maker] : makers)
    model.surfaces.push_back({std::move(maker).finish(scene.budget()), std::get<0>(layout)});
  add_inner_surfaces(model, faces, frame, makeups, scene.budget());
  std::erase_if(model.surfaces, shows_nothing);
  return model;
}

Revision clearance_of(const Scene& scene, ObjectId id) {
  Revision revision;
  const std::vector<Surface>& surfaces = scene.model(scene[id].model).surfaces;
  for (std::uint32_t surface = 0; surface < surfaces.size(); ++surface)
    for (std::uint32_t i = 0; i < shown_by(*surfaces[surface].geometry).mesh().triangles.size(); ++i)
      revision.removed.emplace_hint(revision.removed.end(), surface, i);
  return revision;
}

void revise(Scene& scene, ObjectId id, const Revision& revision, const Makeups& makeups) {
  Model model = scene.model(scene[id].model);
  const Mat4 frame = scene.world_transform(id);
  for (std::uint32_t index = 0; index < model.surfaces.size(); ++index) {
    const auto first = revision.removed.lower_bound({index, 0});
    if (first == revision.removed.end() || first->first != index) continue;
    const Source source(scene, id, index);
    MeshMaker maker(frame);
    for (std::uint32_t triangle = 0; triangle < source.mesh->triangles.size(); ++triangle) {
      const bool has_area = area_normal(placed_corners(*source.mesh, frame, triangle)) != Vec3(0);
      if (has_area && !revision.removed.contains({index, triangle})) maker.add_triangle(source, triangle);
    }
    for (const Face& face : revision.added)
      if (face.is_skin() && face.surface == index) maker.add_skin(source, face);
    Surface& surface = model.surfaces[index];
    const std::shared_ptr<const Geometry> geometry = std::move(maker).finish(scene.budget());
    surface.geometry = is_overlay(surface) ? std::make_shared<const OverlayGeometry>(geometry) : geometry;
  }
  add_inner_surfaces(model, revision.added, frame, makeups, scene.budget());
  // The surfaces of a host keep their places.
  if (!scene.division(id)) std::erase_if(model.surfaces, shows_nothing);
  scene.set_model(id, model.surfaces.empty() && !scene.division(id) ? no_id : scene.intern(model));
}

}  // namespace pfl::fracture
