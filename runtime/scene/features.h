// What the objects of a map have beyond others: an id, properties, a centre line, and a place on the earth. All are
// stored as attributes, and so are saved with the scene.
#pragma once

#include "runtime/geometry/linework.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// Where a scene lies on a map. Its x points east, and its z south.
struct Georeference {
  /// As `canonical_crs` gives it.
  std::string crs;
  /// The map's coordinates of the scene's origin.
  Vec2 origin{0};
};

std::optional<Georeference> georeference_of(const Scene& scene);
void set_georeference(Scene& scene, const Georeference& place);

/// Null unless the object itself has one.
const std::string* own_feature_id(const Scene& scene, ObjectId id);
void set_feature_id(Scene& scene, ObjectId id, std::string feature_id);

/// Null unless the object itself has some.
const Datum::Record* own_properties(const Scene& scene, ObjectId id);
void set_properties(Scene& scene, ObjectId id, Datum::Record properties);
void set_property(Scene& scene, ObjectId id, std::string_view name, Datum value);

/// The lines that it was drawn from, as (x, z) in the world.
std::vector<Polyline> courses_of(const Scene& scene, ObjectId id);
/// In the object's frame.
void set_courses(Scene& scene, ObjectId id, std::span<const Polyline> lines);

}  // namespace pfl
