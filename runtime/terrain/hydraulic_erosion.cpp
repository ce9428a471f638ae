// Streams cut by the stream power law, solved implicitly along the drainage, and drop their load where they slow down.
// That runs on a coarse copy first, where wide valleys take few steps, and then on ever finer ones.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "runtime/base/hash.h"
#include "runtime/base/progress.h"
#include "runtime/image/sampling.h"
#include "runtime/terrain/erosion.h"

namespace pfl {
namespace {

/// The share of its load that a stream drops, over an area as large as the one that it drains.
constexpr double settling = 0.8;
/// The share of the room below still water, or below a fan's slope, that one step may fill.
constexpr double silting = 0.15;
/// The slopes of fans and of flood plains, as shares of the terrain's mean slope.
constexpr float fan_grade = 0.5F;
constexpr float plain_grade = 0.05F;
/// A stream that drains more cells than the square of this has had its turn on a coarser lattice.
constexpr float largest_flow = 12;

double total(const Grid& grid) { return std::accumulate(grid.samples.begin(), grid.samples.end(), 0.0); }

/// The rain on one lattice. Slopes are differences in height over one of its cells.
struct Stage {
  Rainfall rainfall;
  float mean_slope;
  /// How often the lattice has been halved.
  unsigned depth = 0;

  Stage coarser() const {
    Stage next{rainfall, 2 * mean_slope, depth + 1};
    next.rainfall.repose *= 2;
    next.rainfall.valley_size /= 2;
    return next;
  }
  /// Fine lattices get few, as they cost most.
  unsigned steps() const { return std::min(6U << depth, 32U); }
  /// The finest gullies are left shallow, as they are only one cell wide.
  float power() const { return rainfall.amount * (depth == 0 ? 0.25F : 0.4F) / static_cast<float>(steps()); }
};

class Washer {
 public:
  Washer(Soil& soil, const Grid& hardness, const Stage& stage, const Budget& budget)
      : soil_(soil), hardness_(resized(hardness, soil.heights.size, budget)), stage_(stage), budget_(budget) {}

  /// Returns what has left over the border.
  double run() {
    const Rainfall& rainfall = stage_.rainfall;
    Progress progress(budget_, "eroding", stage_.steps());
    // With the same luck in each step, a stream keeps its bends.
    const std::uint64_t key = hash_combine(rainfall.key, stage_.depth);
    // On coarse lattices it costs little to spread the sediment well.
    const unsigned slides = std::min(1 + stage_.depth, 4U);
    const Sliding sliding{.repose = rainfall.repose,
                          .crumbling = 0.4F * std::min(rainfall.amount, 1.0F) / static_cast<float>(slides),
                          .creep = 0.7F};
    double loss = 0;
    for (unsigned step = 0; step < stage_.steps(); ++step) {
      drainage_.trace(soil_.heights, {.leaves_anywhere = false, .key = key}, budget_);
      cut();
      carry();
      if (rainfall.has_open_border) {
        loss += std::accumulate(loads_.begin(), loads_.end(), 0.0);
      } else {
        fill_valleys();
      }
      slide(soil_, sliding, slides, budget_);
      progress.advance();
    }
    return loss;
  }

 private:
  float height(SampleIndex sample) const { return soil_.heights.samples[sample]; }

  void raise(SampleIndex sample, float change) {
    soil_.heights.samples[sample] += change;
    soil_.loose.samples[sample] = std::max(soil_.loose.samples[sample] + change, 0.0F);
  }

  float distance(SampleIndex sample, SampleIndex next) const {
    const SampleIndex gap = std::max(sample, next) - std::min(sample, next);
    return 1 + (diagonal_step - 1) * static_cast<float>((gap != 1) & (gap != soil_.heights.size.width));
  }

