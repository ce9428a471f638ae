#include "runtime/terrain/drainage.h"

#include <algorithm>
#include <queue>
#include <ranges>
#include <tuple>
#include <utility>

#include "runtime/base/hash.h"
#include "runtime/terrain/row_pairs.h"

namespace pfl {
namespace {

/// Leaves the pits without one.
void choose_receivers(const Grid& heights, std::size_t y, const DrainageRules& rules, SampleIndex* receivers) {
  const std::size_t width = heights.size.width;
  const float* all = heights.samples.data();
  const float* row = heights.at(0, y);
  std::vector<float> falls(width);
  std::vector<std::uint32_t> draws(width);
  for (std::size_t x = 0; x < width; ++x) {
    receivers[x] = no_sample;
    draws[x] = static_cast<std::uint32_t>(scramble(rules.key + y * width + x));
  }
  for_each_pair_in_row(
      heights.size, y,
      [=, steepest = falls.data(), luck = draws.data()](std::size_t x, std::size_t next, float distance) {
        const float fall =
            (row[x] - all[next]) * (1 / distance) * static_cast<float>(5 + static_cast<int>(luck[x] & 15U));
        const SampleIndex taken = fall > steepest[x] ? no_sample : 0;
        receivers[x] = (static_cast<SampleIndex>(next) & taken) | (receivers[x] & ~taken);
        steepest[x] = std::max(float{steepest[x]}, fall);
        luck[x] >>= 4U;
      });
  for (std::size_t x = 0; x < width; ++x) {
    const bool leaves = is_on_border(heights.size, x, y) && (rules.leaves_anywhere || receivers[x] == no_sample);
    if (leaves || row[x] < rules.sea_level) receivers[x] = static_cast<SampleIndex>(y * width + x);
  }
}

/// Floods the basins of the pits from the outlets, lowest pass first, and leads each pit's water over its pass.
class PitFlood {
 public:
  PitFlood(const Grid& heights, std::vector<SampleIndex>& receivers, const Budget& budget)
      : heights_(heights), receivers_(receivers), budget_(budget) {}

  void run() {
    label_basins();
    list_rims();
    flood(0);
    while (!passes_.empty()) {
      const Pass pass = passes_.top();
      passes_.pop();
      const std::uint32_t basin = basin_of_[pass.inside];
      if (basins_[basin].is_flooded) continue;
      lead_over(pass);
      clock_ = pass.time;
      flood(basin);
    }
  }

 private:
  static constexpr std::uint32_t unlabelled = no_sample;

  struct Basin {
    SampleIndex first_on_rim = no_sample;
    float lowest_pass = std::numeric_limits<float>::infinity();
    bool is_flooded = false;
  };

  struct Pass {
    float height;
    /// On level ground the flood spreads at an uneven pace, so that water crosses it by short but winding ways.
    std::uint64_t time;
    SampleIndex inside, outside;

    bool operator>(const Pass& other) const {
      return std::tie(height, time, inside) > std::tie(other.height, other.time, other.inside);
    }
  };

  /// All that reaches an outlet is basin 0.
  void label_basins() {
    basin_of_.assign(receivers_.size(), unlabelled);
    basins_.resize(1);
    for (SampleIndex start = 0; start < receivers_.size(); ++start) {
      SampleIndex end = start;
      while (basin_of_[end] == unlabelled && receivers_[end] != end && receivers_[end] != no_sample)
        end = receivers_[end];
      if (basin_of_[end] == unlabelled) {
        basin_of_[end] = receivers_[end] == end ? 0 : static_cast<std::uint32_t>(basins_.size());
        if (basin_of_[end] != 0) basins_.emplace_back();
      }
      for (SampleIndex sample = start; sample != end; sample = receivers_[sample]) basin_of_[sample] = basin_of_[end];
    }
  }

