// Accessors and primitives as a file stores them, before they have a place in one. Packing is safe on several threads.
#pragma once

#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/io/gltf/primitive.h"

namespace pfl::gltf {

/// The `target` of a buffer view.
constexpr int vertex_target = 34962, index_target = 34963;

/// What an accessor is for.
enum class Use : std::uint8_t { Positions, Vertices, Instances, Times, Keys };

struct PackedAccessor {
  std::string bytes;
  /// Its `bufferView` is null.
  Json entry;
  /// 0 for none.
  int target = 0;
};

[[noreturn]] void refuse_to_store(double number);

/// Throws if the number does not fit.
inline float stored_float(double number) {
  if (std::isnan(number) || std::abs(number) > std::numeric_limits<float>::max()) refuse_to_store(number);
  return static_cast<float>(number);
}

/// `bytes` hold elements of `width` floats, and at least one.
PackedAccessor pack_floats(std::string bytes, std::size_t width, Use use);

/// `convert` gives the vector that an item is stored as.
template <typename Items, typename Convert = std::identity>
PackedAccessor pack_vectors(const Items& items, Use use, const Convert& convert = {}) {
  constexpr int width = std::remove_cvref_t<decltype(convert(items[0]))>::length();
  std::string bytes(items.size() * width * sizeof(float), '\0');
  char* next = bytes.data();
  for (const auto& item : items) {
    const auto vector = convert(item);
    for (int i = 0; i < width; ++i, next += sizeof(float)) {
      const float stored = stored_float(vector[i]);
      std::memcpy(next, &stored, sizeof stored);
    }
  }
  return pack_floats(std::move(bytes), width, use);
}

PackedAccessor pack_numbers(std::span<const double> numbers, std::size_t width, Use use);
PackedAccessor pack_indices(std::span<const Index> indices);
PackedAccessor pack_triangles(std::span<const Triangle> triangles);
/// Those of `mesh_tangents`. Nothing unless the mesh has normals and UVs.
std::optional<PackedAccessor> pack_tangents(const Mesh& mesh);

struct PackedPrimitive {
  std::vector<std::pair<std::string_view, PackedAccessor>> attributes;
  std::optional<PackedAccessor> indices;
  Mode mode = Mode::Triangles;
};

struct PrimitiveLayout {
  /// Lengths are divided by the one, and UVs by the other.
  double metres_per_unit = 1;
  Vec2 tile{1};
  Mode mode = Mode::Triangles;
  /// The order of points and lines.
  std::span<const Index> indices;
};

/// The mesh has positions. One with neither triangles nor an order becomes points.
PackedPrimitive pack_primitive(const Mesh& mesh, const PrimitiveLayout& layout);

}  // namespace pfl::gltf
