#include "runtime/io/gltf/dresser.h"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/io/gltf/appearance.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/subset.h"

namespace pfl::gltf {
namespace {

bool has_tangents(const Json& primitive) {
  return primitive["attributes"].has("TANGENT") && primitive["attributes"].has("NORMAL");
}

bool is_refinished(const Geometry* geometry) {
  const Subset* subset = geometry ? subset_of(*geometry) : nullptr;
  return subset && subset->is_refinished();
}

std::size_t first_free_set(const Json& primitive) {
  std::size_t set = 1;
  while (primitive["attributes"].has(uv_name(set))) ++set;
  return set;
}

std::span<const Json> mappings_of(const Json& primitive) {
  return primitive["extensions"][variants_extension]["mappings"].items();
}

Json& edit_mappings(Json& primitive) { return primitive.edit("extensions").edit(variants_extension).edit("mappings"); }

/// The material that shows, and those of the variants.
std::vector<Index> materials_of(const Json& primitive) {
  std::vector<Index> materials = {index_in(primitive, "material")};
  for (const Json& mapping : mappings_of(primitive)) materials.push_back(index_in(mapping, "material"));
  std::erase(materials, no_id);
  return materials;
}

/// A mapping must name a material, even the one that glTF implies.
Material mappable(Material material) {
  if (material == implicit_material()) material.name = "default";
  return material;
}

}  // namespace

std::string uv_name(std::size_t set) { return fmt::format("TEXCOORD_{}", set); }

void Dresser::dress(Json& primitive, MaterialId id, const Geometry* geometry, bool is_tiled) {
  put_on(primitive, id, geometry, {.is_tiled = is_tiled});
}

void Dresser::redress(Json& primitive, const Surface& surface) {
  const Geometry& geometry = shown_by(*surface.geometry);
  // A new overlay is a copy of the primitive below it, whose variants are not its own.
  if (is_overlay(surface) && is_refinished(&geometry)) erase_extension(primitive, variants_extension);
  const Origin authored{scene_.document(), index_in(primitive, "material")};
  put_on(primitive, surface.material, &geometry,
         {.has_tangents = scene_.material(surface.material).origin == authored});
}

void Dresser::even_out_variants(Json& primitives) {
  const auto has_variants = [](const Json& primitive) { return !mappings_of(primitive).empty(); };
  const std::span<Json> all = primitives.items();
  const auto varied = std::ranges::find_if(all, has_variants);
  if (varied == all.end()) return;
  for (Json& primitive : all) {
    if (has_variants(primitive)) continue;
    const Index own = index_in(primitive, "material");
    const Index material = own != no_id ? own : entries_.material(mappable(implicit_material()), {});
    edit_mappings(primitive).push(
        Json::Object{{"material", material}, {"variants", mappings_of(*varied)[0]["variants"]}});
  }
}

void Dresser::put_on(Json& primitive, MaterialId id, const Geometry* geometry, Wearer wearer) {
  wearer.has_tangents = wearer.has_tangents || has_tangents(primitive);
  wearer.former_set = is_refinished(geometry) ? first_free_set(primitive) : 0;
  const Maps* maps = scene_.material(id).maps.get();
  const Index before = index_in(primitive, "material");
  const Index now = entries_.material(id, wearer);
  if (now == before && !maps && wearer.former_set == 0) return;
  now == no_id ? primitive.erase("material") : primitive.set("material", now);
  update_file_variants(primitive, before, now, wearer);
  for (const Variant& variant : maps ? std::span(maps->variants) : std::span<const Variant>())
    add_variant(primitive, variant.name, entries_.material(mappable(variant.material), wearer));
  if (primitive["attributes"].has("POSITION")) supply_uvs(primitive, geometry, wearer);

  // The tangents follow the new UVs. Without any, a viewer derives those that fit each normal map.
  const auto reads_old_normals = [&](Index material) {
    const Json& normals = draft_.json["materials"].items()[material]["normalTexture"];
    return !normals.is_null() && uv_set_of(normals) != 0;
  };
  if (wearer.former_set != 0 && std::ranges::any_of(materials_of(primitive), reads_old_normals))
    primitive.edit("attributes").erase("TANGENT");
}

/// A variant that showed the old material shows the new one.
void Dresser::update_file_variants(Json& primitive, Index before, Index now, const Wearer& wearer) {
  if (mappings_of(primitive).empty()) return;
  for (Json& mapping : edit_mappings(primitive).items()) {
    const Index material = index_in(mapping, "material");
    if (material == before && now != no_id) {
      mapping.set("material", now);
    } else if (material != no_id && wearer.former_set != 0) {
      mapping.set("material", entries_.file_material(material, wearer));
    }
  }
}

void Dresser::add_variant(Json& primitive, const std::string& name, Index material) {
  const Json variant = variant_named(name);
  // A primitive may name a variant only once.
  Json::Array mappings;
  for (Json mapping : mappings_of(primitive)) {
    Json::Array variants(mapping["variants"].items().begin(), mapping["variants"].items().end());
    std::erase(variants, variant);
    mapping.set_list("variants", std::move(variants));
    if (mapping.has("variants")) mappings.push_back(std::move(mapping));
  }
  auto same = std::ranges::find(mappings, material, [](const Json& mapping) { return index_in(mapping, "material"); });
  if (same == mappings.end()) same = mappings.emplace(same, Json::Object{{"material", material}});
  same->edit("variants").push(variant);
  edit_mappings(primitive) = std::move(mappings);
}

Index Dresser::variant_named(const std::string& name) {
  Json& variants = draft_.json.edit("extensions").edit(variants_extension).edit("variants");
  for (Index index = 0; index < variants.items().size(); ++index)
    if (variants.items()[index]["name"] == Json(name)) return index;
  return variants.push(Json::Object{{"name", name}});
}

void Dresser::supply_uvs(Json& primitive, const Geometry* geometry, const Wearer& wearer) {
  std::size_t sets = 0;
  for (const Index material : materials_of(primitive))
    visit_texture_uses(draft_.json["materials"].items()[material],
                       [&](const Json& use) { sets = std::max(sets, uv_set_of(use) + 1); });
  for (std::size_t set = 0; set < sets; ++set) {
    if (primitive["attributes"].has(uv_name(set))) continue;
    Json accessor;
    if (set > 0 && set == wearer.former_set) {
      const std::vector<glm::vec2> uvs = further_uvs(*geometry, former_uv_set);
      if (!uvs.empty()) accessor = draft_.add_uvs(uvs);
    } else if (set > 0 && !primitive["extensions"].has(draco_extension)) {
      accessor = primitive["attributes"][uv_name(0)];
    }
    if (accessor.is_null()) accessor = blank_uvs(primitive);
    primitive.edit("attributes").set(uv_name(set), std::move(accessor));
  }
}

Index Dresser::blank_uvs(const Json& primitive) {
  const std::size_t count = draft_.json["accessors"].items()[primitive["attributes"].size("POSITION")].size("count");
  if (!blank_uvs_.contains(count)) {
    scene_.budget().check_room(count, 2 * sizeof(double), "texture coordinates");
    blank_uvs_[count] = draft_.add_accessor(std::vector<double>(2 * count), 2, Use::Vertices);
  }
  return blank_uvs_[count];
}

}  // namespace pfl::gltf
