// Which faces get stones, where their openings are, and how they meet.
#include <algorithm>
#include <cmath>

#include "runtime/geometry/box_index.h"
#include "runtime/geometry/masonry/face.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/geometry/outline_triangles.h"

namespace pfl::masonry {
namespace {

/// All in metres. Edges that are no further apart than `tolerance` meet.
constexpr double tolerance = 0.012;
constexpr double smallest_opening = 0.25, deepest_reveal = 0.8, widest_top = 0.9;

Bounds box_of(const Opening& opening) { return {Vec3(opening.low, 0), Vec3(opening.high, 0)}; }

Bounds box_of(const Face& face) {
  Bounds box;
  for_each_edge(face.region, [&](const Vec2& from, const Vec2&) { box.include(face.point(from)); });
  return box;
}

BoxIndex index_of(std::span<const Face> faces) {
  std::vector<BoxIndex::Entry> entries;
  entries.reserve(faces.size());
  for (std::uint32_t i = 0; i < faces.size(); ++i) entries.push_back({box_of(faces[i]), i});
  return BoxIndex(std::move(entries));
}

bool is_exposed(const Face& face, const Site& site) {
  constexpr std::size_t most_probes = 6;
  constexpr double clearance = 0.02;
  const Triangulation cut = triangulate_outline(face.region[0]);
  std::vector<Ring> triangles;
  triangles.reserve(cut.triangles.size());
  for (const auto& [a, b, c] : cut.triangles) triangles.push_back({cut.points[a], cut.points[b], cut.points[c]});
  std::ranges::stable_sort(triangles, std::greater{}, ring_area);
  triangles.resize(std::min(triangles.size(), most_probes));
  return std::ranges::any_of(triangles, [&](const Ring& ring) {
    return site.is_exposed(face, face.point((ring[0] + ring[1] + ring[2]) / 3.0, clearance));
  });
}

// ---- Openings

/// Holes, and notches in the foot of the wall.
void find_gaps(Face& face) {
  const Outline around = rectangle_outline(face.extent.min, face.extent.max);
  const Bounds inner = grown(face.extent, Vec3(-tolerance, -tolerance, 0));
  for (const Outline& gap : outlines_without({&around, 1}, face.region)) {
    const Bounds box = outline_bounds({&gap, 1});
    if (box.min.x < inner.min.x || box.max.x > inner.max.x || box.max.y > inner.max.y) continue;
    if (std::min(box.size().x, box.size().y) < smallest_opening) continue;
    double springing = box.min.y;
    for (const Vec2& point : gap.rings[0])
      if (point.x < box.min.x + tolerance / 4) springing = std::max(springing, point.y);
    const double rise = box.max.y - springing;
    face.openings.push_back({box.min, box.max, rise > 2 * tolerance && rise < 0.6 * box.size().x ? rise : 0});
  }
}

/// A window or a door may fill a gap, overlap its rim, or merely lie on an unbroken wall.
void make_room(Face& face, std::span<const Vec3> fitting) {
  constexpr double farthest_in_front = 0.15;
  constexpr double farthest_behind = 0.05;
  constexpr double overlap = 0.03;
  Bounds box;
  for (const Vec3& point : fitting) box.include(face.coordinates(point));
  const Vec3 size = box.size();
  if (box.min.z > farthest_in_front || box.max.z < -farthest_behind || size.z > size.x ||
      std::min(size.x, size.y) < smallest_opening)
    return;
  box.min.z = box.max.z = 0;
  const Vec3 margin(overlap, overlap, 0);
  if (!touches(grown(box, -margin), face.extent)) return;
  if (std::ranges::any_of(face.openings, [&](const Opening& o) { return encloses(grown(box_of(o), margin), box); }))
    return;

  const auto is_joined = [fitted = box](const Opening& other) { return touches(box_of(other), fitted); };
  for (const Opening& other : face.openings)
    if (is_joined(other)) box.include(box_of(other));
  std::erase_if(face.openings, is_joined);
  face.openings.push_back({box.min, box.max});
  const Outline taken = rectangle_outline(box.min, box.max);
  face.region = outlines_without(face.region, {&taken, 1});
}

bool is_reveal(const Face& face, const Face& wall) {
  if (wall.openings.empty() || std::abs(glm::dot(face.normal, wall.normal)) > corner_agreement) return false;
  Bounds box;
  for_each_edge(face.region, [&](const Vec2& from, const Vec2&) { box.include(wall.coordinates(face.point(from))); });
  return std::ranges::any_of(wall.openings, [&](const Opening& opening) {
    return encloses(grown(box_of(opening), Vec3(tolerance, tolerance, deepest_reveal)), box);
  });
}

std::vector<Face> without_reveals(std::vector<Face> faces, const Budget& budget) {
  const BoxIndex index = index_of(faces);
  std::vector<Face> kept;
  for (const Face& face : faces) {
    budget.poll();
    const auto is_its_wall = [&](std::uint32_t wall) { return is_reveal(face, faces[wall]); };
    if (std::ranges::none_of(index.touching(grown(box_of(face), tolerance)), is_its_wall)) kept.push_back(face);
  }
  return kept;
}

// ---- Seams

Seam seam_between(const Face& face, const Face& other, std::size_t neighbour, const Vec2& from, const Vec2& to) {
  const Vec2 outwards = -left_of(glm::normalize(to - from));
  const Vec3 mirror = face.normal - other.normal;
  const double lean = -glm::dot(face.normal, mirror) / glm::dot(face.right * outwards.x + face.up * outwards.y, mirror);
  return {from, to, lean, glm::dot(face.normal, other.normal), neighbour};
}

void find_folds(Face& face, const Face& other, std::size_t neighbour) {
  for_each_edge(other.region, [&](const Vec2& other_from, const Vec2& other_to) {
    const Vec3 start = face.coordinates(other.point(other_to));
    const Vec3 end = face.coordinates(other.point(other_from));
    if (std::max(std::abs(start.z), std::abs(end.z)) > tolerance) return;
    for_each_edge(face.region, [&](const Vec2& from, const Vec2& to) {
      const Vec2 along = glm::normalize(to - from);
      if (std::max(std::abs(wedge(along, Vec2(start) - from)), std::abs(wedge(along, Vec2(end) - from))) > tolerance)
        return;
      const double first = std::max(glm::dot(Vec2(start) - from, along), 0.0);
      const double last = std::min(glm::dot(Vec2(end) - from, along), glm::distance(from, to));
      if (last - first < tolerance) return;
      const Seam seam = seam_between(face, other, neighbour, from + along * first, from + along * last);
      if (seam.lean > 0) face.folds.push_back(seam);
    });
  });
}

/// Where the other face rises from this one, at its edge or by passing through it.
void find_nooks(Face& face, const Face& other, std::size_t neighbour) {
  // Above what an inexact model has at a convex edge.
  constexpr double height = 0.005;
  const Vec2 facing(glm::dot(other.normal, face.right), glm::dot(other.normal, face.up));
  const Vec2 along = -left_of(glm::normalize(facing));
  std::vector<Vec2> crossings;
  for_each_edge(other.region, [&](const Vec2& from, const Vec2& to) {
    const Vec3 a = face.coordinates(other.point(from));
    const Vec3 b = face.coordinates(other.point(to));
    if ((a.z < height) != (b.z < height)) crossings.emplace_back(a + (b - a) * ((height - a.z) / (b.z - a.z)));
  });
  std::ranges::stable_sort(crossings, {}, [&](const Vec2& point) { return glm::dot(point, along); });
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
    if (glm::dot(crossings[i + 1] - crossings[i], along) > tolerance)
      face.nooks.push_back(seam_between(face, other, neighbour, crossings[i], crossings[i + 1]));
}

void find_seams(std::vector<Face>& faces, const Budget& budget) {
  // The mitre of a sharper edge would be a spike.
  constexpr double sharpest = -0.95;
  constexpr double flattest = 0.99999;
  const BoxIndex index = index_of(faces);
  for (Face& face : faces) {
    for (const std::uint32_t neighbour : index.touching(grown(box_of(face), tolerance))) {
      budget.poll();
      const Face& other = faces[neighbour];
      const double agreement = glm::dot(face.normal, other.normal);
      if (agreement < sharpest || agreement > flattest) continue;
      if (face.is_top() == other.is_top()) find_folds(face, other, neighbour);
      find_nooks(face, other, neighbour);
    }
  }
}

/// It is not widened over its folds, nor into what rises from it.
void widen(Face& face, double overhang) {
  face.region = offset_outlines(face.region, overhang);
  for (std::vector<Seam>* seams : {&face.folds, &face.nooks}) {
    for (Seam& seam : *seams) {
      const Vec2 more = seam.direction() * overhang;
      seam.from -= more;
      seam.to += more;
      const Outline beyond = band_beside(seam.from - more, seam.to + more, -2 * overhang, 0);
      face.region = outlines_without(face.region, {&beyond, 1});
    }
  }
  face.extent = outline_bounds(face.region);
}

void shift_x(Face& face, double by) {
  face.origin -= face.right * by;
  for (Outline& outline : face.region)
    for (Ring& ring : outline.rings)
      for (Vec2& point : ring) point.x += by;
  for (std::vector<Seam>* seams : {&face.folds, &face.nooks}) {
    for (Seam& seam : *seams) {
      seam.from.x += by;
      seam.to.x += by;
    }
  }
  for (Opening& opening : face.openings) {
    opening.low.x += by;
    opening.high.x += by;
  }
  face.extent = {face.extent.min + Vec3(by, 0, 0), face.extent.max + Vec3(by, 0, 0)};
}

void join_runs(std::vector<Face>& faces) {
  std::vector<bool> is_joined(faces.size());
  for (std::size_t first = 0; first < faces.size(); ++first) {
    if (is_joined[first]) continue;
    is_joined[first] = true;
    std::vector<std::size_t> members = {first};
    Bounds extent;
    for (std::size_t next = 0; next < members.size(); ++next) {
      const Face& face = faces[members[next]];
      extent.include(face.extent);
      for (const Seam& fold : face.folds) {
        if (face.is_top() || fold.agreement < corner_agreement || is_joined[fold.neighbour]) continue;
        is_joined[fold.neighbour] = true;
        members.push_back(fold.neighbour);
        const Vec2 middle = (fold.from + fold.to) / 2.0;
        shift_x(faces[fold.neighbour], middle.x - faces[fold.neighbour].coordinates(face.point(middle)).x);
      }
    }
    for (const std::size_t member : members) {
      faces[member].run = first;
      faces[member].run_span = {extent.min.x, extent.max.x};
    }
  }
}

}  // namespace

std::vector<Face> survey_faces(const Site& site, const Budget& budget) {
  std::vector<Face> faces = flat_faces(site.walls, budget);
  std::erase_if(faces, [&](const Face& face) {
    budget.poll();
    return (face.is_top() && strip_width(face) > widest_top) || !is_exposed(face, site);
  });
  for (Face& face : faces) {
    budget.poll();
    if (face.is_top()) continue;
    find_gaps(face);
    for (const std::vector<Vec3>& fitting : site.fittings) make_room(face, fitting);
  }
  std::erase_if(faces, [](const Face& face) { return face.region.empty(); });
  faces = without_reveals(std::move(faces), budget);
  find_seams(faces, budget);
  for (Face& face : faces)
    if (face.is_top()) widen(face, site.overhang);
  join_runs(faces);
  return faces;
}

}  // namespace pfl::masonry
