// The faces, edges and vertices of a form, each in a scope of its own.
#include <algorithm>
#include <cmath>

#include "runtime/geometry/form_boxes.h"
#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/form_selectors.h"
#include "runtime/geometry/polyhedron_edges.h"
#include "runtime/geometry/polyhedron_faces.h"

namespace pfl {
namespace {

Vec3 unit(const Vec3& direction) { return direction / glm::length(direction); }

/// Whether it is one of the axes, or the reverse of one.
bool is_axis(const Vec3& direction) {
  const Vec3 parts = glm::abs(direction);
  return parts.x + parts.y + parts.z < 1 + 1e-9;
}

/// In the parent's frame, like both arguments.
Mat3 face_axes(const Vec3& normal, const Vec3& up) {
  const Vec3 level = glm::cross(up, normal);
  if (glm::length(level) >= level_sine) return {unit(level), glm::cross(normal, unit(level)), normal};
  if (is_axis(normal)) return Mat3(1);
  const Vec3 y = glm::dot(normal, up) > 0 ? normal : -normal;
  const Vec3 x = unit(std::abs(y.x) < 0.9 ? Vec3(1, 0, 0) - y * y.x : glm::cross(y, Vec3(0, 0, 1)));
  return {x, y, glm::cross(x, y)};
}

/// x runs along the edge, and upwards if that is upright. z is level, and points the way of the first hint that tells.
Mat3 edge_axes(const Vec3& direction, const Vec3& up, std::initializer_list<Vec3> hints) {
  const Vec3 level = glm::cross(direction, up);
  const bool is_upright = glm::length(level) < level_sine;
  for (const Vec3& hint : hints) {
    const Vec3 z =
        is_upright ? hint - direction * glm::dot(hint, direction) : unit(level) * glm::dot(hint, unit(level));
    if (glm::length(z) < 1e-6) continue;
    const Vec3 x = glm::dot(is_upright ? up : glm::cross(up, z), direction) > 0 ? direction : -direction;
    return {x, glm::cross(unit(z), x), unit(z)};
  }
  return Mat3(1);
}

class Dismantler {
 public:
  Dismantler(const Form& form, std::span<const Selector> selectors, const Streets& streets,
             std::vector<SelectedForm>& components)
      : form_(form), selectors_(selectors), compass_(form, streets), components_(components) {}

  void add_side(const BoxSide& side) {
    const std::optional<std::size_t> selector = compass_.of_face(side.normal).first_of(selectors_);
    if (!selector) return;
    const Mat3 axes = face_axes(side.normal, compass_.up());
    if (!is_axis(axes[0])) {
      add_face({{std::vector(side.corners.begin(), side.corners.end())}, side.normal});
      return;
    }
    const Mat3 exact(glm::round(axes[0]), glm::round(axes[1]), glm::round(axes[2]));
    const Vec3 first = side.corners[0] * exact;
    const Vec3 opposite = side.corners[2] * exact;
    components_.push_back({{.frame = frame_at(exact * glm::min(first, opposite), exact),
                            .size = glm::abs(opposite - first),
                            .faces_backwards = glm::dot(side.normal * exact, Vec3(1)) < 0},
                           *selector});
  }

  void add_faces(std::span<const Face> faces) {
    for (const std::size_t i : in_order(faces.size(), [&](std::size_t at) { return face_bounds(faces[at]).center(); }))
      add_face(faces[i]);
  }

  void add_edges(std::span<const Face> faces, const Wiring& wiring) {
    const auto middle = [&](std::size_t i) {
      return (wiring.points[wiring.edges[i].from] + wiring.points[wiring.edges[i].to]) / 2.0;
    };
    for (const std::size_t i : in_order(wiring.edges.size(), middle)) {
      const Wiring::Edge& edge = wiring.edges[i];
      const Vec3& from = wiring.points[edge.from];
      const Vec3& to = wiring.points[edge.to];
      const Vec3& normal = faces[edge.face].normal;
      if (edge.other_face) {
        const Vec3& other = faces[*edge.other_face].normal;
        add_edge(from, to, compass_.of_fold(unit(to - from), normal, other), normal + other, Vec3(0));
      } else {
        const Vec3 outwards = glm::cross(unit(to - from), normal);
        const bool is_wall = compass_.of_face(normal).has(Selector::Vertical);
        add_edge(from, to, compass_.of_border(unit(to - from), normal), is_wall ? normal : outwards, normal);
      }
    }
  }

