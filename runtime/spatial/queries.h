// What scripts can ask about space. docs/spatial.md gives the rules.
#pragma once

#include "runtime/spatial/scene_index.h"

namespace pfl {

/// Tells the objects of a class. Empty for any object that has a mesh itself, where a part counts as its host.
using ClassTest = std::function<bool(ObjectId)>;

/// The innermost object that passes and that `owner` belongs to, or `no_id`.
ObjectId holder_of(const Scene& scene, ObjectId owner, const ClassTest& test);

// ---- distances.cpp

/// Between the surfaces. Infinite if it is above `limit`.
double distance_between(const Body& a, const Body& b, double limit = unlimited);
Vec3 closest_point_on(const Body& body, const Vec3& point);
/// Leaves out what belongs to the body. `no_id` if there is none.
ObjectId nearest_object(const SceneIndex& index, const Body& body, const ClassTest& test, double within);
/// The nearest first.
std::vector<ObjectId> objects_within(const SceneIndex& index, const Body& body, const ClassTest& test, double within);

// ---- contact.cpp

/// Whether one reaches into the other by more than `tolerance`.
bool bodies_overlap(const Body& a, const Body& b, double tolerance);
std::vector<ObjectId> objects_overlapping(const SceneIndex& index, const Body& body, const ClassTest& test,
                                          double tolerance);
bool is_inside(const Scene& scene, const Body& inner, const Body& container);
bool rests_on(const Body& upper, const Body& lower, double gap);
/// What carries most of it, or `no_id`.
ObjectId support_of(const SceneIndex& index, const Body& body, const ClassTest& test, double gap);

// ---- sight.cpp

/// Whether it is, or belongs to, a dome or a cloud, which shelter nothing.
bool is_in_sky(const Scene& scene, ObjectId id);
/// Of what the viewer would see of the body if nothing else were there. Glass hides nothing.
double visible_share(const SceneIndex& index, const Body& body, const Body& viewer);
/// Of the body as seen from above, the share with nothing over it. Glass is a roof too.
double open_share(const SceneIndex& index, const Body& body);
/// The mean share of the sky that its surface sees.
double sky_view(const SceneIndex& index, const Body& body);

// ---- facing.cpp

/// Of length 1.
Vec3 front_of(const SceneIndex& index, const Body& body);
bool is_facing(const SceneIndex& index, const Body& body, const Body& other, double degrees);

}  // namespace pfl
