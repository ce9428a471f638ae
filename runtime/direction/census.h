// A scene as `pfl inspect` and written maps describe it: the order of its objects, their sizes, and what is unknown.
#pragma once

#include <string>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

/// By id, in world space, and empty where there is no mesh.
std::vector<Bounds> all_world_bounds(const Scene& scene);

class Census {
 public:
  explicit Census(const Scene& scene);

  /// What is listed below an object. A member of a group is listed below that, rather than below its parent.
  const std::vector<ObjectId>& listed_below(ObjectId id) const { return listed_below_[id]; }
  /// All objects but the root, as they are listed.
  const std::vector<ObjectId>& order() const { return order_; }
  const Bounds& bounds(ObjectId id) const { return bounds_[id]; }
  /// Of its own mesh.
  double area(ObjectId id) const { return areas_[id]; }

  /// The meshes that are drawn, have no class and lie within nothing that has one. The largest first.
  const std::vector<ObjectId>& unknown() const { return unknown_; }
  /// Of all that is drawn.
  double drawn_area() const { return drawn_area_; }
  double unknown_share() const;

 private:
  std::vector<std::vector<ObjectId>> listed_below_;
  std::vector<ObjectId> order_, unknown_;
  std::vector<Bounds> bounds_;
  std::vector<double> areas_;
  double drawn_area_ = 0;
};

/// What is known of the object's class, also if that was only read from the file.
Finding finding_of(const Scene& scene, ObjectId id);

}  // namespace pfl
