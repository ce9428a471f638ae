#include "runtime/io/obj/materials.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/texture_use.h"
#include "runtime/io/table_text.h"

namespace pfl::obj {
namespace {

using gltf::Kind;

Vec3 read_color(const Statement& statement) {
  if (statement.words.size() == 1) return Vec3(statement.number(0));
  return {statement.number(0), statement.number(1), statement.number(2)};
}

std::string unquoted(std::string_view name) {
  const bool is_quoted = name.size() >= 2 && name.starts_with('"') && name.ends_with('"');
  return std::string(is_quoted ? name.substr(1, name.size() - 2) : name);
}

/// How many arguments a map's option can take, or 0 if the word is no option.
std::size_t most_arguments(std::string_view word) {
  if (word == "-o" || word == "-s" || word == "-t") return 3;
  if (word == "-mm") return 2;
  constexpr std::string_view others[] = {"-blendu", "-blendv",     "-bm",      "-boost",  "-cc",
                                         "-clamp",  "-colorspace", "-imfchan", "-texres", "-type"};
  return std::ranges::count(others, word);
}

}  // namespace

void MaterialLibrary::warn_once(const std::string& message) {
  if (warned_.insert(message).second) warnings_.push_back(message);
}

std::optional<Path> MaterialLibrary::find(const Path& folder, const std::string& name) const {
  // Exporters often write the path on the artist's machine, while the file travels beside the model.
  const std::string last_part = name.substr(name.find_last_of("/\\") + 1);
  for (const Path& start : {folder, links_.scene().parent_path()})
    for (const std::string& spelling : {name, to_windows_1252(name), last_part, "textures/" + last_part})
      if (auto path = links_.find(start, spelling)) return path;
  return {};
}

void MaterialLibrary::read(const Statement& mtllib) {
  const Path folder = links_.scene().parent_path();
  std::vector<std::string> names = {unquoted(mtllib.name())};
  const auto is_library = [](std::string_view word) { return ascii_lower(word).ends_with(".mtl"); };
  if (!find(folder, names[0]) && std::ranges::all_of(mtllib.words, is_library))
    names.assign(mtllib.words.begin(), mtllib.words.end());
  for (const std::string& name : names) {
    if (const auto path = find(folder, name)) {
      read_file(*path);
    } else {
      is_file_missing_ = true;
      warn_once(fmt::format("{}: the file {} is missing, so its materials are plain white", links_.scene().string(),
                            printable(name)));
    }
  }
}

void MaterialLibrary::read_file(const Path& path) {
  const SharedBytes text = links_.read_materials(path);
  if (!read_files_.insert(text).second) return;
  Definition* current = nullptr;
  read_statements(*text, path.string(), links_.budget(), [&](const Statement& statement) {
    if (statement.keyword == "newmtl") {
      links_.budget().charge(1, sizeof(Definition), "its materials");
      current = &(definitions_[std::string(statement.name())] = {});
    } else if (current) {
      read_property(*current, statement, path);
    }
  });
}

void MaterialLibrary::read_property(Definition& definition, const Statement& statement, const Path& file) {
  Material& material = definition.material;
  const std::string& key = statement.keyword;
  if (key == "kd") {
    const Vec3 color = read_color(statement);
    material.color = {color.r, color.g, color.b, material.color.a};
  } else if (key == "ke") {
    material.emissive = read_color(statement);
  } else if (key == "d") {
    material.color.a = statement.number(!statement.words.empty() && statement.words[0] == "-halo" ? 1 : 0);
    definition.has_dissolve = true;
  } else if (key == "tr" && !definition.has_dissolve) {
    // Some exporters mean opacity by it, and nobody saves a material that cannot be seen.
    material.color.a = statement.number(0) >= 1 ? 1 : 1 - statement.number(0);
  } else if (key == "ns" && !definition.has_roughness) {
    // Blender's mapping, which most files were written with.
    material.roughness = 1 - std::sqrt(std::clamp(statement.number(0), 0.0, 1000.0) / 1000);
  } else if (key == "pr") {
    material.roughness = statement.number(0);
    definition.has_roughness = true;
  } else if (key == "pm") {
    material.metallic = statement.number(0);
    definition.has_metallic = true;
  } else if (key.starts_with("map_") || key == "bump" || key == "norm" || key == "disp") {
    Map map = read_map(statement, file);
    if (!map.file_name.empty()) definition.maps[key == "map_bump" ? "bump" : key] = std::move(map);
  }
}

MaterialLibrary::Map MaterialLibrary::read_map(const Statement& statement, const Path& file) {
  Map map{.place = fmt::format("{}:{}", file.string(), statement.line), .folder = file.parent_path()};
  const auto& words = statement.words;
  std::size_t at = 0;
  while (at + 2 < words.size() && most_arguments(words[at]) > 0) {
    const std::string_view option = words[at];
    const std::size_t first = ++at;
    for (++at; at < first + most_arguments(option) && at + 1 < words.size() && parse_float(words[at]);) ++at;
    if (option == "-s" || option == "-o") {
      Vec2& vector = option == "-s" ? map.scale : map.offset;
      vector = {statement.number(first), at > first + 1 ? statement.number(first + 1) : vector.y};
    }
    if (option == "-bm") map.bump_strength = statement.number(first);
    if (option == "-clamp") map.is_clamped = words[first] == "on";
  }
  if (at < words.size()) map.file_name = unquoted(statement.name().substr(words[at].data() - statement.rest.data()));
  if (map.file_name == ".") map.file_name.clear();
  return map;
}

Json MaterialLibrary::texture_use(const Map& map) {
  const auto path = find(map.folder, map.file_name);
  if (!path)
    throw Error(fmt::format("{}: the texture {} is missing", map.place, printable(map.file_name)),
                "keep a model together with the textures that it names");
  const SharedBytes bytes = within(map.place, [&] { return links_.read_image(*path); });
  const auto format = image_format(*bytes);
  const bool is_webp = format && format->extension == ".webp";
  if (!format || !(is_webp || format->extension == ".png" || format->extension == ".jpg")) {
    warn_once(fmt::format("{}: the texture {} is left out, as it is not PNG, JPEG or WebP", map.place,
                          printable(map.file_name)));
    return {};
  }
  if (!images_.contains(bytes))
    images_[bytes] = draft_.add_image(Json::Object{{"name", path->stem().string()}}, {*bytes});
  const std::pair key(images_[bytes], map.is_clamped);
  if (!textures_.contains(key)) {
    Json texture;
    (is_webp ? texture.edit("extensions").edit(gltf::webp_extension) : texture).set("source", key.first);
    if (is_webp) draft_.declare_extension(gltf::webp_extension, true);
    if (map.is_clamped)
      texture.set("sampler", draft_.add(Kind::Sampler,
                                        Json::Object{{"wrapS", gltf::clamp_to_edge}, {"wrapT", gltf::clamp_to_edge}}));
    textures_[key] = draft_.add(Kind::Texture, std::move(texture));
  }
  Json use = Json::Object{{"index", textures_[key]}};
  if (map.scale != Vec2(1) || map.offset != Vec2(0)) {
    // v runs upwards in OBJ and downwards in glTF.
    use.edit("extensions")
        .set(gltf::transform_extension,
             Json::Object{{"offset", Json::Array{map.offset.x, 1 - map.scale.y - map.offset.y}},
                          {"scale", Json::Array{map.scale.x, map.scale.y}}});
  }
  return use;
}

void MaterialLibrary::add_texture(Json& entry, Definition& definition, const std::string& key, const Map& map) {
  Material& material = definition.material;
  const auto is_also = [&](const std::string& other) {
    return definition.maps.contains(other) && definition.maps.at(other).file_name == map.file_name;
  };
  const auto put = [&](Json& holder, std::string_view slot) {
    Json use = texture_use(map);
    if (!use.is_null()) holder.set(slot, std::move(use));
    return holder.has(slot);
  };
  // Blender writes normal maps as bump maps, always with a strength.
  const bool looks_like_normals = map.bump_strength || ascii_lower(map.file_name).find("nor") != std::string::npos;
  if (key == "map_kd") {
    // Maya writes black where a texture gives the colour.
    if (put(entry.edit("pbrMetallicRoughness"), "baseColorTexture") &&
        material.color == Color{0, 0, 0, material.color.a})
      material.color = {1, 1, 1, material.color.a};
  } else if (key == "map_ke") {
    if (put(entry, "emissiveTexture") && material.emissive == Vec3(0)) material.emissive = Vec3(1);
  } else if (key == "norm" || (key == "bump" && looks_like_normals)) {
    if (put(entry, "normalTexture") && map.bump_strength) entry.edit("normalTexture").set("scale", *map.bump_strength);
  } else if (key == "map_pr" && (material.metallic == 0 || is_also("map_pm"))) {
    if (put(entry.edit("pbrMetallicRoughness"), "metallicRoughnessTexture") && !definition.has_roughness)
      material.roughness = 1;
  } else if (key == "map_pm" && is_also("map_pr")) {
    if (!definition.has_metallic) material.metallic = 1;
  } else if (key == "map_d" && is_also("map_kd")) {
    entry.set("alphaMode", "BLEND");
  } else if (key != "map_ka") {
    warn_once(fmt::format("{}: `{}` textures are left out, as glTF has no place for them", links_.scene().string(),
                          printable(key)));
  }
}

gltf::Index MaterialLibrary::entry_for(const std::string& name, bool has_uvs) {
  const auto found = definitions_.find(name);
  Definition definition = found == definitions_.end() ? Definition() : found->second;
  if (found == definitions_.end() && !name.empty() && !is_file_missing_)
    warn_once(fmt::format("{}: the material `{}` is not defined, so it is plain white", links_.scene().string(),
                          printable(name)));
  const std::pair key(name, has_uvs && !definition.maps.empty());
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;

  Json entry = Json::Object{{"pbrMetallicRoughness", Json::Object()}};
  if (has_uvs)
    for (const auto& [keyword, map] : definition.maps) add_texture(entry, definition, keyword, map);
  definition.material.name = name;
  gltf::patch_material(entry, gltf::implicit_material(), definition.material);
  return entries_[key] = draft_.add(Kind::Material, std::move(entry));
}

}  // namespace pfl::obj
