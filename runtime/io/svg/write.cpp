#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "runtime/base/text.h"
#include "runtime/geometry/silhouette.h"
#include "runtime/io/svg/svg.h"
#include "runtime/io/svg/view.h"
#include "runtime/math/color.h"
#include "runtime/math/transform.h"

namespace pfl::svg {
namespace {

/// Of the longer side.
constexpr double page_pixels = 1000;
constexpr double margin_pixels = 10;
/// A thinner line would fade from view.
constexpr double least_line_pixels = 0.5;
/// Parsers refuse very long attributes.
constexpr std::size_t longest_path_bytes = 1U << 20U;

std::string escaped(std::string_view name) {
  std::string text;
  const std::string clean = printable(name);
  for (std::string_view rest = clean; !rest.empty();) {
    const char32_t character = take_character(rest);
    const bool is_markup = character == '<' || character == '>' || character == '&' || character == '"';
    if (is_markup) text += fmt::format("&#{};", static_cast<unsigned>(character));
    // XML has no way to write these two.
    if (!is_markup) append_utf8(text, character == 0xfffe || character == 0xffff ? 0xfffd : character);
  }
  return text;
}

/// `property` is `fill` or `stroke`.
std::string paint(std::string_view property, const Color& color) {
  std::string text = fmt::format(R"({}="{}")", property, format_hex_color({color.r, color.g, color.b}));
  if (color.a < 1) text += fmt::format(R"( {}-opacity="{:.3g}")", property, std::max(color.a, 0.0));
  return text;
}

Color tinted(Color color, const Mesh& mesh) {
  if (mesh.colors.empty()) return color;
  Vec4 mean(0);
  for (const glm::vec4& tint : mesh.colors) mean += Vec4(tint) / static_cast<double>(mesh.colors.size());
  return {color.r * mean.r, color.g * mean.g, color.b * mean.b, color.a};
}

/// Lengths are written in metres, and computed in whole steps of a power of ten that is about a millionth of the page.
class Writer {
 public:
  explicit Writer(const Scene& scene) : scene_(scene), view_(view_of(scene)) {
    const Bounds bounds = view_.bounds.is_empty() ? Bounds{Vec3(0), Vec3(0)} : view_.bounds;
    const double extent = std::max({bounds.size().x, bounds.size().y, 1e-9 * glm::length(Vec2(bounds.min))});
    const double pixel = (extent > 1e-30 ? extent : 1) / (page_pixels - 2 * margin_pixels);
    for (; step_ > pixel / 100; ++decimals_) step_ /= 10;
    for (; step_ < pixel / 1000; --decimals_) step_ *= 10;
    pixel_ = pixel / step_;
    corner_ = glm::round(Vec2(bounds.min) / step_ - margin_pixels * pixel_);
    size_ = Vec2(bounds.size()) / step_ + 2 * margin_pixels * pixel_;
  }

  std::string write() && {
    print(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.0f}" height="{:.0f}" viewBox="{} {} {}")",
          size_.x / pixel_, size_.y / pixel_, place({0, 0}), length(std::llround(size_.x)),
          length(std::llround(size_.y)));
    text_ += " stroke-linecap=\"round\" stroke-linejoin=\"round\">\n";
    for (const Figure& figure : view_.figures) {
      scene_.budget().poll();
      scene_.budget().check_room(text_.size(), 2, "bytes of SVG");
      figure.lines() ? write_lines(figure) : write_mesh(figure);
    }
    return std::move(text_) + "</svg>\n";
  }

 private:
  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
  }

