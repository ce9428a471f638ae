#include "runtime/render/lights.h"

#include "runtime/math/transform.h"

namespace pfl::rendering {
namespace {

constexpr Sky day_sky = {{0.40F, 0.45F, 0.55F}, {0.52F, 0.53F, 0.55F}, {0.17F, 0.36F, 0.76F}, {0.62F, 0.67F, 0.74F}};
constexpr Sky night_sky = {
    {0.018F, 0.026F, 0.050F}, {0.022F, 0.028F, 0.045F}, {0.003F, 0.006F, 0.018F}, {0.016F, 0.022F, 0.040F}};
constexpr vec3 high_sun{1.0F, 0.93F, 0.82F}, low_sun{1.0F, 0.55F, 0.25F};
/// Several times the real sun's, as on a hazy day.
constexpr float sun_spread = 0.035F;
constexpr double lamp_metres = 0.06;

float power_of(const Light& light) {
  return static_cast<float>(light.intensity) * luminance(vec3(light.color.r, light.color.g, light.color.b));
}

std::vector<Lamp> read_lamps(const Stage& stage) {
  std::vector<Lamp> lamps;
  if (stage.scene().lights.empty()) return lamps;
  visit_drawn(stage.scene(), [&](ObjectId id, const Mat4& world) {
    const auto found = stage.scene().lights.find(id);
    if (found == stage.scene().lights.end() || !(power_of(found->second) > 0)) return;
    const Light& light = found->second;
    const double area = light.kind == Light::Kind::Sun ? 1 : stage.metres() * stage.metres();
    const Vec3 intensity = Vec3(light.color.r, light.color.g, light.color.b) * light.intensity / (pi * area);
    Lamp lamp{.kind = light.kind,
              .position = stage.from_scene(Vec3(world[3])),
              .axis = unit_or(-world[2], vec3(0, -1, 0)),
              .intensity = glm::clamp(intensity, 0.0, 1e15),
              .radius = static_cast<float>(std::min(lamp_metres / stage.metres(), 0.02)),
              .inner_cosine = static_cast<float>(portable::cos(light.inner_angle)),
              .outer_cosine = static_cast<float>(portable::cos(light.outer_angle))};
    if (light.range && *light.range > 0) lamp.range = static_cast<float>(*light.range / stage.metres());
    if (is_finite(Vec3(lamp.intensity)) && glm::length(lamp.position) < 1e7F) lamps.push_back(lamp);
  });
  return lamps;
}

/// Over the camera's left shoulder, or else wherever it gets into the room that the camera is in.
Bearing flattering_sun(const Stage& stage, const Lens& lens) {
  const Mat3& axes = lens.viewpoint().axes;
  const double behind = portable::atan2(-axes[0].z, axes[0].x);
  std::vector<Spot> spots;
  constexpr std::uint32_t rays = 600;
  for (std::uint32_t i = 0; i < rays; ++i) {
    const Ray ray = lens.ray(Vec2(even_pair(i)) * Vec2(lens.size().width, lens.size().height));
    if (const std::optional<RayHit> hit = stage.see(ray, 0.5F)) spots.push_back(stage.spot(*hit, ray.direction));
  }
  const auto lit_share = [&](const Bearing& bearing) {
    const Vec3 direction = direction_of(bearing);
    double lit = 0;
    for (const Spot& spot : spots)
      if (glm::dot(Vec3(spot.face), direction) > 0.1) lit += stage.clearness({spot.start, direction});
    return lit / static_cast<double>(std::max<std::size_t>(spots.size(), 1));
  };
  const Bearing left{behind - 58, 46};
  const Bearing right{behind + 58, 46};
  const double from_left = lit_share(left);
  const double from_right = lit_share(right);
  if (spots.empty() || std::max(from_left, from_right) > 0.15) return from_right > 1.4 * from_left ? right : left;
  std::pair<double, Bearing> best(from_left, left);
  for (int step = 0; step < 16; ++step) {
    const Bearing bearing{behind + 10 + 22.5 * step, 32};
    if (const double share = lit_share(bearing); share > best.first) best = {share, bearing};
  }
  return best.second;
}

}  // namespace

vec3 Sky::seen(const vec3& direction) const {
  const float height = std::max(direction.y, 0.0F);
  return glm::mix(seen_horizon, seen_zenith, 1.25F * height / (height + 0.25F));
}

Beam Lamp::beam_to(const vec3& point) const {
  if (kind == Light::Kind::Sun) return {.direction = -axis, .light = intensity, .spread = sun_spread};
  const float distance = glm::distance(position, point);
  if (distance == 0 || distance >= range) return {};
  const vec3 direction = (position - point) / distance;
  // The fading towards the range and the edge of the cone is that of KHR_lights_punctual.
  float strength = (1 - square(square(distance / range))) / std::max(square(distance), square(radius));
  if (kind == Light::Kind::Spot) {
    const float inwards = (-glm::dot(axis, direction) - outer_cosine) / std::max(inner_cosine - outer_cosine, 1e-3F);
    strength *= square(std::clamp(inwards, 0.0F, 1.0F));
  }
  return {direction, intensity * strength, distance, radius / std::max(distance, radius)};
}

Glow::Glow(const Stage& stage) : stage_(stage) {
  constexpr std::array<Vec2, 4> probes = {Vec2(1, 1) / 3.0, Vec2(1, 1) / 6.0, Vec2(4, 1) / 6.0, Vec2(1, 4) / 6.0};
  double power = 0;
  for (std::uint32_t placement = 0; placement < stage.pieces().size(); ++placement) {
    if (!stage.pieces()[placement].coat->glows || stage.pieces()[placement].is_backdrop) continue;
    const std::size_t count = stage.index().meshes()[placement].mesh->triangles.size();
    stage.budget().poll();
    stage.budget().check_room(triangles_.size() + count, 2 * sizeof(Source), "the glowing triangles");
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
      Spot spot = stage.spot({placement, triangle}, vec3(0, 1, 0));
      const float area = glm::length(glm::cross(spot.edges[0], spot.edges[1])) / 2;
      float brightness = 0;
      for (const Vec2& weights : probes) {
        spot.hit.weights = weights;
        brightness += luminance(stage.finish(spot, 0).glow) / probes.size();
      }
      if (brightness * area > 0 && std::isfinite(area))
        triangles_.push_back({placement, triangle, brightness, power += brightness * area});
    }
  }
}

