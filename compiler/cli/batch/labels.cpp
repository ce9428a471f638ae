#include "compiler/cli/batch/labels.h"

#include <algorithm>
#include <cmath>

#include "runtime/direction/census.h"
#include "runtime/math/portable.h"
#include "runtime/math/transform.h"
#include "runtime/render/labelled_view.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/differences.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/short_id.h"

namespace pfl::cli {
namespace {

constexpr std::size_t largest_sample = 65535;

double rounded(double value) { return (std::round(value * 1e9) / 1e9) + 0.0; }
Json vector_json(const Vec3& v) { return Json::Array{rounded(v.x), rounded(v.y), rounded(v.z)}; }

/// As a list of rows.
template <int Size>
Json matrix_json(const glm::mat<Size, Size, double>& matrix) {
  Json::Array rows(Size);
  for (int row = 0; row < Size; ++row)
    for (int column = 0; column < Size; ++column) rows[row].push(rounded(matrix[column][row]));
  return rows;
}

Json camera_json(const Viewpoint& viewpoint, ImageSize size) {
  Mat4 to_world(viewpoint.axes);
  to_world[3] = Vec4(viewpoint.position, 1);
  const Mat4 down_and_forward(Mat3(1, 0, 0, 0, -1, 0, 0, 0, -1));
  const Vec2 extent(size.width, size.height);
  const double focal =
      extent.y / viewpoint.orthographic_height.value_or(2 * portable::tan(viewpoint.field_of_view / 2));
  return Json::Object{{"projection", viewpoint.orthographic_height ? "orthographic" : "perspective"},
                      {"intrinsics", matrix_json(Mat3(focal, 0, 0, 0, focal, 0, extent.x / 2, extent.y / 2, 1))},
                      {"world_to_camera", matrix_json(down_and_forward * glm::inverse(to_world))},
                      {"camera_to_world", matrix_json(to_world)}};
}

/// Along the object's own axes, made square.
Json box_json(const Scene& scene, ObjectId id) {
  const Mat4 world = scene.world_transform(id);
  Mat3 axes;
  axes[1] = glm::normalize(Vec3(world[1]));
  axes[2] = glm::normalize(glm::cross(Vec3(world[0]), axes[1]));
  axes[0] = glm::cross(axes[1], axes[2]);
  if (!is_finite(Mat4(axes))) axes = Mat3(1);
  const Bounds box = bounds_in_frame(scene, id, Mat4(glm::transpose(axes)) * world);
  if (box.is_empty()) return {};
  return Json::Object{
      {"center", vector_json(axes * box.center())}, {"size", vector_json(box.size())}, {"rotation", matrix_json(axes)}};
}

struct Sighting {
  std::size_t pixels = 0, left = SIZE_MAX, top = SIZE_MAX, right = 0, bottom = 0;
};

struct Picture {
  const Snapshot& snapshot;
  LabelledView view;
  std::vector<ObjectId> things;
  /// By thing.
  std::map<ObjectId, Sighting> sightings;
};

Picture take_picture(const Snapshot& snapshot, const RenderSettings& settings) {
  Picture picture{snapshot, render_labelled(snapshot.scene, settings), whole_things(snapshot.scene)};
  for (std::size_t i = 0; i < picture.view.objects.size(); ++i) {
    if (picture.view.objects[i] == no_id) continue;
    Sighting& seen = picture.sightings[picture.things[picture.view.objects[i]]];
    const std::size_t x = i % settings.size.width;
    const std::size_t y = i / settings.size.width;
    seen = {seen.pixels + 1, std::min(seen.left, x), std::min(seen.top, y), std::max(seen.right, x), y};
  }
  return picture;
}

template <typename Sample>
std::string mask(const Picture& picture, const auto& value_at) {
  Raster<Sample> image(picture.view.color.size, 1);
  for (std::size_t i = 0; i < image.samples.size(); ++i) image.samples[i] = static_cast<Sample>(value_at(i));
  return encode_png(image);
}

/// The value in a change mask, by object of each scene. What goes along with a moved parent counts as moved.
std::array<std::vector<std::uint8_t>, 2> change_codes(const Scene& before, const Scene& after) {
  std::array codes{std::vector<std::uint8_t>(before.id_count()), std::vector<std::uint8_t>(after.id_count())};
  const auto mark = [&](Deed deed, ObjectId was, ObjectId is) {
    const auto code = static_cast<std::uint8_t>(static_cast<int>(deed) + 1);
    if (was != no_id && codes[0][was] == 0) codes[0][was] = code;
    if (is != no_id && codes[1][is] == 0) codes[1][is] = code;
  };
  const std::vector<Mat4> old_worlds = world_transforms(before);
  const std::vector<Mat4> new_worlds = world_transforms(after);
  for (ObjectId id = 0; id < before.id_count(); ++id)
    if (!after[id].is_removed && !is_same_place(old_worlds[id], new_worlds[id])) mark(Deed::Moved, id, id);
  for (const auto& [deed, was, is] : differences_in_run(before, after))
    if (deed != Deed::Relabelled) mark(deed, was, is);
  return codes;
}

/// The number of a class in masks and annotations: its place in the catalog, from 1.
std::size_t category_of(const Catalog& catalog, const Scene& scene, ObjectId id) {
  return static_cast<std::size_t>(&catalog.facts_of(scene.vocabulary(), scene[id].class_id) - catalog.all().data()) + 1;
}

class Labeller {
 public:
  Labeller(std::span<const Picture> pictures, const Catalog& catalog, std::vector<MadeFile>& files)
      : catalog_(catalog), files_(files) {
    float farthest = 0;
    for (const Picture& picture : pictures) {
      for (const auto& [thing, seen] : picture.sightings) numbers_[thing];
      farthest = std::max(farthest, std::ranges::max(picture.view.depths));
    }
    if (numbers_.size() > largest_sample)
      throw Error(fmt::format("the pictures show {} things, and a mask can hold {}", numbers_.size(), largest_sample),
                  "choose a closer view or a smaller --size");
    for (std::size_t count = 0; auto& [thing, number] : numbers_) number = ++count;
    while (farthest / depth_unit_ > largest_sample) depth_unit_ *= 10;
  }

