// The lit picture: surfaces shaded with the measured light, exposed, and sampled more finely along edges.
#include "runtime/base/parallel.h"
#include "runtime/image/texture.h"
#include "runtime/render/ambient.h"
#include "runtime/render/passes.h"
#include "runtime/render/shadows.h"

namespace pfl::rendering {
namespace {

constexpr int most_layers = 12;
/// What a surface that is no metal reflects head-on.
constexpr float plain_reflectance = 0.04F;

float fresnel_weight(float cosine) { return square(square(1 - cosine)) * (1 - cosine); }

/// glTF's metallic-roughness model, for one point and one viewer.
struct Reflector {
  Reflector(const Finish& finish, const vec3& to_eye)
      : normal(finish.normal),
        view(to_eye),
        head_on(glm::mix(vec3(plain_reflectance), finish.color, finish.metallic)),
        diffuse(finish.color * ((1 - finish.metallic) * (1 - finish.transmission) * (1 - plain_reflectance))),
        roughness(finish.roughness),
        cosine(std::clamp(glm::dot(normal, view), 0.02F, 1.0F)) {}

  vec3 lit_by(const Beam& beam) const {
    const float incidence = glm::dot(normal, beam.direction);
    if (incidence <= 0) return vec3(0);
    const vec3 half = unit_or(view + beam.direction, normal);
    const float width = std::min(square(roughness) + beam.spread / 2 + 0.01F, 1.0F);
    const float facets = square(width / (square(glm::dot(normal, half)) * (square(width) - 1) + 1));
    const float unmasked = 0.5F / glm::mix(2 * incidence * cosine, incidence + cosine, width);
    const vec3 mirrored = glm::mix(head_on, vec3(1), fresnel_weight(std::clamp(glm::dot(view, half), 0.0F, 1.0F)));
    return beam.light * incidence * (diffuse + mirrored * facets * unmasked);
  }

  /// The share of its surroundings that it mirrors.
  vec3 sheen() const {
    return glm::mix(head_on, glm::max(head_on, square(1 - roughness)), fresnel_weight(cosine)) *
           (1 - 0.35F * roughness);
  }

  vec3 normal, view, head_on, diffuse;
  float roughness, cosine;
};

/// Leaves colours as they are up to a knee, and then rolls them off to white, as the Khronos PBR Neutral curve does.
vec3 tone_mapped(const vec3& color) {
  constexpr float knee = 0.76F;
  const float peak = largest(color);
  if (peak <= knee) return color;
  if (!std::isfinite(peak)) return vec3(1);
  const float rolled = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
  return glm::mix(vec3(rolled), color * (rolled / peak), 1 / (0.15F * (peak - rolled) + 1));
}

/// The air between the camera and what it sees, in the stage's units.
class Haze {
 public:
  Haze(const Stage& stage, const Lens& lens, const RenderSettings& settings) {
    constexpr double least_radius = 400;
    if (settings.haze) {
      if (*settings.haze > 0) density_ = stage.metres() / *settings.haze;
    } else if (stage.metres() >= least_radius) {
      // A view from outside stands as far off as its lens needs, which is not to wash it out.
      density_ = 0.16;
      start_ = std::max(glm::length(lens.viewpoint().position) - 0.7, 0.0);
    }
  }

  /// The share of a thing's light that comes through.
  float clearness(double distance) const {
    return density_ == 0 ? 1 : std::exp2(static_cast<float>(-density_ * std::max(distance - start_, 0.0)));
  }

 private:
  double density_ = 0, start_ = 0;
};

class Shader {
 public:
  Shader(const Stage& stage, const Lens& lens, const RenderSettings& settings, Setup& setup)
      : stage_(stage),
        lens_(lens),
        lights_(stage, lens, settings.sun, setup.sun),
        probes_(stage, lens),
        shadows_(lights_, probes_, settings.is_fast),
        ambient_(lights_, lens, probes_, settings.is_fast),
        haze_(stage, lens, settings),
        metering_(setup.metering ? *setup.metering : setup.metering.emplace(meter())),
        exposure_(static_cast<float>(portable::pow(2, settings.exposure))) {}

  const Probes& probes() const { return probes_; }

