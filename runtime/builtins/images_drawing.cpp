// Lines, polygons, text and other pictures, laid over grids and images.
#include "runtime/base/text.h"
#include "runtime/builtins/images.h"
#include "runtime/builtins/topics.h"
#include "runtime/image/blending.h"
#include "runtime/image/coverage.h"
#include "runtime/image/fonts.h"
#include "runtime/image/sampling.h"
#include "runtime/math/portable.h"

namespace pfl {

template <>
struct Enumeration<Blend> {
  static constexpr const char* name = "Blend";
  static constexpr auto cases = std::to_array<std::string_view>(
      {"Normal", "Multiply", "Screen", "Overlay", "Add", "Subtract", "Darken", "Lighten", "Difference"});
};

template <>
struct Enumeration<Font> {
  static constexpr const char* name = "Font";
  static constexpr auto cases = std::to_array<std::string_view>({"Plain", "Marker"});
};

template <>
struct Record<PenStroke> {
  static constexpr const char* name = "Stroke";
  static constexpr std::tuple members{Member{"points", &PenStroke::points}, Member{"widths", &PenStroke::widths}};
};

namespace {

void check_points(const std::vector<Vec2>& points) {
  for (const Vec2& point : points)
    for (const double part : {point.x, point.y}) checked_uv(part, "a coordinate");
}

GridValue stroked(Context& context, const Grid& grid, const std::vector<PenStroke>& strokes, double value, bool wraps) {
  for (const auto& [points, widths] : strokes) {
    if (widths.size() != 1 && widths.size() != points.size())
      throw Error(
          fmt::format("a stroke has {} but {}", counted(points.size(), "point"), counted(widths.size(), "width")),
          "give it one width, or one for each point");
    check_points(points);
    for (const double width : widths) checked_uv(width, "a width", 0);
  }
  const Grid cover = stroke_coverage(grid.size, strokes, wraps, room_for(context, grid));
  return as_value(covered(grid, static_cast<float>(checked_finite(value, "a grid's value")), cover));
}

GridValue filled(Context& context, const Grid& grid, const std::vector<std::vector<Vec2>>& rings, double value) {
  const Grid cover = ring_coverage(grid.size, rings, room_for(context, grid));
  return as_value(covered(grid, static_cast<float>(checked_finite(value, "a grid's value")), cover));
}

Whereabouts checked_place(Vec2 center, double degrees) {
  check_points({center});
  return {center, checked_finite(degrees, "an angle")};
}

/// From outlines around 0 to uv, with `unit` as a share of the width.
void move_outlines(std::vector<std::vector<Vec2>>& rings, const Whereabouts& place, double unit, ImageSize size) {
  const Vec2 right = Vec2(portable::cos(place.degrees), -portable::sin(place.degrees)) * unit;
  const Vec2 down(-right.y, right.x);
  const Vec2 stretch(1, static_cast<double>(size.width) / static_cast<double>(size.height));
  for (std::vector<Vec2>& ring : rings)
    for (Vec2& point : ring) point = place.center + (right * point.x + down * point.y) * stretch;
}

void add_marks(Registry& registry) {
  registry.add_type<PenStroke>("Stroke");
  registry.add_type<Font>("Font");
  registry.add(
      {"Stroke(points, widths)", "A line through points, with one width or one for each point.",
       "Stroke([vec2(0), vec2(1)], [0.1]).widths", "[0.1]"},
      [](const std::vector<Vec2>& points, const std::vector<double>& widths) { return PenStroke{points, widths}; });
  registry.add({"stroked(grid, strokes, value = 1, wrap = false)", "With smooth lines drawn on it.",
                "blank_grid(8, 8).stroked([Stroke([vec2(0, 0.5), vec2(1, 0.5)], [0.25])]).mean()", "0.25"},
               [](Context& context, const GridValue& grid, const std::vector<PenStroke>& strokes, double value,
                  bool wraps) { return stroked(context, *grid, strokes, value, wraps); });
  registry.add({"with_line(grid, points, width, value = 1)", "With one line through the points.",
                "blank_grid(8, 8).with_line([vec2(0, 0.5), vec2(1, 0.5)], 0.25).mean()", "0.25"},
               [](Context& context, const GridValue& grid, const std::vector<Vec2>& points, double width,
                  double value) { return stroked(context, *grid, {PenStroke{points, {width}}}, value, false); });
  registry.add({"with_polygon(grid, points, value = 1)", "With a filled polygon.",
                "blank_grid(8, 8).with_polygon([vec2(0, 0), vec2(1, 0), vec2(0, 1)]).mean()", "0.5"},
               [](Context& context, const GridValue& grid, const std::vector<Vec2>& points, double value) {
                 check_points(points);
                 return filled(context, *grid, {points}, value);
               });
  registry.add({"with_text(grid, text, center, height, font = none, degrees = 0, value = 1)",
                "With centred lines of text in `Font.Plain` or `Font.Marker`, turned against the clock. The height of "
                "a line is a share of the grid's width.",
                R"(blank_grid(32, 32).with_text("H", vec2(0.5), 1).max())", "1"},
               [](Context& context, const GridValue& grid, std::string_view text, Vec2 center, double height,
                  std::optional<Font> font, double degrees, double value) {
                 auto rings = text_outlines(text, font.value_or(Font::Plain), context.budget());
                 move_outlines(rings, checked_place(center, degrees), checked_uv(height, "a height", 0), grid->size);
                 return filled(context, *grid, rings, value);
               });
  registry.add(
      {"text_width(text, font = none)", "Of its longest line, if a line is 1 high.", R"("{text_width("Bakery"):.1f}")",
       "2.6"},
      [](std::string_view text, std::optional<Font> font) { return text_width(text, font.value_or(Font::Plain)); });
}

template <typename Kind>
using Shared = std::shared_ptr<const Kind>;

template <typename Kind>
constexpr auto blend = [](Context& context, const Shared<Kind>& base, const Shared<Kind>& top,
                          std::optional<Blend> mode, double opacity, const std::optional<GridValue>& mask) {
  const Blending blending{mode.value_or(Blend::Normal), checked_finite(opacity, "an opacity"),
                          mask ? mask->get() : nullptr};
  return as_value(blended(*base, *top, blending, room_for(context, *base)));
};

template <typename Kind>
constexpr auto stamp = [](Context& context, const Shared<Kind>& base, const Shared<Kind>& decal, Vec2 center,
                          double width, double degrees, double opacity, std::optional<Blend> mode) {
  const Blending blending{mode.value_or(Blend::Normal), checked_finite(opacity, "an opacity")};
  return as_value(stamped(*base, *decal, checked_place(center, degrees), checked_uv(width, "a width", 0), blending,
                          room_for(context, *base)));
};

void add_layers(Registry& registry) {
  registry.add_type<Blend>("Blend");
  registry.add({"blended(grid, top, mode = none, opacity = 1, mask = none)",
                "With another laid over it, in linear light. `top` and the grid `mask` are stretched to fit. A `Blend` "
                "is `Normal`, `Multiply`, `Screen`, `Overlay`, `Add`, `Subtract`, `Darken`, `Lighten` or `Difference`.",
                "blank_grid(2, 2, 0.5).blended(blank_grid(1, 1, 0.5), Blend.Screen).mean()", "0.75"},
               blend<Grid>);
  registry.add({"blended(image, top, mode = none, opacity = 1, mask = none)"}, blend<Picture>);
  registry.add({"stamped(grid, decal, center, width, degrees = 0, opacity = 1, mode = none)",
                "With a decal on it, which keeps its proportions and is turned against the clock.",
                "blank_grid(8, 8).stamped(blank_grid(2, 2, 1), vec2(0.5), 0.5).mean()", "0.25"},
               stamp<Grid>);
  registry.add({"stamped(image, decal, center, width, degrees = 0, opacity = 1, mode = none)"}, stamp<Picture>);
  registry.add({"tinted(image, color, mask)", "With a colour laid over it as far as a grid says.",
                "blank_image(2, 2).tinted(color(1, 0, 0), blank_grid(2, 2, 0.5)).mean()", "color(1, 0, 0, 0.5)"},
               [](Context& context, const ImageValue& image, const Color& color, const GridValue& mask) {
                 const Grid cover = resized(*mask, image->size, room_for(context, *image));
                 return as_value(covered(*image, pixel_of(checked_finite(color)), cover));
               });
}

}  // namespace

void add_image_drawing(Registry& registry) {
  registry.start_topic("Images");
  add_marks(registry);
  add_layers(registry);
}

}  // namespace pfl
