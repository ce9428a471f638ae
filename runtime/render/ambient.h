// The light that comes from all around: from the sky, from what glows, and from other lit surfaces.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/render/light_map.h"
#include "runtime/render/lights.h"

namespace pfl::rendering {

/// The mean light that surfaces give back, in cells that grow with the distance from the camera. A ray that ends in a
/// cell needs to go no further, however often that light has bounced.
class BounceCache {
 public:
  BounceCache(const Lights& lights, const Probes& probes, const vec3& eye, float usual_distance, bool is_fast);

  vec3 radiance(const Spot& spot) const;

 private:
  struct Bounce;

  std::vector<Bounce> trace_paths(const Probes& probes, std::size_t most_paths) const;
  std::uint64_t key_of(const Spot& spot, bool is_coarse) const;

  const Lights& lights_;
  vec3 eye_;
  float usual_distance_;
  std::unordered_map<std::uint64_t, std::uint32_t> cells_;
  std::vector<vec3> radiances_;
};

class Ambient {
 public:
  Ambient(const Lights& lights, const Lens& lens, const Probes& probes, bool is_fast);

  /// The light, and in alpha how much of a fill light gets there: 1 in the open, and less in corners.
  vec4 find(const Vec2& point, const Probe& surface) const;
  /// Over the whole picture.
  const vec4& mean() const { return mean_; }

 private:
  LightMap::Reading gather(const Spot& spot, std::uint32_t first, std::uint32_t count) const;

  const Lights& lights_;
  /// From the camera to what it sees.
  float usual_distance_;
  vec3 fill_direction_;
  BounceCache cache_;
  LightMap map_;
  vec4 mean_{0};
};

}  // namespace pfl::rendering
