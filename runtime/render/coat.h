// Materials on meshes, and what they come to at one point.
#pragma once

#include <span>

#include "runtime/geometry/ray_index.h"
#include "runtime/render/sampling.h"
#include "runtime/scene/scene.h"
#include "runtime/scene/textures.h"

namespace pfl::rendering {

/// A point of a surface. Its normals are on the side that it was seen from.
struct Spot {
  /// Its placement is `no_id` on the ground.
  RayHit hit;
  vec3 position{0}, face{0, 1, 0}, normal{0, 1, 0};
  /// Where rays leave from, clear of the surface itself.
  vec3 start{0};
  /// From the triangle's first corner to the other two.
  std::array<vec3, 2> edges{};
  bool is_back = false;

  bool is_ground() const { return hit.placement == no_id; }
};

/// What a surface is like at one point.
struct Finish {
  vec3 color{1}, glow{0}, normal{0, 1, 0};
  float alpha = 1, transmission = 0, metallic = 0, roughness = 1;
  bool is_unlit = false;
};

/// Whether it hides most of what is behind it.
inline bool is_solid(const Finish& finish) { return finish.alpha * (1 - finish.transmission) >= 0.5F; }

/// A texture as one mesh reads it.
struct Map {
  const Texture* texture = nullptr;
  const TextureUse* use = nullptr;
  std::span<const vec2> uvs;

  explicit operator bool() const { return texture != nullptr; }
};

/// A material on a mesh.
struct Coat {
  const Material* material = nullptr;
  const MaterialDetails* details = nullptr;
  Map color, emissive, metallic_roughness, normal, transmission;
  /// Whether its alpha can be below 1.
  bool has_holes = false;
  /// Whether a texture cuts much of it away, as with leaves. A ray then hits it or misses it, and is never split.
  bool is_lace = false;
  bool glows = false;
  /// It casts no shadow on the surface that it lies on.
  bool is_overlay = false;

  /// Call once the textures are decoded.
  void bind(const TextureSet& textures, const Geometry& geometry, bool with_colors);
  float alpha(const Mesh& mesh, const RayHit& hit) const;
  /// Faster, and good enough for shadows.
  float rough_alpha(const Mesh& mesh, const RayHit& hit) const;
  /// `footprint` is the width that textures are averaged over.
  Finish finish(const Mesh& mesh, const Spot& spot, float footprint) const;
};

}  // namespace pfl::rendering
