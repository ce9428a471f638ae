// What an object shows: surfaces with materials, a camera or a light. All are immutable once in a scene, and shared.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/geometry/mesh.h"

namespace pfl {

/// A loaded file. Only `runtime/io` looks inside.
class Document {
 public:
  virtual ~Document() = default;
};

/// The entry of a file that something was read from. Saving starts from that entry, so that what PFL does not model
/// (textures, morph targets, extensions) is kept.
struct Origin {
  std::shared_ptr<const Document> document;
  std::uint32_t index = 0;

  explicit operator bool() const { return document != nullptr; }
  bool operator==(const Origin&) const = default;
};

/// Textures that a script or a bake has made. See maps.h.
struct Maps;

/// glTF's metallic-roughness model. With an origin, the values multiply that material's textures.
struct Material {
  std::string name;
  /// An alpha below 1 makes the surface see-through.
  Color color{1, 1, 1, 1};
  double metallic = 0;
  double roughness = 1;
  /// May be above 1.
  Vec3 emissive{0};
  bool double_sided = false;
  Origin origin;
  /// Each that is there takes the place of the origin's.
  std::shared_ptr<const Maps> maps;

  bool operator==(const Material&) const = default;
};

using MaterialId = std::uint32_t;

/// Triangles in metres. Those of a file are decoded when first asked for.
class Geometry {
 public:
  virtual ~Geometry() = default;
  /// Safe on several threads. Throws an Error if the file's data is damaged.
  virtual const Mesh& mesh() const = 0;
  /// Whether a skin or morph targets can bend it.
  virtual bool can_bend() const { return false; }
  /// The same with all lengths multiplied.
  virtual std::shared_ptr<const Geometry> rescaled(double factor) const;
};

/// Geometry that a script made.
class MadeGeometry final : public Geometry {
 public:
  explicit MadeGeometry(Mesh mesh) : mesh_(std::move(mesh)) {}
  const Mesh& mesh() const override { return mesh_; }

 private:
  Mesh mesh_;
};

struct Surface {
  std::shared_ptr<const Geometry> geometry;
  MaterialId material = 0;

  bool operator==(const Surface&) const = default;
};

struct Model {
  std::string name;
  std::vector<Surface> surfaces;
  /// The mesh of a file that the surfaces are the primitives of, or subsets of them. Their materials may differ.
  Origin origin;

  bool operator==(const Model&) const = default;
};

using ModelId = std::uint32_t;

/// Looks along -z.
struct Camera {
  /// Vertical, in degrees.
  double field_of_view = 40;
  double near = 0.1;
  std::optional<double> far;
  Origin origin;
};

/// Shines along -z. Intensity is in candela, and for the sun in lux.
struct Light {
  enum class Kind : std::uint8_t { Sun, Point, Spot };

  Kind kind = Kind::Point;
  Color color{1, 1, 1, 1};
  double intensity = 1;
  std::optional<double> range;
  /// From the axis of a spot, in degrees.
  double inner_angle = 0, outer_angle = 45;
  Origin origin;

  bool operator==(const Light&) const = default;
};

}  // namespace pfl
