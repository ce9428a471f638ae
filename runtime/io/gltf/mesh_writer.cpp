#include "runtime/io/gltf/mesh_writer.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/trs.h"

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

std::string uv_name(std::size_t set) { return fmt::format("TEXCOORD_{}", set); }

bool has_tangents(const Json& primitive) {
  return primitive["attributes"].has("TANGENT") && primitive["attributes"].has("NORMAL");
}

/// What a material may need and a Mesh does not hold.
void copy_further_attributes(Draft& draft, Json& primitive, const FileGeometry& geometry,
                             const PrimitiveReader& reader) {
  for (std::size_t set = 1; const auto uvs = reader.attribute(uv_name(set)); ++set)
    primitive.edit("attributes").set(uv_name(set), draft.add_accessor(uvs->numbers, 2, Use::Vertices));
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

/// A variant that showed the old material shows the new one.
void remap_variants(Json& primitive, Index old_material, Index new_material) {
  if (new_material == no_id || !primitive["extensions"].has("KHR_materials_variants")) return;
  for (Json& mapping : primitive.edit("extensions").edit("KHR_materials_variants").edit("mappings").items())
    if (index_in(mapping, "material") == old_material) mapping.set("material", new_material);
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
  const auto [known, is_new] = meshes_by_id_.try_emplace({object.model, can_share_accessors(model, object.node)});
  if (is_new) known->second = mesh_of(model, object.node);
  return known->second;
}

Index MeshWriter::mesh_of(const Model& model, Index node) {
  const bool shares = can_share_accessors(model, node);
  MeshKey key{model.name, model.origin.document.get(), model.origin.index, shares, {}};
  for (const Surface& surface : model.surfaces) key.surfaces.emplace_back(surface.geometry.get(), surface.material);
  const auto [known, is_new] = meshes_.try_emplace(std::move(key));
  if (is_new)
    known->second = shares ? patched_mesh(model) : is_divided(model) ? divided_mesh(model) : written_mesh(model);
  return known->second;
}

Json MeshWriter::primitive_of(const Mesh& mesh, MaterialId material) {
  Json primitive = write_primitive(draft_, mesh, scene_.metres_per_unit());
  set_material(primitive, entries_.material(material, false));
  return primitive;
}

const FileGeometry* MeshWriter::source_of(const Geometry& geometry) const {
  const Subset* subset = subset_of(geometry);
  const auto* source = dynamic_cast<const FileGeometry*>(subset ? subset->source.get() : &geometry);
  return source && &source->file() == scene_.document().get() && !source->can_bend() ? source : nullptr;
}

bool MeshWriter::is_divided(const Model& model) const {
  return model.origin && model.origin.document == scene_.document() &&
         std::ranges::all_of(model.surfaces, [&](const Surface& surface) { return source_of(*surface.geometry); });
}

bool MeshWriter::can_share_accessors(const Model& model, Index node) const {
  if (!model.origin || model.origin.document != scene_.document()) return false;
  const auto primitives = file_of(model.origin).entry("meshes", model.origin.index)["primitives"].items();
  if (primitives.size() != model.surfaces.size()) return false;
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    const auto* geometry = dynamic_cast<const FileGeometry*>(model.surfaces[i].geometry.get());
    if (!geometry || &geometry->primitive() != &primitives[i]) return false;
    if (geometry->posed_by() != no_id && geometry->posed_by() != node) return false;
  }
  return true;
}

bool MeshWriter::keeps_shape(const Object& object) const {
  if (object.node == no_id || object.model == no_id) return false;
  const Model& model = scene_.model(object.model);
  if (!can_share_accessors(model, object.node)) return false;
  const Node& node = file_of(model.origin).nodes[object.node];
  if (model.origin.index != node.mesh || model.surfaces.empty()) return false;
  const bool poses = node.skin() != no_id || node.others().has("weights");
  return !poses || static_cast<const FileGeometry&>(*model.surfaces[0].geometry).posed_by() == object.node;
}

