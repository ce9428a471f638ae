#include "runtime/io/gltf/mesh_writer.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/trs.h"
#include "runtime/math/directions.h"
#include "runtime/scene/overlay.h"

namespace pfl::gltf {
namespace {

template <typename T, typename Convert>
Index add_vectors(Draft& draft, const std::vector<T>& vectors, Use use, const Convert& convert) {
  std::vector<double> numbers;
  const int width = decltype(convert(vectors[0]))::length();
  numbers.reserve(vectors.size() * width);
  for (const T& vector : vectors) {
    const auto converted = convert(vector);
    for (int i = 0; i < width; ++i) numbers.push_back(converted[i]);
  }
  return draft.add_accessor(numbers, width, use);
}

void copy_tangents(Draft& draft, Json& primitive, const FileGeometry& geometry, const PrimitiveReader& reader) {
  // A pose turns the surface away from its stored tangents, and a viewer derives better ones.
  const auto stored = geometry.posed_by() == no_id ? reader.attribute("TANGENT") : std::nullopt;
  if (!stored || !primitive["attributes"].has("NORMAL")) return;
  std::vector<Vec4> tangents;
  tangents.reserve(stored->count());
  for (std::size_t i = 0; i < stored->count(); ++i)
    tangents.emplace_back(unit_or(stored->at(i), Vec3(1, 0, 0)), stored->at(i).w < 0 ? -1 : 1);
  primitive.edit("attributes").set("TANGENT", add_vectors(draft, tangents, Use::Vertices, [](const Vec4& t) {
                                     return t;
                                   }));
}

/// What to divide new UVs by, so that viewers need no KHR_texture_transform. 1 if other textures may read them too.
Vec2 tile_for_uvs(const Material& material) {
  return material.maps && !material.origin && material.maps->variants.empty() ? material.maps->tile : Vec2(1);
}

Json write_tiled(Draft& draft, const Mesh& mesh, double metres_per_unit, const Vec2& tile) {
  if (tile == Vec2(1)) return write_primitive(draft, mesh, metres_per_unit);
  Mesh tiled = mesh;
  for (glm::vec2& uv : tiled.uvs) uv = Vec2(uv) / tile;
  return write_primitive(draft, tiled, metres_per_unit);
}

/// With what a material may need and a Mesh does not hold.
Json write_geometry(Draft& draft, const Geometry& geometry, double metres_per_unit, const Vec2& tile) {
  Json primitive;
  if (const auto* loaded = dynamic_cast<const FileGeometry*>(&geometry)) {
    const PrimitiveReader reader(loaded->file(), loaded->primitive());
    const Mode mode = mode_of(loaded->primitive());
    primitive = write_primitive(draft, geometry.mesh(), metres_per_unit, mode,
                                mode < Mode::Triangles ? reader.indices() : std::vector<Index>());
    copy_tangents(draft, primitive, *loaded, reader);
  } else {
    primitive = write_tiled(draft, geometry.mesh(), metres_per_unit, tile);
  }
  for (std::size_t set = 1;; ++set) {
    const std::vector<glm::vec2> uvs = further_uvs(geometry, set);
    if (uvs.empty()) return primitive;
    primitive.edit("attributes").set(uv_name(set), add_uvs(draft, uvs));
  }
}

/// Whether a script or a bake has given it maps that an engine reads in the frame of the tangents.
bool wants_tangents(const Material& material) {
  return material.maps && (material.maps->normal || material.maps->is_atlas);
}

}  // namespace

Json write_primitive(Draft& draft, const Mesh& mesh, double metres_per_unit, Mode mode,
                     std::span<const Index> indices) {
  Json primitive;
  const auto add = [&](std::string_view name, const auto& vectors, Use use, const auto& convert) {
    if (!vectors.empty()) primitive.edit("attributes").set(name, add_vectors(draft, vectors, use, convert));
  };
  add("POSITION", mesh.positions, Use::Positions, [&](const Vec3& position) { return position / metres_per_unit; });
  add("NORMAL", mesh.normals, Use::Vertices, [](const Vec3& normal) { return unit_or(normal, Vec3(0, 1, 0)); });
  add("TEXCOORD_0", mesh.uvs, Use::Vertices, [](const Vec2& uv) { return uv; });
  add("COLOR_0", mesh.colors, Use::Vertices, [](const Vec4& color) { return glm::clamp(color, 0.0, 1.0); });

  std::vector<Index> corners;
  for (const Triangle& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
  if (mode >= Mode::Triangles) {
    mode = corners.empty() ? Mode::Points : Mode::Triangles;
    indices = corners;
  }
  if (!indices.empty()) primitive.set("indices", draft.add_indices(indices));
  if (mode != Mode::Triangles) primitive.set("mode", static_cast<int>(mode));
  return primitive;
}

Index MeshWriter::mesh_of(const Object& object) {
  if (object.model == no_id) return no_id;
  const Model& model = scene_.model(object.model);
  const auto [known, is_new] = meshes_by_id_.try_emplace({object.model, storage_of(model, object.node)});
  if (is_new) known->second = mesh_of(model, object.node);
  return known->second;
}

Index MeshWriter::mesh_of(const Model& model, Index node) {
  const Storage storage = storage_of(model, node);
  MeshKey key{model.name, model.origin.document.get(), model.origin.index, storage, {}};
  for (const Surface& surface : model.surfaces) key.surfaces.emplace_back(surface.geometry.get(), surface.material);
  const auto [known, is_new] = meshes_.try_emplace(std::move(key));
  if (is_new) {
    known->second = storage == Storage::Shared    ? patched_mesh(model)
                    : storage == Storage::Divided ? divided_mesh(model)
                                                  : written_mesh(model);
  }
  return known->second;
}

Json MeshWriter::primitive_of(const Mesh& mesh, MaterialId material) {
  const Vec2 tile = tile_for_uvs(scene_.material(material));
  Json primitive = write_tiled(draft_, mesh, scene_.metres_per_unit(), tile);
  if (wants_tangents(scene_.material(material))) add_tangents(draft_, primitive, mesh);
  dresser_.dress(primitive, material, nullptr, tile != Vec2(1));
  return primitive;
}

const FileGeometry* MeshWriter::source_of(const Geometry& geometry) const {
  const Geometry& shown = shown_by(geometry);
  const Subset* subset = subset_of(shown);
  const auto* source = dynamic_cast<const FileGeometry*>(subset ? subset->source.get() : &shown);
  return source && &source->file() == scene_.document().get() ? source : nullptr;
}

MeshWriter::Storage MeshWriter::storage_of(const Model& model, Index node) const {
  if (can_share_accessors(model, node)) return Storage::Shared;
  return is_divided(model, node) ? Storage::Divided : Storage::Written;
}

bool MeshWriter::is_divided(const Model& model, Index node) const {
  return model.origin && model.origin.document == scene_.document() &&
         std::ranges::all_of(model.surfaces, [&](const Surface& surface) {
           const FileGeometry* source = source_of(*surface.geometry);
           return source && (source->posed_by() == no_id || source->posed_by() == node);
         });
}

bool MeshWriter::can_share_accessors(const Model& model, Index node) const {
  if (!model.origin || model.origin.document != scene_.document()) return false;
  const auto primitives = file_of(model.origin).entry("meshes", model.origin.index)["primitives"].items();
  if (primitives.size() != model.surfaces.size()) return false;
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    const auto* geometry = dynamic_cast<const FileGeometry*>(&shown_by(*model.surfaces[i].geometry));
    if (!geometry || &geometry->primitive() != &primitives[i]) return false;
    if (geometry->posed_by() != no_id && geometry->posed_by() != node) return false;
  }
  return true;
}

bool MeshWriter::keeps_shape(const Object& object) const {
  if (object.node == no_id || object.model == no_id) return false;
  const Model& model = scene_.model(object.model);
  if (storage_of(model, object.node) == Storage::Written) return false;
  const Node& node = file_of(model.origin).nodes[object.node];
  if (model.origin.index != node.mesh || model.surfaces.empty()) return false;
  const bool poses = node.skin() != no_id || node.others().has("weights");
  return !poses || source_of(*model.surfaces[0].geometry)->posed_by() == object.node;
}

Index MeshWriter::patched_mesh(const Model& model) {
  const Json& original = file_of(model.origin).entry("meshes", model.origin.index);
  Json entry = original;
  if (model.name != original.text("name", "")) entry.set("name", model.name);
  for (std::size_t i = 0; i < model.surfaces.size(); ++i)
    dresser_.redress(entry.edit("primitives").items()[i], model.surfaces[i]);
  return entry == original ? model.origin.index : add_mesh(std::move(entry), model);
}

Index MeshWriter::divided_mesh(const Model& model) {
  Json::Array primitives;
  for (const Surface& surface : model.surfaces) {
    const Geometry& geometry = shown_by(*surface.geometry);
    const Subset* subset = subset_of(geometry);
    if (subset && subset->triangles.empty()) continue;
    const Json& source = source_of(*surface.geometry)->primitive();
    primitives.push_back(subset ? with_data_of(source, subset_primitive(geometry)) : source);
    dresser_.redress(primitives.back(), surface);
  }
  if (primitives.empty()) return no_id;
  Json entry = file_of(model.origin).entry("meshes", model.origin.index);
  model.name.empty() ? entry.erase("name") : entry.set("name", model.name);
  entry.set("primitives", std::move(primitives));
  return add_mesh(std::move(entry), model);
}

Index MeshWriter::written_mesh(const Model& model) {
  Json entry;
  if (!model.name.empty()) entry.set("name", model.name);
  for (const Surface& surface : model.surfaces) {
    const Geometry& geometry = shown_by(*surface.geometry);
    if (geometry.mesh().positions.empty()) continue;
    entry.edit("primitives").push(written_primitive(geometry, surface.material));
  }
  return entry.has("primitives") ? add_mesh(std::move(entry), model) : no_id;
}

const Json& MeshWriter::subset_primitive(const Geometry& geometry) {
  Json& primitive = subset_primitives_[&geometry];
  scene_.budget().poll();
  if (primitive.is_null()) primitive = subsets_.write(geometry, *source_of(geometry));
  return primitive;
}

Json MeshWriter::written_primitive(const Geometry& geometry, MaterialId material) {
  const FileGeometry* source = source_of(geometry);
  if (subset_of(geometry) && source && !source->can_bend()) {
    Json primitive = subset_primitive(geometry);
    dresser_.dress(primitive, material, &geometry, false);
    return primitive;
  }
  const bool is_loaded = dynamic_cast<const FileGeometry*>(&geometry) != nullptr;
  const Vec2 tile = is_loaded ? Vec2(1) : tile_for_uvs(scene_.material(material));
  Json& shared = primitives_[{&geometry, tile.x, tile.y}];
  scene_.budget().poll();
  if (shared.is_null()) shared = write_geometry(draft_, geometry, scene_.metres_per_unit(), tile);
  if (wants_tangents(scene_.material(material)) && !shared["attributes"].has("TANGENT"))
    add_tangents(draft_, shared, geometry.mesh());
  Json primitive = shared;
  dresser_.dress(primitive, material, &geometry, tile != Vec2(1));
  return primitive;
}

Index MeshWriter::add_mesh(Json entry, const Model& model) {
  const auto has_maps = [this](const Surface& surface) { return scene_.material(surface.material).maps != nullptr; };
  if (std::ranges::any_of(model.surfaces, has_maps)) dresser_.even_out_variants(entry.edit("primitives"));
  return draft_.add(Kind::Mesh, std::move(entry));
}

Json MeshWriter::instances(std::span<const Mat4> placements) {
  std::vector<Trs> parts;
  for (const Mat4& placement : placements) {
    const auto part = decompose(with_lengths_times(placement, 1 / scene_.metres_per_unit()));
    if (!part) fail("an instance is sheared, which GPU instancing cannot store");
    parts.push_back(*part);
  }
  draft_.declare_extension(instancing_extension);
  const auto add = [&](auto member) {
    return add_vectors(draft_, parts, Use::Instances, [&](const Trs& part) { return part.*member; });
  };
  return Json::Object{{"attributes", Json::Object{{"TRANSLATION", add(&Trs::translation)},
                                                  {"ROTATION", add(&Trs::rotation)},
                                                  {"SCALE", add(&Trs::scale)}}}};
}

}  // namespace pfl::gltf
