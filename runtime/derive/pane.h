// One face of a shape, as it is held against what may hide it.
#pragma once

#include "runtime/derive/cover.h"
#include "runtime/geometry/form.h"

namespace pfl {

/// Surfaces that are closer than this lie in one plane.
constexpr double flush = 1e-4;
/// Outlines that are meant to meet may miss or overlap by this much.
constexpr double survey_error = 0.05;

struct Pane {
  /// In the site's space. The face lies in the plane of x and y, and looks along z.
  Frame frame;
  std::vector<std::vector<Vec3>> rings;
  /// In the frame: the part of the face that counts, and from the least to the greatest z what is searched.
  Bounds box;
  /// How squarely a face must look at this one to lie against it, as a cosine. Above 1 if contact hides nothing.
  double least_facing = 2;

  Cover cover() const;
};

/// The part of a ring between two values of z.
std::vector<Vec3> between_depths(std::span<const Vec3> ring, double least, double most);
/// Appends the points where a ring passes a value of z. For the rings of one face, each two of them bound an edge, and
/// those edges together bound its section by the rule of `Cover`.
void add_passages(std::span<const Vec3> ring, double depth, std::vector<Vec2>& points);
bool solid_contains(const Form& solid, const Vec3& point);

}  // namespace pfl