float Glow::density(const Source& source, float distance, float source_cosine) const {
  return source.brightness / static_cast<float>(triangles_.back().power_so_far) * square(distance) /
         std::max(source_cosine, 1e-6F);
}

vec3 Glow::sample(const Spot& spot, std::uint32_t index) const {
  const double chosen = even_fraction(index) * triangles_.back().power_so_far;
  const Source& source = *std::ranges::lower_bound(triangles_, chosen, {}, &Source::power_so_far);
  const Spot there = stage_.spot({source.placement, source.triangle, 0, on_triangle(even_pair(index))}, spot.normal);
  const float distance = glm::distance(there.position, spot.start);
  const vec3 direction = (there.position - spot.start) / distance;
  const float cosine = glm::dot(direction, spot.normal);
  if (!(cosine > 0) || glm::dot(direction, spot.face) <= 0) return vec3(0);
  const float clear = stage_.clearness({spot.start, direction, 0, 0.999 * distance});
  if (clear == 0) return vec3(0);
  const Finish finish = stage_.finish(there, 0);
  const float own = density(source, distance, std::abs(glm::dot(direction, there.face)));
  return finish.glow * (finish.alpha * clear * cosine / (pi * own + cosine));
}

vec3 Glow::from_hit(const Spot& source, const vec3& direction, const vec3& normal) const {
  if (source.is_ground() || !stage_.pieces()[source.hit.placement].coat->glows) return vec3(0);
  const vec3 glow = stage_.finish(source, 0).glow;
  const float cosine = glm::dot(direction, normal);
  const auto key_of = [](const auto& item) { return std::pair(item.placement, item.triangle); };
  const auto found = std::ranges::lower_bound(triangles_, key_of(source.hit), {}, key_of);
  if (found == triangles_.end() || key_of(*found) != key_of(source.hit)) return glow;
  const float other = density(*found, static_cast<float>(source.hit.distance), -glm::dot(direction, source.face));
  return glow * (cosine > 0 ? cosine / (pi * other + cosine) : 0);
}