  Json label(const Picture& picture, const Picture* earlier) {
    const Scene& scene = picture.snapshot.scene;
    const LabelledView& view = picture.view;
    Json entry = Json::Object{{"width", view.color.size.width}, {"height", view.color.size.height}};
    const auto add_file = [&](std::string_view key, std::string_view ending, std::string bytes) {
      files_.push_back({picture.snapshot.stem + std::string(ending), std::move(bytes)});
      entry.set(key, files_.back().path.string());
    };
    std::vector<std::size_t> instances(scene.id_count());
    std::vector<std::size_t> categories(scene.id_count());
    for (const auto& [thing, seen] : picture.sightings) {
      instances[thing] = numbers_.at(thing);
      categories[thing] = category_of(catalog_, scene, thing);
    }
    const auto by_thing = [&](const std::vector<std::size_t>& values) {
      return mask<std::uint16_t>(picture, [&](std::size_t i) {
        return view.objects[i] == no_id ? 0 : values[picture.things[view.objects[i]]];
      });
    };
    add_file("color", ".png", encode_png(view.color));
    add_file("depth", ".depth.png", mask<std::uint16_t>(picture, [&](std::size_t i) {
               return view.objects[i] == no_id ? 0 : std::max(std::lround(view.depths[i] / depth_unit_), 1L);
             }));
    add_file("classes", ".classes.png", by_thing(categories));
    add_file("instances", ".instances.png", by_thing(instances));

    std::vector<std::uint8_t> changes(scene.id_count());
    if (earlier) {
      const auto codes = change_codes(earlier->snapshot.scene, scene);
      add_file("change", ".change.png",
               mask<std::uint8_t>(picture, [&](std::size_t i) { return change_at(*earlier, picture, codes, i); }));
      for (auto id = static_cast<ObjectId>(scene.id_count()); id-- > 0;)
        if (codes[1][id] != 0) changes[picture.things[id]] = codes[1][id];
    }
    entry.set("depth_unit", depth_unit_);
    entry.set("camera", camera_json(view.viewpoint, view.color.size));
    entry.set("objects", Json::Array());
    for (const auto& [thing, seen] : picture.sightings)
      entry.edit("objects").push(describe(scene, thing, seen, categories[thing], changes[thing]));
    return entry;
  }

 private:
  /// Of two things that have changed, the nearer counts.
  static std::uint8_t change_at(const Picture& earlier, const Picture& later,
                                const std::array<std::vector<std::uint8_t>, 2>& codes, std::size_t pixel) {
    const ObjectId was = earlier.view.objects[pixel];
    const ObjectId is = later.view.objects[pixel];
    const std::uint8_t old_code = was == no_id ? 0 : codes[0][was];
    const std::uint8_t new_code = is == no_id ? 0 : codes[1][is];
    if (old_code == 0 || new_code == 0) return std::max(old_code, new_code);
    return earlier.view.depths[pixel] < later.view.depths[pixel] ? old_code : new_code;
  }

  Json describe(const Scene& scene, ObjectId thing, const Sighting& seen, std::size_t category,
                std::uint8_t change) const {
    Json object =
        Json::Object{{"instance", numbers_.at(thing)},
                     {"id", short_id(scene, thing)},
                     {"name", scene[thing].name},
                     {"class", spelled_class(scene, scene[thing].class_id)},
                     {"category", category},
                     {"pixels", seen.pixels},
                     {"bbox", Json::Array{seen.left, seen.top, seen.right - seen.left + 1, seen.bottom - seen.top + 1}},
                     {"box", box_json(scene, thing)}};
    if (change != 0) object.set("change", name_of(static_cast<Deed>(change - 1)));
    return object;
  }

  const Catalog& catalog_;
  std::vector<MadeFile>& files_;
  std::map<ObjectId, std::size_t> numbers_;
  double depth_unit_ = 0.001;
};

}  // namespace

std::vector<Json> render_snapshots(std::span<const Snapshot> snapshots, const PictureOptions& picture,
                                   const Catalog& catalog, std::vector<MadeFile>& files, Warnings& warnings) {
  Setup setup;
  RenderSettings settings = settings_for(snapshots.back().scene, picture);
  settings.shared_setup = &setup;
  // The last mostly holds most, so it chooses the camera and the exposure.
  Picture last = take_picture(snapshots.back(), settings);
  if (setup.viewpoint) settings.view = AutomaticView();
  std::vector<Picture> pictures;
  for (const Snapshot& snapshot : snapshots.first(snapshots.size() - 1))
    pictures.push_back(take_picture(snapshot, settings));
  pictures.push_back(std::move(last));

  Labeller labeller(pictures, catalog, files);
  std::vector<Json> entries;
  for (const Picture* earlier = nullptr; const Picture& one : pictures) {
    entries.push_back(labeller.label(one, std::exchange(earlier, &one)));
    warnings.insert(warnings.end(), one.view.warnings.begin(), one.view.warnings.end());
  }
  return entries;
}

}  // namespace pfl::cli
