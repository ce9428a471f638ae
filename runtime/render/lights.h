// The sources of light. An amount of light is given as the brightness of a white matte surface that it falls on.
#pragma once

#include <vector>

#include "runtime/render/lens.h"
#include "runtime/render/stage.h"

namespace pfl::rendering {

struct Sky {
  vec3 zenith, horizon;
  /// The sky that the camera sees is bluer than the one that lights, which would tint every shadow.
  vec3 seen_zenith, seen_horizon;

  vec3 radiance(const vec3& direction) const { return glm::mix(horizon, zenith, std::max(direction.y, 0.0F)); }
  vec3 seen(const vec3& direction) const;
};

/// What reaches a point from one source, if nothing is in the way.
struct Beam {
  /// Towards the source.
  vec3 direction{0, 1, 0};
  /// On a surface that faces it.
  vec3 light{0};
  float distance = std::numeric_limits<float>::infinity();
  /// The source's radius over its distance.
  float spread = 0;

  vec3 light_on(const vec3& normal) const { return light * std::max(glm::dot(normal, direction), 0.0F); }
};

struct Lamp {
  Light::Kind kind = Light::Kind::Point;
  vec3 position{0}, axis{0, -1, 0}, intensity{0};
  float radius = 0, range = std::numeric_limits<float>::infinity();
  float inner_cosine = 1, outer_cosine = 0;

  Beam beam_to(const vec3& point) const;
};

/// The triangles that glow, to aim rays at.
class Glow {
 public:
  explicit Glow(const Stage& stage);

  /// Light from one point of them, weighted against the chance that a diffuse ray finds that point.
  vec3 sample(const Spot& spot, std::uint32_t index) const;
  /// The other part: what a diffuse ray from a surface with this normal brings back from its hit.
  vec3 from_hit(const Spot& source, const vec3& direction, const vec3& normal) const;
  bool is_empty() const { return triangles_.empty(); }

 private:
  struct Source {
    std::uint32_t placement, triangle;
    /// Its brightness, and the power of all up to and including it.
    float brightness;
    double power_so_far;
  };

  /// For a unit of solid angle.
  float density(const Source& source, float distance, float source_cosine) const;

  const Stage& stage_;
  std::vector<Source> triangles_;
};

struct Lights {
  /// `chosen_sun` serves where no sun is given and the scene has none. It is filled in if it is needed and empty.
  Lights(const Stage& on, const Lens& lens, const std::optional<Bearing>& given_sun,
         std::optional<Bearing>& chosen_sun);

  /// The share of a beam that gets to the spot, along one ray.
  float clearness(const Spot& spot, const Beam& beam, vec2 sample) const;
  /// From the sun and the lamps, with one ray each.
  vec3 direct_light(const Spot& spot, std::uint32_t index) const;

  const Stage& stage;
  bool is_night;
  Sky sky;
  Beam sun;
  std::vector<Lamp> lamps;
  Glow glow;
};

}  // namespace pfl::rendering