Lights::Lights(const Stage& on, const Lens& lens, const std::optional<Bearing>& given_sun,
               std::optional<Bearing>& chosen_sun)
    : stage(on),
      is_night(given_sun && given_sun->elevation <= 0),
      sky(is_night ? night_sky : day_sky),
      lamps(read_lamps(on)),
      glow(on) {
  const auto is_sun = [](const Lamp& lamp) { return lamp.kind == Light::Kind::Sun; };
  if (given_sun) std::erase_if(lamps, is_sun);
  const auto own_sun = std::ranges::max_element(
      lamps, {}, [&](const Lamp& lamp) { return is_sun(lamp) ? luminance(lamp.intensity) : -1; });
  if (own_sun != lamps.end() && is_sun(*own_sun)) {
    // Tools disagree on a sun's lux by five orders of magnitude, so it is capped at what suits this sky.
    const float factor = std::min(luminance(high_sun) / luminance(own_sun->intensity), 1.0F);
    for (Lamp& lamp : lamps) lamp.intensity *= is_sun(lamp) ? factor : 1;
    sun = own_sun->beam_to(vec3(0));
    lamps.erase(own_sun);
  } else if (!is_night) {
    if (!given_sun && !chosen_sun) chosen_sun = flattering_sun(stage, lens);
    const Bearing bearing = given_sun.value_or(chosen_sun.value_or(Bearing()));
    const auto height = static_cast<float>(std::min(bearing.elevation / 25, 1.0));
    sun = {.direction = direction_of(bearing), .light = glm::mix(low_sun, high_sun, height), .spread = sun_spread};
  }
}

float Lights::clearness(const Spot& spot, const Beam& beam, vec2 sample) const {
  if (glm::dot(spot.normal, beam.direction) <= 0) return 0;
  vec3 direction = Basis(beam.direction).within(beam.spread, sample);
  // A smooth surface may face the light where its triangle just does not.
  if (const float sunk = glm::dot(direction, spot.face); sunk < 0.002F) {
    if (sunk < -0.3F) return 0;
    direction = glm::normalize(direction + spot.face * (0.002F - sunk));
  }
  if (std::isinf(beam.distance)) return stage.clearness({spot.start, direction});
  // What is within the lamp's own size is its fitting.
  const float length = beam.distance * (1 - 2 * beam.spread);
  return length <= 0 ? 1 : stage.clearness({spot.start, direction, 0, length}, !glow.is_empty());
}

vec3 Lights::direct_light(const Spot& spot, std::uint32_t index) const {
  vec3 light = sun.light_on(spot.normal);
  if (largest(light) > 0) light *= clearness(spot, sun, even_pair(index));

  // One of a few lamps, chosen by its share of their light.
  constexpr std::size_t few = 32;
  const std::size_t stride = (lamps.size() + few - 1) / few;
  float total = 0;
  float chance = even_fraction(index);
  Beam chosen;
  for (std::size_t i = stride == 0 ? 0 : scramble(index) % stride; i < lamps.size(); i += stride) {
    const Beam beam = lamps[i].beam_to(spot.position);
    const float weight = luminance(beam.light_on(spot.normal));
    if (weight <= 0) continue;
    total += weight;
    const float share = weight / total;
    if (chance < share || share == 1) chosen = beam;
    chance = chance < share ? chance / share : (chance - share) / std::max(1 - share, 1e-9F);
  }
  if (total == 0) return light;
  return light + chosen.light / luminance(chosen.light) * total * static_cast<float>(stride) *
                     clearness(spot, chosen, even_pair(index));
}

}  // namespace pfl::rendering
