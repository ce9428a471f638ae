// The look that a surface has before it is painted.
#pragma once

#include "runtime/geometry/charts.h"
#include "runtime/scene/textures.h"

namespace pfl::baking {

struct Look {
  glm::vec4 color{1};
  float roughness = 1, metallic = 0;
  /// The normal's parts to the right and upwards in its map, over its part outwards.
  glm::vec2 slope{0};
};

class Undercoat {
 public:
  /// Asks for the textures that an undercoat of this material will need.
  static void request(const MaterialDetails& details, TextureSet& textures);

  /// All must outlive it.
  Undercoat(const Material& material, const MaterialDetails& details, const Geometry& geometry,
            const TextureSet& textures);

  const MaterialDetails& details() const { return *details_; }
  bool is_textured() const { return color_.use || finish_.use || normal_.use; }
  /// Whether its texture gives it an outline, as that of a leaf does.
  bool is_cut_out() const {
    return details_->alpha_mode != AlphaMode::Opaque && color_.texture && material_->color.a == 1;
  }
  /// Whether all of its textures could be decoded, and will last through a change of its UVs.
  bool can_be_baked() const;

  /// Textures are averaged over `share` of the triangle.
  Look at(std::uint32_t triangle, const glm::vec2& weights, float share = 0) const;
  glm::vec4 vertex_color(std::uint32_t triangle, const glm::vec2& weights) const;
  /// Turns a slope into the frame of the facet's chart.
  glm::mat2 slope_turn(const Facet& facet) const;

  /// Whether the colour is much the same on both sides of an edge. If not, only a seam keeps that edge sharp.
  bool is_continuous(TriangleSide a, TriangleSide b) const;
  /// How much the textures differ at this point from what texels of that width would hold, from 0 to about 1.
  float blur_at(const Facet& facet, const Vec2& own_weights, double texel) const;

 private:
  struct Map {
    const TextureUse* use = nullptr;
    const Texture* texture = nullptr;
    std::span<const glm::vec2> uvs;
  };

  glm::vec4 read(const Map& map, std::uint32_t triangle, const glm::vec2& weights, float share) const;

  const Material* material_;
  const MaterialDetails* details_;
  const Mesh* mesh_;
  Map color_, finish_, normal_;
};

}  // namespace pfl::baking
