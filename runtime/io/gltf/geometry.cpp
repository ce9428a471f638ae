#include "runtime/io/gltf/geometry.h"

#include <algorithm>

#include "runtime/io/context.h"
#include "runtime/io/gltf/primitive.h"
#include "runtime/io/gltf/trs.h"
#include "runtime/math/transform.h"

namespace pfl::gltf {
namespace {

template <typename T>
std::vector<T> to_vectors(const std::optional<Values>& values, const Vec4& filler = Vec4(0)) {
  std::vector<T> vectors(values ? values->count() : 0);
  for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] = T(values->at(i, filler));
  return vectors;
}

template <typename T>
void morph(std::vector<T>& vectors, const File& file, const Json& target, std::string_view name, double weight) {
  if (weight == 0 || vectors.empty() || !target.has(name)) return;
  const Values offsets = read_accessor(file, target.size(name));
  if (offsets.count() != vectors.size()) fail("a morph target has another length than its Draco data");
  for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] += T(offsets.at(i) * weight);
}

void skin(Mesh& mesh, const PrimitiveReader& reader, std::span<const Mat4> joints) {
  std::vector<std::pair<Values, Values>> sets;
  while (true) {
    auto indices = reader.attribute(fmt::format("JOINTS_{}", sets.size()));
    auto weights = reader.attribute(fmt::format("WEIGHTS_{}", sets.size()));
    if (!indices || !weights) break;
    sets.emplace_back(std::move(*indices), std::move(*weights));
  }
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    Mat4 blend(0);
    for (const auto& [indices, weights] : sets) {
      for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
        if (weights.numbers[i] == 0) continue;
        const double joint = indices.numbers[i];
        const bool exists = joint >= 0 && joint < static_cast<double>(joints.size());
        if (!exists) fail("the joint index {} is out of range: the skin has {} joints", joint, joints.size());
        blend += joints[static_cast<std::size_t>(joint)] * weights.numbers[i];
      }
    }
    if (blend[3].w == 0) continue;
    blend /= blend[3].w;
    mesh.positions[vertex] = transform_point(blend, mesh.positions[vertex]);
    if (!mesh.normals.empty()) mesh.normals[vertex] = Mat3(blend) * Vec3(mesh.normals[vertex]);
  }
}

/// Exporters leave these at degenerate faces, where they are not seen, so they are no reason to refuse a file.
template <typename Vector>
void replace_what_is_not_finite(std::vector<Vector>& vectors, float neutral) {
  for (Vector& vector : vectors)
    for (int i = 0; i < Vector::length(); ++i)
      if (!std::isfinite(vector[i])) vector[i] = neutral;
}

}  // namespace

FileGeometry::FileGeometry(std::shared_ptr<const File> file, Index mesh, Index primitive,
                           std::shared_ptr<const Pose> pose)
    : file_(std::move(file)), mesh_index_(mesh), primitive_index_(primitive), pose_(std::move(pose)) {}

const Json& FileGeometry::primitive() const {
  return file_->entry("meshes", mesh_index_)["primitives"].items()[primitive_index_];
}

const Mesh& FileGeometry::mesh() const {
  const std::lock_guard lock(mutex_);
  if (!mesh_) {
    mesh_ = within(file_->name, [&] {
      return within("meshes", mesh_index_, [&] { return std::make_unique<const Mesh>(decode()); });
    });
  }
  return *mesh_;
}

const std::vector<glm::vec2>& FileGeometry::further_uvs(std::size_t set) const {
  const std::lock_guard lock(mutex_);
  if (!further_uvs_.contains(set)) {
    within(file_->name, [&] {
      auto uvs = to_vectors<glm::vec2>(PrimitiveReader(*file_, primitive()).attribute(fmt::format("TEXCOORD_{}", set)));
      file_->budget->charge(uvs.size(), sizeof(glm::vec2), "its data");
      replace_what_is_not_finite(uvs, 0);
      further_uvs_[set] = std::move(uvs);
    });
  }
  return further_uvs_[set];
}

std::shared_ptr<const Geometry> FileGeometry::rescaled(double factor) const {
  auto copy = std::make_shared<FileGeometry>(file_, mesh_index_, primitive_index_, pose_);
  copy->metres_per_unit_ = metres_per_unit_ * factor;
  return copy;
}

std::shared_ptr<const Geometry> FileGeometry::in_pose(std::shared_ptr<const Pose> pose) const {
  auto copy = std::make_shared<FileGeometry>(file_, mesh_index_, primitive_index_, std::move(pose));
  copy->metres_per_unit_ = metres_per_unit_;
  return copy;
}

