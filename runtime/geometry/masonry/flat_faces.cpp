// From triangles to faces.
#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/geometry/masonry/face.h"
#include "runtime/geometry/outline_rings.h"

namespace pfl::masonry {
namespace {

/// Gaps and steps up to this are not there, in metres.
constexpr double tolerance = 0.004;
/// The cosine of 2 degrees, and the most by which a part of the normal can then differ.
constexpr double least_agreement = 0.9994, normal_slack = 0.035;
/// In square metres. Less holds no stone.
constexpr double least_area = 0.002;

struct Facet {
  std::array<Vec3, 3> corners;
  Vec3 normal;
  double area;
  std::size_t owner;
};

struct Plane {
  Face frame;
  /// The largest first.
  std::vector<const Facet*> facets;
};

std::vector<Facet> facets_by_area(std::span<const Mesh> meshes) {
  std::vector<Facet> facets;
  for (std::size_t owner = 0; owner < meshes.size(); ++owner) {
    const std::vector<Vec3>& points = meshes[owner].positions;
    for (const auto& [a, b, c] : meshes[owner].triangles) {
      const Vec3 product = glm::cross(points[b] - points[a], points[c] - points[a]);
      const double length = glm::length(product);
      if (std::isnormal(length))
        facets.push_back({{points[a], points[b], points[c]}, product / length, length / 2, owner});
    }
  }
  std::ranges::stable_sort(facets, std::greater{}, &Facet::area);
  return facets;
}

Face frame_of(const Facet& facet, double foot) {
  Face face{};
  face.normal = facet.normal;
  face.origin = facet.corners[0];
  const bool is_level = std::abs(face.normal.y) > least_agreement;
  face.right =
      glm::normalize(is_level ? Vec3(1, 0, 0) - face.normal * face.normal.x : glm::cross(Vec3(0, 1, 0), face.normal));
  face.up = glm::cross(face.normal, face.right);
  if (std::abs(face.normal.y) <= Face::steepest_top) {
    face.up /= face.up.y;
    face.origin -= face.up * (face.origin.y - foot);
  }
  return face;
}

bool lies_in(const Facet& facet, const Face& frame) {
  return std::abs(glm::dot(facet.normal, frame.normal)) > least_agreement &&
         std::ranges::all_of(facet.corners,
                             [&](const Vec3& p) { return std::abs(frame.coordinates(p).z) < tolerance; });
}

/// Each with the facets on both of its sides.
std::vector<Plane> planes_of(std::span<const Facet> facets, const Budget& budget) {
  Bounds all;
  for (const Facet& facet : facets)
    for (const Vec3& corner : facet.corners) all.include(corner);
  std::vector<Plane> planes;
  std::multimap<double, std::size_t> by_slant;
  for (const Facet& facet : facets) {
    budget.poll();
    const double slant = std::abs(facet.normal.x);
    const auto end = by_slant.upper_bound(slant + normal_slack);
    const auto found = std::find_if(by_slant.lower_bound(slant - normal_slack), end,
                                    [&](const auto& entry) { return lies_in(facet, planes[entry.second].frame); });
    if (found != end) {
      planes[found->second].facets.push_back(&facet);
    } else if (facet.area >= least_area / 2) {
      by_slant.emplace(slant, planes.size());
      planes.push_back({frame_of(facet, all.min.y), {&facet}});
    }
  }
  return planes;
}

/// What the facets that look along `normal` cover.
Outlines covered(const Plane& plane, const Vec3& normal, const Face& frame) {
  // GEOS is unsure of points that have been through 32-bit floats, unless they are snapped.
  constexpr double steps_in_a_metre = 1e4;
  Outlines triangles;
  for (const Facet* facet : plane.facets) {
    if (glm::dot(facet->normal, normal) < 0) continue;
    Ring ring;
    for (const Vec3& corner : facet->corners)
      ring.push_back(glm::round(Vec2(frame.coordinates(corner)) * steps_in_a_metre) / steps_in_a_metre);
    if (ring_area(ring) != 0) triangles.push_back({{std::move(ring)}});
  }
  return offset_outlines(offset_outlines(united_outlines(triangles), tolerance), -tolerance);
}

std::size_t owner_of(const Plane& plane, const Face& face) {
  const auto found = std::ranges::find_if(plane.facets, [&](const Facet* facet) {
    const Vec2 middle = face.coordinates((facet->corners[0] + facet->corners[1] + facet->corners[2]) / 3.0);
    return glm::dot(facet->normal, face.normal) > 0 && outline_contains(face.region[0], middle, tolerance);
  });
  return (found == plane.facets.end() ? plane.facets[0] : *found)->owner;
}

void add_faces(std::vector<Face>& faces, const Plane& plane, Face face) {
  if (face.normal.y < -Face::steepest_top) return;
  const Outlines front = covered(plane, face.normal, face);
  if (front.empty()) return;
  for (const Outline& outline : outlines_without(front, covered(plane, -face.normal, face))) {
    face.region = {straightened(outline, {tolerance / 2})};
    if (face.region[0].rings.empty() || outline_area(face.region[0]) < least_area || strip_width(face) < 5 * tolerance)
      continue;
    face.extent = outline_bounds(face.region);
    face.owner = owner_of(plane, face);
    faces.push_back(face);
  }
}

}  // namespace

double strip_width(const Face& face) {
  double area = 0;
  double half = 0;
  for (const Outline& outline : face.region) area += outline_area(outline);
  for_each_edge(face.region, [&](const Vec2& from, const Vec2& to) { half += glm::distance(from, to) / 2; });
  return (half - std::sqrt(std::max(half * half - 4 * area, 0.0))) / 2;
}

std::vector<Face> flat_faces(std::span<const Mesh> meshes, const Budget& budget) {
  const std::vector<Facet> facets = facets_by_area(meshes);
  std::vector<Face> faces;
  for (const Plane& plane : planes_of(facets, budget)) {
    budget.poll();
    Face back = plane.frame;
    back.normal = -back.normal;
    back.right = -back.right;
    add_faces(faces, plane, plane.frame);
    add_faces(faces, plane, back);
  }
  return faces;
}

}  // namespace pfl::masonry
