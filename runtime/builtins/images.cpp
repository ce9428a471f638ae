// Making, reading and filtering grids and images. Ramps and curves are in stdlib/prelude/images.pfl.
#include "runtime/builtins/images.h"

#include <algorithm>
#include <numeric>

#include "runtime/base/text.h"
#include "runtime/builtins/topics.h"
#include "runtime/image/fields.h"
#include "runtime/image/sampling.h"

namespace pfl {

/// Borrowed. Counting a reference for each pixel would make the threads that share a picture wait for each other.
template <std::derived_from<Raster<float>> Kind>
struct Marshal<const Kind*> : Marshal<std::shared_ptr<const Kind>> {
  static const Kind* read(Context&, const Type*, const Slot* slots) {
    const auto& owner = *static_cast<const std::shared_ptr<const void>*>(cell_in<Opaque>(*slots)->owner);
    return static_cast<const Kind*>(owner.get());
  }
};

namespace {

const float* checked_pixel(const Raster<float>& picture, Int x, Int y) {
  const auto [width, height] = picture.size;
  if (static_cast<std::size_t>(x) >= width || static_cast<std::size_t>(y) >= height)
    fail("a picture of {} by {} has no pixel ({}, {})", width, height, x, y);
  return picture.at(static_cast<std::size_t>(x), static_cast<std::size_t>(y));
}

/// Several sums, so that no addition waits for the one before.
double sum_of(const Grid& grid) {
  const std::vector<float>& samples = grid.samples;
  std::array<double, 16> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= samples.size(); i += sums.size()) {
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += samples[i + lane];
  }
  const double rest = std::accumulate(samples.begin() + static_cast<std::ptrdiff_t>(i), samples.end(), 0.0);
  return std::accumulate(sums.begin(), sums.end(), rest);
}

Color mean_of(const Picture& image) {
  Vec4 sum(0);
  for (std::size_t i = 0; i < image.samples.size(); i += 4) {
    const Color pixel = color_at(&image.samples[i]);
    sum += Vec4(pixel.r, pixel.g, pixel.b, 1) * pixel.a;
  }
  const Vec4 mean = sum.a > 0 ? sum / sum.a : Vec4(0);
  return {mean.r, mean.g, mean.b, sum.a / static_cast<double>(image.size.area())};
}

GridValue grid_of(Context& context, const std::vector<double>& values, Int width) {
  const auto count = static_cast<Int>(values.size());
  if (width < 1 || count % width != 0)
    fail("{} cannot fill rows that are {} wide", counted(values.size(), "value"), width);
  Grid grid(checked_picture_size(context, width, count / width, 1));
  std::ranges::transform(values, grid.samples.begin(),
                         [](double value) { return static_cast<float>(checked_finite(value, "a grid's value")); });
  return as_value(std::move(grid));
}

template <typename Kind>
constexpr auto crop =
    [](Context& context, const std::shared_ptr<const Kind>& picture, Int x, Int y, Int width, Int height) {
      Kind part(checked_picture_size(context, width, height, picture->channels));
      checked_pixel(*picture, x, y);
      checked_pixel(*picture, x + width - 1, y + height - 1);
      for (std::size_t row = 0; row < part.size.height; ++row)
        std::copy_n(checked_pixel(*picture, x, y + static_cast<Int>(row)), part.size.width * part.channels,
                    part.at(0, row));
      return as_value(std::move(part));
    };

void add_making(Registry& registry) {
  registry.add(
      {"blank_grid(width, height, value = 0)", "A grid with one value all over.", "blank_grid(4, 2).width", "4"},
      [](Context& context, Int width, Int height, double value) {
        Grid grid(checked_picture_size(context, width, height, 1));
        std::ranges::fill(grid.samples, static_cast<float>(checked_finite(value, "a grid's value")));
        return as_value(std::move(grid));
      });
  registry.add({"blank_image(width, height, color = none)", "An image of one colour, or else transparent.",
                "blank_image(4, 2).mean().a", "0"},
               [](Context& context, Int width, Int height, std::optional<Color> color) {
                 Picture image(checked_picture_size(context, width, height, 4));
                 if (color) checked_finite(*color);
                 for (std::size_t i = 0; color && i < image.samples.size(); i += 4) store(*color, &image.samples[i]);
                 return as_value(std::move(image));
               });
  registry.add(
      {"grid_of(values, width)", "A grid of these values, in rows from the top.",
       "grid_of([1, 2, 3, 4], 2).pixel(0, 1)", "3"},
      [](Context& context, const std::vector<double>& values, Int width) { return grid_of(context, values, width); });
  registry.add({"cropped(grid, x, y, width, height)", "The part that starts at the pixel (x, y).",
                "grid_of([1, 2, 3, 4], 2).cropped(1, 0, 1, 2).values()", "[2, 4]"},
               crop<Grid>);
  registry.add({"cropped(image, x, y, width, height)"}, crop<Picture>);
}

void add_reading(Registry& registry) {
  registry.add({".width(grid)", "In pixels.", "blank_image(4, 2).width", "4"},
               [](const Grid* grid) { return static_cast<Int>(grid->size.width); });
  registry.add({".width(image)"}, [](const Picture* image) { return static_cast<Int>(image->size.width); });
  registry.add({".height(grid)", "In pixels.", "blank_grid(4, 2).height", "2"},
               [](const Grid* grid) { return static_cast<Int>(grid->size.height); });
  registry.add({".height(image)"}, [](const Picture* image) { return static_cast<Int>(image->size.height); });
  registry.add({"at(grid, uv, wrap = false)",
                "The value between the pixels, from `vec2(0, 0)` at the top left to `vec2(1, 1)`. Beyond that it is 0 "
                "or transparent, unless it wraps.",
                "blank_grid(2, 2, 3).at(vec2(0.5))", "3"},
               [](const Grid* grid, Vec2 uv, bool wraps) { return double{sample(*grid, uv, wraps)}; });
  registry.add({"at(image, uv, wrap = false)"},
               [](const Picture* image, Vec2 uv, bool wraps) { return color_of(sample(*image, uv, wraps)); });
  registry.add(
      {"pixel(grid, x, y)", "One pixel, counted from 0 at the top left.", "blank_grid(2, 2, 3).pixel(1, 0)", "3"},
      [](const Grid* grid, Int x, Int y) { return double{*checked_pixel(*grid, x, y)}; });
  registry.add({"pixel(image, x, y)"},
               [](const Picture* image, Int x, Int y) { return color_at(checked_pixel(*image, x, y)); });
  registry.add(
      {"mean(grid)", "Of all pixels. Colours count as far as they are opaque.", "blank_grid(2, 2, 3).mean()", "3"},
      [](const GridValue& grid) { return sum_of(*grid) / static_cast<double>(grid->size.area()); });
  registry.add({"mean(image)"}, [](const ImageValue& image) { return mean_of(*image); });
  registry.add({"values(grid)", "All its pixels, in rows from the top.", "blank_grid(2, 1, 3).values()", "[3, 3]"},
               [](Context& context, const GridValue& grid) {
                 context.budget().check_room(grid->size.area(), 2 * sizeof(double), "the values of a grid");
                 return std::vector<double>(grid->samples.begin(), grid->samples.end());
               });
  registry.add({"sum(grid)", "Of all pixels.", "blank_grid(2, 2, 3).sum()", "12"},
               [](const GridValue& grid) { return sum_of(*grid); });
  registry.add({"min(grid)", "The lowest value.", "blank_grid(2, 2, 3).min()", "3"},
               [](const GridValue& grid) { return double{std::ranges::min(grid->samples)}; });
  registry.add({"max(grid)", "The highest value.", "blank_grid(2, 2, 3).max()", "3"},
               [](const GridValue& grid) { return double{std::ranges::max(grid->samples)}; });
}

template <typename Kind>
constexpr auto resize =
    [](Context& context, const std::shared_ptr<const Kind>& picture, Int width, Int height, bool wraps) {
      const ImageSize size = checked_picture_size(context, width, height, picture->channels);
      return as_value(resized(*picture, size, context.budget(), wraps));
    };

template <typename Kind>
constexpr auto blur = [](Context& context, const std::shared_ptr<const Kind>& picture, double radius, bool wraps) {
  return as_value(blurred(*picture, checked_uv(radius, "a radius", 0), wraps, room_for(context, *picture)));
};

void add_filters(Registry& registry) {
  registry.add({"resized(grid, width, height, wrap = false)", "With that many pixels.",
                "blank_grid(8, 8).resized(4, 2).height", "2"},
               resize<Grid>);
  registry.add({"resized(image, width, height, wrap = false)"}, resize<Picture>);
  registry.add({"blurred(grid, radius, wrap = false)",
                "A Gaussian blur. The radius is its standard deviation, as a share of the width.",
                "blank_grid(8, 8, 1).blurred(0.1).max()", "1"},
               blur<Grid>);
  registry.add({"blurred(image, radius, wrap = false)"}, blur<Picture>);
  registry.add({"distance_field(grid, threshold = 0.5, wrap = false)",
                "How far each pixel is from the edge of what reaches the threshold, as a share of the width. It is "
                "negative inside.",
                "blank_grid(4, 4).with_line([vec2(0, 0), vec2(0, 1)], 0.5).distance_field().max()", "0.625"},
               [](Context& context, const GridValue& grid, double threshold, bool wraps) {
                 return as_value(
                     distance_field(*grid, checked_finite(threshold, "a threshold"), wraps, room_for(context, *grid)));
               });
  registry.add({"normal_map(grid, strength = 1, wrap = false)",
                "The normals of heights, with green up as in glTF. A value of 1 is `strength` widths high.",
                "blank_grid(2, 2).normal_map().mean()", "color(0.5, 0.5, 1, 1)"},
               [](Context& context, const GridValue& grid, double strength, bool wraps) {
                 context.budget().check_room(grid->size.area(), sizeof(glm::vec4), "the pixels of a normal map");
                 return as_value(normal_map(*grid, checked_finite(strength, "a strength"), wraps));
               });
}

}  // namespace

ImageSize checked_picture_size(const Context& context, Int width, Int height, std::size_t channels) {
  constexpr Int longest_side = 65536;
  constexpr std::size_t copies = 3;
  if (std::min(width, height) < 1 || std::max(width, height) > longest_side)
    fail("the sides of a picture must be from 1 to {} pixels, not {} by {}", longest_side, width, height);
  const ImageSize size{static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
  context.budget().check_room(size.area(), copies * channels * sizeof(float),
                              fmt::format("a picture of {} by {} pixels", width, height));
  return size;
}

void add_images(Registry& registry) {
  registry.start_topic("Images");
  registry.add_type<GridValue>("Grid");
  registry.add_type<ImageValue>("Image");
  add_making(registry);
  add_reading(registry);
  add_filters(registry);
}

}  // namespace pfl
