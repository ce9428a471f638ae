// Colours are linear light, as in glTF. Mixing and HSV are in stdlib/prelude/colors.pfl.
#include "runtime/builtins/binding.h"
#include "runtime/builtins/topics.h"
#include "runtime/math/color.h"

namespace pfl {

void add_colors(Registry& registry) {
  registry.start_topic("Colours");
  registry.add_type<Color>("color");
  registry.add({"color(hex)", "From a colour picker's sRGB code, or from linear channels.", R"(color("#f00"))",
                "color(1, 0, 0, 1)"},
               [](std::string_view hex) {
                 if (const auto color = parse_hex_color(hex)) return *color;
                 throw Error(fmt::format("\"{}\" is not a colour", hex), R"(write "#rgb", "#rrggbb" or "#rrggbbaa")");
               });
  registry.add_intrinsic<Color(double, double, double, double)>({"color(r, g, b, a = 1)"}, Intrinsic::Assemble);
  registry.add_intrinsic<Color(Vec4)>({"color(rgba)"}, Intrinsic::Assemble);
  registry.add({"srgb(r, g, b, a = 1)", "From sRGB channels, each from 0 to 1.", "srgb(1, 0.4, 0).hex()", "#ff6600"},
               [](double r, double g, double b, double a) { return from_srgb({r, g, b, a}); });
  registry.add({"to_srgb(c)", "The sRGB channels.", R"("{color("#808080").to_srgb().x:.2f}")", "0.50"},
               [](const Color& c) {
                 const Color encoded = to_srgb(c);
                 return Vec4(encoded.r, encoded.g, encoded.b, encoded.a);
               });
  registry.add({"hex(c)", "The sRGB code.", "color(0, 0, 1).hex()", "#0000ff"},
               [](const Color& c) { return format_hex_color(c); });
  using enum Intrinsic;
  registry.add_intrinsic<Color(Color, double)>(
      {"*(c, factor)", "A number brightens or darkens and keeps alpha. Another colour tints.", "color(1, 0.5, 0) * 0.5",
       "color(0.5, 0.25, 0, 1)"},
      MultiplyLight);
  registry.add_intrinsic<Color(double, Color)>({"*(factor, c)"}, MultiplyLight);
  registry.add_intrinsic<Color(Color, Color)>({"*(a, b)"}, Multiply);
  registry.add_intrinsic<Color(Color, double)>(
      {"/(c, divisor)", "Darkens, and keeps alpha.", "(color(1, 1, 1) / 4).g", "0.25"}, DivideLight);
  registry.add_intrinsic<Color(Color, Color)>(
      {"+(a, b)", "Adds light, and keeps the first alpha.", "color(1, 0, 0) + color(0, 0, 1)", "color(1, 0, 1, 1)"},
      AddLight);
  registry.add_intrinsic<Color(Color, Color)>({"-(a, b)", "Takes light away, and keeps the first alpha.",
                                               "color(1, 1, 0) - color(1, 0, 0)", "color(0, 1, 0, 1)"},
                                              SubtractLight);
}

}  // namespace pfl
