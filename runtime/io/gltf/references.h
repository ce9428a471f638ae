// Where one entry of a glTF file names another by its index, in the core and in the extensions that PFL knows.
// Checking, importing and pruning all read this one table.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

#include "runtime/io/json_tree.h"

namespace pfl::gltf {

enum class Kind : std::uint8_t {
  Scene,
  Animation,
  Node,
  Skin,
  Camera,
  Light,
  Mesh,
  Material,
  Texture,
  Sampler,
  Image,
  Accessor,
  View,
  Buffer
};

constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::Buffer) + 1;

constexpr auto all_kinds = [] {
  std::array<Kind, kind_count> kinds{};
  for (std::size_t i = 0; i < kind_count; ++i) kinds[i] = static_cast<Kind>(i);
  return kinds;
}();

/// The key of the array that holds such entries.
std::string_view array_name(Kind kind);
/// The object that has that array: the root, or an extension of it.
const Json& array_holder(const Json& root, Kind kind);
Json& edit_array_holder(Json& root, Kind kind);
inline std::span<const Json> entries(const Json& root, Kind kind) {
  return array_holder(root, kind)[array_name(kind)].items();
}

/// Visits each index in an entry, with the kind that it names. Throws if something on the way has the wrong type.
void visit_references(const Json& entry, Kind kind, const std::function<void(const Json&, Kind)>& visit);
void edit_references(Json& entry, Kind kind, const std::function<void(Json&, Kind)>& edit);

/// Visits each use of a texture in a material and its extensions.
void visit_texture_uses(const Json& material, const std::function<void(const Json&)>& visit);
void edit_texture_uses(Json& material, const std::function<void(Json&)>& edit);
/// The set of texture coordinates that such a use reads.
std::size_t uv_set_of(const Json& texture_use);

/// Visits each extension in a value and below it.
void visit_extensions(const Json& value, const std::function<void(std::string_view name, const Json& content)>& visit);
/// Whether the table covers all indices of the extension.
bool is_known_extension(std::string_view name);

}  // namespace pfl::gltf
