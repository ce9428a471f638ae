// Saves the motion that scripts have added as one animation, together with that of earlier runs.
#pragma once

#include <map>

#include "runtime/io/gltf/helper_nodes.h"
#include "runtime/scene/motion.h"

namespace pfl::gltf {

/// With what its offsets are multiplied by.
using ScaledMorph = std::pair<const Morph*, double>;

/// Each `place` is from the object's frame to that of its node's parent, in the file's units.
class MotionWriter {
 public:
  MotionWriter(const Scene& scene, const File& file, Draft& draft);

  /// Animates the node itself, unless its translation, rotation and scale cannot follow the track between the keys.
  bool try_to_key(Index node, const Mat4& place, const Track& track);
  /// Returns the outermost of the frames that move `child`, which is to take its place.
  Index add_frames(HelperNodes& helpers, Index child, const Mat4& place, const Track& track);
  /// Gives the node a copy of its mesh, which shows `model`, with more morph targets.
  void bend(Json& node, Index index, const Model& model, std::span<const Bend> bends);
  /// Call when no other channel will be added or erased.
  void finish();

 private:
  struct Channel {
    Index node;
    std::string_view path;
    Json sampler;
  };
  struct Bent {
    /// Those of the targets that the mesh had before.
    std::vector<double> old_weights;
    Curve new_weights;
  };

  /// The track's poses, as it plays, in the file's units.
  std::vector<Trs> poses_of(const Curve& played) const;
  void add_channels(Index node, const Trs& rest, std::span<const double> times, std::span<const Trs> poses);
  Json sampler_for(const Curve& curve, std::string_view path);
  Index bent_mesh(Index mesh, const Model& model, const std::vector<ScaledMorph>& morphs);
  Index target_for(const Geometry& geometry, const ScaledMorph& morph);
  /// Each animation of a node's weights must have one for each target.
  void widen_weights(Json& animation);
  /// Repeats its channels to fill the new length, and takes over the weights of the nodes that bend anew.
  void carry_on(Json& animation);

  const Scene& scene_;
  const File& file_;
  Draft& draft_;
  /// Of the animation that an earlier run has added, or 0, and of the one to write.
  double old_length_ = 0, length_;
  std::vector<Channel> channels_;
  std::map<Index, Bent> bent_;
  std::map<std::vector<double>, Index> times_;
  std::map<std::pair<Index, std::vector<ScaledMorph>>, Index> meshes_;
  std::map<std::pair<const Geometry*, ScaledMorph>, Index> targets_;
};

}  // namespace pfl::gltf
