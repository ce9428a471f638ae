#include "runtime/io/gltf/motion_writer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/gltf/animation.h"
#include "runtime/io/gltf/playback.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/math/transform.h"
#include "runtime/scene/overlay.h"

namespace pfl::gltf {
namespace {

template <typename Vector>
bool is_near(const Vector& a, const Vector& b) {
  return glm::distance(a, b) <= 1e-9 * std::max(1.0, glm::length(b));
}

bool is_identity(const Mat4& matrix) {
  return std::ranges::all_of(std::array{0, 1, 2, 3},
                             [&](int column) { return is_near(matrix[column], Mat4(1)[column]); });
}

Index add_still_frames(HelperNodes& helpers, Index child, const Mat4& transform) {
  if (!is_identity(transform))
    for (const Trs& part : split_transform(transform)) child = helpers.add_frame(part, child);
  return child;
}

/// Adds so many items to a list that has one for each morph target, if it is there.
void lengthen(Json* list, std::size_t count, const std::function<Json(std::size_t)>& item) {
  for (std::size_t i = 0; list && i < count; ++i) list->push(item(list->items().size()));
}

Json no_weight(std::size_t) { return 0; }

/// Blender keeps weights from 0 to 1. So a morph is scaled for those above, and reversed in a copy for those below. The
/// factors are powers of two, which lets meshes that bend nearly alike share their targets.
std::vector<ScaledMorph> with_plain_weights(const std::vector<const Morph*>& morphs, Curve& weights) {
  constexpr double negligible = 1e-6;
  std::vector<ScaledMorph> scaled;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < morphs.size(); ++column) {
    for (const double sign : {1.0, -1.0}) {
      double most = 0;
      for (std::size_t i = 0; i < weights.times.size(); ++i) most = std::max(most, sign * weights.key(i)[column]);
      if (sign < 0 && most < negligible) continue;
      double factor = 1;
      while (factor + negligible < most) factor *= 2;
      scaled.emplace_back(morphs[column], sign * factor);
      columns.push_back(column);
    }
  }
  std::vector<double> values;
  for (std::size_t i = 0; i < weights.times.size(); ++i)
    for (std::size_t k = 0; k < scaled.size(); ++k)
      values.push_back(std::clamp(weights.key(i)[columns[k]] / scaled[k].second, 0.0, 1.0) + 0.0);
  weights.values = std::move(values);
  return scaled;
}

/// A whole turn ends at the negative of its first quaternion, which is the same rotation.
Curve fitted_turns(Curve keys, double length, const Budget& budget) {
  if (keys.width() != 4) fail("a rotation of an animation must have 4 numbers, not {}", keys.width());
  const auto dot = [&](std::size_t a, std::size_t b) {
    return std::inner_product(keys.key(a).begin(), keys.key(a).end(), keys.key(b).begin(), 0.0);
  };
  keys.repeats = std::abs(dot(0, keys.times.size() - 1)) > 1 - 1e-6;
  keys = fitted(keys, length, budget);
  for (std::size_t i = 1; i < keys.times.size(); ++i)
    if (dot(i - 1, i) < 0)
      for (double& number : std::span(keys.values).subspan(4 * i, 4)) number = -number;
  return keys;
}

}  // namespace

MotionWriter::MotionWriter(const Scene& scene, const File& file, Draft& draft)
    : scene_(scene), file_(file), draft_(draft), length_(motion_length(scene)) {
  const std::span<const Json> animations = file.json["animations"].items();
  const auto earlier = std::ranges::find_if(animations, is_added_motion);
  if (length_ == 0 || earlier == animations.end()) return;
  old_length_ = length_of(file, *earlier);
  if (old_length_ > 0) length_ = old_length_ * std::max(1.0, std::round(length_ / old_length_));
}

std::vector<Trs> MotionWriter::poses_of(const Curve& played) const {
  std::vector<Trs> poses;
  for (std::size_t i = 0; i < played.times.size(); ++i) {
    const std::span<const double> key = played.key(i);
    const auto vector = [&](std::size_t first) { return Vec3(key[first], key[first + 1], key[first + 2]); };
    poses.push_back({vector(Track::offset) / scene_.metres_per_unit(),
                     Vec4(vector(Track::rotation), key[Track::rotation + 3]), vector(Track::scale)});
  }
  return poses;
}

