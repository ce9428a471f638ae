// The passes that hold exact values, each from the middle of its pixel, and the class colours for people to look at.
#include <map>

#include "runtime/base/parallel.h"
#include "runtime/image/texture.h"
#include "runtime/render/legend.h"
#include "runtime/render/passes.h"
#include "runtime/scene/class_names.h"

namespace pfl::rendering {
namespace {

/// Glass is a surface here, so only what is next to invisible is passed.
constexpr float least_alpha = 0.02F;
constexpr Rgb8 class_background = {250, 250, 250};

struct Seen {
  ObjectId object = no_id;
  /// Along the camera's axis.
  float depth = 0;
  vec3 position{0}, normal{0};
};

double depth_of(const Lens& lens, const Ray& ray, const RayHit& hit) {
  return -hit.distance * glm::dot(ray.direction, lens.viewpoint().axes[2]);
}

Seen look(const Stage& stage, const Lens& lens, const Ray& ray) {
  const std::optional<RayHit> hit = stage.see(ray, least_alpha);
  if (!hit) return {};
  const Spot spot = stage.spot(*hit, ray.direction);
  return {stage.pieces()[hit->placement].object, static_cast<float>(depth_of(lens, ray, *hit)), spot.position,
          spot.normal};
}

std::vector<Seen> look_at_pixels(const Stage& stage, const Lens& lens) {
  const ImageSize size = lens.size();
  std::vector<Seen> pixels(size.area());
  parallel_for(stage.budget(), size.height, [&](std::size_t y) {
    for (std::size_t x = 0; x < size.width; ++x) pixels[y * size.width + x] = look(stage, lens, lens.ray(x, y));
  });
  return pixels;
}

/// Black where nothing shows.
template <typename ColorOf>
Image8 paint(std::span<const Seen> pixels, ImageSize size, const ColorOf& color_of) {
  Image8 image(size, 3);
  for (std::size_t i = 0; i < pixels.size(); ++i)
    if (pixels[i].object != no_id) std::ranges::copy(color_of(pixels[i]), &image.samples[3 * i]);
  return image;
}

/// By object: its own class, or else that of its nearest ancestor that has one. A grouped pane shows as its window.
std::vector<ClassId> shown_classes(const Scene& scene) {
  std::vector<ClassId> classes(scene.id_count(), scene[Scene::root].class_id);
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    const Object& object = scene[id];
    classes[id] = object.class_id == object_class ? classes[object.parent] : object.class_id;
    if (object.group != no_id && is_standard(scene, id, {"Component"})) classes[id] = scene[object.group].class_id;
  }
  return classes;
}

/// One for each object that shows, without a colour.
std::vector<Label> object_labels(std::span<const Seen> pixels, std::span<const ClassId> classes) {
  std::vector<std::size_t> counts(classes.size());
  for (const Seen& seen : pixels)
    if (seen.object != no_id) ++counts[seen.object];
  std::vector<Label> labels;
  for (ObjectId id = 0; id < counts.size(); ++id)
    if (counts[id] > 0) labels.push_back({.object = id, .class_id = classes[id], .pixels = counts[id]});
  return labels;
}

struct ClassColors {
  std::vector<ClassId> classes;
  std::vector<Rgb8> colors;

  /// Every class of the scene gets its colour, so that it is the same from all sides.
  explicit ClassColors(const Stage& stage) : classes(shown_classes(stage.scene())) {
    std::vector<bool> is_used(stage.scene().vocabulary().class_count());
    for (const Piece& piece : stage.pieces()) is_used[classes[piece.object]] = true;
    colors = class_colors(stage.scene().vocabulary(), is_used);
  }

  const Rgb8& of(ObjectId object) const { return colors[classes[object]]; }

  std::vector<Label> labels(std::span<const Seen> pixels) const {
    std::map<ClassId, std::size_t> counts;
    for (const Label& label : object_labels(pixels, classes)) counts[label.class_id] += label.pixels;
    std::vector<Label> result;
    result.reserve(counts.size());
    for (const auto& [id, count] : counts) result.push_back({.color = colors[id], .class_id = id, .pixels = count});
    std::ranges::stable_sort(result, std::greater(), &Label::pixels);
    return result;
  }
};

/// Whether there is an outline between two neighbours: another object, a crease or a step.
bool is_edge(const Seen& a, const Seen& b, const Lens& lens) {
  return a.object != b.object ||
         (a.object != no_id && (glm::dot(a.normal, b.normal) < 0.8F ||
                                std::abs(glm::dot(b.position - a.position, a.normal)) > 2 * lens.pixel_width(a.depth)));
}

}  // namespace

