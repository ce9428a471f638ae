// The animation that scripts add. It lies on top of the scene, which stays at rest for all that measures or changes it,
// and is kept in each object's own frame, so that it follows later moves.
#pragma once

#include "runtime/scene/curve.h"
#include "runtime/scene/scene.h"

namespace pfl {

/// Moves an object and all below it.
struct Track {
  /// Where in a key each part of a pose starts. The rotation is a quaternion, with its real part last.
  static constexpr std::size_t offset = 0, rotation = 3, scale = 7, width = 10;

  /// From the frame that the poses are in, whose origin is their pivot, to the object's.
  Mat4 frame{1};
  std::shared_ptr<const Curve> poses;
};

/// A change of shape: an offset for each vertex that a model had, in the model's frame.
class Morph {
 public:
  /// The offsets run through all its surfaces.
  Morph(const Model& model, std::vector<glm::vec3> offsets);

  /// One for each vertex. Geometry that came later, as by paint or a break, follows the nearest of the old vertices.
  std::vector<glm::vec3> offsets_for(const Geometry& geometry) const;
  std::size_t byte_size() const { return offsets_.size() * sizeof(glm::vec3); }

 private:
  std::vector<std::shared_ptr<const Geometry>> sources_;
  std::vector<glm::vec3> offsets_;
};

/// Changes the shape of an object's own mesh.
struct Bend {
  std::vector<std::shared_ptr<const Morph>> morphs;
  /// One for each morph.
  std::shared_ptr<const Curve> weights;
  /// Whether the morphs are stages of growth. Other bends are made for the grown shape, and wait for it.
  bool is_growth = false;
};

struct Motions {
  /// By object, in the order of adding: each track moves the result of those before it.
  std::map<ObjectId, std::vector<Track>> tracks;
  std::map<ObjectId, std::vector<Bend>> bends;
};

void add_track(Scene& scene, ObjectId id, Track track);
void add_bend(Scene& scene, ObjectId id, Bend bend);
std::span<const Track> tracks_of(const Scene& scene, ObjectId id);
std::span<const Bend> bends_of(const Scene& scene, ObjectId id);
inline bool has_motion(const Scene& scene, ObjectId id) {
  return scene.motions && !(tracks_of(scene, id).empty() && bends_of(scene, id).empty());
}

/// From the object's mesh to the world. Under GPU instancing all copies bend alike, as the first does.
Mat4 mesh_frame(const Scene& scene, ObjectId id);

/// Of the longest motion, in seconds. 0 if nothing moves.
double motion_length(const Scene& scene);
/// The morphs of all the bends, and their weights in an animation of that length.
std::vector<const Morph*> morphs_of(std::span<const Bend> bends);
Curve weights_of(std::span<const Bend> bends, double length, const Budget& budget);

/// Puts the object and all that belongs to it as they are at that time of the loop, and takes their motion away.
void freeze(Scene& scene, ObjectId top, double seconds);

}  // namespace pfl