bool MotionWriter::try_to_key(Index node, const Mat4& place, const Track& track) {
  const std::optional<Trs> rest = decompose(place);
  // A mirroring may be put down to another axis at each key.
  if (!rest || glm::determinant(place) <= 0) return false;
  const Mat4 frame = with_lengths_times(track.frame, 1 / scene_.metres_per_unit());
  const Mat4 to_poses = glm::inverse(frame);
  const bool is_centred = is_near(Vec3(to_poses[3]), Vec3(0));
  const Curve played = fitted(*track.poses, length_, scene_.budget());
  std::vector<Trs> poses = poses_of(played);
  for (Trs& pose : poses) {
    const bool only_shifts = pose.rotation == Trs().rotation && pose.scale == Trs().scale;
    if (pose.scale != Vec3(pose.scale.x) || !(is_centred || only_shifts)) return false;
    // The scale is left out, as one of 0 would hide the turn.
    const std::optional<Trs> posed =
        decompose(place * frame * Trs{pose.translation, pose.rotation}.matrix() * to_poses);
    if (!posed || glm::distance(posed->scale, rest->scale) > 1e-5 * glm::length(rest->scale)) return false;
    pose = {posed->translation, posed->rotation, rest->scale * pose.scale.x};
  }
  add_channels(node, *rest, played.times, poses);
  return true;
}

Index MotionWriter::add_frames(HelperNodes& helpers, Index child, const Mat4& place, const Track& track) {
  const Mat4 outer = place * with_lengths_times(track.frame, 1 / scene_.metres_per_unit());
  const Mat4 inner = glm::inverse(outer);
  // What is scaled to nothing shows no motion.
  if (!is_finite(inner)) return child;
  const Index moving = helpers.add_moving_frame(add_still_frames(helpers, child, inner));
  const Curve played = fitted(*track.poses, length_, scene_.budget());
  add_channels(moving, {}, played.times, poses_of(played));
  return add_still_frames(helpers, moving, outer);
}

void MotionWriter::add_channels(Index node, const Trs& rest, std::span<const double> times,
                                std::span<const Trs> poses) {
  scene_.budget().poll();
  const auto add = [&]<typename Vector>(std::string_view path, Vector Trs::* part) {
    Curve curve;
    bool changes = false;
    Vector last = rest.*part;
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const Vector& value = poses[i].*part;
      // Some players blend quaternions number by number, and would go the long way round.
      last = path == "rotation" && glm::dot(value, last) < 0 ? -value : value;
      changes = changes || !is_near(last, rest.*part);
      curve.add_key(times[i], {&last[0], static_cast<std::size_t>(Vector::length())});
    }
    if (changes) channels_.push_back({node, path, sampler_for(curve, path)});
  };
  add("translation", &Trs::translation);
  add("rotation", &Trs::rotation);
  add("scale", &Trs::scale);
}

Json MotionWriter::sampler_for(const Curve& curve, std::string_view path) {
  const Curve keys = without_pauses(curve);
  scene_.budget().charge(keys.values.size(), sizeof(float), "the keys of the animation");
  const auto [times, is_new] = times_.try_emplace(keys.times);
  if (is_new) times->second = draft_.add_accessor(keys.times, 1, Use::Times);
  return Json::Object{{"input", times->second},
                      {"output", draft_.add_accessor(keys.values, path == "weights" ? 1 : keys.width(), Use::Keys)}};
}

void MotionWriter::bend(Json& node, Index index, const Model& model, std::span<const Bend> bends) {
  const Json& mesh = draft_.json["meshes"].items()[node.size("mesh")];
  std::vector<double> old_weights = (node.has("weights") ? std::as_const(node) : mesh).numbers("weights");
  if (mesh["primitives"].items().empty()) return;
  old_weights.resize(mesh["primitives"].items()[0]["targets"].items().size());
  Curve weights = weights_of(bends, length_, scene_.budget());
  const std::vector<ScaledMorph> morphs = with_plain_weights(morphs_of(bends), weights);
  bent_[index] = {std::move(old_weights), std::move(weights)};

  const auto [known, is_new] = meshes_.try_emplace({index_in(node, "mesh"), morphs});
  if (is_new) known->second = bent_mesh(index_in(node, "mesh"), model, morphs);
  node.set("mesh", known->second);
  lengthen(node.find("weights"), morphs.size(), no_weight);
}

