#include "runtime/io/gltf/part_list.h"

#include <algorithm>
#include <bit>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"

namespace pfl::gltf {
namespace {

void check_pairs(std::span<const Json> ranges) {
  if (ranges.size() % 2 != 0 ||
      !std::ranges::all_of(ranges, [](const Json& item) { return item.as_size().has_value(); }))
    fail("`triangles` must hold pairs of whole numbers: a first triangle and a count");
}

}  // namespace

std::string hash_triangles(const Model& model, double metres_per_unit, const Budget& budget) {
  std::uint64_t hash = 0;
  for (const Surface& surface : model.surfaces) {
    budget.poll();
    const Mesh& mesh = surface.geometry->mesh();
    for (const Triangle& triangle : mesh.triangles) {
      for (const std::uint32_t corner : triangle) {
        const glm::vec3 stored = mesh.positions[corner] / metres_per_unit;
        for (int axis = 0; axis < 3; ++axis)
          hash = hash_combine(hash, std::bit_cast<std::uint32_t>(stored[axis] + 0.0F));
      }
    }
  }
  return fmt::format("{:016x}", hash);
}

Json::Array to_ranges(std::span<const std::uint32_t> triangles) {
  Json::Array ranges;
  for (std::size_t first = 0, end = 0; first < triangles.size(); first = end) {
    while (end < triangles.size() && triangles[end] - triangles[first] == end - first) ++end;
    ranges.emplace_back(triangles[first]);
    ranges.emplace_back(end - first);
  }
  return ranges;
}

RangeReader::RangeReader(const Model& model) {
  for (const Surface& surface : model.surfaces)
    starts_.push_back(starts_.back() + surface.geometry->mesh().triangles.size());
  is_taken_.resize(starts_.back());
}

std::vector<TriangleSet> RangeReader::read(std::span<const Json> ranges) {
  check_pairs(ranges);
  std::vector<TriangleSet> sets;
  std::size_t end = 0;
  for (std::size_t i = 0; i < ranges.size(); i += 2) {
    const std::size_t first = *ranges[i].as_size();
    if (first < end) fail("its range of triangles from {} overlaps the one before, or is out of order", first);
    end = take(first, *ranges[i + 1].as_size());
    for (std::size_t triangle = first; triangle < end; ++triangle) {
      if (sets.empty() || triangle >= starts_[sets.back().surface + 1]) sets.push_back({surface_of(triangle)});
      sets.back().triangles.push_back(static_cast<std::uint32_t>(triangle - starts_[sets.back().surface]));
    }
  }
  return sets;
}

std::vector<SurfaceRange> RangeReader::read_surfaces(std::span<const Json> ranges) {
  check_pairs(ranges);
  std::vector<SurfaceRange> found;
  for (std::size_t i = 0; i < ranges.size(); i += 2) {
    const std::size_t first = *ranges[i].as_size();
    const std::size_t end = take(first, *ranges[i + 1].as_size());
    const std::uint32_t surface = surface_of(first);
    if (end == first || end > starts_[surface + 1])
      fail("its range of triangles from {} is empty, or lies in two primitives", first);
    found.push_back(
        {surface, static_cast<std::uint32_t>(first - starts_[surface]), static_cast<std::uint32_t>(end - first)});
  }
  return found;
}

bool RangeReader::has_read_all() const { return std::ranges::count(is_taken_, false) == 0; }

std::size_t RangeReader::take(std::size_t first, std::size_t count) {
  const std::size_t end = first + count;
  if (end > is_taken_.size())
    fail("its range of triangles from {} to {} is out of bounds: the mesh has {}", first, end, is_taken_.size());
  for (std::size_t triangle = first; triangle < end; ++triangle) {
    if (is_taken_[triangle]) fail("it overlaps an earlier part, at triangle {}", triangle);
    is_taken_[triangle] = true;
  }
  return end;
}

std::uint32_t RangeReader::surface_of(std::size_t triangle) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(starts_, triangle) - starts_.begin() - 1);
}

}  // namespace pfl::gltf
