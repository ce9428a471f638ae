#include "runtime/derive/occlusion.h"

#include <algorithm>
#include <cmath>

#include "runtime/derive/neighbours.h"
#include "runtime/derive/obstacles.h"
#include "runtime/geometry/box_index.h"
#include "runtime/geometry/form_selectors.h"
#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

/// The cosine of the angle within which two walls lie against each other.
constexpr double parallel = 0.99;

struct Rival {
  const MassLink* mass;
  /// Whether it gets the windows where its wall and that of the shape's own mass are one.
  bool wins_ties;
};

std::vector<Rival> rivals_of(const Neighbours& neighbours, const Piece& piece, const Bounds& box) {
  std::vector<Rival> rivals;
  bool is_earlier = piece.masses != nullptr;
  for (const MassLink* mass : neighbours.masses_touching(box)) {
    if (mass == piece.masses) is_earlier = false;
    if (!comes_from(piece, mass)) rivals.push_back({mass, is_earlier});
  }
  return rivals;
}

/// Whether `comp` has made a shape of the face, which can then have windows.
bool has_given(const MassLink& mass, const Face& face, const Streets& streets) {
  const SelectorSet fitting = Compass(mass.form, streets).of_face(face.normal, face.trim);
  for (std::size_t i = 0; i < selector_names.size(); ++i)
    if ((mass.selectors >> i & 1U) != 0 && fitting.has(static_cast<Selector>(i))) return true;
  return false;
}

/// What the pane has inside the mass, and what it has against one of its faces.
void add_mass(Cover& cover, const Pane& pane, const Rival& rival, const Streets& streets) {
  const Form& form = rival.mass->form;
  const Frame relative{pane.frame.local(form.frame.origin), glm::transpose(pane.frame.axes) * form.frame.axes};
  std::vector<Vec2> section;
  Bounds behind;
  Polyhedron solid = faces_of(form);
  for (Face& face : solid.faces) {
    Bounds box;
    for (std::vector<Vec3>& ring : face.rings) {
      for (Vec3& point : ring) {
        box.include(point = relative.place(point));
        if (point.z <= flush) behind.include(point);
      }
      add_passages(ring, flush, section);
    }
    if (!touches(box, grown(pane.box, flush))) continue;
    const double facing = -(relative.axes * face.normal).z;
    const bool is_tied = rival.wins_ties && -facing > std::max(parallel, pane.least_facing) && box.min.z <= flush &&
                         has_given(*rival.mass, face, streets);
    if (facing < pane.least_facing && !is_tied) continue;
    const Cover::Region region = cover.new_region();
    for (const std::vector<Vec3>& ring : face.rings)
      cover.add_ring(region, between_depths(ring, -flush, is_tied ? flush : pane.box.max.z));
  }
  // The eave of a house that adjoins may reach in by a surveyor's error.
  if (behind.min.z > -survey_error && behind.size().y < flush) return;
  const Cover::Region inside = cover.new_region();
  for (std::size_t i = 0; i < section.size(); i += 2) cover.add_edge(inside, section[i], section[i + 1]);
}

Pane pane_of(const Face& face, const Frame& scope) {
  const Frame own = plane_of(face);
  Pane pane{{scope.place(own.origin), scope.axes * own.axes}, face.rings};
  for (std::vector<Vec3>& ring : pane.rings)
    for (Vec3& point : ring) pane.box.include(point = Vec3(Vec2(own.local(point)), 0));
  return pane;
}

/// Where the pane ends with its mass, a neighbour that reaches in by a surveyor's error does not count.
void forgive_corners(Pane& pane, const Form& mass) {
  const Bounds whole = pane.box;
  for (const int axis : {0, 1}) {
    const double rim = std::min(survey_error, whole.size()[axis] / 4);
    for (const double side : {-1.0, 1.0}) {
      double& edge = side < 0 ? pane.box.min[axis] : pane.box.max[axis];
      const auto is_within = [&](double beyond) {
        Vec3 point(Vec2(whole.center()), -2 * flush);
        point[axis] = edge + side * beyond;
        return solid_contains(mass, pane.frame.place(point));
      };
      if (!is_within(rim / 8) && is_within(-rim)) edge -= side * rim;
    }
  }
}