  void list_rims() {
    // Until it holds a link, this is 0 for the samples that are on no rim.
    next_on_rim_.resize(receivers_.size());
    for_each_row(budget_, heights_.size.height, [&](std::size_t y) {
      const std::uint32_t* all = basin_of_.data();
      const std::uint32_t* row = all + y * heights_.size.width;
      std::uint32_t* differences = &next_on_rim_[y * heights_.size.width];
      for_each_pair_in_row(heights_.size, y,
                           [=](std::size_t x, std::size_t next, float) { differences[x] |= row[x] ^ all[next]; });
    });
    for (SampleIndex sample = 0; sample < receivers_.size(); ++sample)
      if (next_on_rim_[sample] != 0)
        next_on_rim_[sample] = std::exchange(basins_[basin_of_[sample]].first_on_rim, sample);
  }

  void flood(std::uint32_t basin) {
    budget_.poll();
    basins_[basin].is_flooded = true;
    const auto width = static_cast<SampleIndex>(heights_.size.width);
    for (SampleIndex sample = basins_[basin].first_on_rim; sample != no_sample; sample = next_on_rim_[sample])
      for_each_neighbour(heights_.size, sample % width, sample / width, [&](SampleIndex next, float distance) {
        Basin& other = basins_[basin_of_[next]];
        const float height = std::max(heights_.samples[sample], heights_.samples[next]);
        if (other.is_flooded || height >= other.lowest_pass) return;
        other.lowest_pass = height;
        const auto delay = static_cast<std::uint64_t>(distance * static_cast<float>(8 + scramble(next) % 64));
        passes_.push({height, clock_ + delay, next, sample});
      });
  }

  /// Reverses the way from the pass down to the pit.
  void lead_over(const Pass& pass) {
    SampleIndex downstream = pass.outside;
    for (SampleIndex sample = pass.inside; sample != no_sample;) {
      const SampleIndex next = std::exchange(receivers_[sample], downstream);
      downstream = std::exchange(sample, next);
    }
  }

  const Grid& heights_;
  std::vector<SampleIndex>& receivers_;
  const Budget& budget_;
  std::vector<std::uint32_t> basin_of_;
  std::vector<SampleIndex> next_on_rim_;
  std::vector<Basin> basins_;
  std::priority_queue<Pass, std::vector<Pass>, std::greater<>> passes_;
  std::uint64_t clock_ = 0;
};

/// Follows the water from each source as far as nothing else is still to join it, which keeps to nearby memory.
void sort_downstream(Drainage& drainage) {
  constexpr std::uint8_t listed = 255;
  const std::size_t count = drainage.receivers.size();
  std::vector<std::uint8_t> waiting(count);
  for (SampleIndex sample = 0; sample < count; ++sample)
    if (!drainage.is_outlet(sample)) ++waiting[drainage.receivers[sample]];
  drainage.order.clear();
  drainage.order.reserve(count);
  drainage.areas.assign(count, 1);
  for (SampleIndex source = 0; source < count; ++source)
    for (SampleIndex sample = source; waiting[sample] == 0;) {
      waiting[sample] = listed;
      drainage.order.push_back(sample);
      const SampleIndex receiver = drainage.receivers[sample];
      if (receiver == sample) break;
      drainage.areas[receiver] += drainage.areas[sample];
      --waiting[receiver];
      if (receiver > source) break;
      sample = receiver;
    }
}

}  // namespace

void Drainage::trace(const Grid& heights, const DrainageRules& rules, const Budget& budget) {
  receivers.resize(heights.size.area());
  for_each_row(budget, heights.size.height,
               [&](std::size_t y) { choose_receivers(heights, y, rules, &receivers[y * heights.size.width]); });
  // Where the border is no outlet by itself, its lowest sample is, so that there is always one.
  if (!rules.leaves_anywhere) {
    SampleIndex lowest = 0;
    const auto [width, height] = heights.size;
    for (std::size_t y = 0; y < height; ++y)
      for (std::size_t x = 0; x < width; x += y == 0 || y + 1 == height ? 1 : width - 1)
        if (*heights.at(x, y) < heights.samples[lowest]) lowest = static_cast<SampleIndex>(y * width + x);
    receivers[lowest] = lowest;
  }
  PitFlood(heights, receivers, budget).run();
  sort_downstream(*this);
  levels = heights.samples;
  for (const SampleIndex sample : order | std::views::reverse)
    levels[sample] = std::max(levels[sample], levels[receivers[sample]]);
}

}  // namespace pfl
