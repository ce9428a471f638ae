#include "runtime/io/gltf/packed.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/geometry/tangents.h"
#include "runtime/io/gltf/accessors.h"
#include "runtime/math/directions.h"

namespace pfl::gltf {
namespace {

Json accessor_entry(Component component, std::size_t count, std::size_t width) {
  return Json::Object{{"bufferView", Json()},
                      {"componentType", static_cast<int>(component)},
                      {"count", count},
                      {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}};
}

template <typename Stored, typename T, typename Convert>
std::string bytes_of(std::span<const T> numbers, const Convert& convert) {
  std::string bytes(numbers.size() * sizeof(Stored), '\0');
  char* next = bytes.data();
  for (const T number : numbers) {
    const auto stored = static_cast<Stored>(convert(number));
    std::memcpy(next, &stored, sizeof stored);
    next += sizeof stored;
  }
  return bytes;
}

void add_range(Json& entry, std::string_view bytes, std::size_t width) {
  for (std::size_t axis = 0; axis < width; ++axis) {
    float low = std::numeric_limits<float>::infinity();
    float high = -low;
    for (std::size_t at = axis * sizeof(float); at < bytes.size(); at += width * sizeof(float)) {
      float number = 0;
      std::memcpy(&number, &bytes[at], sizeof number);
      low = std::min(low, number);
      high = std::max(high, number);
    }
    entry.edit("min").push(low);
    entry.edit("max").push(high);
  }
}

}  // namespace

void refuse_to_store(double number) { fail("a mesh holds the number {}, which a file cannot", format_float(number)); }

PackedAccessor pack_floats(std::string bytes, std::size_t width, Use use) {
  Json entry = accessor_entry(Component::F32, bytes.size() / sizeof(float) / width, width);
  if (use == Use::Positions || use == Use::Times) add_range(entry, bytes, width);
  return {std::move(bytes), std::move(entry), use == Use::Positions || use == Use::Vertices ? vertex_target : 0};
}

PackedAccessor pack_numbers(std::span<const double> numbers, std::size_t width, Use use) {
  return pack_floats(bytes_of<float>(numbers, stored_float), width, use);
}

PackedAccessor pack_indices(std::span<const Index> indices) {
  // The largest value of each type restarts a strip, and is no index.
  const bool is_short = std::ranges::max(indices) < std::numeric_limits<std::uint16_t>::max();
  return {is_short ? bytes_of<std::uint16_t>(indices, std::identity()) : bytes_of<Index>(indices, std::identity()),
          accessor_entry(is_short ? Component::U16 : Component::U32, indices.size(), 1), index_target};
}

PackedAccessor pack_triangles(std::span<const Triangle> triangles) {
  std::vector<Index> corners(3 * triangles.size());
  std::memcpy(corners.data(), triangles.data(), triangles.size_bytes());
  return pack_indices(corners);
}

std::optional<PackedAccessor> pack_tangents(const Mesh& mesh) {
  const std::vector<glm::vec4> tangents = mesh_tangents(mesh);
  return tangents.empty() ? std::nullopt : std::optional(pack_vectors(tangents, Use::Vertices));
}

PackedPrimitive pack_primitive(const Mesh& mesh, const PrimitiveLayout& layout) {
  PackedPrimitive packed{.mode = layout.mode};
  const auto add = [&](std::string_view name, const auto& vectors, Use use, const auto& convert) {
    if (!vectors.empty()) packed.attributes.emplace_back(name, pack_vectors(vectors, use, convert));
  };
  add("POSITION", mesh.positions, Use::Positions, [&](const Vec3& point) { return point / layout.metres_per_unit; });
  add("NORMAL", mesh.normals, Use::Vertices, [](const Vec3& normal) { return unit_or(normal, Vec3(0, 1, 0)); });
  add("TEXCOORD_0", mesh.uvs, Use::Vertices, [&](const Vec2& uv) { return uv / layout.tile; });
  add("COLOR_0", mesh.colors, Use::Vertices, [](const Vec4& color) { return glm::clamp(color, 0.0, 1.0); });
  if (layout.mode >= Mode::Triangles) {
    packed.mode = mesh.triangles.empty() ? Mode::Points : Mode::Triangles;
    if (!mesh.triangles.empty()) packed.indices = pack_triangles(mesh.triangles);
  } else if (!layout.indices.empty()) {
    packed.indices = pack_indices(layout.indices);
  }
  return packed;
}

}  // namespace pfl::gltf