void class_pass(const Stage& stage, const Lens& lens, Rendering& picture) {
  const std::vector<Seen> pixels = look_at_pixels(stage, lens);
  const ClassColors colors(stage);
  const vec3 light = glm::normalize(lens.viewpoint().axes * Vec3(-0.45, 0.6, 0.66));
  const auto shade = [&](const Seen& seen, float brightness) {
    const Rgb8& color = seen.object == no_id ? class_background : colors.of(seen.object);
    const float lit = seen.object == no_id ? 1 : brightness * (0.74F + 0.26F * glm::dot(seen.normal, light));
    return vec3(decode_srgb(color[0]), decode_srgb(color[1]), decode_srgb(color[2])) * lit;
  };

  const ImageSize size = lens.size();
  Image8 image(size, 3);
  parallel_for(stage.budget(), size.height, [&](std::size_t y) {
    for (std::size_t x = 0; x < size.width; ++x) {
      const std::size_t i = y * size.width + x;
      const auto differs = [&](bool exists, std::size_t other) {
        return exists && is_edge(pixels[i], pixels[other], lens);
      };
      const bool is_outline = differs(x + 1 < size.width, i + 1) || differs(y + 1 < size.height, i + size.width);
      vec3 color = shade(pixels[i], 1);
      if (is_outline || differs(x > 0, i - 1) || differs(y > 0, i - size.width)) {
        color = vec3(0);
        for (const Vec2& offset : std::span(pixel_samples).first<4>())
          color += shade(look(stage, lens, lens.ray(Vec2(x, y) + offset)), is_outline ? 0.7F : 0.9F) / 4.0F;
      }
      for (int c = 0; c < 3; ++c) image.at(x, y)[c] = encode_srgb(color[c]);
    }
  });
  picture.labels = colors.labels(pixels);
  draw_legend(image, picture.labels, stage.scene().vocabulary(), class_background);
  picture.image = std::move(image);
}

void class_mask_pass(const Stage& stage, const Lens& lens, Rendering& picture) {
  const std::vector<Seen> pixels = look_at_pixels(stage, lens);
  const ClassColors colors(stage);
  picture.labels = colors.labels(pixels);
  picture.image = paint(pixels, lens.size(), [&](const Seen& seen) { return colors.of(seen.object); });
}

void instance_pass(const Stage& stage, const Lens& lens, Rendering& picture) {
  check_instance_colors(stage.scene().id_count());
  const std::vector<Seen> pixels = look_at_pixels(stage, lens);
  picture.labels = object_labels(pixels, shown_classes(stage.scene()));
  for (Label& label : picture.labels) label.color = instance_color(label.object);
  std::ranges::stable_sort(picture.labels, std::greater(), &Label::pixels);
  picture.image = paint(pixels, lens.size(), [](const Seen& seen) { return instance_color(seen.object); });
}

void depth_pass(const Stage& stage, const Lens& lens, Rendering& picture) {
  const std::vector<Seen> pixels = look_at_pixels(stage, lens);
  double near = std::numeric_limits<double>::infinity();
  double far = -near;
  for (const Seen& seen : pixels) {
    if (seen.object == no_id) continue;
    near = std::min<double>(near, seen.depth);
    far = std::max<double>(far, seen.depth);
  }
  Image16 image(lens.size(), 1);
  const double steps = far > near ? 65534 / (far - near) : 0;
  for (std::size_t i = 0; i < pixels.size(); ++i)
    if (pixels[i].object != no_id) image.samples[i] = 1 + std::lround((pixels[i].depth - near) * steps);
  if (near <= far) picture.depth_range = {near * stage.metres(), far * stage.metres()};
  picture.image = std::move(image);
}

Image8 normal_pass(const Stage& stage, const Lens& lens) {
  return paint(look_at_pixels(stage, lens), lens.size(), [](const Seen& seen) {
    // The nudge keeps the rounding noise of a flat face from falling on both sides of 127.5.
    const vec3 code = seen.normal * 127.5F + 128.01F;
    return Rgb8{static_cast<std::uint8_t>(code.x), static_cast<std::uint8_t>(code.y),
                static_cast<std::uint8_t>(code.z)};
  });
}

void label_pass(const Stage& stage, const Lens& lens, std::span<const std::optional<RayHit>> known,
                LabelledView& view) {
  const ImageSize size = lens.size();
  view.objects.assign(size.area(), no_id);
  view.depths.assign(size.area(), 0);
  parallel_for(stage.budget(), size.height, [&](std::size_t y) {
    for (std::size_t x = 0, i = y * size.width; x < size.width; ++x, ++i) {
      const Ray ray = lens.ray(x, y);
      const std::optional<RayHit> hit = known[i] ? known[i] : stage.see(ray, least_alpha);
      if (!hit) continue;
      view.objects[i] = stage.pieces()[hit->placement].object;
      view.depths[i] = static_cast<float>(depth_of(lens, ray, *hit) * stage.metres());
    }
  });
}

}  // namespace pfl::rendering
