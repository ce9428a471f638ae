#include "runtime/io/gltf/playback.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/io/context.h"
#include "runtime/io/gltf/accessors.h"
#include "runtime/io/gltf/animation.h"
#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/node_text.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/math/portable.h"
#include "runtime/math/transform.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/subset.h"

namespace pfl::gltf {
namespace {

/// How much of each quaternion makes the turn that is `t` of the way between them, at an even pace.
Vec2 shares_of_turns(std::span<const double> a, std::span<const double> b, double t) {
  constexpr double nearly_same = 0.9999;
  const double cosine = std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  // A quaternion and its opposite are one turn, and the nearer gives the short way round.
  const Vec2 signs(1, cosine < 0 ? -1 : 1);
  if (std::abs(cosine) > nearly_same) return signs * Vec2(1 - t, t);
  const double angle = portable::acos(std::abs(cosine));
  return signs * Vec2(portable::sin((1 - t) * angle), portable::sin(t * angle)) / portable::sin(angle);
}

std::vector<double> value_at(const File& file, const Json& sampler, double time, bool is_rotation) {
  const Curve keys = read_keys(file, sampler);
  const std::string_view kind = sampler.text("interpolation", "LINEAR");
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(keys.times, time) - keys.times.begin());
  const std::size_t from = next == 0 ? 0 : next - 1;
  const std::size_t to = kind == "STEP" ? from : std::min(next, keys.times.size() - 1);
  const double span = keys.times[to] - keys.times[from];
  const double t = span > 0 ? (time - keys.times[from]) / span : 0;
  const std::span<const double> a = keys.key(from);
  const std::span<const double> b = keys.key(to);
  const std::size_t width = kind == "CUBICSPLINE" ? a.size() / 3 : a.size();
  const Vec2 shares = is_rotation ? shares_of_turns(a, b, t) : Vec2(1 - t, t);
  std::vector<double> value(width);
  for (std::size_t i = 0; i < width; ++i) {
    value[i] = width == a.size() ? shares.x * a[i] + shares.y * b[i]
                                 : glm::mix(a[width + i], b[width + i], t * t * (3 - 2 * t)) +
                                       span * t * (1 - t) * ((1 - t) * a[2 * width + i] - t * b[i]);
  }
  return value;
}

/// What the animations make of the nodes that they act on.
struct Instant {
  std::map<Index, Json> parts;
  std::map<Index, std::vector<double>> weights;

  void play(const File& file, const Json& animation, double seconds) {
    const double length = length_of(file, animation);
    const double time = seconds > length && length > 0 ? std::fmod(seconds, length) : seconds;
    for (const Json& channel : animation["channels"].items()) {
      file.budget->poll();
      const Target target = target_of(channel);
      if (target.node >= file.nodes.size() || !(target.is_transform() || target.property == "weights")) continue;
      const auto value = value_at(file, sampler_of(animation, channel), time, target.property == "rotation");
      if (!target.is_transform()) {
        weights[target.node] = value;
        continue;
      }
      if (!parts.contains(target.node)) parts[target.node] = parse_node(file.nodes[target.node]);
      parts[target.node].set(target.property, Json::Array(value.begin(), value.end()));
    }
  }