  std::string length(std::int64_t steps) const {
    if (steps < 0) return '-' + length(-steps);
    if (decimals_ <= 0) return fmt::format("{}{}", steps, std::string(static_cast<std::size_t>(-decimals_), '0'));
    std::string digits = fmt::format("{:0{}}", steps, decimals_ + 1);
    digits.insert(digits.end() - decimals_, '.');
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.back() == '.') digits.pop_back();
    return digits;
  }

  Vec2 on_page(const Figure& figure, const Vec3& point) const {
    return Vec2(transform_point(figure.transform, point)) / step_ - corner_;
  }

  std::string place(const GridPoint& point) const {
    return length(point[0] + std::llround(corner_.x)) + ' ' + length(point[1] + std::llround(corner_.y));
  }

  bool has_default_look(const Figure& figure) const {
    const Material& material = scene_.material(figure.surface->material);
    return material.name == scene_.material(Scene::default_material).name && !material.origin &&
           material.color == Color{1, 1, 1, 1};
  }

  void open_group(const Figure& figure, std::string_view attributes) {
    print("<g {}>", attributes);
    if (const std::string& name = scene_[figure.object].name; !name.empty()) print("<title>{}</title>", escaped(name));
    text_ += '\n';
  }

  /// All the strokes of one width.
  struct Strokes {
    std::string path;
    GridPoint end{};
  };

  void write_strokes(std::int64_t width, Strokes& strokes) {
    print("<path stroke-width=\"{}\" d=\"{}\"/>\n", length(width), strokes.path);
    strokes.path.clear();
    scene_.budget().check_room(text_.size(), 2, "bytes of SVG");
  }

  /// A stroke has one width, so a taper takes several.
  void add_leg(const Figure& figure, const LineJoint& from, const LineJoint& to, double scale) {
    const double widest = std::max({from.width, to.width, 1e-300});
    const int pieces = std::max(1, static_cast<int>(std::ceil(4 * std::abs(to.width - from.width) / widest)));
    const auto point_at = [&](int piece) {
      const Vec2 point = on_page(figure, glm::mix(from.position, to.position, static_cast<double>(piece) / pieces));
      return GridPoint{std::llround(point.x), std::llround(point.y)};
    };
    for (int piece = 0; piece < pieces; ++piece) {
      const double exact = glm::mix(from.width, to.width, (piece + 0.5) / pieces) * scale;
      const std::int64_t width = std::llround(std::max(exact, least_line_pixels * pixel_));
      Strokes& strokes = strokes_[width];
      if (strokes.path.size() > longest_path_bytes) write_strokes(width, strokes);
      if (strokes.path.empty() || strokes.end != point_at(piece)) strokes.path += 'M' + place(point_at(piece));
      strokes.end = point_at(piece + 1);
      strokes.path += 'L' + place(strokes.end);
    }
  }

  void write_lines(const Figure& figure) {
    const Color color = has_default_look(figure) ? Color{} : scene_.material(figure.surface->material).color;
    open_group(figure, R"(fill="none" )" + paint("stroke", color));
    const CenterLines& lines = *figure.lines();
    const double scale = figure.width_scale() / step_;
    for (const CenterLine& line : lines.lines) {
      scene_.budget().poll();
      const std::span<const LineJoint> joints = lines.joints_of(line);
      for (std::size_t i = 1; i < joints.size(); ++i) add_leg(figure, joints[i - 1], joints[i], scale);
    }
    for (auto& [width, strokes] : strokes_) write_strokes(width, strokes);
    strokes_.clear();
    text_ += "</g>\n";
  }

  void write_mesh(const Figure& figure) {
    const Mesh& mesh = figure.surface->geometry->mesh();
    scene_.budget().check_room(mesh.triangles.size(), 12 * sizeof(GridPoint), "triangles of a drawing");
    std::vector<Vec2> points;
    points.reserve(mesh.positions.size());
    for (const Vec3& position : mesh.positions) points.push_back(on_page(figure, position));
    const auto loops = silhouette(points, mesh.triangles);
    if (loops.empty()) return;
    // White would not show on the page, and neighbours of one colour would run together.
    open_group(figure, has_default_look(figure) && mesh.colors.empty()
                           ? fmt::format(R"(fill="#e4e4e4" stroke="#808080" stroke-width="{}")",
                                         length(std::llround(least_line_pixels * pixel_)))
                           : paint("fill", tinted(scene_.material(figure.surface->material).color, mesh)));
    text_ += "<path d=\"";
    for (const std::vector<GridPoint>& loop : loops) {
      for (const GridPoint& point : loop) text_ += (&point == loop.data() ? 'M' : 'L') + place(point);
      text_ += 'Z';
    }
    text_ += "\"/>\n</g>\n";
  }

  const Scene& scene_;
  View view_;
  double step_ = 1;
  int decimals_ = 0;
  /// Of the page, in steps.
  Vec2 corner_{0}, size_{0};
  double pixel_ = 1;
  /// Of the present figure, by their width.
  std::map<std::int64_t, Strokes> strokes_;
  std::string text_ = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
};

}  // namespace

std::string draw(const Scene& scene) { return Writer(scene).write(); }

}  // namespace pfl::svg
