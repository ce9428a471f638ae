#include "runtime/render/ambient.h"

#include "runtime/base/parallel.h"

namespace pfl::rendering {
namespace {

constexpr std::size_t path_count = 60'000, bounces_in_path = 3, bounce_rounds = 5;
constexpr float cells_in_usual_distance = 20;
/// For each reading. The mean is a limit, and the others are powers of two.
constexpr std::uint32_t trial_rays = 2, least_rays = 4, mean_rays = 9, most_rays = 64;
/// Of the usual distance: how near something must be to keep the fill light off.
constexpr float occlusion_reach = 0.3F;

/// Where a ray in search of light ends.
struct Landing {
  vec3 direction;
  std::optional<Spot> spot;
};

Landing send_ray(const Stage& stage, const Spot& from, const Basis& basis, std::uint32_t index) {
  vec3 direction = basis.diffuse(stratified_pair(index));
  if (const float sunk = glm::dot(direction, from.face); sunk < 0) direction -= from.face * (2 * sunk);
  const Ray ray{from.start, direction};
  const std::optional<RayHit> hit = stage.meet(ray, index);
  return {direction, hit ? stage.rough_spot(*hit, ray) : stage.ground_spot(ray)};
}

float usual_distance(const Probes& probes, const vec3& eye) {
  std::vector<float> distances;
  for (std::size_t y = 0; y < probes.size().height; y += 5)
    for (std::size_t x = 0; x < probes.size().width; x += 5)
      if (const Probe& probe = probes.at(x, y); probe.width > 0 && !probe.is_ground)
        distances.push_back(glm::distance(probe.position, eye));
  // From far outside, the subject's own size is the measure.
  return distances.empty() ? 1 : std::clamp(percentile(distances, 0.5), 1e-5F, 1.5F);
}

/// Smoothing reaches over a fixed share of the picture, so a small one makes up for it with more rays.
int smoothing_rounds(ImageSize size) {
  int rounds = 2;
  for (std::size_t area = 2000; rounds < 5 && area < size.area(); area *= 6) ++rounds;
  return rounds;
}

/// For each reading of a trial, enough to bring its noise down, as far as all together can be afforded.
Image8 share_out_rays(const LightMap& trial, bool is_fast) {
  const float dark = 0.2F * luminance(trial.mean().value_or(vec4(0))) + 1e-9F;
  const ImageSize size = trial.size();
  Image8 counts(size, 1);
  const std::uint32_t boost = is_fast ? 1 : std::min(1U << (2 * (5 - smoothing_rounds(size))), most_rays / least_rays);
  for (float rays_per_variance = 2500.0F * static_cast<float>(boost);; rays_per_variance *= 0.6F) {
    std::size_t total = 0;
    for (std::size_t y = 0; y < size.height; ++y) {
      for (std::size_t x = 0; x < size.width; ++x) {
        if (trial.probe(x, y).width == 0) continue;
        const auto& [value, variance] = trial.at(x, y);
        const float noise = variance.x / square(luminance(value) + dark) + 0.2F * variance.y / square(value.a);
        std::uint32_t count = least_rays * std::min(boost, 4U);
        while (count < most_rays && !trial.probe(x, y).is_lace && static_cast<float>(count) < noise * rays_per_variance)
          count *= 2;
        total += *counts.at(x, y) = count;
      }
    }
    if (total <= size.area() * mean_rays * boost || rays_per_variance < 1) return counts;
  }
}

}  // namespace

struct BounceCache::Bounce {
  /// Of its fine and its coarse cell, and of the coarse cell that the next ray ends in. 0 for none.
  std::uint64_t fine = 0, coarse = 0, next = 0;
  vec3 color{0};
  /// All that falls on it but what comes from `next`.
  vec3 light{0};
};

BounceCache::BounceCache(const Lights& lights, const Probes& probes, const vec3& eye, float usual_distance,
                         bool is_fast)
    : lights_(lights), eye_(eye), usual_distance_(usual_distance) {
  std::vector<Bounce> bounces = trace_paths(probes, is_fast ? path_count / 6 : path_count);
  std::erase_if(bounces, [](const Bounce& bounce) { return bounce.fine == 0; });
  // From here on the keys are indices, and 0 is a cell that stays dark.
  cells_[0] = 0;
  for (Bounce& bounce : bounces)
    for (std::uint64_t* key : {&bounce.fine, &bounce.coarse})
      *key = cells_.try_emplace(*key, cells_.size()).first->second;
  std::vector<float> counts(cells_.size());
  for (Bounce& bounce : bounces) {
    const auto next = cells_.find(bounce.next);
    bounce.next = next == cells_.end() ? 0 : next->second;
    ++counts[bounce.fine];
    ++counts[bounce.coarse];
  }
  radiances_.resize(cells_.size());
  for (std::size_t round = 0; round < bounce_rounds; ++round) {
    std::vector<vec3> sums(cells_.size());
    for (const Bounce& bounce : bounces) {
      const vec3 given_back = bounce.color * (bounce.light + radiances_[bounce.next]);
      sums[bounce.fine] += given_back / counts[bounce.fine];
      sums[bounce.coarse] += given_back / counts[bounce.coarse];
    }
    radiances_.swap(sums);
  }
  // A cell with a few samples would show as a blotch on what is near it.
  std::erase_if(cells_, [&](const auto& cell) { return (cell.first & 1U) == 0 && counts[cell.second] < 4; });
}

std::vector<BounceCache::Bounce> BounceCache::trace_paths(const Probes& probes, std::size_t most_paths) const {
  constexpr std::size_t batch = 500;
  const Stage& stage = lights_.stage;
  const auto [width, height] = probes.size();
  const std::size_t paths = std::min(most_paths, (width * height / batch + 1) * batch);
  std::vector<Bounce> bounces(paths * bounces_in_path);
  const auto trace = [&](std::uint32_t path) {
    const Vec2 pixel = Vec2(even_pair(path)) * Vec2(probes.size().width, probes.size().height);
    const Probe& probe = probes.at(static_cast<std::size_t>(pixel.x), static_cast<std::size_t>(pixel.y));
    if (probe.width == 0) return;
    std::uint32_t index = scramble(path);
    std::optional<Spot> spot = send_ray(stage, probe.spot(), Basis(probe.normal), index).spot;
    for (std::size_t step = 0; spot && step < bounces_in_path; ++step) {
      index = scramble(index + 1);
      const Finish finish = stage.finish(*spot, 0);
      const Landing next = send_ray(stage, *spot, Basis(spot->normal), index);
      vec3 light = lights_.direct_light(*spot, scramble(index));
      if (!lights_.glow.is_empty()) light += lights_.glow.sample(*spot, scramble(index));
      light += next.spot ? lights_.glow.from_hit(*next.spot, next.direction, spot->normal)
                         : lights_.sky.radiance(next.direction);
      bounces[path * bounces_in_path + step] = {key_of(*spot, false), key_of(*spot, true),
                                                next.spot ? key_of(*next.spot, true) : 0, finish.color * 0.92F, light};
      spot = next.spot;
    }
  };
  parallel_for(stage.budget(), paths / batch, [&](std::size_t first) {
    for (std::size_t path = first * batch; path < (first + 1) * batch; ++path) trace(path);
  });
  return bounces;
}

std::uint64_t BounceCache::key_of(const Spot& spot, bool is_coarse) const {
  // From outside, the cells are of one size all over the subject.
  const float distance = std::min(glm::distance(spot.position, eye_), std::max(glm::length(spot.position), 2.0F));
  float size = usual_distance_ / cells_in_usual_distance * (is_coarse ? 4.0F : 1.0F);
  std::uint64_t key = 1;
  for (float reach = 2 * usual_distance_; reach < distance && key < 60; reach *= 2, size *= 2) ++key;
  const vec3 lean = glm::abs(spot.face);
  const int axis = lean.y >= std::max(lean.x, lean.z) ? 1 : lean.x > lean.z ? 0 : 2;
  key = key * 6 + static_cast<std::uint64_t>(2 * axis + (spot.face[axis] > 0 ? 1 : 0));
  // The offset keeps round coordinates, where walls are, off the borders of cells.
  const vec3 cell = glm::clamp(spot.position / size + 0.37F, -1e9F, 1e9F);
  for (int i = 0; i < 3; ++i) key = key << 17U | ((static_cast<int>(cell[i]) - (cell[i] < 0 ? 1 : 0)) & 0x1ffff);
  return key << 1U | (is_coarse ? 1U : 0U);
}

vec3 BounceCache::radiance(const Spot& spot) const {
  for (const bool is_coarse : {false, true})
    if (const auto cell = cells_.find(key_of(spot, is_coarse)); cell != cells_.end()) return radiances_[cell->second];
  return lights_.stage.finish(spot, 0).color *
         (spot.is_ground() ? lights_.sky.zenith + lights_.sun.light_on(spot.normal) : lights_.direct_light(spot, 0));
}

Ambient::Ambient(const Lights& lights, const Lens& lens, const Probes& probes, bool is_fast)
    : lights_(lights),
      usual_distance_(usual_distance(probes, lens.viewpoint().position)),
      fill_direction_(glm::normalize(Vec3(0, 1, 0) + lens.viewpoint().axes * Vec3(-0.7, 0.2, 0.4))),
      cache_(lights, probes, lens.viewpoint().position, usual_distance_, is_fast),
      map_(probes, is_fast ? 4 : 2) {
  const Budget& budget = lights.stage.budget();
  const auto for_each_reading = [&](const auto& work) {
    parallel_for(budget, map_.size().height, [&](std::size_t y) {
      for (std::size_t x = 0; x < map_.size().width; ++x)
        if (map_.probe(x, y).width > 0) work(x, y);
    });
  };
  // A rough first look tells where rays are needed: by a small window, say, or on a face too narrow to smooth.
  for_each_reading([&](std::size_t x, std::size_t y) {
    map_.at(x, y) = gather(map_.probe(x, y).spot(), ~pixel_order(x, y) * trial_rays, trial_rays);
  });
  map_.smooth(budget, 3, 1);
  const Image8 counts = share_out_rays(map_, is_fast);
  for_each_reading([&](std::size_t x, std::size_t y) {
    const std::uint32_t count = *counts.at(x, y);
    map_.at(x, y) = gather(map_.probe(x, y).spot(), pixel_order(x, y) * count, count);
  });
  map_.smooth(budget, smoothing_rounds(map_.size()), 0.022F);
  mean_ = map_.mean().value_or(vec4(lights.sky.horizon, 1));
}

LightMap::Reading Ambient::gather(const Spot& spot, std::uint32_t first, std::uint32_t count) const {
  const Basis basis(spot.normal);
  // The fill is stronger from above and from one side, so that the walls of a dark room differ.
  const float fill = 0.8F + 0.3F * glm::dot(spot.normal, fill_direction_);
  vec4 sum(0);
  vec2 squares(0);
  for (std::uint32_t index = first; index != first + count; ++index) {
    const auto [direction, end] = send_ray(lights_.stage, spot, basis, index);
    vec3 light = end ? cache_.radiance(*end) + lights_.glow.from_hit(*end, direction, spot.normal)
                     : lights_.sky.radiance(direction);
    if (!lights_.glow.is_empty()) light += lights_.glow.sample(spot, index);
    const float free =
        end ? std::min(static_cast<float>(end->hit.distance) / (occlusion_reach * usual_distance_), 1.0F) : 1;
    const vec4 value(light, fill * (0.1F + 0.9F * free * (2 - free)));
    sum += value;
    squares += levels_of(value) * levels_of(value);
  }
  const auto rays = static_cast<float>(count);
  const vec2 mean = levels_of(sum) / rays;
  return {sum / rays, glm::max(squares / rays - mean * mean, 0.0F) / (rays - 1)};
}

vec4 Ambient::find(const Vec2& point, const Probe& surface) const {
  if (const std::optional<vec4> found = map_.find(point, surface)) return *found;
  if (const std::optional<vec4> found = map_.find_nearby(point, surface)) return *found;
  // Always the same rays, as nothing smooths them.
  return gather(surface.spot(), 0, 2 * least_rays).value;
}

}  // namespace pfl::rendering