  /// From 0 to 1, in linear light. `spacing` is that of the samples, in pixels. Lace shows where its alpha
  /// is above `coverage`. What the ray hits first may be known.
  vec3 color_at(const Vec2& point, float spacing, float coverage, const std::optional<RayHit>& first = {}) const {
    Ray ray = lens_.ray(point);
    vec3 color(0);
    vec3 share(1);
    for (int layer = 0; layer < most_layers && largest(share) > 0.004F; ++layer) {
      const std::optional<RayHit> hit = layer == 0 && first ? first : stage_.see(ray, 0.004F, coverage);
      if (!hit) {
        color += share * surroundings(point, ray);
        break;
      }
      const Spot spot = stage_.spot(*hit, ray.direction);
      const float slant = std::max(-glm::dot(spot.face, vec3(ray.direction)), 0.03F);
      const Finish finish = stage_.finish(spot, spacing * lens_.pixel_width(hit->distance) / std::sqrt(slant));
      const Reflector reflector(finish, -ray.direction);
      const vec3 lit = finish.is_unlit ? finish.color : shade(point, spot, finish, reflector);
      color += share * finish.alpha * glm::mix(sky_at(vec3(0, 0.12F, 0)), lit, haze_.clearness(hit->distance));
      const vec3 passed = finish.color * (1.0F - reflector.sheen()) * (finish.transmission * (1 - finish.metallic));
      share *= glm::mix(vec3(1), passed, finish.alpha);
      ray = beyond(ray, *hit);
    }
    return tone_mapped(color * exposure_);
  }

 private:
  /// By the light that falls on what is seen, so that a dark material stays dark.
  Metering meter() const {
    std::vector<float> levels;
    std::vector<float> albedos;
    for (std::uint32_t i = 0; i < 4000; ++i) {
      const Vec2 point = glm::floor(Vec2(even_pair(i)) * Vec2(lens_.size().width, lens_.size().height)) + 0.5;
      const Probe& probe = probes_.at(static_cast<std::size_t>(point.x), static_cast<std::size_t>(point.y));
      if (probe.width == 0 || probe.is_ground) continue;
      const vec4 clear = shadows_.find(point, probe);
      vec3 light = vec3(ambient_.find(point, probe)) + lights_.sun.light_on(probe.normal) * clear.a;
      for (const Lamp* lamp : shadows_.lamps_at(point))
        light += lamp->beam_to(probe.position).light_on(probe.normal) * vec3(clear);
      levels.push_back(luminance(light));
      const Ray ray = lens_.ray(point);
      if (const std::optional<RayHit> hit = stage_.see_solid(ray))
        albedos.push_back(luminance(stage_.finish(stage_.spot(*hit, ray.direction), 0).color));
    }
    if (levels.empty()) return {};
    const float dim = percentile(levels, 0.2);
    const float usual = std::max(percentile(levels, 0.7), 1e-6F);
    const float bright = std::max(percentile(levels, 0.95), usual);
    // A white room is given less, or nothing in it could be brighter than its walls.
    const float by_day = 0.5F / std::max(percentile(albedos, 0.7), 0.55F);
    const float aim = lights_.is_night ? 0.25F * by_day : by_day;
    const float raised = lights_.is_night ? 1 : std::clamp(aim / usual, 1.0F, 5.0F);
    const float gain = std::min({raised, 2.0F * by_day / usual, 2.4F / bright});
    return {gain, std::max({0.45F * aim - gain * dim, 1.1F * (aim - gain * usual), 0.05F * aim})};
  }

  /// The sky dims when lamps outshine it, but is no brighter from a dark room than a window can bear.
  vec3 sky_at(const vec3& direction) const {
    return lights_.sky.seen(direction) * std::clamp(metering_.gain, 0.04F, 1.25F);
  }

  vec3 surroundings(const Vec2& point, const Ray& ray) const {
    const std::optional<Spot> ground = stage_.ground_spot(ray);
    if (!ground) return sky_at(ray.direction);
    // Far from the subject, the ground fades into the sky.
    const float away = std::max(glm::length(ground->position) - 1.5F, 0.0F);
    const float haze = square(away) / (square(away) + 30);
    const Finish finish = stage_.finish(*ground, 0);
    const vec3 lit = shade(point, *ground, finish, Reflector(finish, ground->normal));
    return glm::mix(lit / std::max(std::min(metering_.gain, 5.0F) / 1.1F, 1.0F), sky_at(ray.direction), haze);
  }

  /// What a mirror shows. Surfaces in it are lit by the sun and by the mirror's own ambient light.
  vec3 mirrored(const Spot& spot, const vec3& direction, const vec3& ambient) const {
    const Ray ray{spot.start, direction};
    const std::optional<RayHit> hit = stage_.see_solid(ray);
    const std::optional<Spot> seen = hit ? stage_.spot(*hit, direction) : stage_.ground_spot(ray);
    if (!seen) return sky_at(direction);
    const Finish finish = stage_.finish(*seen, 2 * lens_.pixel_width(spot.hit.distance + seen->hit.distance));
    if (finish.is_unlit) return finish.color;
    const vec3 sun = lights_.sun.light_on(seen->normal) * lights_.clearness(*seen, lights_.sun, vec2(0));
    return finish.color * (sun * metering_.gain + ambient) + finish.glow;
  }

