// Light as measured on a grid over the picture. Few rays leave it noisy, so it is smoothed along surfaces before any
// texture multiplies it, and the textures stay sharp.
#pragma once

#include <optional>
#include <vector>

#include "runtime/render/lens.h"
#include "runtime/render/stage.h"

namespace pfl::rendering {

/// The first solid surface at a pixel.
struct Probe {
  vec3 position{0}, start{0}, face{0}, normal{0};
  /// Of a pixel there, or 0 where no light is needed: for the sky, or an unlit material.
  float width = 0;
  bool is_ground = false;
  /// Cut out by a texture, as leaves are. Such surfaces are too many and too small to have a reading each.
  bool is_lace = false;

  Spot spot() const { return {.position = position, .face = face, .normal = normal, .start = start}; }
};

Probe probe_of(const Stage& stage, const Lens& lens, const Spot& spot);

class Probes {
 public:
  Probes(const Stage& stage, const Lens& lens);

  /// By pixel: what its middle shows first, if that is opaque, and so is the same for every pass.
  std::vector<std::optional<RayHit>> opaque_hits;

  ImageSize size() const { return size_; }
  const Probe& at(std::size_t x, std::size_t y) const { return probes_[y * size_.width + x]; }

 private:
  ImageSize size_;
  std::vector<Probe> probes_;
};

/// From 0 to 1: whether light at the other probe, so many pixels away, tells of light at this one.
inline float kinship(const Probe& probe, const Probe& other, float pixels) {
  const float agreement = glm::dot(probe.normal, other.normal);
  if (probe.is_lace && other.is_lace)
    return glm::distance(probe.position, other.position) < 40 * probe.width ? 0.6F + 0.4F * agreement : 0.1F;
  const float step = std::abs(glm::dot(other.position - probe.position, probe.face));
  return square(std::max(4 * agreement - 3, 0.0F)) * std::max(1 - step / (probe.width * (0.8F + 0.35F * pixels)), 0.0F);
}

inline vec2 levels_of(const vec4& value) { return {luminance(value), value.a}; }

/// Two amounts, which are smoothed each by itself: a colour, and one number in the place of alpha.
class LightMap {
 public:
  struct Reading {
    vec4 value{0};
    /// Of the colour's luminance and of the number.
    vec2 variance{0};

    /// From two independent estimates.
    static Reading of(const vec4& first, const vec4& second);
  };

  /// With one reading for `stride` by `stride` pixels.
  LightMap(const Probes& probes, std::size_t stride);

  ImageSize size() const { return size_; }
  std::size_t stride() const { return stride_; }
  const Probe& probe(std::size_t x, std::size_t y) const { return probes_.at(x * stride_, y * stride_); }
  Reading& at(std::size_t x, std::size_t y) { return readings_[y * size_.width + x]; }
  const Reading& at(std::size_t x, std::size_t y) const { return readings_[y * size_.width + x]; }

  /// Each round reaches twice as far as the one before. `doubt` is an error that each colour is taken to have beyond
  /// its variance, as a share of itself.
  void smooth(const Budget& budget, int rounds, float doubt);
  /// For a surface seen at `point` of the picture. Nothing if no reading nearby is on it.
  std::optional<vec4> find(const Vec2& point, const Probe& surface) const;
  /// From readings that are close in space, though on other faces.
  std::optional<vec4> find_nearby(const Vec2& point, const Probe& surface) const;
  /// Nothing if there is no reading.
  std::optional<vec4> mean() const;

 private:
  /// Of the readings within `reach`, weighted by their nearness and by `weigh` of their probes.
  template <typename Weigh>
  std::optional<vec4> mean_around(const Vec2& point, int reach, const Weigh& weigh) const;
  Reading smoothed(std::size_t x, std::size_t y, std::size_t step, float doubt) const;

  const Probes& probes_;
  std::size_t stride_;
  ImageSize size_;
  std::vector<Reading> readings_;
};

}  // namespace pfl::rendering
