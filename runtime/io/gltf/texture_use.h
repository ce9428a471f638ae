// How the entry of a material names and places its textures.
#pragma once

#include "runtime/io/json_tree.h"
#include "runtime/math/vectors.h"

namespace pfl::gltf {

constexpr std::string_view transform_extension = "KHR_texture_transform";
constexpr std::string_view glossiness_extension = "KHR_materials_pbrSpecularGlossiness";
constexpr std::string_view webp_extension = "EXT_texture_webp";

/// The filters and the ways of wrapping that a sampler can name.
constexpr std::size_t nearest_filter = 9728, linear_filter = 9729, trilinear_filter = 9987;
constexpr std::size_t clamp_to_edge = 33071, mirrored_repeat = 33648;

/// Scales texture coordinates, then turns them, then shifts them.
struct UvTransform {
  Vec2 scale{1};
  /// Where the turn takes the two axes.
  Vec2 along_u{1, 0}, along_v{0, 1};
  Vec2 offset{0};
};

/// Throws if it is malformed.
UvTransform uv_transform_of(const Json& texture_use);

}  // namespace pfl::gltf