Mesh FileGeometry::decode() const {
  const PrimitiveReader reader(*file_, primitive());
  // An accessor without data can claim any count, and the positions are held twice before the mesh is charged for.
  file_->budget->check_room(reader.vertex_count(), 2 * sizeof(Vec3), "its data");
  Mesh mesh{.positions = to_vectors<Vec3>(reader.attribute("POSITION")),
            .normals = to_vectors<glm::vec3>(reader.attribute("NORMAL")),
            .uvs = to_vectors<glm::vec2>(reader.attribute("TEXCOORD_0")),
            .colors = to_vectors<glm::vec4>(reader.attribute("COLOR_0"), Vec4(1)),
            .triangles = reader.triangles()};
  file_->budget->charge(mesh.byte_size(), 1, "its data");

  const bool has_own_weights = pose_ && file_->nodes[pose_->node].others().has("weights");
  std::vector<double> weights =
      (has_own_weights ? file_->nodes[pose_->node].others() : file_->entry("meshes", mesh_index_)).numbers("weights");
  if (pose_ && !pose_->weights.empty()) weights = pose_->weights;
  const auto targets = primitive()["targets"].items();
  for (std::size_t i = 0; i < std::min(weights.size(), targets.size()); ++i) {
    file_->budget->poll();
    morph(mesh.positions, *file_, targets[i], "POSITION", weights[i]);
    morph(mesh.normals, *file_, targets[i], "NORMAL", weights[i]);
  }
  if (pose_ && !pose_->joints.empty()) skin(mesh, reader, pose_->joints);

  for (Vec3& position : mesh.positions) {
    position *= metres_per_unit_;
    if (!is_finite(position)) fail("a vertex has a position that is not finite");
  }
  replace_what_is_not_finite(mesh.normals, 0);
  replace_what_is_not_finite(mesh.uvs, 0);
  replace_what_is_not_finite(mesh.colors, 1);
  for (glm::vec3& normal : mesh.normals)
    if (const float length = glm::length(normal); length > 0) normal /= length;
  return mesh;
}

std::vector<Mat4> node_worlds(const File& file, const std::map<Index, Mat4>& posed) {
  std::vector<Mat4> worlds(file.nodes.size());
  std::vector<Index> pending;
  for (Index index = 0; index < file.nodes.size(); ++index)
    if (file.nodes[index].parent == no_id) pending.push_back(index);
  while (!pending.empty()) {
    const Index index = pending.back();
    pending.pop_back();
    const Node& node = file.nodes[index];
    const Mat4& own = posed.contains(index) ? posed.at(index) : node.transform;
    worlds[index] = node.parent == no_id ? own : worlds[node.parent] * own;
    pending.insert(pending.end(), node.children.begin(), node.children.end());
  }
  return worlds;
}

Pose pose_of(const File& file, Index node, std::span<const Mat4> worlds) {
  Pose pose{node};
  if (file.nodes[node].skin() == no_id) return pose;
  // A viewer puts a skinned mesh where its joints are, whatever its node says. The inverse cancels the node.
  const Mat4 to_node = glm::inverse(worlds[node]);
  if (!is_finite(to_node)) return pose;
  const Json& entry = file.entry("skins", file.nodes[node].skin());
  const auto joints = entry["joints"].items();
  file.budget->charge(joints.size(), sizeof(Mat4), "its skin");
  const Values binds =
      entry.has("inverseBindMatrices") ? read_accessor(file, entry.size("inverseBindMatrices")) : Values();
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    Mat4 bind(1);
    for (int i = 0; i < 16 && !binds.numbers.empty(); ++i) bind[i / 4][i % 4] = binds.numbers[16 * joint + i];
    pose.joints.push_back(to_node * worlds[*joints[joint].as_size()] * bind);
  }
  return pose;
}

std::vector<Mat4> placements_of(const File& file, const Node& node) {
  const Json& attributes = node.others()["extensions"][instancing_extension]["attributes"];
  if (attributes.members().empty() || node.mesh == no_id) return {};
  const std::size_t count = file.entry("accessors", *attributes.members()[0].second.as_size()).size("count");
  file.budget->check_room(count, sizeof(Mat4) + sizeof(Trs), "its instances");
  std::vector<Trs> parts(count);
  const auto read = [&]<typename T>(std::string_view name, T Trs::* part) {
    if (!attributes.has(name)) return;
    const Values values = read_accessor(file, attributes.size(name));
    for (std::size_t i = 0; i < count; ++i) parts[i].*part = T(values.at(i));
  };
  read("TRANSLATION", &Trs::translation);
  read("ROTATION", &Trs::rotation);
  read("SCALE", &Trs::scale);
  std::vector<Mat4> placements;
  placements.reserve(count);
  for (const Trs& part : parts)
    if (!is_finite(placements.emplace_back(with_lengths_times(part.matrix(), file.metres_per_unit))))
      fail("an instance has a place that is not finite");
  return placements;
}

}  // namespace pfl::gltf
