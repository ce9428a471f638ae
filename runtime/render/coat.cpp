#include "runtime/render/coat.h"

namespace pfl::rendering {
namespace {

/// How the texture coordinates change along the edges of a triangle.
std::array<vec2, 2> uv_edges(const Map& map, const Triangle& corners) {
  if (map.uvs.empty()) return {};
  const vec2 first = map.uvs[corners[0]];
  return {map.use->uv_turn * (map.uvs[corners[1]] - first), map.use->uv_turn * (map.uvs[corners[2]] - first)};
}

float cross(const std::array<vec2, 2>& edges) { return edges[0].x * edges[1].y - edges[0].y * edges[1].x; }

/// `share` is the footprint's area over that of the parallelogram of the triangle's edges.
vec4 read(const Map& map, const Triangle& corners, vec2 weights, float share) {
  const vec2 uv = map.uvs.empty() ? vec2(0) : interpolate(map.uvs, corners, weights);
  const float footprint = share > 0 ? std::sqrt(share * std::abs(cross(uv_edges(map, corners)))) : 0;
  return map.texture->sample(map.use->place(uv), map.use->sampling, footprint);
}

vec4 base_color(const Coat& coat, const Mesh& mesh, const RayHit& hit, float share) {
  const Triangle& corners = mesh.triangles[hit.triangle];
  const Color& base = coat.material->color;
  vec4 color(base.r, base.g, base.b, base.a);
  if (!mesh.colors.empty()) color *= interpolate(mesh.colors, corners, vec2(hit.weights));
  if (coat.color) color *= read(coat.color, corners, hit.weights, share);
  for (int i = 0; i < 4; ++i) color[i] = color[i] > 0 ? std::min(color[i], 1.0F) : 0;
  if (coat.details->alpha_mode == AlphaMode::Opaque) color.a = 1;
  if (coat.details->alpha_mode == AlphaMode::Mask) color.a = color.a >= coat.details->alpha_cutoff ? 1 : 0;
  return color;
}

/// Whether much is clear, and little is half clear. A texture may be an atlas, so only what the mesh uses counts.
bool looks_like_lace(const Coat& coat, const Mesh& mesh) {
  constexpr std::uint32_t points = 128;
  std::uint32_t clear = 0;
  std::uint32_t solid = 0;
  for (std::uint32_t i = 0; i < points; ++i) {
    const RayHit hit{.triangle = static_cast<std::uint32_t>(scramble(i) % mesh.triangles.size()),
                     .weights = on_triangle(even_pair(i))};
    const float alpha = base_color(coat, mesh, hit, 0).a;
    clear += alpha < 0.1F ? 1 : 0;
    solid += alpha > 0.8F ? 1 : 0;
  }
  return clear > points / 5 && points - clear - solid < 2 * solid;
}

/// The tangents come from the texture coordinates, in which v runs down the image while green
/// points up it.
vec3 mapped_normal(const Coat& coat, const Spot& spot, const Triangle& corners, float share) {
  const std::array<vec2, 2> uv = uv_edges(coat.normal, corners);
  const float side = (cross(uv) < 0) == spot.is_back ? 1 : -1;
  const auto flattened = [&](const vec3& v) {
    return side * unit_or(v - spot.normal * glm::dot(v, spot.normal), vec3(0));
  };
  const vec3 right = flattened(spot.edges[0] * uv[1].y - spot.edges[1] * uv[0].y);
  const vec3 up = flattened(spot.edges[0] * uv[1].x - spot.edges[1] * uv[0].x);
  const vec3 tilt = vec3(read(coat.normal, corners, spot.hit.weights, share)) * 2.0F - 1.0F;
  const auto scale = static_cast<float>(coat.details->normal_scale);
  return unit_or((right * tilt.x + up * tilt.y) * scale + spot.normal * tilt.z, spot.normal);
}

}  // namespace

void Coat::bind(const TextureSet& textures, const Geometry& geometry, bool with_colors) {
  const auto map_of = [&](const std::optional<TextureUse>& use, Encoding encoding) {
    const Texture* texture = use ? textures.find(*use, encoding) : nullptr;
    return texture ? Map{texture, &*use, textures.uvs(geometry, use->uv_set)} : Map();
  };
  color = map_of(details->color, Encoding::Srgb);
  emissive = map_of(details->emissive, Encoding::Srgb);
  metallic_roughness = map_of(details->metallic_roughness, Encoding::Linear);
  normal = map_of(details->normal, Encoding::Linear);
  transmission = map_of(details->transmission_map, Encoding::Linear);
  has_holes = details->alpha_mode != AlphaMode::Opaque &&
              (material->color.a < 1 || !geometry.mesh().colors.empty() || (color && color.texture->has_alpha()));
  is_lace = has_holes && !is_overlay && color && looks_like_lace(*this, geometry.mesh());
  // Where the texture that says what glows is missing, nothing does.
  glows = with_colors && !details->is_unlit && largest(material->emissive) > 0 &&
          details->emissive.has_value() == static_cast<bool>(emissive);
}

float Coat::alpha(const Mesh& mesh, const RayHit& hit) const { return base_color(*this, mesh, hit, 0).a; }

float Coat::rough_alpha(const Mesh& mesh, const RayHit& hit) const {
  if (!is_lace || color.uvs.empty() || !mesh.colors.empty()) return alpha(mesh, hit);
  const vec2 uv = color.use->place(interpolate(color.uvs, mesh.triangles[hit.triangle], vec2(hit.weights)));
  const double value = material->color.a * color.texture->alpha_at(uv, color.use->sampling);
  if (details->alpha_mode == AlphaMode::Mask) return value >= details->alpha_cutoff ? 1 : 0;
  return std::min(static_cast<float>(value), 1.0F);
}

Finish Coat::finish(const Mesh& mesh, const Spot& spot, float footprint) const {
  const Triangle& corners = mesh.triangles[spot.hit.triangle];
  const bool is_filtered = footprint > 0 && (color || emissive || normal || metallic_roughness);
  const float share = is_filtered ? square(footprint) / glm::length(glm::cross(spot.edges[0], spot.edges[1])) : 0;
  const auto texel = [&](const Map& map) { return map ? read(map, corners, spot.hit.weights, share) : vec4(1); };
  const auto fraction = [](double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; };

  const vec4 base = base_color(*this, mesh, spot.hit, share);
  const vec4 factors = texel(metallic_roughness);
  Finish result{.color = base,
                .normal = normal ? mapped_normal(*this, spot, corners, share) : spot.normal,
                // These have been tested at full detail already.
                .alpha = (is_lace || details->alpha_mode == AlphaMode::Mask) && footprint > 0 ? 1 : base.a,
                .transmission = fraction(details->transmission) * texel(transmission).r,
                .metallic = fraction(material->metallic) * factors.b,
                .roughness = fraction(material->roughness) * factors.g,
                .is_unlit = details->is_unlit};
  if (glows) result.glow = vec3(glm::clamp(material->emissive, 0.0, 1e9)) * vec3(texel(emissive));
  return result;
}

}  // namespace pfl::rendering
