// What the surroundings of a point on a surface are like. Each value is a function of the scene near the point alone:
// not of the other points that are asked about, of any atlas, or of the order of the objects.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "runtime/scene/scene.h"

namespace pfl {

/// A point of one of the scene's triangles.
struct Probe {
  /// In world space. The normal is that of the flat triangle.
  Vec3 position, normal;
  std::uint32_t triangle;
};

struct Surroundings {
  /// Above the ground, in metres.
  double height = 0;
  /// From 0 in the open to 1 in a tight corner.
  double occlusion = 0;
  /// The share of the sky that it sees: 1 on a field, a half on a wall, 0 indoors.
  double sky = 0;
  /// From 0 to 1: how much of a day's sun it gets, and how much of the rain and snow that fall from above.
  double sun = 0, rain = 0;
  /// 1 outside, also under a porch, and 0 in a room, also by its window.
  double outdoors = 0;
  /// Per metre: above 0 on a convex edge or a bulge, and below 0 in a crease.
  double curvature = 0;
  /// To the nearest sharp edge or rim of the mesh, in metres.
  double edge_distance = 0;
  /// From 0 to about 1: how much rain runs over it on its way down.
  double water = 0;
  /// To the nearest of the sources that were asked for, in metres; and how much of the water has come from them.
  double distance = 0, runoff = 0;
};

/// A bit for each member of Surroundings, in their order.
using WantedSurroundings = std::uint32_t;

/// Whether a surface of an object's own model is among the sources.
using SourceTest = std::function<bool(ObjectId, std::uint32_t surface)>;

class Survey {
 public:
  /// Of all that is drawn. The scene must not change while it lasts.
  explicit Survey(const Scene& scene, bool ignores_edges = false);
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey();

  /// Gives the number to ask `measure` with. Distances beyond `reach` are given as that.
  std::size_t add_sources(const SourceTest& test, double reach);

  struct Request {
    ObjectId object;
    std::uint32_t surface;
    /// Of the probes, in metres. Finer detail than this is not needed.
    double spacing;
    WantedSurroundings wanted;
    std::optional<std::size_t> sources;
  };
  /// Fills in the wanted members. Safe on several threads, and fastest for probes that lie close together.
  void measure(const Request& request, std::span<const Probe> probes, std::span<Surroundings> results) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pfl
