// Putting a divided mesh together again for saving, so that a file is divided no further than its parts have changed.
#pragma once

#include <map>
#include <vector>

#include "runtime/scene/scene.h"
#include "runtime/scene/subset.h"

namespace pfl {

/// Whether the part can no longer be a piece of its host's mesh: it has moved, has another shape, or carries something.
bool stands_alone(const Scene& scene, ObjectId part);
/// Whether the object is a part that is saved in its host's mesh.
bool is_embedded(const Scene& scene, ObjectId id);

struct Assembly {
  /// For each surface of the undivided model: that surface if it still has all its triangles and one material, and else
  /// a subset for each material. Then the host's surfaces that are new, and the overlays that `refinish` has added.
  Model model;
  /// For each part of the division, its triangles, ascending and counted through all surfaces. Empty unless embedded.
  std::vector<std::vector<std::uint32_t>> triangles;
};

class Assembler {
 public:
  explicit Assembler(const Scene& scene) : scene_(scene) {}

  /// The host with its embedded parts. Hosts that were changed alike get the same, which lives as long as this does.
  const Assembly& assemble(ObjectId host);

 private:
  /// Triangles of one surface, and the place of their part in the division. That is `no_id` for the host's own.
  struct Piece {
    std::uint32_t part;
    MaterialId material;
    const Subset* subset;
    bool is_overlay;
  };

  std::vector<std::vector<Piece>> pieces_by_surface(ObjectId host) const;
  /// Adds a surface for each material of those pieces that are overlays, or that are none. `count` numbers the
  /// triangles.
  void add_surfaces(Assembly& assembly, const Surface& source, std::span<const Piece> pieces, bool are_overlays,
                    std::uint32_t& count);
  /// `owners` gets the part of each triangle.
  std::shared_ptr<const Geometry> join(const Surface& source, std::span<const Piece> pieces,
                                       std::vector<std::uint32_t>& owners);

  const Scene& scene_;
  /// By the models of the whole, the host, and each part as it is and as it was made.
  std::map<std::vector<ModelId>, Assembly> assemblies_;
  std::map<std::pair<const Geometry*, std::vector<std::uint32_t>>, std::shared_ptr<const Geometry>> subsets_;
};

}  // namespace pfl
