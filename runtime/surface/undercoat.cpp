#include "runtime/surface/undercoat.h"

#include <algorithm>
#include <cmath>

#include "runtime/scene/maps.h"

namespace pfl::baking {
namespace {

using glm::vec2;
using glm::vec4;

/// 0 for nan.
float fraction(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

/// Roughly as the eye sees it.
float difference(const vec4& a, const vec4& b) {
  const vec4 apart = glm::abs(glm::sqrt(a) - glm::sqrt(b));
  return std::max({apart.r, apart.g, apart.b, apart.a});
}

/// A little inside the triangle, at that share of the way along a side.
vec2 beside(TriangleSide side, float along) {
  constexpr std::array<vec2, 3> corners{{{0, 0}, {1, 0}, {0, 1}}};
  constexpr float inset = 0.002F;
  return glm::mix(glm::mix(corners[side.corner], corners[(side.corner + 1) % 3], along), vec2(1.0F / 3), inset);
}

vec2 kept_inside(const Vec2& weights) {
  const Vec2 positive = glm::max(weights, 0.0);
  return glm::mix(positive / std::max(positive.x + positive.y, 1.0), Vec2(1.0 / 3), 0.002);
}

}  // namespace

void Undercoat::request(const MaterialDetails& details, TextureSet& textures) {
  if (details.color) textures.request(*details.color, Encoding::Srgb);
  if (details.metallic_roughness) textures.request(*details.metallic_roughness, Encoding::Linear);
  if (details.normal) textures.request(*details.normal, Encoding::Linear);
}

Undercoat::Undercoat(const Material& material, const MaterialDetails& details, const Geometry& geometry,
                     const TextureSet& textures)
    : material_(&material), details_(&details), mesh_(&geometry.mesh()) {
  const auto map_of = [&](const std::optional<TextureUse>& use, Encoding encoding) {
    return use ? Map{&*use, textures.find(*use, encoding), textures.uvs(geometry, use->uv_set)} : Map();
  };
  color_ = map_of(details.color, Encoding::Srgb);
  finish_ = map_of(details.metallic_roughness, Encoding::Linear);
  normal_ = map_of(details.normal, Encoding::Linear);
}

bool Undercoat::can_be_baked() const {
  // Those of a file go on reading the old UVs, but those that a script gave cannot.
  if (material_->maps && (material_->maps->emissive || material_->maps->occlusion)) return false;
  return std::ranges::all_of(std::array{&color_, &finish_, &normal_},
                             [](const Map* map) { return !map->use || map->texture; });
}

vec4 Undercoat::read(const Map& map, std::uint32_t triangle, const vec2& weights, float share) const {
  if (map.uvs.empty()) return map.texture->sample(map.use->place(vec2(0)), map.use->sampling);
  const Triangle& corners = mesh_->triangles[triangle];
  float footprint = 0;
  if (share > 0) {
    const glm::mat2 edges(map.uvs[corners[1]] - map.uvs[corners[0]], map.uvs[corners[2]] - map.uvs[corners[0]]);
    footprint = std::sqrt(std::min(share, 1.0F) * std::abs(glm::determinant(map.use->uv_turn * edges)) / 2);
  }
  return map.texture->sample(map.use->place(interpolate(map.uvs, corners, weights)), map.use->sampling, footprint);
}

vec4 Undercoat::vertex_color(std::uint32_t triangle, const vec2& weights) const {
  return mesh_->colors.empty() ? vec4(1) : interpolate(mesh_->colors, mesh_->triangles[triangle], weights);
}

Look Undercoat::at(std::uint32_t triangle, const vec2& weights, float share) const {
  const Color& base = material_->color;
  Look look{vec4(base.r, base.g, base.b, base.a) * vertex_color(triangle, weights),
            static_cast<float>(material_->roughness), static_cast<float>(material_->metallic)};
  if (color_.texture) look.color *= read(color_, triangle, weights, share);
  const vec4 factors = finish_.texture ? read(finish_, triangle, weights, share) : vec4(1);
  for (int i = 0; i < 4; ++i) look.color[i] = fraction(look.color[i]);
  look.roughness = fraction(look.roughness * factors.g);
  look.metallic = fraction(look.metallic * factors.b);
  if (details_->alpha_mode == AlphaMode::Opaque) look.color.a = 1;
  if (normal_.texture) {
    const vec4 normal = read(normal_, triangle, weights, share) * 2.0F - 1.0F;
    look.slope = vec2(normal) * static_cast<float>(details_->normal_scale) / std::max(normal.z, 0.05F);
  }
  return look;
}

glm::mat2 Undercoat::slope_turn(const Facet& facet) const {
  if (!normal_.texture || normal_.uvs.empty()) return glm::mat2(0);
  const auto uv = [&](std::size_t corner) {
    return Vec2(normal_.use->place(interpolate(normal_.uvs, mesh_->triangles[facet.triangle], facet.weights[corner])));
  };
  // Its columns are the ways that u and v grow in the chart. Both frames have their second axis against v and y.
  const glm::dmat2 ways = glm::dmat2(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]) *
                          glm::inverse(glm::dmat2(uv(1) - uv(0), uv(2) - uv(0)));
  const Vec2 right = glm::normalize(ways[0]);
  const Vec2 down = glm::normalize(ways[1]);
  if (!std::isfinite(right.x + right.y + down.x + down.y)) return glm::mat2(0);
  return {vec2(right.x, -right.y), vec2(-down.x, down.y)};
}

bool Undercoat::is_continuous(TriangleSide a, TriangleSide b) const {
  constexpr float visible_step = 0.03F;
  const auto is_same_vertex = [&](std::uint32_t of_a, std::uint32_t of_b) {
    const std::uint32_t first = mesh_->triangles[a.triangle][(a.corner + of_a) % 3];
    const std::uint32_t second = mesh_->triangles[b.triangle][(b.corner + of_b) % 3];
    return (color_.uvs.empty() || color_.uvs[first] == color_.uvs[second]) &&
           (mesh_->colors.empty() || mesh_->colors[first] == mesh_->colors[second]);
  };
  if (is_same_vertex(0, 1) && is_same_vertex(1, 0)) return true;
  return std::ranges::all_of(std::array{0.25F, 0.75F}, [&](float along) {
    return difference(at(a.triangle, beside(a, along)).color, at(b.triangle, beside(b, 1 - along)).color) <
           visible_step;
  });
}

float Undercoat::blur_at(const Facet& facet, const Vec2& own_weights, double texel) const {
  constexpr std::array<Vec2, 4> steps{{{0.7, 0.3}, {-0.3, 0.7}, {-0.7, -0.3}, {0.3, -0.7}}};
  const glm::dmat2 to_weights =
      glm::inverse(glm::dmat2(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]));
  const Look sharp = at(facet.triangle, facet.weights_at(kept_inside(own_weights)));
  Look mean{vec4(0), 0};
  for (const Vec2& step : steps) {
    const Look near = at(facet.triangle, facet.weights_at(kept_inside(own_weights + to_weights * step * texel)));
    mean.color += near.color / 4.0F;
    mean.roughness += near.roughness / 4;
    mean.slope += near.slope / 4.0F;
  }
  return std::max({difference(sharp.color, mean.color), std::abs(sharp.roughness - mean.roughness) / 4,
                   glm::length(sharp.slope - mean.slope) / 4});
}

}  // namespace pfl::baking
