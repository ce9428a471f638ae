#include "compiler/cli/pictures.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/text.h"
#include "runtime/io/gltf/playback.h"
#include "runtime/io/json_tree.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/motion.h"
#include "runtime/scene/short_id.h"

namespace pfl::cli {
namespace {

using Text = const std::string&;

/// In the order of `Pass`.
constexpr std::array pass_names = {"color", "classes", "class-mask", "instances", "depth", "normals"};
/// Of the file that goes beside a pass.
constexpr int description_version = 1;

double read_between(Text text, double low, double high) {
  const std::optional<double> number = parse_float(text);
  if (!number || !(*number >= low) || *number > high) fail("a number from {} to {}", low, high);
  return *number;
}

Vec3 read_point(Text text) {
  const auto numbers = read_numbers(text, ',', 3);
  if (!numbers) fail("three numbers, as 4,1.6,-2");
  return {(*numbers)[0], (*numbers)[1], (*numbers)[2]};
}

ImageSize read_size(Text text) {
  constexpr double longest = 16384;
  const auto sides = read_numbers(ascii_lower(text), 'x', 2);
  const auto is_valid = [](double side) { return side >= 1 && side <= longest && side == std::floor(side); };
  if (!sides || !std::ranges::all_of(*sides, is_valid))
    fail("a width and a height from 1 to {}, as 1920x1080", longest);
  return {static_cast<std::size_t>((*sides)[0]), static_cast<std::size_t>((*sides)[1])};
}

std::optional<Bearing> read_bearing(Text text) {
  const auto angles = read_numbers(text, ',', 2);
  if (!angles || std::abs((*angles)[1]) > 90) return {};
  return Bearing{std::fmod((*angles)[0], 360), (*angles)[1]};
}

Bearing read_sun(Text text) {
  const std::optional<Bearing> bearing = text == "night" ? Bearing{0, -90} : read_bearing(text);
  if (!bearing) fail("`night`, or an azimuth and an elevation of at most 90 degrees, as 120,35");
  return *bearing;
}

ViewRequest read_view(Text text) {
  constexpr std::array<std::pair<std::string_view, Bearing>, 6> sides = {{{"front", {0, 0}},
                                                                          {"back", {180, 0}},
                                                                          {"left", {-90, 0}},
                                                                          {"right", {90, 0}},
                                                                          {"top", {0, 90}},
                                                                          {"bottom", {0, -90}}}};
  constexpr std::string_view numbered = "inside:";
  if (text == "outside") return OutsideView();
  if (text == "inside") return InsideView();
  if (const auto number = text.starts_with(numbered) ? parse_int(text.substr(numbered.size())) : 0; number > 0)
    return InsideView{static_cast<std::size_t>(*number - 1)};
  for (const auto& [name, bearing] : sides)
    if (text == name) return OutsideView{bearing};
  if (const std::optional<Bearing> bearing = read_bearing(text)) return OutsideView{bearing};
  fail(
      "outside, inside, inside:N from 1, front, back, left, right, top, bottom, or an azimuth and an elevation of at "
      "most 90 degrees");
}

ObjectId find_camera(const Scene& scene, Text wanted) {
  std::vector<ObjectId> cameras;
  std::vector<std::string> names;
  for (const auto& [id, camera] : scene.cameras) {
    if (scene[id].is_removed) continue;
    if (scene[id].name == wanted || short_id(scene, id) == wanted) return id;
    cameras.push_back(id);
  }
  // Some exporters hang the camera from the node that has its name.
  for (const ObjectId id : cameras)
    if (id != Scene::root && scene[scene[id].parent].name == wanted) return id;
  if (const auto index = parse_int(wanted); index && *index >= 0 && *index < std::ssize(cameras))
    return cameras[*index];
  if (cameras.empty()) throw Error("the scene has no camera", "place one with --from and --at, or choose a --view");

  constexpr std::size_t most_listed = 8;
  for (const ObjectId id : std::span(cameras).first(std::min(cameras.size(), most_listed)))
    names.push_back(scene[id].name.empty() ? std::to_string(names.size())
                                           : fmt::format("{} (`{}`)", names.size(), printable(scene[id].name)));
  if (cameras.size() > most_listed) names.push_back(fmt::format("{} more", cameras.size() - most_listed));
  throw Error(fmt::format("the scene has no camera `{}`", printable(wanted)), "it has " + list_in_words(names, "and"));
}

Json describe(const Viewpoint& viewpoint) {
  const auto vector = [](const Vec3& v) { return Json::Array{v.x + 0.0, v.y + 0.0, v.z + 0.0}; };
  Json camera = Json::Object{{"position", vector(viewpoint.position)},
                             {"right", vector(viewpoint.axes[0])},
                             {"up", vector(viewpoint.axes[1])},
                             {"forward", vector(-viewpoint.axes[2])}};
  camera.set(viewpoint.orthographic_height ? "orthographic_height" : "fov",
             viewpoint.orthographic_height.value_or(viewpoint.field_of_view));
  return camera;
}

/// What a program needs to read the values of a pass.
Json describe(const Scene& scene, const RenderSettings& settings, const Rendering& picture) {
  Json description = Json::Object{{"version", description_version},
                                  {"pass", pass_names[static_cast<std::size_t>(settings.pass)]},
                                  {"width", settings.size.width},
                                  {"height", settings.size.height},
                                  {"camera", describe(picture.viewpoint)}};
  if (const auto& range = picture.depth_range)
    description.set("depth", Json::Object{{"near", range->first}, {"far", range->second}});
  if (settings.pass != Pass::ClassMask && settings.pass != Pass::Instances) return description;
  Json::Array labels;
  for (const auto& [color, object, class_id, pixels] : picture.labels) {
    Json& label = labels.emplace_back();
    label.set("color", fmt::format("#{:02x}{:02x}{:02x}", color[0], color[1], color[2]));
    if (object != no_id) {
      label.set("id", short_id(scene, object));
      label.set("name", scene[object].name);
    }
    label.set("class", spelled_class(scene, class_id));
    label.set("pixels", pixels);
  }
  description.set("labels", std::move(labels));
  return description;
}

Scene scene_at(Scene scene, double seconds, Warnings& warnings) {
  const bool has_added = motion_length(scene) > 0;
  freeze(scene, Scene::root, seconds);
  if (!gltf::play_until(scene, seconds) && !has_added)
    warnings.emplace_back("--time changes nothing, as the scene has no animation");
  return scene;
}

}  // namespace

void add_picture_options(Options& options, PictureOptions& picture) {
  RenderSettings& settings = picture.settings;
  const auto add = [&](Text name, Text value_name, Text help, const Store& store) {
    options
        .add(name, value_name, help,
             [=, &picture](Text text) {
               store(text);
               picture.given.push_back(name);
             })
        .group = "Rendering";
  };
  add("--size", "WxH", "In pixels (default 1280x720)", [&](Text text) { settings.size = read_size(text); });
  add("--pass", "NAME", "color (default), classes, class-mask, instances, depth or normals",
      [&](Text text) { settings.pass = static_cast<Pass>(one_of(text, {pass_names.begin(), pass_names.end()})); });
  add("--view", "VIEW", "outside, inside, inside:N, front, back, left, right, top, bottom or AZIMUTH,ELEVATION",
      [&](Text text) { settings.view = read_view(text); });
  add("--camera", "NAME|N", "A camera of the scene, by name or id, or counted from 0",
      [&](Text text) { picture.camera = text; });
  add("--from", "X,Y,Z", "Where the camera stands, in metres", [&](Text text) { picture.from = read_point(text); });
  add("--at", "X,Y,Z", "What it looks at (default: the middle)", [&](Text text) { picture.at = read_point(text); });
  add("--fov", "DEGREES", "The vertical field of view",
      [&](Text text) { settings.field_of_view = read_between(text, 0.1, 170); });
  add("--sun", "AZIMUTH,ELEVATION", "Where the sun stands, or `night`",
      [&](Text text) { settings.sun = read_sun(text); });
  add("--haze", "METRES", "The distance at which haze hides half, or 0 for none (default: only on landscapes)",
      [&](Text text) { settings.haze = read_between(text, 0, 1e9); });
  add("--exposure", "STOPS", "Brighter or, below 0, darker",
      [&](Text text) { settings.exposure = read_between(text, -20, 20); });
  add("--quality", "best|fast", "Fast has coarser light, in a quarter of the time (default: best)",
      [&](Text text) { settings.is_fast = one_of(text, {"best", "fast"}) == 1; });
  add("--time", "SECONDS", "Show that moment of the animation (default: the rest pose)",
      [&](Text text) { picture.time = read_between(text, 0, 1e6); });
}

void check_picture_options(const PictureOptions& picture, bool makes_picture) {
  if (!makes_picture && !picture.given.empty())
    throw Error(fmt::format("{} is for a picture, and none is made", picture.given[0]), "add -o with a .png file");
  std::vector<std::string> views;
  std::ranges::copy_if(picture.given, std::back_inserter(views),
                       [](Text name) { return name == "--view" || name == "--camera" || name == "--from"; });
  if (views.size() > 1) throw Error(list_in_words(views, "and") + " each place the camera", "give one of them");
  if (picture.at && !picture.from) fail("--at needs --from");
}

Insight insight_for(const PictureOptions& picture) {
  const Pass pass = picture.settings.pass;
  const bool needs_classes = pass == Pass::Classes || pass == Pass::ClassMask || pass == Pass::Instances ||
                             std::holds_alternative<InsideView>(picture.settings.view);
  return needs_classes ? Insight::Classes : Insight::Scale;
}

RenderSettings settings_for(const Scene& scene, const PictureOptions& picture) {
  RenderSettings settings = picture.settings;
  if (picture.from) settings.view = PlacedView{*picture.from, picture.at};
  if (picture.camera) settings.view = CameraView{find_camera(scene, *picture.camera)};
  return settings;
}

std::vector<MadeFile> make_pictures(const Scene& scene, const PictureOptions& picture, const Path& path,
                                    Warnings& warnings) {
  if (picture.time) {
    PictureOptions still = picture;
    still.time.reset();
    return make_pictures(scene_at(scene, *picture.time, warnings), still, path, warnings);
  }
  const RenderSettings settings = settings_for(scene, picture);
  const Rendering made = render(scene, settings);
  warnings.insert(warnings.end(), made.warnings.begin(), made.warnings.end());
  std::vector<MadeFile> files;
  if (settings.pass != Pass::Color && settings.pass != Pass::Classes)
    files.push_back({path.string() + ".json", describe(scene, settings, made).to_text() + "\n"});
  files.push_back({path, std::visit([](const auto& image) { return encode_png(image); }, made.image)});
  return files;
}

}  // namespace pfl::cli
