#include "runtime/io/geo/map_layer.h"

#include <algorithm>
#include <unordered_set>

#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/geo/feature_meshes.h"
#include "runtime/io/geo/placing.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

using geo::Feature;

ClassId land_class(Vocabulary& vocabulary, std::string_view name) {
  const ClassId id = vocabulary.class_named(name);
  vocabulary.set_parent(id, vocabulary.class_named("std.Land"));
  return id;
}

/// Moves its points near to 0, where 32 bits keep them exact, and gives where they were.
Vec2 take_anchor(Feature& feature) {
  std::optional<Vec2> anchor;
  feature.for_each_point([&](Vec2& point) {
    if (!anchor) anchor = feature.polygons.empty() && feature.lines.empty() ? point : glm::round(point);
    point -= *anchor;
  });
  return anchor.value_or(Vec2(0));
}

class LayerBuilder {
 public:
  LayerBuilder(Scene& scene, const Path& path, std::optional<ClassId> class_id)
      : scene_(scene),
        class_id_(class_id),
        lot_(land_class(scene.vocabulary(), "std.Lot")),
        road_(land_class(scene.vocabulary(), "std.Road")) {
    // Not the file's name, so that renaming the file changes no building.
    std::uint64_t identity = hash_text("map layer");
    for (ObjectId id = scene[Scene::root].first_child; id != no_id; id = scene[id].next_sibling)
      if (scene[id].identity == identity) identity = scramble(identity);
    holder = scene.add(Scene::root, {.name = printable(path.stem().string()), .identity = identity});
  }

  /// Gives what to warn of, if anything. One that is beyond repair gets a fault, and is not added.
  std::string add(Feature& feature) {
    const ClassId usual = !feature.polygons.empty() ? lot_ : !feature.lines.empty() ? road_ : object_class;
    const ClassId class_id = class_id_.value_or(usual);
    const bool is_mixed = !feature.polygons.empty() && !std::exchange(feature.lines, {}).empty();
    const Vec2 anchor = take_anchor(feature);
    geo::FeatureLook look = look_or_fault(feature, scene_.vocabulary().descends_from(class_id, lot_));
    if (!feature.fault.empty()) return {};
    if (is_mixed) look.warning = "it has polygons, so its lines are left out";
    if (!ids_.insert(feature.id).second) look.warning = "an earlier feature has this id too";
    const Vec3 position(anchor.x, feature.altitude.value_or(0) + look.lift, anchor.y);
    const std::uint64_t key = hash_combine(hash_text(scene_.vocabulary().class_name(usual)), hash_text(feature.id));
    const ObjectId id = scene_.add(holder, {.name = printable(feature.id),
                                            .transform = translation_matrix(position),
                                            .identity = hash_combine(key, uses_[key]++),
                                            .class_id = class_id});
    if (!look.mesh.triangles.empty()) {
      scene_.budget().charge(look.mesh.byte_size(), 1, "the features of a map");
      const auto geometry = std::make_shared<const MadeGeometry>(std::move(look.mesh));
      scene_.set_model(id, scene_.intern(Model{.surfaces = {{geometry, scene_.intern(look.material)}}}));
    }
    set_feature_id(scene_, id, feature.id);
    set_properties(scene_, id, std::move(feature.properties));
    if (!feature.lines.empty()) set_courses(scene_, id, feature.lines);
    if (usual != object_class || feature.points.size() == 1) return look.warning;
    for (const Vec2& point : feature.points)
      scene_.add(id, {.name = "point",
                      .transform = translation_matrix(Vec3(point.x, 0, point.y)),
                      .identity = hash_combine(key, uses_[key]++)});
    return look.warning;
  }

  ObjectId holder;

 private:
  geo::FeatureLook look_or_fault(Feature& feature, bool is_lot) const {
    try {
      return geo::look_of(feature, is_lot, scene_.budget());
    } catch (const Error& error) {
      scene_.budget().poll();
      feature.fault = error.what();
      return {};
    }
  }

  Scene& scene_;
  std::optional<ClassId> class_id_;
  ClassId lot_, road_;
  std::unordered_map<std::uint64_t, std::uint64_t> uses_;
  std::unordered_set<std::string> ids_;
};

}  // namespace

bool is_geojson(const Path& path, std::string_view bytes) {
  const std::string extension = lower_extension(path);
  const auto has = [&](std::string_view word) { return bytes.find(word) != std::string_view::npos; };
  return extension == ".geojson" || (extension == ".json" && (has("\"coordinates\"") || has("\"features\"")));
}

ObjectId add_map_layer(Scene& scene, std::string_view bytes, const Path& path, std::optional<ClassId> class_id,
                       const MapOptions& options, std::vector<std::string>& warnings) {
  constexpr std::size_t most_named = 20;
  const std::string file = path.string();
  geo::FeatureCollection layer = geo::read_geojson(bytes, file, scene.budget());
  std::vector<std::string> notes;
  within(file, [&] { geo::place_features(layer, scene, options, notes); });

  LayerBuilder builder(scene, path, class_id);
  std::size_t skipped = 0;
  for (Feature& feature : layer.features) {
    scene.budget().poll();
    const std::string repair = feature.fault.empty() ? builder.add(feature) : "";
    if (!repair.empty() && notes.size() < most_named)
      notes.push_back(fmt::format("the feature `{}`: {}", printable(feature.id), repair));
    if (!feature.fault.empty() && ++skipped <= most_named)
      notes.push_back(fmt::format("the feature `{}` is left out: {}", printable(feature.id), feature.fault));
  }
  if (skipped > 0 && skipped == layer.features.size())
    fail("{}: no feature can be used; `{}`: {}", file, printable(layer.features[0].id), layer.features[0].fault);
  if (skipped > most_named) notes.push_back(fmt::format("{} are left out in all", counted(skipped, "feature")));
  if (layer.features.empty()) notes.emplace_back("it has no features");
  for (const std::string& note : notes) warnings.push_back(fmt::format("{}: {}", file, note));
  return builder.holder;
}

}  // namespace pfl
