// What shapes know of each other: the masses that hide them, the planes that their cuts snap to, and the street.
// Shapes are derived in phases, and see only what earlier phases have left, so no answer depends on the threads.
#pragma once

#include <string>

#include "runtime/derive/piece.h"
#include "runtime/derive/worker.h"

namespace pfl {

/// A solid that a piece was taken from. It hides other shapes, but not those made from it.
struct MassLink {
  Form form;
  const MassLink* earlier = nullptr;
};

struct SnapPlane {
  std::string label;
  /// In the site's space. The normal is of length 1.
  Vec3 point, normal;
  /// The corners of the scope that emitted it lie within this. Only cuts nearby snap to it.
  Bounds source;
};

/// What one task of a phase leaves for later phases.
struct Traces {
  /// Each solid that `comp` has taken apart, or that was kept as geometry.
  std::vector<const MassLink*> masses;
  std::vector<SnapPlane> planes;
};

class Neighbours {
 public:
  Neighbours();
  Neighbours(const Neighbours&) = delete;
  Neighbours& operator=(const Neighbours&) = delete;
  ~Neighbours();

  /// Between phases: first each task's traces, in the order of the tasks, and then `prepare`.
  void add(Traces traces);
  void prepare();

  /// `cuts` are the ascending places along the piece's axis where a split is about to cut it. Moves each that has a
  /// plane of that label within `reach` onto it, and keeps their order. Safe on several threads.
  void snap(const Piece& piece, int axis, std::string_view label, std::optional<double> reach,
            std::span<double> cuts) const;

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

}  // namespace pfl
