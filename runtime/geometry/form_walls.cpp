#include "runtime/geometry/form_walls.h"

#include <algorithm>
#include <cmath>

#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/form_selectors.h"
#include "runtime/geometry/polyhedron_faces.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

/// In metres.
constexpr double touching = 1e-3;
constexpr double same_direction = 1 - 1e-9;

/// The piece's frame, in that of the solid.
Frame frame_in(const Form& solid, const Form& piece) {
  return {solid.frame.local(piece.frame.origin), glm::transpose(solid.frame.axes) * piece.frame.axes};
}

bool has_on_rim(const Face& face, const Vec3& point) {
  for (const std::vector<Vec3>& ring : face.rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec3 edge = ring[(i + 1) % ring.size()] - ring[i];
      const double part = std::clamp(glm::dot(point - ring[i], edge) / glm::dot(edge, edge), 0.0, 1.0);
      if (glm::distance(ring[i] + edge * part, point) < touching) return true;
    }
  }
  return false;
}

Bounds bounds_in(const Frame& frame, const Face& face) {
  Bounds box;
  for (const Vec3& point : face.rings[0]) box.include(frame.local(point));
  return box;
}

/// What it shows the street of its width, less how far back it stands.
double merit_as_front(const Face& wall, const Compass& compass) {
  const Vec3& front = compass.front();
  const Bounds box = bounds_in({Vec3(0), {glm::cross(Vec3(0, 1, 0), front), Vec3(0, 1, 0), front}}, wall);
  return box.size().x * glm::dot(wall.normal, front) + box.center().z;
}

}  // namespace

Vec2 corner_turns(const Form& piece, const Form& solid) {
  const Frame frame = frame_in(solid, piece);
  Vec2 turns(0);
  for (const Face& face : tidy_faces(solid).faces) {
    const Vec3 normal = face.normal * frame.axes;
    if (normal.z > same_direction || std::abs(normal.y) > level_sine) continue;
    for (const int end : {0, 1})
      if (has_on_rim(face, frame.place({end * piece.size.x, piece.size.y / 2, 0})))
        turns[end] = portable::atan2(end == 0 ? -normal.x : normal.x, normal.z);
  }
  return turns;
}

bool is_on_main_front(const Form& piece, const Form& solid, const Streets& streets) {
  constexpr double least_width = 2.5;
  const Compass compass(solid, streets);
  const auto rank = [&](const Face& wall) {
    const SelectorSet fitting = compass.of_face(wall.normal, wall.trim);
    return std::tuple(fitting.has(Selector::Vertical), glm::dot(wall.normal, compass.front()) > level_sine,
                      bounds_in(plane_of(wall), wall).size().x >= least_width, fitting.has(Selector::Front),
                      std::round(merit_as_front(wall, compass) / touching));
  };
  const std::vector<Face> faces = tidy_faces(solid).faces;
  if (faces.empty()) return false;
  const Face& best = *std::ranges::max_element(faces, {}, rank);
  const Frame frame = frame_in(solid, piece);
  const Bounds box = bounds_in(frame, best);
  return glm::dot(best.normal, frame.axes[2]) > same_direction && std::abs(box.center().z) < touching &&
         box.min.x <= piece.size.x / 2 && piece.size.x / 2 <= box.max.x;
}

}  // namespace pfl
