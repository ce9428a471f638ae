// Slices of a form. A point in the plane of a cut counts as beyond it, as if the plane lay a hair further in. So a cut
// through vertices, or along faces, is no case of its own: those faces go, and the lid over the cut takes their place.
#include <algorithm>
#include <cmath>

#include "runtime/geometry/form_scopes.h"
#include "runtime/geometry/polyhedron_edges.h"
#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

class Cut {
 public:
  /// `outwards` is 1 to take away what is above `place`, and -1 for what is below.
  Cut(int axis, double place, double outwards, double tolerance) : axis_(axis), place_(place), tolerance_(tolerance) {
    normal_[axis] = outwards;
  }

  Polyhedron apply(const Polyhedron& whole) && {
    kept_.is_solid = whole.is_solid;
    for (const Face& face : whole.faces) add(face);
    if (whole.is_solid) std::ranges::move(faces_within(lid_, normal_, tolerance_), back_inserter(kept_.faces));
    return std::move(kept_);
  }

 private:
  double height(const Vec3& point) const { return (point[axis_] - place_) * normal_[axis_]; }
  bool is_kept(const Vec3& point) const { return height(point) < -tolerance_; }

  /// The two faces at an edge get the same bits.
  Vec3 crossing(const Vec3& kept, const Vec3& lost) const {
    Vec3 point = lost;
    if (height(lost) > tolerance_) point = kept + (lost - kept) * (height(kept) / (height(kept) - height(lost)));
    point[axis_] = place_;
    return point;
  }

  void add(const Face& face) {
    const std::vector<Vec3>& outer = face.rings[0];
    const auto count = std::ranges::count_if(outer, [&](const Vec3& point) { return is_kept(point); });
    // A sheet has no lid, so a face of it in the plane goes to the slice that starts there.
    const auto is_in_plane = [&](const Vec3& point) { return std::abs(height(point)) <= tolerance_; };
    if (count == std::ssize(outer) ||
        (!kept_.is_solid && normal_[axis_] < 0 && std::ranges::all_of(outer, is_in_plane))) {
      kept_.faces.push_back(face);
    } else if (count > 0) {
      add_clipped(face);
    }
  }

  void add_clipped(const Face& face) {
    std::vector<HalfEdge> halves;
    std::vector<Vec3> exits;
    std::vector<Vec3> entries;
    for (HalfEdge half : half_edges_of({&face, 1})) {
      if (!is_kept(half.from) && !is_kept(half.to)) continue;
      if (!is_kept(half.to)) {
        half.to = exits.emplace_back(crossing(half.from, half.to));
      } else if (!is_kept(half.from)) {
        half.from = entries.emplace_back(crossing(half.to, half.from));
      }
      halves.push_back(half);
    }
    // Along the cut, with the face on the left, exits and entries take turns.
    const Vec3 along = glm::cross(face.normal, normal_);
    for (std::vector<Vec3>* points : {&exits, &entries})
      std::ranges::stable_sort(*points, {}, [&](const Vec3& point) { return glm::dot(point, along); });
    for (std::size_t i = 0; i < exits.size(); ++i) {
      halves.push_back({exits[i], entries[i]});
      lid_.push_back({entries[i], exits[i]});
    }
    for (Face& part : faces_within(halves, face.normal, tolerance_))
      kept_.faces.emplace_back(std::move(part)).trim = face.trim;
  }

  int axis_;
  double place_;
  double tolerance_;
  Vec3 normal_{0};
  Polyhedron kept_;
  std::vector<HalfEdge> lid_;
};

Polyhedron faces_between(const Form& form, int axis, double from, double to) {
  const double tolerance = tolerance_for(form.size);
  Polyhedron faces = from > tolerance ? Cut(axis, from, -1, tolerance).apply(*form.faces) : *form.faces;
  if (to < form.size[axis] - tolerance) faces = Cut(axis, to, 1, tolerance).apply(faces);
  for (Face& face : faces.faces)
    for (std::vector<Vec3>& ring : face.rings)
      for (Vec3& point : ring) point[axis] = std::clamp(point[axis] - from, 0.0, to - from);
  return faces;
}

}  // namespace

std::optional<Form> slice(const Form& form, int axis, double from, double to) {
  from = std::max(from, 0.0);
  to = std::min(to, form.size[axis]);
  if (const bool has_room = from < to || (from == to && form.size[axis] == 0); !has_room) return std::nullopt;
  Form part{.frame = form.frame, .size = form.size, .faces_backwards = form.faces_backwards};
  part.frame.origin += form.frame.axes[axis] * from;
  part.size[axis] = to - from;
  if (!form.faces) return part;
  Polyhedron faces = faces_between(form, axis, from, to);
  if (faces.faces.empty()) return std::nullopt;
  set_faces(part, std::move(faces));
  return part;
}

}  // namespace pfl
