// How much of each pixel lines and polygons cover. Points are in uv, and widths are shares of the picture's width.
#pragma once

#include <span>

#include "runtime/image/pictures.h"
#include "runtime/math/vectors.h"

namespace pfl {

/// A line with round ends and joints. It has one width, or one for each point.
struct PenStroke {
  std::vector<Vec2> points;
  std::vector<double> widths;
};

/// A line that is thinner than a pixel is fainter instead.
Grid stroke_coverage(ImageSize size, std::span<const PenStroke> strokes, bool wraps, const Budget& budget);

/// Of what the closed rings wind around.
Grid ring_coverage(ImageSize size, std::span<const std::vector<Vec2>> rings, const Budget& budget);

}  // namespace pfl