/// Stands for a face of a solid: it lies a little within, so that solids that adjoin do not overlap.
void sink(Pane& pane, const Vec3& size) {
  const double depth = std::min({survey_error, size.x / 4, size.y / 4, size.z / 4});
  pane.frame.origin -= pane.frame.axes[2] * depth;
  const Vec2 rim = glm::min(Vec2(depth), Vec2(pane.box.size()) / 4.0);
  pane.box = grown(pane.box, Vec3(-rim, 2 * flush));
}

int extent_count(const Vec3& size) { return (size.x > 0 ? 1 : 0) + (size.y > 0 ? 1 : 0) + (size.z > 0 ? 1 : 0); }

/// The scope with its margin. A flat one stays flat, and an edge or a point gets a little volume.
Form with_margin(const Form& form, double margin) {
  const int extents = extent_count(form.size);
  Form wider{form.frame, form.size};
  for (int axis = 0; axis < 3; ++axis) {
    if (extents == 2 && form.size[axis] == 0) {
      wider.faces_backwards = faces_of(form).faces.at(0).normal[axis] < 0;
      continue;
    }
    const double more = extents < 2 ? std::max(margin, 20 * flush) : margin;
    wider.frame.origin -= form.frame.axes[axis] * more;
    wider.size[axis] += 2 * more;
  }
  return wider;
}

bool has_rival_within(const Form& solid, std::span<const Rival> rivals) {
  return std::ranges::any_of(rivals, [&](const Rival& rival) {
    const Form& other = rival.mass->form;
    const std::vector<Face> faces = faces_of(other).faces;
    const auto is_inside = [&](const Vec3& point) { return solid_contains(solid, other.frame.place(point)); };
    return !faces.empty() && is_inside(other.size / 2.0) && std::ranges::all_of(faces[0].rings[0], is_inside);
  });
}

Occlusion occlusion_of_form(Worker& worker, const Piece& piece, const Form& form, std::optional<double> distance) {
  const double depth = std::max(distance.value_or(0), survey_error);
  const Bounds box = grown(scope_bounds(form), depth);
  const std::vector<Rival> rivals = rivals_of(*worker.focus.neighbours, piece, box);
  const bool asks_scene = may_meet_scene(worker, piece, box);
  if (rivals.empty() && !asks_scene) return Occlusion::None;

  const Polyhedron faces = faces_of(form);
  std::optional<Occlusion> found;
  for (const Face& face : faces.faces) {
    Pane pane = pane_of(face, form.frame);
    if (faces.is_solid) {
      sink(pane, form.size);
    } else {
      if (piece.masses) forgive_corners(pane, piece.masses->form);
      pane.box.max.z = depth;
      pane.least_facing = depth > survey_error ? 1e-6 : parallel;
    }
    Cover cover = pane.cover();
    for (const Rival& rival : rivals) add_mass(cover, pane, rival, piece.site->streets);
    const Occlusion here =
        asks_scene ? measure_with_scene(worker, piece, pane, cover) : cover.measure(worker.scene.budget());
    found = together(found.value_or(here), here);
    if (found == Occlusion::Part) break;
  }
  if (found == Occlusion::None && faces.is_solid && has_rival_within(form, rivals)) return Occlusion::Part;
  return found.value_or(Occlusion::None);
}

}  // namespace

Occlusion occlusion_of(Worker& worker, const Piece& piece, const Clearance& clearance) {
  const Form& form = piece.form;
  if (form.faces && form.faces->faces.empty()) return Occlusion::None;
  const auto measure = [&](const Form& shape) { return occlusion_of_form(worker, piece, shape, clearance.distance); };
  const Occlusion itself = extent_count(form.size) < 2 ? measure(with_margin(form, 0)) : measure(form);
  if (itself != Occlusion::None || clearance.margin == 0) return itself;
  return measure(with_margin(form, clearance.margin)) == Occlusion::None ? Occlusion::None : Occlusion::Part;
}

}  // namespace pfl
