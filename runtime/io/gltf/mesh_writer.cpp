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

void copy_tangents(Draft& draft, Json& primitive, const FileGeometry& geometry, const PrimitiveReader& reader) {
  // A pose turns the surface away from its stored tangents, and a viewer derives better ones.
  const auto stored = geometry.posed_by() == no_id ? reader.attribute("TANGENT") : std::nullopt;
  if (!stored || !primitive["attributes"].has("NORMAL")) return;
  std::vector<Vec4> tangents;
  tangents.reserve(stored->count());
  for (std::size_t i = 0; i < stored->count(); ++i)
    tangents.emplace_back(unit_or(stored->at(i), Vec3(1, 0, 0)), stored->at(i).w < 0 ? -1 : 1);
  draft.add_tangents(primitive, pack_vectors(tangents, Use::Vertices));
}

/// What to divide new UVs by, so that viewers need no KHR_texture_transform. 1 if other textures may read them too.
Vec2 tile_for_uvs(const Material& material) {
  return material.maps && !material.origin && material.maps->variants.empty() ? material.maps->tile : Vec2(1);
}

/// With what a material may need and a Mesh does not hold.
Json write_geometry(Draft& draft, const Geometry& geometry, double metres_per_unit, const Vec2& tile) {
  Json primitive;
  if (const auto* loaded = dynamic_cast<const FileGeometry*>(&geometry)) {
    const PrimitiveReader reader(loaded->file(), loaded->primitive());
    const Mode mode = mode_of(loaded->primitive());
    const std::vector<Index> order = mode < Mode::Triangles ? reader.indices() : std::vector<Index>();
    primitive = draft.add_primitive(pack_primitive(geometry.mesh(), {metres_per_unit, Vec2(1), mode, order}));
    copy_tangents(draft, primitive, *loaded, reader);
  } else {
    primitive = draft.add_primitive(pack_primitive(geometry.mesh(), {metres_per_unit, tile}));
  }
  for (std::size_t set = 1;; ++set) {
    const std::vector<glm::vec2> uvs = further_uvs(geometry, set);
    if (uvs.empty()) return primitive;
    primitive.edit("attributes").set(uv_name(set), draft.add_uvs(uvs));
  }
}

/// Whether a script or a bake has given it maps that an engine reads in the frame of the tangents.
bool wants_tangents(const Material& material) {
  return material.maps && (material.maps->normal || material.maps->is_atlas);
}

}  // namespace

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

MeshWriter::PackedSurface MeshWriter::pack(const Surface& surface) const {
  const Mesh& mesh = surface.geometry->mesh();
  const Material& material = scene_.material(surface.material);
  return {pack_primitive(mesh, {scene_.metres_per_unit(), tile_for_uvs(material)}),
          wants_tangents(material) ? pack_tangents(mesh) : std::nullopt, surface.material};
}

Json MeshWriter::primitives_of(std::vector<PackedSurface> surfaces) {
  Json primitives;
  for (PackedSurface& surface : surfaces) {
    Json primitive = draft_.add_primitive(std::move(surface.primitive));
    draft_.add_tangents(primitive, std::move(surface.tangents));
    dresser_.dress(primitive, surface.material, nullptr, tile_for_uvs(scene_.material(surface.material)) != Vec2(1));
    primitives.push(std::move(primitive));
  }
  dresser_.even_out_variants(primitives);
  return primitives;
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
    draft_.add_tangents(shared, pack_tangents(geometry.mesh()));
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
    return draft_.add_accessor(pack_vectors(parts, Use::Instances, [&](const Trs& part) { return part.*member; }));
  };
  return Json::Object{{"attributes", Json::Object{{"TRANSLATION", add(&Trs::translation)},
                                                  {"ROTATION", add(&Trs::rotation)},
                                                  {"SCALE", add(&Trs::scale)}}}};
}

}  // namespace pfl::gltf
