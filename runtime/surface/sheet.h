// The faces of some objects that look upwards, joined where they meet, and what lies above and beside them.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/spatial/scene_index.h"

namespace pfl {

/// What an object is to whatever falls from above.
enum class Sheltering : std::uint8_t {
  Solid,
  /// As a plant: it shelters only other such things.
  Porous,
  /// As the sky's dome, or snow that has fallen already.
  None,
};

class Shelter {
 public:
  /// `covers` is by object. The scene must not change while this lasts.
  Shelter(const SceneIndex& index, std::vector<Sheltering> covers) : index_(index), covers_(std::move(covers)) {}

  const SceneIndex& index() const { return index_; }
  Sheltering cover_of(ObjectId id) const { return covers_[id]; }
  /// How far it is to the next solid surface, if that is `within` reach.
  std::optional<double> gap(const Vec3& from, const Vec3& direction, double within) const;
  /// From 0 to 1, at a point of that object. A light wind carries some of what falls a little way under a roof.
  double openness(const Vec3& point, ObjectId id) const;

 private:
  const SceneIndex& index_;
  std::vector<Sheltering> covers_;
};

/// Gives one number to points that lie within a hair of each other, in the order first seen.
class Welder {
 public:
  explicit Welder(double grain) : grain_(grain) {}
  std::uint32_t number_of(const Vec3& point);

 private:
  double grain_;
  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
};

struct UpperSheet {
  struct Edge {
    /// The sheet lies to the left, seen from above.
    std::uint32_t from, to;
    /// Of length 1: its triangle's normal, and the way out of that triangle in its plane.
    Vec3 normal, outward;
  };

  /// In world space, with triangles that are anticlockwise from above.
  Mesh mesh;
  /// For each point.
  std::vector<ObjectId> owners;

  std::vector<Edge> rim() const;
};

/// Of the objects' own meshes, up to a slope in degrees. Meshes that bend are left out, and so are the cut-out cards of
/// porous things, whose triangles say nothing of their shape.
UpperSheet upper_sheet(const Shelter& shelter, std::span<const ObjectId> objects, double steepest);

constexpr std::uint64_t edge_key(std::uint32_t from, std::uint32_t to) { return (std::uint64_t{from} << 32U) | to; }

}  // namespace pfl