  std::map<Index, Mat4> transforms() const {
    std::map<Index, Mat4> all;
    for (const auto& [index, node] : parts) {
      Trs trs;
      const auto read = [&](std::string_view key, auto& vector) {
        if (node.has(key)) std::ranges::copy(node.numbers(key, vector.length()), &vector[0]);
      };
      read("translation", trs.translation);
      read("rotation", trs.rotation);
      read("scale", trs.scale);
      all[index] = trs.matrix();
    }
    return all;
  }
};

std::shared_ptr<const Geometry> in_pose(Scene& scene, const std::shared_ptr<const Geometry>& geometry,
                                        const std::shared_ptr<const Pose>& pose) {
  if (const auto* overlay = dynamic_cast<const OverlayGeometry*>(geometry.get()))
    return std::make_shared<const OverlayGeometry>(in_pose(scene, overlay->shown(), pose));
  if (const Subset* subset = subset_of(*geometry))
    return scene.intern(
        Subset{in_pose(scene, subset->source, pose), subset->triangles, subset->transform, subset->corners});
  const auto* loaded = dynamic_cast<const FileGeometry*>(geometry.get());
  return loaded && loaded->can_bend() && &loaded->file() == scene.document().get() ? loaded->in_pose(pose) : geometry;
}

void show(Scene& scene, const File& file, const Instant& instant) {
  const std::map<Index, Mat4> posed = instant.transforms();
  const std::vector<Mat4> worlds = node_worlds(file, posed);
  const auto transform_of = [&](Index node) {
    return posed.contains(node) ? posed.at(node) : file.nodes[node].transform;
  };
  for (ObjectId id = 0; id != no_id; id = scene.next_in(Scene::root, id)) {
    const Index node = scene[id].node;
    if (node == no_id) continue;
    if (outermost_animated(file, node) != no_id) {
      const Index top = outermost_frame(file, node);
      const Mat4 rest = with_lengths_times(folded_transform(file, node, top), scene.metres_per_unit());
      const Mat4 now = with_lengths_times(folded_transform(file, node, top, transform_of), scene.metres_per_unit());
      const Mat4 move = scene[id].transform.matrix() * glm::inverse(rest);
      scene.set_transform(id, is_finite(move) ? move * now : now);
    }
    if (scene[id].model == no_id || (file.nodes[node].skin() == no_id && !instant.weights.contains(node))) continue;
    const auto pose = std::make_shared<Pose>(pose_of(file, node, worlds));
    if (instant.weights.contains(node)) pose->weights = instant.weights.at(node);
    Model model = scene.model(scene[id].model);
    for (Surface& surface : model.surfaces) surface.geometry = in_pose(scene, surface.geometry, pose);
    scene.set_model(id, scene.intern(model));
  }
}

}  // namespace

bool is_added_motion(const Json& animation) { return tags_of(animation)["motion"] == true; }

const Json& sampler_of(const Json& animation, const Json& channel) {
  const std::span<const Json> samplers = animation["samplers"].items();
  if (channel.size("sampler") >= samplers.size()) fail("a channel of an animation names no sampler");
  return samplers[channel.size("sampler")];
}

double length_of(const File& file, const Json& animation) {
  double length = 0;
  for (const Json& channel : animation["channels"].items())
    for (const double time : read_accessor(file, sampler_of(animation, channel).size("input")).numbers)
      length = std::max(length, time);
  return length;
}

Curve read_keys(const File& file, const Json& sampler) {
  Curve keys{read_accessor(file, sampler.size("input")).numbers, read_accessor(file, sampler.size("output")).numbers};
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (keys.times.empty() || keys.values.size() % keys.times.size() != 0)
    fail("an animation has {} numbers for {} keys", keys.values.size(), keys.times.size());
  if (!std::ranges::all_of(keys.times, is_finite) || !std::ranges::is_sorted(keys.times))
    fail("the times of an animation do not ascend");
  keys.repeats = keys.times.back() > 0 && std::ranges::equal(keys.key(0), keys.key(keys.times.size() - 1));
  return keys;
}

bool play_until(Scene& scene, double seconds) {
  const auto* file = static_cast<const File*>(scene.document().get());
  if (!file || file->json["animations"].items().empty()) return false;
  within(file->name, [&] {
    Instant instant;
    bool has_own = false;
    for (const Json& animation : file->json["animations"].items())
      if (is_added_motion(animation) || !std::exchange(has_own, true)) instant.play(*file, animation, seconds);
    show(scene, *file, instant);
  });
  return true;
}

}  // namespace pfl::gltf
