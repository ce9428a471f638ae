// Finds the objects that a map's row, `--only` or `--except` is about.
#pragma once

#include "runtime/direction/map_file.h"

namespace pfl {

/// Valid until objects are added or moved. Its tables are filled when first needed.
class Selection {
 public:
  explicit Selection(const Scene& scene) : scene_(scene) {}

  /// These give ascending ids.
  std::vector<ObjectId> with_id(const std::string& id);
  /// The file's objects of that name or, if there is none, its parts and groups.
  std::vector<ObjectId> with_name(const std::string& pattern);
  /// `with_its_id` stands for the selector's id, which the caller may have a better way to find.
  std::vector<ObjectId> matching(const RowSelector& selector, std::vector<ObjectId> with_its_id);

  std::vector<MaterialId> materials_named(const std::string& pattern) const;
  /// Of objects, or of materials. For suggestions.
  std::vector<std::string> names(bool of_materials) const;

 private:
  using Index = std::multimap<std::string, ObjectId>;

  bool lies_in(ObjectId id, const Bounds& box);

  const Scene& scene_;
  Index by_id_, by_name_;
  std::vector<Bounds> bounds_;
};

bool has_wildcard(std::string_view pattern);

}  // namespace pfl
