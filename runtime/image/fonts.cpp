#include "runtime/image/fonts.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include <stb/stb_truetype.h>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

using Rings = std::vector<std::vector<Vec2>>;

struct Face {
  stbtt_fontinfo info{};
  /// From the font's units to heights of a line.
  double scale;
  /// Below the top of a line.
  double baseline;

  explicit Face(std::string_view bytes) {
    if (!stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(bytes.data()), 0))
      throw InternalError("an embedded font is damaged");
    int ascent = 0;
    int descent = 0;
    stbtt_GetFontVMetrics(&info, &ascent, &descent, nullptr);
    scale = 1.0 / (ascent - descent);
    baseline = ascent * scale;
  }
};

const Face& face_of(Font font) {
  static const std::array faces = {Face(embedded_font()), Face(embedded_marker_font())};
  return faces[static_cast<std::size_t>(font)];
}

struct Glyph {
  const Face* face;
  int index;
  double left = 0;
};

/// The plain font, which has Greek and Cyrillic too, stands in for the other.
Glyph find_glyph(char32_t character, Font font) {
  for (const Face* face : {&face_of(font), &face_of(Font::Plain)})
    if (const int index = stbtt_FindGlyphIndex(&face->info, static_cast<int>(character))) return {face, index};
  throw Error(fmt::format("the fonts have no character U+{:04X}", static_cast<unsigned>(character)),
              "they have Latin, Greek and Cyrillic letters");
}

struct Line {
  std::vector<Glyph> glyphs;
  double width = 0;

  void add(Glyph glyph) {
    const Face& face = *glyph.face;
    if (!glyphs.empty() && glyphs.back().face == &face)
      width += stbtt_GetGlyphKernAdvance(&face.info, glyphs.back().index, glyph.index) * face.scale;
    glyph.left = width;
    glyphs.push_back(glyph);
    int advance = 0;
    stbtt_GetGlyphHMetrics(&face.info, glyph.index, &advance, nullptr);
    width += advance * face.scale;
  }
};

std::vector<Line> set_lines(std::string_view text, Font font) {
  std::vector<Line> lines(1);
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (character == '\n') lines.emplace_back();
    if (character != '\n' && character != '\r')
      lines.back().add(find_glyph(character == '\t' ? U' ' : character, font));
  }
  return lines;
}

/// A Bézier curve from the ring's last point, by de Casteljau's construction.
void add_curve(std::vector<Vec2>& ring, std::initializer_list<Vec2> controls) {
  constexpr int steps = 8;
  const Vec2 start = ring.back();
  for (int step = 1; step <= steps; ++step) {
    std::array<Vec2, 4> points{start};
    std::ranges::copy(controls, points.begin() + 1);
    for (std::size_t count = controls.size(); count > 0; --count)
      for (std::size_t i = 0; i < count; ++i) points[i] += (points[i + 1] - points[i]) * (1.0 * step / steps);
    ring.push_back(points[0]);
  }
}

void add_outline(Rings& rings, const Glyph& glyph, Vec2 origin) {
  const Face& face = *glyph.face;
  stbtt_vertex* first = nullptr;
  const auto count = static_cast<std::size_t>(stbtt_GetGlyphShape(&face.info, glyph.index, &first));
  const auto free = [&](stbtt_vertex* vertices) { stbtt_FreeShape(&face.info, vertices); };
  const std::unique_ptr<stbtt_vertex, decltype(free)> owner(first, free);
  const auto at = [&](double x, double y) { return origin + Vec2(x, -y) * face.scale; };
  for (const stbtt_vertex& v : std::span(first, count)) {
    if (v.type == STBTT_vmove) rings.emplace_back();
    if (v.type == STBTT_vcurve) {
      add_curve(rings.back(), {at(v.cx, v.cy), at(v.x, v.y)});
    } else if (v.type == STBTT_vcubic) {
      add_curve(rings.back(), {at(v.cx, v.cy), at(v.cx1, v.cy1), at(v.x, v.y)});
    } else {
      rings.back().push_back(at(v.x, v.y));
    }
  }
}

}  // namespace

double text_width(std::string_view text, Font font) {
  const std::vector<Line> lines = set_lines(text, font);
  return std::ranges::max_element(lines, {}, &Line::width)->width;
}

Rings text_outlines(std::string_view text, Font font, const Budget& budget) {
  constexpr std::size_t bytes_of_a_letter = 20'000;
  budget.check_room(text.size(), bytes_of_a_letter, "the outlines of a text");
  const std::vector<Line> lines = set_lines(text, font);
  Rings rings;
  double baseline = face_of(font).baseline - static_cast<double>(lines.size()) / 2;
  for (const Line& line : lines) {
    for (const Glyph& glyph : line.glyphs) add_outline(rings, glyph, {glyph.left - line.width / 2, baseline});
    baseline += 1;
  }
  return rings;
}

}  // namespace pfl
