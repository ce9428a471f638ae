// Paint that waits to be baked. All the layers of a run are baked together, when the script has ended.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "runtime/surface/bake_options.h"
#include "runtime/surface/survey.h"
#include "runtime/value/cells.h"

namespace pfl {

/// From 0 to 1, at a point in the world with its vertex colour and its own UVs. Safe on several threads.
using CoverMask = std::function<double(const Vec3& position, const Color& vertex_color, const Vec2& uv)>;

struct Layer {
  struct Subject {
    /// The paint goes on its own model, as that is at the bake.
    ObjectId object = no_id;
    /// Both multiply the cover. The mask may be empty.
    double strength = 1;
    CoverMask mask;
  };

  /// A `fn(SurfacePoint) -> Paint`, frozen while it is baked.
  Closure* painter = nullptr;
  std::vector<Subject> subjects;
  /// Empty for all their surfaces.
  SourceTest covers;
  /// Of the effect, such as "moss".
  std::string name;
  /// The one variant that it shows in, or empty for all.
  std::string variant;
  /// For `distance` and `runoff`. Layers with the same key, which is not 0, have the same sources.
  SourceTest sources;
  std::uint64_t sources_key = 0;
  double reach = 0;
  std::optional<Bounds> within;
  /// The texels to the metre that it asks for, or 0.
  double density = 0;
  /// Empty, or told of each object that gets some of it, many times and from several threads.
  std::function<void(ObjectId)> note_cover;
  /// If the run is timed, the bake adds the ticks of the steady clock that it spends on this layer.
  std::atomic<std::int64_t>* time_account = nullptr;
};

}  // namespace pfl
