// The entries of materials, cameras and lights. What is unchanged keeps its index, what is changed becomes a patched
// copy, and what comes from another file is imported once, with all that it names.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "runtime/io/gltf/draft.h"

namespace pfl::gltf {

class EntryWriter {
 public:
  EntryWriter(const Scene& scene, Draft& draft) : scene_(scene), draft_(draft) {}

  /// `no_id` for the material that glTF implies. Without tangents, effects that cannot do without them are left out.
  Index material(MaterialId id, bool has_tangents);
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
  std::map<std::pair<MaterialId, bool>, Index> materials_;
  std::map<std::tuple<const Document*, Kind, Index>, Index> imported_;
  std::map<std::pair<Kind, std::string>, Index> added_;
};

}  // namespace pfl::gltf
