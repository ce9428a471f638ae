// What the solver has learnt of the scene's classes and objects. It lasts for a run, and follows the scene's changes.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "runtime/scene/catalog.h"
#include "runtime/spatial/queries.h"

namespace pfl::layout {

/// What the solver asks of a class.
struct Traits {
  Clearances clearance;
  /// The classes that it stands around, as a chair does a table.
  std::vector<ClassId> sits_at;
  /// Part of a building or of the land, or a whole room: it is never carried, and has space inside it.
  bool is_built_in = false;
  bool is_door = false, is_floor = false, is_land = false, is_wall = false, is_ceiling = false;
  bool is_seat = false, is_prop = false, is_furnishing = false;
  /// Furniture, a prop or the like: a thing that people move about.
  bool is_loose = false;
  /// The sky and water: nothing stands on it.
  bool is_fluid = false;
  bool is_window = false;
  bool is_building_part = false;
};

/// The smallest upright box around an object, turned as that is.
struct Stance {
  /// With the middle of the base at its origin, and the front along its z.
  Mat4 frame{1};
  Vec3 size{0};
  bool is_round = false;

  Vec3 front() const { return frame[2]; }
  Vec3 at(const Vec3& point) const { return transform_point(frame, point); }
};

/// Of the four ways that the box can face, it takes the nearest to `front`.
Stance stance_around(const Body& body, const Vec3& front);
/// With its origin at `point` and its y along `up`. Its z is as near to `front` as that allows.
Mat4 frame_at(const Vec3& point, const Vec3& front, const Vec3& up = upwards);

/// The cells of a `WalkGrid` that one patch marks.
struct Stamp {
  /// What it was made from.
  Patch patch;
  ModelId model = no_id;
  Vec2 first{0};
  glm::ivec2 size{0};
  std::vector<std::uint8_t> cells;
};

class Venue {
 public:
  /// The catalog has been taught to the scene. Both outlive the venue.
  Venue(SceneIndex& index, Scene& scene, const Catalog& catalog) : index_(index), scene_(scene), catalog_(catalog) {}

  const Scene& scene() const { return scene_; }
  /// Up to date with the scene.
  const SceneIndex& index() {
    index_.update();
    return index_;
  }

  const ClassFacts& facts_of(ClassId kind) const { return catalog_.facts_of(scene_.vocabulary(), kind); }
  /// Those that the class has that relation to, by its name in `relation_kinds`.
  std::vector<ClassId> related(ClassId kind, std::string_view relation);
  const Traits& traits_of(ClassId kind);
  /// Whether the object, or anything that holds it, has the trait.
  bool is_within(ObjectId id, bool Traits::* trait);
  /// The traits of the innermost of those that has a class.
  const Traits& traits_at(ObjectId id);

  const Stance& stance_of(ObjectId id);
  /// For the floor at `level`. It may be empty, or out of date.
  Stamp& stamp_of(const Patch& patch, double level) { return stamps_[{patch.object, patch.order, level}]; }
  /// No class keeps more than this free.
  double widest_clearance();
  bool has_doors();

 private:
  struct KnownStance {
    Stance stance;
    Mat4 transform{0};
    ModelId model = no_id;
  };

  SceneIndex& index_;
  Scene& scene_;
  const Catalog& catalog_;
  std::unordered_map<ClassId, Traits> traits_;
  std::unordered_map<ObjectId, KnownStance> stances_;
  std::map<std::tuple<ObjectId, std::uint32_t, double>, Stamp> stamps_;
  std::optional<double> widest_clearance_;
  /// No object below this id was a door when the scene had that `retag_count`.
  ObjectId doorless_count_ = 0;
  std::size_t retag_count_ = 0;
};

}  // namespace pfl::layout