Index MotionWriter::bent_mesh(Index mesh, const Model& model, const std::vector<ScaledMorph>& morphs) {
  Json entry = draft_.json["meshes"].items()[mesh];
  // The primitives are the surfaces that show anything, in their order.
  std::vector<const Geometry*> shown;
  for (const Surface& surface : model.surfaces)
    if (!shown_by(*surface.geometry).mesh().positions.empty()) shown.push_back(&shown_by(*surface.geometry));
  const std::span<Json> primitives = entry.edit("primitives").items();
  if (primitives.size() != shown.size())
    fail("the mesh `{}` cannot bend, as one of its primitives has no positions", printable(model.name));
  for (std::size_t i = 0; i < shown.size(); ++i)
    for (const ScaledMorph& morph : morphs)
      primitives[i].edit("targets").push(Json::Object{{"POSITION", target_for(*shown[i], morph)}});
  lengthen(entry.find("weights"), morphs.size(), no_weight);
  if (Json* extras = entry.find("extras"))
    lengthen(extras->find("targetNames"), morphs.size(), [](std::size_t i) { return fmt::format("motion {}", i); });
  return draft_.add(Kind::Mesh, std::move(entry));
}

Index MotionWriter::target_for(const Geometry& geometry, const ScaledMorph& morph) {
  const auto [known, is_new] = targets_.try_emplace({&geometry, morph});
  if (!is_new) return known->second;
  scene_.budget().poll();
  scene_.budget().charge(geometry.mesh().positions.size(), sizeof(glm::vec3), "morph targets");
  std::vector<double> numbers;
  for (const glm::vec3& offset : morph.first->offsets_for(geometry))
    for (int axis = 0; axis < 3; ++axis) numbers.push_back(offset[axis] * morph.second / scene_.metres_per_unit());
  return known->second = draft_.add_accessor(numbers, 3, Use::Positions);
}

void MotionWriter::widen_weights(Json& animation) {
  for (std::size_t i = 0; i < animation["channels"].items().size(); ++i) {
    const Json& channel = animation["channels"].items()[i];
    const auto bent = bent_.find(target_of(channel).node);
    if (bent == bent_.end() || target_of(channel).property != "weights") continue;
    Json sampler = sampler_of(animation, channel);
    const std::vector<double> old = read_keys(file_, sampler).values;
    std::vector<double> numbers;
    for (std::size_t n = 0; n < old.size(); ++n) {
      numbers.push_back(old[n]);
      if ((n + 1) % std::max<std::size_t>(bent->second.old_weights.size(), 1) == 0)
        numbers.resize(numbers.size() + bent->second.new_weights.width());
    }
    sampler.set("output", draft_.add_accessor(numbers, 1, Use::Keys));
    const Index added = animation.edit("samplers").push(std::move(sampler));
    animation.edit("channels").items()[i].set("sampler", added);
  }
}

void MotionWriter::carry_on(Json& animation) {
  Json samplers;
  for (Json& channel : animation.edit("channels").items()) {
    const Target target = target_of(channel);
    Json sampler = sampler_of(animation, channel);
    const auto bent = target.property == "weights" ? bent_.find(target.node) : bent_.end();
    if (bent != bent_.end() || length_ != old_length_) {
      Curve keys = target.property == "rotation" ? fitted_turns(read_keys(file_, sampler), length_, scene_.budget())
                                                 : fitted(read_keys(file_, sampler), length_, scene_.budget());
      if (bent != bent_.end()) {
        keys = side_by_side(std::array{keys, bent->second.new_weights}, scene_.budget());
        bent_.erase(bent);
      }
      sampler = sampler_for(keys, target.property);
    }
    channel.set("sampler", samplers.push(std::move(sampler)));
  }
  animation.set("samplers", std::move(samplers));
}

void MotionWriter::finish() {
  if (channels_.empty() && bent_.empty()) return;
  const std::span<const Json> old = draft_.json["animations"].items();
  Json::Array animations(old.begin(), old.end());
  if (std::ranges::none_of(animations, is_added_motion))
    edit_tags(animations.emplace_back(Json::Object{{"name", "motion"}})).set("motion", true);
  Json& animation = *std::ranges::find_if(animations, is_added_motion);
  for (Json& other : animations)
    if (&other != &animation) widen_weights(other);
  if (animation.has("channels")) carry_on(animation);

  for (const auto& [node, bent] : bent_) {
    const std::array curves{Curve{{0.0}, bent.old_weights}, bent.new_weights};
    channels_.push_back({node, "weights", sampler_for(side_by_side(curves, scene_.budget()), "weights")});
  }
  for (Channel& channel : channels_) {
    const Index sampler = animation.edit("samplers").push(std::move(channel.sampler));
    animation.edit("channels")
        .push(Json::Object{{"sampler", sampler},
                           {"target", Json::Object{{"node", channel.node}, {"path", channel.path}}}});
  }
  draft_.json.set("animations", std::move(animations));
}

}  // namespace pfl::gltf
