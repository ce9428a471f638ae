// The attributes and indices of one primitive, from accessors or from Draco data.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/io/gltf/accessors.h"

namespace draco {
class Mesh;
}

namespace pfl::gltf {

enum class Mode : std::uint8_t { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

inline Mode mode_of(const Json& primitive) {
  return static_cast<Mode>(primitive.size("mode", static_cast<std::size_t>(Mode::Triangles)));
}

class PrimitiveReader {
 public:
  PrimitiveReader(const File& file, const Json& primitive);
  PrimitiveReader(const PrimitiveReader&) = delete;
  PrimitiveReader& operator=(const PrimitiveReader&) = delete;
  ~PrimitiveReader();

  std::size_t vertex_count() const { return vertex_count_; }
  /// With `vertex_count` elements, or nothing if the primitive has no such attribute.
  std::optional<Values> attribute(std::string_view name) const;
  /// The vertices in the order that the mode takes them, whether or not the primitive has indices.
  std::vector<Index> indices() const;
  /// Empty for points and lines.
  std::vector<Triangle> triangles() const;

 private:
  const File& file_;
  const Json& primitive_;
  std::size_t vertex_count_ = 0;
  std::unique_ptr<draco::Mesh> draco_;
};

}  // namespace pfl::gltf
