// The entries of materials, cameras and lights. What is unchanged keeps its index, what is changed becomes a patched
// copy, and what comes from another file is imported once, with all that it names.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "runtime/io/gltf/draft.h"
#include "runtime/io/gltf/maps_writer.h"

namespace pfl::gltf {

/// What the primitive that wears a material has to offer it.
struct Wearer {
  /// Without tangents, effects that cannot do without them are left out.
  bool has_tangents = false;
  /// If it was refinished, the set that holds the UVs which it had first. Else 0.
  std::size_t former_set = 0;
  /// Whether its UVs count in the material's tiles.
  bool is_tiled = false;

  auto operator<=>(const Wearer&) const = default;
};

class EntryWriter {
 public:
  EntryWriter(const Scene& scene, Draft& draft) : scene_(scene), draft_(draft), maps_(draft) {}

  /// `no_id` for the material that glTF implies.
  Index material(MaterialId id, const Wearer& wearer);
  Index material(const Material& now, const Wearer& wearer);
  /// One of the scene's own file, as it was read.
  Index file_material(Index index, const Wearer& wearer);
  Index camera(const Camera& camera);
  Index light(const Light& light);

 private:
  bool is_own(const Origin& origin) const { return origin && origin.document == scene_.document(); }
  /// The origin's entry, with indices that hold in the draft.
  Json copy_of(const Origin& origin, Kind kind);
  Index import(const Origin& origin, Kind kind);
  Index add_once(Kind kind, Json entry);

  const Scene& scene_;
  Draft& draft_;
  MapsWriter maps_;
  std::map<std::pair<MaterialId, Wearer>, Index> materials_;
  std::map<std::tuple<const Document*, Kind, Index>, Index> imported_;
  std::map<std::pair<Kind, std::string>, Index> added_;
};

}  // namespace pfl::gltf
