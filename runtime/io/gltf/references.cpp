#include "runtime/io/gltf/references.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/io/gltf/file.h"
#include "runtime/io/gltf/texture_use.h"

namespace pfl::gltf {
namespace {

struct Reference {
  Kind from;
  /// `#` is each item of an array, and `*` each member of an object.
  std::string_view path;
  Kind to;
};

constexpr Reference references[] = {
    {Kind::Scene, "nodes/#", Kind::Node},
    {Kind::Animation, "channels/#/target/node", Kind::Node},
    {Kind::Animation, "samplers/#/input", Kind::Accessor},
    {Kind::Animation, "samplers/#/output", Kind::Accessor},
    {Kind::Node, "children/#", Kind::Node},
    {Kind::Node, "mesh", Kind::Mesh},
    {Kind::Node, "skin", Kind::Skin},
    {Kind::Node, "camera", Kind::Camera},
    {Kind::Node, "extensions/KHR_lights_punctual/light", Kind::Light},
    {Kind::Node, "extensions/EXT_mesh_gpu_instancing/attributes/*", Kind::Accessor},
    {Kind::Node, "extensions/MSFT_lod/ids/#", Kind::Node},
    {Kind::Skin, "joints/#", Kind::Node},
    {Kind::Skin, "skeleton", Kind::Node},
    {Kind::Skin, "inverseBindMatrices", Kind::Accessor},
    {Kind::Mesh, "primitives/#/attributes/*", Kind::Accessor},
    {Kind::Mesh, "primitives/#/indices", Kind::Accessor},
    {Kind::Mesh, "primitives/#/material", Kind::Material},
    {Kind::Mesh, "primitives/#/targets/#/*", Kind::Accessor},
    {Kind::Mesh, "primitives/#/extensions/KHR_draco_mesh_compression/bufferView", Kind::View},
    {Kind::Mesh, "primitives/#/extensions/KHR_materials_variants/mappings/#/material", Kind::Material},
    {Kind::Material, "extensions/MSFT_lod/ids/#", Kind::Material},
    {Kind::Texture, "sampler", Kind::Sampler},
    {Kind::Texture, "source", Kind::Image},
    {Kind::Texture, "extensions/KHR_texture_basisu/source", Kind::Image},
    {Kind::Texture, "extensions/EXT_texture_webp/source", Kind::Image},
    {Kind::Texture, "extensions/EXT_texture_avif/source", Kind::Image},
    {Kind::Texture, "extensions/MSFT_texture_dds/source", Kind::Image},
    {Kind::Image, "bufferView", Kind::View},
    {Kind::Accessor, "bufferView", Kind::View},
    {Kind::Accessor, "sparse/indices/bufferView", Kind::View},
    {Kind::Accessor, "sparse/values/bufferView", Kind::View},
    {Kind::View, "buffer", Kind::Buffer},
    {Kind::View, "extensions/EXT_meshopt_compression/buffer", Kind::Buffer},
    {Kind::View, "extensions/KHR_meshopt_compression/buffer", Kind::Buffer},
};

/// Those above, and those whose indices, if any, point only into their own data.
constexpr std::string_view known_extensions[] = {"EXT_mesh_gpu_instancing",
                                                 "EXT_meshopt_compression",
                                                 "EXT_texture_avif",
                                                 "EXT_texture_webp",
                                                 "KHR_animation_pointer",
                                                 "KHR_draco_mesh_compression",
                                                 "KHR_lights_punctual",
                                                 "KHR_mesh_quantization",
                                                 "KHR_meshopt_compression",
                                                 "KHR_node_hoverability",
                                                 "KHR_node_selectability",
                                                 "KHR_node_visibility",
                                                 "KHR_texture_basisu",
                                                 "KHR_texture_transform",
                                                 "KHR_xmp",
                                                 "KHR_xmp_json_ld",
                                                 "MSFT_lod",
                                                 "MSFT_texture_dds"};

template <typename Value, typename Visit>
void follow(Value& value, std::string_view key, std::string_view path, const Visit& visit) {
  if (path.empty()) {
    visit(value);
    return;
  }
  const std::string_view step = path.substr(0, path.find('/'));
  const std::string_view rest = path.substr(std::min(path.size(), step.size() + 1));
  if (step == "#") {
    if (!value.template as<Json::Array>()) fail("`{}` must be an array", key);
    for (Value& item : value.items()) follow(item, key, rest, visit);
    return;
  }
  if (!value.is_object()) fail("`{}` has something that is not an object", key);
  for (auto& [name, member] : value.members())
    if (step == "*" || (name == step && !member.is_null())) follow(member, step == "*" ? key : step, rest, visit);
}

/// Every material extension names its textures as the core does.
template <typename Value, typename Visit>
void find_texture_uses(Value& value, const Visit& visit) {
  for (auto& [key, member] : value.members()) {
    if (key.ends_with("Texture") && member.has("index")) {
      visit(member);
    } else if (key != "extras") {
      find_texture_uses(member, visit);
    }
  }
}

template <typename Value, typename Visit>
void follow_all(Value& entry, Kind kind, const Visit& visit) {
  for (const Reference& reference : references)
    if (reference.from == kind)
      follow(entry, array_name(kind), reference.path, [&](Value& index) { visit(index, reference.to); });
  if (kind == Kind::Material)
    find_texture_uses(
        entry, [&](Value& use) { follow(use, "", "index", [&](Value& index) { visit(index, Kind::Texture); }); });
}

}  // namespace

std::string_view array_name(Kind kind) {
  constexpr std::array<std::string_view, kind_count> names = {
      "scenes",    "animations", "nodes",    "skins",  "cameras",   "lights",      "meshes",
      "materials", "textures",   "samplers", "images", "accessors", "bufferViews", "buffers"};
  return names[static_cast<std::size_t>(kind)];
}

const Json& array_holder(const Json& root, Kind kind) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): like `[]`, it gives a part of the tree.
  return kind == Kind::Light ? root["extensions"][lights_extension] : root;
}

Json& edit_array_holder(Json& root, Kind kind) {
  return kind == Kind::Light ? root.edit("extensions").edit(lights_extension) : root;
}

void visit_references(const Json& entry, Kind kind, const std::function<void(const Json&, Kind)>& visit) {
  follow_all(entry, kind, visit);
}

void edit_references(Json& entry, Kind kind, const std::function<void(Json&, Kind)>& edit) {
  follow_all(entry, kind, edit);
}

void visit_texture_uses(const Json& material, const std::function<void(const Json&)>& visit) {
  find_texture_uses(material, visit);
}

void edit_texture_uses(Json& material, const std::function<void(Json&)>& edit) { find_texture_uses(material, edit); }

std::size_t uv_set_of(const Json& texture_use) {
  return texture_use["extensions"][transform_extension].size("texCoord", texture_use.size("texCoord", 0));
}

void visit_extensions(const Json& value, const std::function<void(std::string_view, const Json&)>& visit) {
  for (const Json& item : value.items()) visit_extensions(item, visit);
  for (const auto& [name, content] : value["extensions"].members()) visit(name, content);
  for (const auto& [key, member] : value.members())
    if (key != "extras") visit_extensions(member, visit);
}

bool is_known_extension(std::string_view name) {
  return name.starts_with("KHR_materials_") || std::ranges::count(known_extensions, name) > 0;
}

}  // namespace pfl::gltf
