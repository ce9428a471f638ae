#include "runtime/derive/wardrobe.h"

#include <bit>

#include "runtime/base/hash.h"
#include "runtime/derive/worker.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

/// Beside the item, for its place in a table.
constexpr std::size_t entry_bytes = 64;

std::uint64_t hash_with(std::uint64_t hash, const Vec4& values) {
  for (int i = 0; i < 4; ++i) hash = scramble(hash + std::bit_cast<std::uint64_t>(values[i]));
  return hash;
}

std::uint64_t hash_of(const Look& look) {
  const Material& material = look.material;
  std::uint64_t hash = hash_text(material.name);
  hash = hash_with(hash, {material.color.r, material.color.g, material.color.b, material.color.a});
  hash = hash_with(hash, {material.metallic, material.roughness, material.origin.index, 0});
  hash = hash_with(hash, Vec4(material.emissive, 0));
  return look.projection ? hash_with(hash_with(hash, look.projection->u), look.projection->v) : hash;
}

bool is_same(const Look& a, const Look& b) {
  if (a.material != b.material || a.projection.has_value() != b.projection.has_value()) return false;
  return !a.projection || (a.projection->u == b.projection->u && a.projection->v == b.projection->v);
}

bool is_same(const Mesh& a, const Mesh& b) {
  return a.positions == b.positions && a.triangles == b.triangles && a.normals == b.normals && a.uvs == b.uvs &&
         a.colors == b.colors;
}

}  // namespace

void Wardrobe::charge(std::size_t bytes) {
  budget_.charge(1, bytes + entry_bytes, "the materials and inserts of this grammar");
  charged_ += bytes + entry_bytes;
}

const Look* Wardrobe::look(const Look& wanted) {
  const std::uint64_t hash = hash_of(wanted);
  for (auto [next, end] = looks_.equal_range(hash); next != end; ++next)
    if (is_same(next->second, wanted)) return &next->second;
  charge(sizeof(Look) + wanted.material.name.size());
  return &looks_.emplace(hash, wanted)->second;
}

const Insert* Wardrobe::insert(const std::shared_ptr<const Geometry>& geometry) {
  if (const auto known = inserts_.find(geometry.get()); known != inserts_.end()) return &known->second;
  const Mesh& mesh = geometry->mesh();
  if (mesh.triangles.empty()) fail("the shape to `insert` has no faces");
  // A production that makes its shape on the spot makes the same one again and again.
  constexpr std::size_t most_compared_points = 10'000;
  const bool is_compared =
      mesh.positions.size() <= most_compared_points && dynamic_cast<const MadeGeometry*>(geometry.get());
  std::uint64_t hash = 0;
  if (is_compared) {
    for (const Vec3& position : mesh.positions) hash = hash_with(hash, Vec4(position, 0));
    for (auto [next, end] = inserts_by_mesh_.equal_range(hash); next != end; ++next)
      if (is_same(next->second->geometry->mesh(), mesh)) return next->second;
  }
  charge(sizeof(Insert) + mesh.byte_size());
  const Insert* added = &(inserts_[geometry.get()] = {.geometry = geometry, .bounds = mesh_bounds(mesh)});
  if (is_compared) inserts_by_mesh_.emplace(hash, added);
  return added;
}

const Insert* Wardrobe::insert(const std::shared_ptr<const Scene>& asset) {
  if (const auto known = inserts_.find(asset.get()); known != inserts_.end()) return &known->second;
  const Bounds bounds = bounds_in_frame(*asset, Scene::root, Mat4(1));
  if (bounds.is_empty()) fail("the asset to `insert` has no mesh");
  return &(inserts_[asset.get()] = {.asset = asset, .bounds = bounds});
}

const Insert* Wardrobe::mirrored(const Insert* insert, int axis) {
  const auto [found, is_new] = mirrored_[static_cast<std::size_t>(axis)].try_emplace(insert, *insert);
  if (is_new) {
    std::swap(found->second.bounds.min[axis], found->second.bounds.max[axis]);
    charge(sizeof(Insert));
  }
  return &found->second;
}

Wardrobe& wardrobe_of(Worker& worker) {
  if (!worker.wardrobe) worker.wardrobe = std::make_shared<Wardrobe>(worker.context.budget());
  return *worker.wardrobe;
}

}  // namespace pfl