Index MeshWriter::patched_mesh(const Model& model) {
  const Json& original = file_of(model.origin).entry("meshes", model.origin.index);
  Json entry = original;
  if (model.name != original.text("name", "")) entry.set("name", model.name);
  for (std::size_t i = 0; i < model.surfaces.size(); ++i)
    repaint(entry.edit("primitives").items()[i], model.surfaces[i].material);
  return entry == original ? model.origin.index : draft_.add(Kind::Mesh, std::move(entry));
}

Index MeshWriter::divided_mesh(const Model& model) {
  Json::Array primitives;
  for (const Surface& surface : model.surfaces) {
    const Subset* subset = subset_of(*surface.geometry);
    if (subset && subset->triangles.empty()) continue;
    const Json& source = source_of(*surface.geometry)->primitive();
    primitives.push_back(subset ? with_data_of(source, written_primitive(*surface.geometry)) : source);
    repaint(primitives.back(), surface.material);
  }
  if (primitives.empty()) return no_id;
  Json entry = file_of(model.origin).entry("meshes", model.origin.index);
  model.name.empty() ? entry.erase("name") : entry.set("name", model.name);
  entry.set("primitives", std::move(primitives));
  return draft_.add(Kind::Mesh, std::move(entry));
}

void MeshWriter::repaint(Json& primitive, MaterialId id) {
  const Index before = index_in(primitive, "material");
  const bool is_as_authored = scene_.material(id).origin == Origin{scene_.document(), before};
  const Index now = entries_.material(id, is_as_authored || has_tangents(primitive));
  if (now == before) return;
  set_material(primitive, now);
  remap_variants(primitive, before, now);
}

Index MeshWriter::written_mesh(const Model& model) {
  Json entry;
  if (!model.name.empty()) entry.set("name", model.name);
  for (const Surface& surface : model.surfaces) {
    if (surface.geometry->mesh().positions.empty()) continue;
    Json primitive = written_primitive(*surface.geometry);
    set_material(primitive, entries_.material(surface.material, has_tangents(primitive)));
    entry.edit("primitives").push(std::move(primitive));
  }
  return entry.has("primitives") ? draft_.add(Kind::Mesh, std::move(entry)) : no_id;
}

const Json& MeshWriter::written_primitive(const Geometry& geometry) {
  Json& primitive = primitives_[&geometry];
  if (!primitive.is_null()) return primitive;
  scene_.budget().poll();
  if (subset_of(geometry) && source_of(geometry)) return primitive = subsets_.write(geometry, *source_of(geometry));
  const auto* loaded = dynamic_cast<const FileGeometry*>(&geometry);
  if (!loaded) return primitive = write_primitive(draft_, geometry.mesh(), scene_.metres_per_unit());

  const PrimitiveReader reader(loaded->file(), loaded->primitive());
  const Mode mode = mode_of(loaded->primitive());
  primitive = write_primitive(draft_, geometry.mesh(), scene_.metres_per_unit(), mode,
                              mode < Mode::Triangles ? reader.indices() : std::vector<Index>());
  copy_further_attributes(draft_, primitive, *loaded, reader);
  return primitive;
}

void MeshWriter::set_material(Json& primitive, Index material) {
  if (material == no_id) {
    primitive.erase("material");
    return;
  }
  primitive.set("material", material);
  Json& attributes = primitive.edit("attributes");
  if (!attributes.has("POSITION")) return;
  std::size_t sets = 0;
  visit_texture_uses(draft_.json["materials"].items()[material],
                     [&](const Json& use) { sets = std::max(sets, uv_set_of(use) + 1); });
  for (std::size_t set = 0; set < sets; ++set) {
    if (attributes.has(uv_name(set))) continue;
    if (set > 0 && !primitive["extensions"].has(draco_extension)) {
      attributes.set(uv_name(set), attributes[uv_name(0)]);
      continue;
    }
    const std::size_t count = draft_.json["accessors"].items()[attributes.size("POSITION")].size("count");
    if (!blank_uvs_.contains(count)) {
      scene_.budget().check_room(count, 2 * sizeof(double), "texture coordinates");
      blank_uvs_[count] = draft_.add_accessor(std::vector<double>(2 * count), 2, Use::Vertices);
    }
    attributes.set(uv_name(set), blank_uvs_[count]);
  }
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