  /// A vertex is on each side that one of its edges is on.
  void add_vertices(std::span<const Face> faces, const Wiring& wiring) {
    std::vector<SelectorSet> sets(wiring.points.size());
    for (const Wiring::Edge& edge : wiring.edges) {
      const Vec3 direction = unit(wiring.points[edge.to] - wiring.points[edge.from]);
      const Vec3& normal = faces[edge.face].normal;
      const SelectorSet set = edge.other_face ? compass_.of_fold(direction, normal, faces[*edge.other_face].normal)
                                              : compass_.of_border(direction, normal);
      sets[edge.from].add(set);
      sets[edge.to].add(set);
    }
    for (const std::size_t i : in_order(sets.size(), [&](std::size_t at) { return wiring.points[at]; }))
      add_vertex(wiring.points[i], sets[i]);
  }

  /// Of a form that is an edge or a point itself.
  void add_parts_of_line(Component kind) {
    if (form_.size == Vec3(0)) {
      if (kind == Component::Vertices) add_vertex(Vec3(0), {});
    } else if (kind == Component::Edges) {
      add_edge(Vec3(0), form_.size, compass_.of_line(unit(form_.size)), Vec3(0), Vec3(0));
    } else {
      add_vertex(Vec3(0), compass_.of_end(-unit(form_.size)));
      add_vertex(form_.size, compass_.of_end(unit(form_.size)));
    }
  }

 private:
  Frame frame_at(const Vec3& origin, const Mat3& axes) const {
    return {form_.frame.place(origin), form_.frame.axes * axes};
  }

  /// By y, z and x, on a grid so that rounding decides nothing.
  template <typename PlaceOf>
  std::vector<std::size_t> in_order(std::size_t count, const PlaceOf& place_of) const {
    std::vector<std::pair<std::array<double, 3>, std::size_t>> keys(count);
    const double step = 137.3 * tolerance_for(form_.size);
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 place = glm::round(place_of(i) / step);
      keys[i] = {{place.y, place.z, place.x}, i};
    }
    std::ranges::sort(keys);
    std::vector<std::size_t> order(count);
    std::ranges::transform(keys, order.begin(), [](const auto& key) { return key.second; });
    return order;
  }

  void add_face(const Face& face) {
    const std::optional<std::size_t> selector = compass_.of_face(face.normal, face.trim).first_of(selectors_);
    if (!selector) return;
    const Mat3 axes = face_axes(face.normal, compass_.up());
    Polyhedron sheet = transformed({.faces = {Face{face.rings, face.normal}}}, Mat4(glm::transpose(axes)));
    components_.push_back({refitted({.frame = frame_at(Vec3(0), axes)}, std::move(sheet)), *selector});
  }

  void add_edge(const Vec3& from, const Vec3& to, const SelectorSet& set, const Vec3& outwards, const Vec3& otherwise) {
    const std::optional<std::size_t> selector = set.first_of(selectors_);
    if (!selector) return;
    const Mat3 axes = edge_axes(unit(to - from), compass_.up(), {outwards, otherwise, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}});
    const Vec3& start = glm::dot(axes[0], to - from) > 0 ? from : to;
    components_.push_back({{.frame = frame_at(start, axes), .size = {glm::distance(from, to), 0, 0}}, *selector});
  }

  void add_vertex(const Vec3& point, const SelectorSet& set) {
    if (const std::optional<std::size_t> selector = set.first_of(selectors_))
      components_.push_back({{.frame = frame_at(point, Mat3(1))}, *selector});
  }

  const Form& form_;
  std::span<const Selector> selectors_;
  Compass compass_;
  std::vector<SelectedForm>& components_;
};

}  // namespace

void take_apart(const Form& form, Component kind, std::span<const Selector> selectors, const Streets& streets,
                std::vector<SelectedForm>& components) {
  Dismantler dismantler(form, selectors, streets, components);
  if (!form.faces && kind == Component::Faces) {
    visit_box_sides(form, [&](const BoxSide& side) { dismantler.add_side(side); });
    return;
  }
  // A flat form is its own face, just as it is.
  std::optional<Polyhedron> tidy =
      kind != Component::Faces || is_solid(form) ? without_survey_errors(form) : std::nullopt;
  if (!form.faces) tidy = faces_of(form);
  const std::vector<Face>& faces = tidy ? tidy->faces : form.faces->faces;
  if (!form.faces && faces.empty()) {
    dismantler.add_parts_of_line(kind);
  } else if (kind == Component::Faces) {
    dismantler.add_faces(faces);
  } else if (kind == Component::Edges) {
    dismantler.add_edges(faces, wire(half_edges_of(faces), tolerance_for(form.size)));
  } else {
    dismantler.add_vertices(faces, wire(half_edges_of(faces), tolerance_for(form.size)));
  }
}

}  // namespace pfl
