// The mechanisms under std.terrain's erosion and water, which checks the bounds of their numbers.
#include "runtime/terrain/erosion.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/builtins/images.h"
#include "runtime/builtins/topics.h"
#include "runtime/terrain/waters.h"

namespace pfl {
namespace {

struct ErodedSoil {
  GridValue heights, loose;
  double loss;
};

struct FoundWaters {
  GridValue land, depths, drained, lake_numbers;
  std::vector<LakeSite> lakes;
  std::vector<RiverCourse> rivers;
};

}  // namespace

template <>
struct Record<ErodedSoil> {
  static constexpr const char* name = "_Soil";
  static constexpr std::tuple members{Member{"heights", &ErodedSoil::heights}, Member{"loose", &ErodedSoil::loose},
                                      Member{"loss", &ErodedSoil::loss}};
};

template <>
struct Record<LakeSite> {
  static constexpr const char* name = "_Lake";
  static constexpr std::tuple members{Member{"level", &LakeSite::level}, Member{"area", &LakeSite::area},
                                      Member{"outlet", &LakeSite::outlet}, Member{"bounds", &LakeSite::bounds}};
};

template <>
struct Record<RiverCourse> {
  static constexpr const char* name = "_River";
  static constexpr std::tuple members{Member{"points", &RiverCourse::points}, Member{"widths", &RiverCourse::widths}};
};

template <>
struct Record<FoundWaters> {
  static constexpr const char* name = "_Waters";
  static constexpr std::tuple members{
      Member{"land", &FoundWaters::land},       Member{"depths", &FoundWaters::depths},
      Member{"drained", &FoundWaters::drained}, Member{"lake_numbers", &FoundWaters::lake_numbers},
      Member{"lakes", &FoundWaters::lakes},     Member{"rivers", &FoundWaters::rivers}};
};

namespace {

/// Far below the largest float, so that no sum or product of heights overflows.
constexpr float highest = 1e9F;

/// The most that is needed for a sample, by sliding and by all that traces the drainage.
constexpr std::size_t sliding_bytes = 24;
constexpr std::size_t drainage_bytes = 112;

const Budget& room_to_work(const Context& context, const Grid& heights, std::size_t sample_bytes) {
  const auto [width, height] = heights.size;
  if (heights.size.area() >= no_sample) fail("a terrain of {} by {} samples is too large", width, height);
  context.budget().check_room(heights.size.area(), sample_bytes,
                              fmt::format("the work on a terrain of {} by {} samples", width, height));
  for (const float value : heights.samples)
    if (!(std::abs(value) <= highest)) fail("a terrain's heights must be within {} m of 0, not {}", highest, value);
  return context.budget();
}

float sea_at(std::optional<double> level) {
  if (level && !(std::abs(*level) <= highest)) fail("the sea level must be within {} m of 0, not {}", highest, *level);
  return static_cast<float>(level.value_or(no_sea));
}

Soil soil_of(const Grid& heights, const Grid& loose) {
  if (loose.size != heights.size) fail("a terrain's `deposit` must have as many samples as its heights");
  Soil soil{heights, loose};
  for (float& depth : soil.loose.samples) depth = std::clamp(depth, 0.0F, highest);
  return soil;
}

ErodedSoil result_of(Soil soil, double loss) {
  return {as_value(std::move(soil.heights)), as_value(std::move(soil.loose)), loss};
}

}  // namespace

void add_erosion(Registry& registry) {
  registry.start_topic("Images");
  registry.add({"_slide(heights, loose, repose, crumbling, steps)"}, [](Context& context, const GridValue& heights,
                                                                        const GridValue& loose, double repose,
                                                                        double crumbling, Int steps) {
    const Budget& budget = room_to_work(context, *heights, sliding_bytes);
    Soil soil = soil_of(*heights, *loose);
    slide(soil, {static_cast<float>(repose), static_cast<float>(crumbling)}, static_cast<std::size_t>(steps), budget);
    return result_of(std::move(soil), 0);
  });
  registry.add(
      {"_wash(heights, loose, hardness, amount, repose, valley_size, sea_level, open_border, seed)"},
      [](Context& context, const GridValue& heights, const GridValue& loose, const GridValue& hardness, double amount,
         double repose, double valley_size, std::optional<double> sea_level, bool has_open_border, Int seed) {
        const Budget& budget = room_to_work(context, *heights, drainage_bytes);
        const Rainfall rainfall{static_cast<float>(amount),
                                static_cast<float>(repose),
                                valley_size,
                                sea_at(sea_level),
                                has_open_border,
                                scramble(static_cast<std::uint64_t>(seed))};
        Soil soil = soil_of(*heights, *loose);
        const double loss = wash(soil, *hardness, rainfall, budget);
        return result_of(std::move(soil), loss);
      });
  registry.add({"_find_waters(heights, cell, sea_level, river_area, river_width, lake_area, lake_depth)"},
               [](Context& context, const GridValue& heights, double cell, std::optional<double> sea_level,
                  double river_area, double river_width, double lake_area, double lake_depth) {
                 const WaterRules rules{cell, sea_at(sea_level), river_area, river_width, lake_area, lake_depth};
                 Waters waters = find_waters(*heights, rules, room_to_work(context, *heights, drainage_bytes));
                 return FoundWaters{as_value(std::move(waters.land)),
                                    as_value(std::move(waters.depths)),
                                    as_value(std::move(waters.drained)),
                                    as_value(std::move(waters.lake_numbers)),
                                    std::move(waters.lakes),
                                    std::move(waters.rivers)};
               });
}

}  // namespace pfl
