// The colours of surfaces, from their materials, textures and vertex colours.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

/// Of the textures and image files that a material uses, that of its colour first.
std::vector<std::string> texture_names(const Material& material);

/// How a material's alpha is used, or that it lets light through as glass does.
enum class Opacity : std::uint8_t { Opaque, CutOut, Blended, Transmissive };
Opacity opacity_of(const Material& material);
/// As glass is.
inline bool is_see_through(const Material& material) {
  const Opacity opacity = opacity_of(material);
  return opacity == Opacity::Transmissive || (opacity == Opacity::Blended && material.color.a < 0.9);
}

/// Decodes the colour textures of some materials at once, on all threads. One that cannot be decoded counts as white.
class ColorSampler {
 public:
  ColorSampler(const Scene& scene, std::span<const MaterialId> materials);
  ColorSampler(const ColorSampler&) = delete;
  ColorSampler& operator=(const ColorSampler&) = delete;
  ~ColorSampler();

  /// In linear light, at the point that has these weights of the triangle's second and third corners. Safe on several
  /// threads, and the same on every machine.
  Color color_at(const Surface& surface, std::uint32_t triangle, const Vec2& weights) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pfl