  /// From the outlets upstream, each sample sinks towards where its receiver has sunk to, but no further than to the
  /// gentlest slope that its stream can keep clear. The drainage's levels become that surface.
  void cut() {
    const float sea_level = stage_.rainfall.sea_level;
    const float power = stage_.power();
    const auto flattening = static_cast<float>(4 / stage_.rainfall.valley_size);
    std::vector<float>& levels = drainage_.levels;
    cuts_.resize(levels.size());
    rises_.resize(levels.size());
    for_each_sample(budget_, soil_.heights.size, [&](SampleIndex sample) {
      const float length = distance(sample, drainage_.receivers[sample]);
      const float flow = std::sqrt(static_cast<float>(drainage_.areas[sample]));
      const float pull = power * std::min(flow, largest_flow) * std::clamp(1 - hardness_.samples[sample], 0.0F, 1.0F);
      const bool is_still = height(sample) < std::max(levels[sample] - stage_.mean_slope, sea_level);
      cuts_[sample] = pull / (pull + length);
      rises_[sample] = is_still || drainage_.is_outlet(sample)
                           ? 0
                           : length * stage_.mean_slope * fan_grade / (1 + flow * flattening);
    });
    for (const SampleIndex sample : drainage_.order | std::views::reverse) {
      const float graded = std::max(levels[drainage_.receivers[sample]] + rises_[sample], sea_level);
      cuts_[sample] *= std::max(height(sample) - graded, 0.0F);
      levels[sample] = std::max(height(sample) - cuts_[sample], graded);
    }
  }

  /// Takes what was cut downstream. Only the outlets are left with a load.
  void carry() {
    loads_.assign(cuts_.size(), 0);
    for (const SampleIndex sample : drainage_.order) {
      const double load = std::exchange(loads_[sample], 0);
      const float before = height(sample);
      const float room = std::max(drainage_.levels[sample] - before, 0.0F);
      const double dropped = std::min(load, load * (settling / drainage_.areas[sample]) + room * silting);
      raise(sample, static_cast<float>(dropped) - cuts_[sample]);
      loads_[drainage_.receivers[sample]] += load - (double{height(sample)} - before);
    }
  }

  /// What cannot leave backs up from its outlet, as a plain that rises gently upstream.
  void fill_valleys() {
    /// `level` is where the load would reach if it covered all the places that are counted. Each that lies above it
    /// and is left out makes it sink, until it is right.
    struct Plain {
      double volume, count = 0, level = std::numeric_limits<double>::infinity();

      void count_in(double floor, double sign) {
        volume += sign * floor;
        count += sign;
        level = volume / count;
      }
    };
    struct Place {
      SampleIndex sample;
      float floor;
    };
    std::vector<Plain> plains;
    std::vector<Place> places;
    plain_of_.resize(cuts_.size());
    for (const SampleIndex sample : drainage_.order | std::views::reverse) {
      const SampleIndex next = drainage_.receivers[sample];
      plain_of_[sample] = next == sample ? static_cast<std::uint32_t>(plains.size()) : plain_of_[next];
      rises_[sample] = next == sample ? 0 : rises_[next] + stage_.mean_slope * plain_grade * distance(sample, next);
      if (next == sample) plains.push_back({loads_[sample]});
      Plain& plain = plains[plain_of_[sample]];
      const float floor = height(sample) - rises_[sample];
      if (floor >= plain.level) continue;
      places.push_back({sample, floor});
      plain.count_in(floor, 1);
    }
    const auto leave_out = [&](const Place& place) {
      Plain& plain = plains[plain_of_[place.sample]];
      const bool is_above = place.floor > plain.level && plain.count > 1;
      if (is_above) plain.count_in(place.floor, -1);
      return is_above;
    };
    while (std::erase_if(places, leave_out) > 0) budget_.poll();
    for (const auto [sample, floor] : places)
      raise(sample, static_cast<float>(plains[plain_of_[sample]].level - floor));
  }

