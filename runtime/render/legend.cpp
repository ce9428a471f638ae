#include "runtime/render/legend.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/image/drawing.h"
#include "runtime/render/sampling.h"
#include "runtime/scene/class_names.h"

namespace pfl::rendering {
namespace {

constexpr std::array<std::pair<std::string_view, std::uint32_t>, 10> fixed_colors = {{{"std.Object", 0x9a9a9a},
                                                                                      {"std.Wall", 0xf2c14e},
                                                                                      {"std.Roof", 0xd7263d},
                                                                                      {"std.Window", 0x22c3f0},
                                                                                      {"std.Door", 0x8e3bd6},
                                                                                      {"std.Floor", 0x2f5fd0},
                                                                                      {"std.Ceiling", 0xf7a8d0},
                                                                                      {"std.Ground", 0x6fae45},
                                                                                      {"std.Lawn", 0x3f8f3a},
                                                                                      {"std.Road", 0x3d4450}}};

/// Far from each other and from the fixed colours, mostly in hue, since shading changes lightness.
constexpr std::array<std::uint32_t, 18> palette = {0xff7a1a, 0x00a08a, 0xf032e6, 0xbfef45, 0x8c5a2b, 0x0b6623,
                                                   0x9dffcf, 0x7a0f3c, 0xc5b3ff, 0x14147a, 0x808000, 0xff8f80,
                                                   0x19e65a, 0xff2e8b, 0x0d6680, 0x8f6f9e, 0xffdcb8, 0x7d85ff};

Rgb8 to_rgb(std::uint32_t bits) {
  return {static_cast<std::uint8_t>(bits >> 16U), static_cast<std::uint8_t>(bits >> 8U),
          static_cast<std::uint8_t>(bits)};
}

std::uint32_t hash_of(std::string_view name) {
  std::uint32_t hash = 0;
  for (const char c : name) hash = scramble(hash + static_cast<unsigned char>(c));
  return hash;
}

/// Of some colours drawn from the hash, the one farthest from all that are taken.
std::uint32_t spare_color(std::uint32_t hash, const std::set<std::uint32_t>& taken) {
  std::pair<float, std::uint32_t> best(0, 0);
  for (std::uint32_t i = 0; i < 64 || best.first == 0; ++i) {
    const std::uint32_t bits = scramble(hash + i) >> 8U;
    const auto channels = [](std::uint32_t color) { return vec3(color >> 16U, color >> 8U & 255U, color & 255U); };
    float gap = 255;
    for (const std::uint32_t other : taken) gap = std::min(gap, glm::distance(channels(bits), channels(other)));
    best = std::max(best, {gap, bits});
  }
  return best.second;
}

std::string title_of(const Vocabulary& vocabulary, ClassId id) {
  return id == object_class ? "unknown" : printable(unqualified(vocabulary.class_name(id)));
}

Rectangle emptiest_corner(const Image8& image, ImageSize panel, std::size_t margin, const Rgb8& background) {
  const auto hidden = [&](const Rectangle& place) {
    std::size_t count = 0;
    for (std::size_t y = place.y; y < place.y + panel.height; ++y)
      for (std::size_t x = place.x; x < place.x + panel.width; ++x)
        count += std::equal(background.begin(), background.end(), image.at(x, y)) ? 0 : 1;
    return count;
  };
  const std::size_t right = image.size.width - margin - panel.width;
  const std::size_t bottom = image.size.height - margin - panel.height;
  const std::array<Rectangle, 4> corners = {
      {{margin, margin, panel}, {right, margin, panel}, {margin, bottom, panel}, {right, bottom, panel}}};
  return std::ranges::min(corners, {}, hidden);
}

}  // namespace

std::vector<Rgb8> class_colors(const Vocabulary& vocabulary, const std::vector<bool>& is_used) {
  std::map<std::string_view, ClassId> waiting;
  for (ClassId id = 0; id < is_used.size(); ++id)
    if (is_used[id]) waiting[vocabulary.class_name(id)] = id;
  std::vector<Rgb8> colors(is_used.size());
  std::set<std::uint32_t> taken = {0x000000, 0xffffff};
  for (const auto& [name, color] : fixed_colors) {
    taken.insert(color);
    if (const auto entry = waiting.extract(name)) colors[entry.mapped()] = to_rgb(color);
  }
  // All get their first choice before any gets its second, so that one clash does not move the others.
  for (std::size_t choice = 0; choice <= palette.size(); ++choice) {
    std::erase_if(waiting, [&](const auto& entry) {
      const std::uint32_t hash = hash_of(entry.first);
      const std::uint32_t color =
          choice < palette.size() ? palette[(hash + choice) % palette.size()] : spare_color(hash, taken);
      colors[entry.second] = to_rgb(color);
      return taken.insert(color).second;
    });
  }
  return colors;
}

void check_instance_colors(std::size_t object_count) {
  if (object_count >= 1U << 24U) fail("the scene has more objects than a picture has colours, which is 16,777,215");
}

// Multiplying by an odd number is one-to-one in 24 bits, and gives neighbouring ids colours that the eye tells apart.
Rgb8 instance_color(ObjectId id) { return to_rgb((id + 1) * 0x9e3779U); }

void draw_legend(Image8& image, std::span<const Label> labels, const Vocabulary& vocabulary, const Rgb8& background) {
  const std::size_t line = std::max<std::size_t>(std::min(image.size.height / 36, image.size.width / 48), 13);
  const std::size_t gap = line / 3;
  if (labels.empty() || image.size.height < 2 * line + 4 * gap || image.size.width < 8 * line) return;
  const std::size_t rows = std::min(labels.size(), (image.size.height - 4 * gap) / line);
  const std::size_t named = rows < labels.size() ? rows - 1 : rows;

  std::vector<std::string> titles;
  titles.reserve(rows);
  for (const Label& label : labels.first(named)) titles.push_back(title_of(vocabulary, label.class_id));
  if (named < rows) titles.push_back(fmt::format("{} more", labels.size() - named));
  const Lettering lettering(static_cast<float>(line) * 0.85F);
  std::size_t widest = 0;
  for (const std::string& title : titles) widest = std::max(widest, lettering.width_of(title));

  const ImageSize size{std::min(widest + line + 3 * gap, image.size.width / 2), rows * line + 2 * gap};
  const Rectangle panel = emptiest_corner(image, size, gap, background);
  fill(image, panel, {255, 255, 255}, 0.9F);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t top = panel.y + gap + row * line;
    if (row < named) fill(image, {panel.x + gap, top + 2, {line - 4, line - 4}}, labels[row].color);
    lettering.draw(image, {panel.x + gap + line + 2, top, {size.width - line - gap - 2, line}}, titles[row],
                   {32, 32, 32});
  }
}

}  // namespace pfl::rendering
