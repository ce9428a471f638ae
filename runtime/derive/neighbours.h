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
  /// One bit for each `Selector` with which `comp` took its faces.
  std::uint32_t selectors = 0;
};

/// Whether the piece was taken from that mass, or from a solid that was.
inline bool comes_from(const Piece& piece, const MassLink* mass) {
  const MassLink* own = piece.masses;
  while (own && own != mass) own = own->earlier;
  return own != nullptr;
}

struct SnapPlane {
  std::string label;
  /// In the site's space. The normal is of length 1.
  Vec3 point, normal;
  /// Only the cuts of shapes that touch this box snap to it.
  Bounds range;
};

/// What one task of a phase leaves for later phases.
struct Traces {
  /// Each solid that `comp` has taken apart, or that was kept as geometry.
  std::vector<const MassLink*> masses;
  std::vector<SnapPlane> planes;
};

/// Around the scope, in the site's space.
Bounds scope_bounds(const Form& form);

/// All that is const is safe on several threads.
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
  /// plane of that label within `reach` onto it, and keeps their order. Without `reach`, a cut may move half way to
  /// the next. Each plane takes one cut, and a cut at an end of the piece stays.
  void snap(const Piece& piece, int axis, std::string_view label, std::optional<double> reach,
            std::span<double> cuts) const;
  /// The ascending places along the piece's axis, between its ends, where planes of that label cross it squarely.
  std::vector<double> planes_across(const Piece& piece, int axis, std::string_view label) const;

  /// At least those that touch the box, in the order in which they were added.
  std::vector<const MassLink*> masses_touching(const Bounds& box) const;
  /// What `find` says of the mass. It is seldom called twice, and must always say the same.
  bool is_near_scene(const MassLink& mass, const std::function<bool()>& find) const;

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

}  // namespace pfl