  Soil& soil_;
  Grid hardness_;
  Stage stage_;
  const Budget& budget_;
  Drainage drainage_;
  std::vector<float> cuts_, rises_;
  std::vector<double> loads_;
  std::vector<std::uint32_t> plain_of_;
};

/// Interpolation gains or loses a little, which is taken from the changes that go the same way.
void restore_total(Grid& heights, const Grid& before, double loss) {
  const double surplus = total(heights) + loss - total(before);
  const auto change = [&](std::size_t i) {
    return std::max((heights.samples[i] - before.samples[i]) * std::copysign(1.0, surplus), 0.0);
  };
  double changes = 0;
  for (std::size_t i = 0; i < heights.samples.size(); ++i) changes += change(i);
  if (changes == 0) return;
  for (std::size_t i = 0; i < heights.samples.size(); ++i)
    heights.samples[i] = static_cast<float>(heights.samples[i] - change(i) * (surplus / changes));
}

/// Adds to `fine` what has changed from `before` to `after`, which are coarser.
void hand_down(const Soil& before, Soil after, Soil& fine, double loss, const Budget& budget) {
  const ImageSize size = fine.heights.size;
  const Grid blurred = resized(before.heights, size, budget);
  for (std::size_t i = 0; i < after.loose.samples.size(); ++i) after.loose.samples[i] -= before.loose.samples[i];
  const Grid laid = resized(after.loose, size, budget);
  Grid heights = resized(after.heights, size, budget);
  for_each_sample(budget, size, [&](SampleIndex sample) {
    // The detail that the coarse copy lacks is buried under new sediment, and fades where much has been cut.
    const float detail = fine.heights.samples[sample] - blurred.samples[sample];
    const float change = heights.samples[sample] - blurred.samples[sample];
    const float cover = std::max(laid.samples[sample], 0.0F) + std::abs(change) * 0.03F;
    if (detail != 0) heights.samples[sample] += detail * (std::abs(detail) / (std::abs(detail) + cover));
    fine.loose.samples[sample] = std::max(fine.loose.samples[sample] + laid.samples[sample], 0.0F);
  });
  restore_total(heights, fine.heights, loss);
  fine.heights = std::move(heights);
}

double wash_from_coarse(Soil& soil, const Grid& hardness, const Stage& stage, const Budget& budget) {
  constexpr std::size_t fewest_to_halve = 12;
  const ImageSize size = soil.heights.size;
  double loss = 0;
  if (stage.rainfall.valley_size >= fewest_to_halve && std::min(size.width, size.height) >= fewest_to_halve) {
    const ImageSize half{(size.width + 1) / 2, (size.height + 1) / 2};
    const Soil before{resized(soil.heights, half, budget), resized(soil.loose, half, budget)};
    Soil after = before;
    loss = wash_from_coarse(after, hardness, stage.coarser(), budget);
    loss *= static_cast<double>(size.area()) / static_cast<double>(half.area());
    hand_down(before, std::move(after), soil, loss, budget);
  }
  return loss + Washer(soil, hardness, stage, budget).run();
}

/// Between samples some way apart, so that it hardly depends on the resolution.
float mean_slope(const Grid& heights, double valley_size) {
  const auto [width, height] = heights.size;
  const auto gap =
      static_cast<std::size_t>(std::clamp(valley_size / 8, 1.0, static_cast<double>(std::min(width, height) - 1)));
  double sum = 0;
  for (std::size_t y = gap; y < height; ++y)
    for (std::size_t x = gap; x < width; ++x) {
      const double here = *heights.at(x, y);
      sum += glm::length(Vec2(here - *heights.at(x - gap, y), here - *heights.at(x, y - gap)));
    }
  return static_cast<float>(sum / static_cast<double>((width - gap) * (height - gap) * gap));
}

}  // namespace

double wash(Soil& soil, const Grid& hardness, const Rainfall& rainfall, const Budget& budget) {
  if (rainfall.amount == 0) return 0;
  return wash_from_coarse(soil, hardness, {rainfall, mean_slope(soil.heights, rainfall.valley_size)}, budget);
}

}  // namespace pfl
