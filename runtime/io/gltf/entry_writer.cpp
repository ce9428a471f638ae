#include "runtime/io/gltf/entry_writer.h"

#include <algorithm>

#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/trs.h"

namespace pfl::gltf {
namespace {

/// A viewer derives tangents only for a material that has a normal map of its own.
bool needs_tangents(const Json& material) {
  const Json& extensions = material["extensions"];
  return !material.has("normalTexture") && (extensions.has("KHR_materials_anisotropy") ||
                                            extensions["KHR_materials_clearcoat"].has("clearcoatNormalTexture"));
}

void drop_tangent_effects(Json& material) {
  erase_extension(material, "KHR_materials_anisotropy");
  if (material["extensions"].has("KHR_materials_clearcoat"))
    material.edit("extensions").edit("KHR_materials_clearcoat").erase("clearcoatNormalTexture");
}

template <typename T>
T as_loaded(const std::vector<T>& entries, const Origin& origin) {
  T entry = entries[origin.index];
  entry.origin = origin;
  return entry;
}

/// Whether a length of the scene is one of its file, as that was read.
bool is_as_read(const Scene& scene, const Origin& origin, std::optional<double> now, std::optional<double> read) {
  if (!now || !read) return now == read;
  return is_same_length(*now / scene.metres_per_unit(), *read / file_of(origin).metres_per_unit);
}

}  // namespace

Index EntryWriter::material(MaterialId id, const Wearer& wearer) {
  const auto [known, is_new] = materials_.try_emplace({id, wearer});
  if (is_new) known->second = material(scene_.material(id), wearer);
  return known->second;
}

Index EntryWriter::material(const Material& now, const Wearer& wearer) {
  if (now == implicit_material()) return no_id;
  const Origin& origin = now.origin;
  const Material before = origin ? as_loaded(file_of(origin).materials, origin) : implicit_material();
  Json entry = origin ? copy_of(origin, Kind::Material) : Json::Object();
  patch_material(entry, before, now);
  const bool is_atlas = now.maps && now.maps->is_atlas;
  if (now.maps) MapsWriter::make_room(entry, now);
  if (now.maps && !is_atlas) maps_.add(entry, now, wearer.is_tiled);
  if (wearer.former_set != 0) move_first_uvs(entry, wearer.former_set);
  if (is_atlas) maps_.add(entry, now, wearer.is_tiled);
  if (!wearer.has_tangents && needs_tangents(entry)) drop_tangent_effects(entry);
  if (is_own(origin) && entry == file_of(origin).entry("materials", origin.index)) return origin.index;
  return add_once(Kind::Material, std::move(entry));
}

Index EntryWriter::file_material(Index index, const Wearer& wearer) {
  const Origin origin{scene_.document(), index};
  return material(as_loaded(file_of(origin).materials, origin), wearer);
}

Index EntryWriter::camera(const Camera& camera) {
  const Origin& origin = camera.origin;
  const Camera before = origin ? file_of(origin).cameras[origin.index] : Camera();
  if (is_own(origin) && camera.field_of_view == before.field_of_view &&
      is_as_read(scene_, origin, camera.near, before.near) && is_as_read(scene_, origin, camera.far, before.far))
    return origin.index;
  Json entry = origin ? copy_of(origin, Kind::Camera) : Json();
  const bool is_foreign = origin && !is_own(origin);
  patch_camera(entry, before, camera, is_foreign ? file_of(origin).metres_per_unit : scene_.metres_per_unit(),
               scene_.metres_per_unit());
  return add_once(Kind::Camera, std::move(entry));
}

Index EntryWriter::light(const Light& light) {
  const Origin& origin = light.origin;
  if (is_own(origin)) {
    Light before = as_loaded(file_of(origin).lights, origin);
    if (is_as_read(scene_, origin, light.range, before.range)) before.range = light.range;
    if (light == before) return origin.index;
  }
  Json entry = origin ? copy_of(origin, Kind::Light) : Json();
  patch_light(entry, light, scene_.metres_per_unit());
  return add_once(Kind::Light, std::move(entry));
}

Json EntryWriter::copy_of(const Origin& origin, Kind kind) {
  const File& file = file_of(origin);
  Json entry = entries(file.json, kind)[origin.index];
  if (is_own(origin)) return entry;

  // These point into lists of the other file that do not come along.
  std::vector<std::string> foreign;
  for (const auto& [name, content] : entry["extensions"].members())
    if (name.starts_with("KHR_xmp") || name == "MSFT_lod") foreign.push_back(name);
  for (const std::string& name : foreign) erase_extension(entry, name);
  if (kind == Kind::Image) {
    entry.erase("uri");
    entry.erase("bufferView");
  }
  edit_references(entry, kind, [&](Json& index, Kind named) {
    index = import({origin.document, static_cast<Index>(*index.as_size())}, named);
  });
  visit_extensions(entry, [&](std::string_view name, const Json&) {
    draft_.declare_extension(name, std::ranges::count(file.json["extensionsRequired"].items(), Json(name)) > 0);
  });
  return entry;
}

Index EntryWriter::import(const Origin& origin, Kind kind) {
  const std::tuple key(origin.document.get(), kind, origin.index);
  if (const auto known = imported_.find(key); known != imported_.end()) return known->second;
  Json entry = copy_of(origin, kind);
  if (kind != Kind::Image) return imported_[key] = add_once(kind, std::move(entry));

  // The models of a kit each name the same texture.
  const Image& image = file_of(origin).images[origin.index];
  const auto same = std::ranges::find(draft_.images, image.bytes, &Image::bytes);
  return imported_[key] = same != draft_.images.end() ? static_cast<Index>(same - draft_.images.begin())
                                                      : draft_.add_image(std::move(entry), image);
}

Index EntryWriter::add_once(Kind kind, Json entry) {
  const auto [known, is_new] = added_.try_emplace({kind, entry.to_text()});
  if (is_new) known->second = draft_.add(kind, std::move(entry));
  return known->second;
}

}  // namespace pfl::gltf
