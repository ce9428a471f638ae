#include "runtime/io/geo/placing.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/io/geo/map_frame.h"
#include "runtime/math/median.h"

namespace pfl::geo {
namespace {

/// No scene is so large, and no flat frame would be true over it.
constexpr double farthest_metres = 500'000;

/// Medians, which a stray feature does not move.
struct Typical {
  Vec2 place{0};
  double size = 0;

  bool may_be_degrees() const { return std::abs(place.x) <= 360 && std::abs(place.y) <= 90 && size < 1; }
};

Bounds bounds_of(Feature& feature) {
  Bounds box;
  feature.for_each_point([&](const Vec2& point) { box.include(Vec3(point, 0)); });
  return box;
}

std::optional<Typical> typical_of(std::span<Feature> features) {
  std::vector<double> xs;
  std::vector<double> ys;
  std::vector<double> sizes;
  for (Feature& feature : features) {
    if (!feature.fault.empty()) continue;
    const Bounds box = bounds_of(feature);
    xs.push_back(box.min.x);
    ys.push_back(box.min.y);
    sizes.push_back(glm::length(box.size()));
  }
  if (xs.empty()) return std::nullopt;
  // The two medians are of different features, so they could meet where there is none.
  const Vec2 middle(median(xs), median(ys));
  Vec2 nearest(xs[0], ys[0]);
  for (std::size_t i = 0; i < xs.size(); ++i)
    if (glm::distance(Vec2(xs[i], ys[i]), middle) < glm::distance(nearest, middle)) nearest = {xs[i], ys[i]};
  return Typical{nearest, median(sizes)};
}

/// The system that the file's numbers are in.
std::string crs_of(const FeatureCollection& layer, const Typical& typical, const std::optional<std::string>& given,
                   const std::optional<Georeference>& known, std::vector<std::string>& warnings) {
  if (given && (*given == local_crs || *given == degrees_crs)) return *given;
  if (layer.crs && (*layer.crs != degrees_crs || typical.may_be_degrees())) return *layer.crs;
  if (known && known->crs == local_crs) return known->crs;
  if (typical.may_be_degrees()) return std::string(degrees_crs);
  if (given) return *given;
  if (known && known->crs != degrees_crs) return known->crs;
  if (!known)
    warnings.emplace_back(
        "its coordinates are no longitudes and latitudes, so they are taken as metres; --crs names "
        "their projection, or with `local` says that they have none");
  return std::string(local_crs);
}

bool is_near(const MapFrame& frame, Feature& feature) {
  bool all_are = true;
  feature.for_each_point([&](const Vec2& point) { all_are &= glm::length(frame.to_scene(point)) <= farthest_metres; });
  return all_are;
}

/// Of the box around the features that are near a typical one.
Vec2 middle_of(std::span<Feature> features, const Georeference& typical) {
  const MapFrame frame(typical);
  Bounds box;
  box.include(Vec3(typical.origin, 0));
  for (Feature& feature : features) {
    if (!is_near(frame, feature)) continue;
    feature.for_each_point([&](Vec2 point) {
      if (typical.crs == degrees_crs) point.x -= 360 * std::round((point.x - typical.origin.x) / 360);
      box.include(Vec3(point, 0));
    });
  }
  return Vec2(box.center());
}

}  // namespace

void place_features(FeatureCollection& layer, Scene& scene, const MapOptions& options,
                    std::vector<std::string>& warnings) {
  const std::optional<std::string> given = options.crs ? std::optional(canonical_crs(*options.crs)) : std::nullopt;
  const std::optional<Typical> typical = typical_of(layer.features);
  if (!typical) return;
  const std::optional<Georeference> known = georeference_of(scene);
  const std::string own_crs = crs_of(layer, *typical, given, known, warnings);
  Georeference place = known.value_or(Georeference{given.value_or(own_crs)});
  if ((own_crs == local_crs) != (place.crs == local_crs))
    throw Error(own_crs == local_crs ? fmt::format("it names no projection, and the scene is in {}", place.crs)
                                     : fmt::format("it is in {}, and the scene is tied to no place", own_crs),
                "name the projection of the layer that is in metres, as --crs EPSG:3067");

  const Reprojection reprojection(own_crs, place.crs);
  for (Feature& feature : layer.features) {
    scene.budget().poll();
    feature.for_each_point([&](Vec2& point) { point = reprojection.forward(point); });
  }
  if (!known) {
    place.origin =
        options.origin ? *options.origin : middle_of(layer.features, {place.crs, reprojection.forward(typical->place)});
    set_georeference(scene, place);
  }
  const MapFrame frame(place);
  for (Feature& feature : layer.features) {
    scene.budget().poll();
    feature.for_each_point([&](Vec2& point) {
      point = frame.to_scene(point);
      if (!(glm::length(point) <= farthest_metres))
        feature.fault = fmt::format("it is more than {} km from the scene's origin", farthest_metres / 1000);
    });
  }
}

}  // namespace pfl::geo
