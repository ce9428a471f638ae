#include "runtime/io/gltf/merge_kinds.h"

#include <algorithm>
#include <cmath>

#include "runtime/io/gltf/maps_writer.h"
#include "runtime/io/json.h"
#include "runtime/scene/maps.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/subset.h"

namespace pfl::gltf {
namespace {

/// What is this near to 0 got there by rounding.
constexpr double noise = 1e-11;

Vec3 to_nine_digits(const Vec3& v) {
  // The odd factors keep the edges of the steps away from the round numbers that people write.
  const double largest = 1.01 * std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
  if (largest < noise) return Vec3(0);
  if (largest > 1e9) return v;
  double steps = 1;
  while (largest * steps < 1e8) steps *= 10;
  return glm::floor(v * steps + 0.5123) / steps + 0.0;
}

template <typename T>
void append_bytes(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void append_text(std::string& key, std::string_view text) {
  append_bytes(key, text.size());
  key += text;
}

template <typename Vector>
void append_floats(std::string& key, const std::vector<Vector>& vectors) {
  append_bytes(key, vectors.size());
  for (const Vector& vector : vectors)
    for (int i = 0; i < Vector::length(); ++i)
      append_bytes(key, std::abs(vector[i]) < noise ? 0.0F : static_cast<float>(vector[i]));
}

/// Whether a material that it wears may read the UVs that it had before it was refinished.
bool may_need_former_uvs(const Scene& scene, const Surface& surface) {
  const Subset* subset = subset_of(*surface.geometry);
  if (!subset || !subset->is_refinished()) return false;
  const Material& material = scene.material(surface.material);
  if (material.maps && !material.maps->variants.empty()) return true;
  if (!material.origin) return false;
  Json entry = file_of(material.origin).entry("materials", material.origin.index);
  if (material.maps) MapsWriter::make_room(entry, material);
  bool has_textures = false;
  visit_texture_uses(entry, [&](const Json&) { has_textures = true; });
  return has_textures;
}

}  // namespace

Mat4 without_noise(Mat4 transform) {
  for (int column = 0; column < 4; ++column)
    transform[column] = Vec4(to_nine_digits(transform[column]), transform[column].w);
  return transform;
}

std::optional<std::size_t> KindTable::triangle_count(ModelId model) {
  if (model == no_id) return 0;
  ModelFacts& facts = models_[model];
  if (std::exchange(facts.is_counted, true)) return facts.triangles;
  std::size_t count = 0;
  for (const Surface& surface : scene_.model(model).surfaces) {
    const Mesh& mesh = surface.geometry->mesh();
    if ((mesh.triangles.empty() && !mesh.positions.empty()) || !further_uvs(*surface.geometry, 1).empty()) return {};
    if (is_overlay(surface) || may_need_former_uvs(scene_, surface)) return {};
    count += mesh.triangles.size();
  }
  return facts.triangles = count;
}

ModelId KindTable::shape_of(ModelId model) {
  if (model == no_id) return no_id;
  ModelId& shape = models_[model].shape;
  if (shape != no_id) return shape;
  std::string key;
  for (const Surface& surface : scene_.model(model).surfaces) {
    const Mesh& mesh = surface.geometry->mesh();
    append_bytes(key, surface.material);
    append_floats(key, mesh.positions);
    append_floats(key, mesh.normals);
    append_floats(key, mesh.uvs);
    append_floats(key, mesh.colors);
    append_bytes(key, mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) append_bytes(key, triangle);
  }
  return shape = shapes_.try_emplace(std::move(key), model).first->second;
}

Index KindTable::kind_of(ObjectId id, const Mat3& axes, const Mat3& merged_axes) {
  const Object& object = scene_[id];
  const ModelId shape = shape_of(object.model);
  const Attributes& attributes = scene_.own_attributes(id);
  Index& last = object.model == no_id ? last_bare_kind_ : models_[object.model].last_kind;
  // The windows of a facade follow each other, and a search among all kinds is slow in a town.
  if (last != no_id && attributes.empty()) {
    const Kind& kind = kinds_[last];
    const Object& example = scene_[kind.example];
    if (kind.axes == axes && kind.merged_axes == merged_axes && example.class_id == object.class_id &&
        example.name == object.name)
      return last;
  }
  key_.clear();
  append_bytes(key_, shape);
  append_bytes(key_, object.class_id);
  append_bytes(key_, axes);
  append_bytes(key_, merged_axes + 0.0);
  append_text(key_, object.name);
  const auto next = [this] { return static_cast<Index>(kinds_.size()); };
  const Index plain = kind_ids_.try_emplace(key_, next()).first->second;
  if (plain == next()) kinds_.push_back({id, shape, axes, merged_axes, plain});
  last = plain;
  if (attributes.empty()) return plain;

  for (const auto& [attribute, value] : attributes) {
    append_bytes(key_, attribute);
    append_text(key_, to_json(value));
  }
  const Index kind = kind_ids_.try_emplace(key_, next()).first->second;
  if (kind == next()) kinds_.push_back({id, shape, axes, merged_axes, plain});
  return kind;
}

}  // namespace pfl::gltf
