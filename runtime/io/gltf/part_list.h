// The triangles of a node's parts as `extras.pfl` lists them: ranges, and a hash of the mesh that they count through.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/io/json_tree.h"
#include "runtime/scene/parts.h"

namespace pfl::gltf {

/// Of the corners of all triangles in their order, as 32-bit floats in the file's units. Materials, other attributes
/// and the way in which the mesh is stored play no role.
std::string hash_triangles(const Model& model, double metres_per_unit, const Budget& budget);

/// A first triangle and a count for each run of the ascending `triangles`.
Json::Array to_ranges(std::span<const std::uint32_t> triangles);

/// Triangles that follow each other in one surface.
struct SurfaceRange {
  std::uint32_t surface = 0, first = 0, count = 0;
};

/// Reads the ranges of one model's parts.
class RangeReader {
 public:
  explicit RangeReader(const Model& model);

  /// Throws if a range is out of order or out of bounds, or overlaps one that was read before.
  std::vector<TriangleSet> read(std::span<const Json> ranges);
  /// The same for ranges in any order, each within one surface.
  std::vector<SurfaceRange> read_surfaces(std::span<const Json> ranges);
  bool has_read_all() const;

 private:
  /// Gives the end of the range.
  std::size_t take(std::size_t first, std::size_t count);
  std::uint32_t surface_of(std::size_t triangle) const;

  /// The number of each surface's first triangle, and then the count of all.
  std::vector<std::size_t> starts_ = {0};
  std::vector<bool> is_taken_;
};

}  // namespace pfl::gltf