  vec3 shade(const Vec2& point, const Spot& spot, const Finish& finish, const Reflector& reflector) const {
    const Probe probe = probe_of(stage_, lens_, spot);
    const vec4 clear = shadows_.find(point, probe);
    // The light was measured behind glass, not on it. Glass shows little of it, so an estimate will do.
    const vec4 around = is_solid(finish) ? ambient_.find(point, probe) : ambient_.mean();

    vec3 direct = clear.a > 0 ? reflector.lit_by(lights_.sun) * clear.a : vec3(0);
    for (const Lamp* lamp : shadows_.lamps_at(point))
      direct += reflector.lit_by(lamp->beam_to(spot.position)) * vec3(clear);

    const vec3 ambient = vec3(around) * metering_.gain + around.a * metering_.fill;
    // More of it comes from above, which is what shows a normal map in the shade and the curve of a rough metal.
    const auto ambient_from = [&](const vec3& direction) {
      return ambient * (1 + 0.35F * (direction.y - spot.normal.y));
    };
    vec3 bounced = glm::reflect(-reflector.view, reflector.normal);
    if (const float sunk = glm::dot(bounced, spot.face); sunk < 0) bounced -= spot.face * (2 * sunk);
    const float polish = std::clamp((0.3F - finish.roughness) / 0.22F, 0.0F, 1.0F);
    vec3 environment = ambient_from(bounced);
    if (polish > 0) environment = glm::mix(environment, mirrored(spot, bounced, ambient), polish);

    return direct * metering_.gain + reflector.diffuse * ambient_from(finish.normal) + reflector.sheen() * environment +
           finish.glow;
  }

  const Stage& stage_;
  const Lens& lens_;
  Lights lights_;
  Probes probes_;
  Shadows shadows_;
  Ambient ambient_;
  Haze haze_;
  Metering metering_;
  float exposure_;
};

int contrast(const std::uint8_t* a, const std::uint8_t* b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

/// Textures are filtered already, so within a surface only a strong contrast is worth more samples.
bool is_on_edge(const Image8& image, const Probes& probes, std::size_t x, std::size_t y) {
  const auto differs = [&](std::size_t column, std::size_t row) {
    if (column >= image.size.width || row >= image.size.height) return false;
    const int step = contrast(image.at(x, y), image.at(column, row));
    if (step <= 5 || step > 20) return step > 20;
    const Probe& here = probes.at(x, y);
    const Probe& there = probes.at(column, row);
    return here.width == 0 ? there.width > 0 : kinship(here, there, 1) <= 0.8F;
  };
  return differs(x - 1, y) || differs(x + 1, y) || differs(x, y - 1) || differs(x, y + 1);
}

vec3 finely_sampled(const Shader& shader, const Vec2& corner, bool is_fast) {
  vec3 sum(0);
  vec3 low(1);
  vec3 high(0);
  float count = 0;
  for (const Vec2& offset : pixel_samples) {
    if (count == 4 && (is_fast || largest(glm::sqrt(high) - glm::sqrt(low)) < 0.15F)) break;
    const vec3 color =
        shader.color_at(corner + offset, 0.6F, 0.06F + to_fraction(reversed(static_cast<std::uint32_t>(count))));
    sum += color;
    low = glm::min(low, color);
    high = glm::max(high, color);
    ++count;
  }
  return sum / count;
}

}  // namespace

Image8 color_pass(const Stage& stage, const Lens& lens, const RenderSettings& settings, Setup& setup,
                  LabelledView* labels) {
  const Shader shader(stage, lens, settings, setup);
  if (labels) label_pass(stage, lens, shader.probes().opaque_hits, *labels);
  const auto paint = [&](Image8& image, const auto& color_of) {
    parallel_for(stage.budget(), image.size.height, [&](std::size_t y) {
      for (std::size_t x = 0; x < image.size.width; ++x)
        if (const std::optional<vec3> color = color_of(x, y))
          for (int c = 0; c < 3; ++c) image.at(x, y)[c] = encode_srgb((*color)[c]);
    });
  };
  Image8 draft(lens.size(), 3);
  paint(draft, [&](std::size_t x, std::size_t y) {
    return shader.color_at(Vec2(x, y) + 0.5, 0.8F, 0.5F, shader.probes().opaque_hits[y * draft.size.width + x]);
  });
  Image8 image = draft;
  paint(image, [&](std::size_t x, std::size_t y) {
    return is_on_edge(draft, shader.probes(), x, y)
               ? std::optional(finely_sampled(shader, Vec2(x, y), settings.is_fast))
               : std::nullopt;
  });
  return image;
}

}  // namespace pfl::rendering
