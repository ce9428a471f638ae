// Lays a map on a scene. Its classes come before inference, which builds on them; the rest comes after, when the parts
// and groups are there.
#pragma once

#include "runtime/classify/inference.h"
#include "runtime/direction/directions.h"
#include "runtime/direction/selection.h"

namespace pfl {

class MapFitting {
 public:
  /// The scene's vocabulary has been taught the catalog.
  MapFitting(Scene& scene, const Catalog& catalog, const MapFile& map) : scene_(scene), catalog_(catalog), map_(map) {}

  /// What the rows that give only a material say of it.
  MaterialHints material_hints();
  /// Sets the classes and substances of the objects that there are so far. Boxes are in metres, so they need the scale.
  void tag_objects(bool knows_scale);
  /// Applies all of the map, and warns of each row that matches nothing.
  void finish(const Files& files, Directions& directions, Diagnostics& diagnostics);

  std::vector<CorrectedRow> corrected_rows() const;

 private:
  void find_anchored_objects();
  std::vector<ObjectId> objects_of(const MapRow& row, Selection& selection) const;
  /// Gives whether a role may have changed.
  bool tag(const MapRow& row, const std::vector<ObjectId>& objects);
  void set_attributes(const MapRow& row, const std::vector<ObjectId>& objects, Diagnostics& diagnostics);
  void direct(const MapRow& row, const std::vector<ObjectId>& objects, const Files& files, Directions& directions,
              Diagnostics& diagnostics) const;
  std::shared_ptr<const MaskSource> mask_of(const MapRow& row, const std::vector<ObjectId>& objects,
                                            const Files& files) const;
  void warn_of_no_match(const MapRow& row, Selection& selection, Diagnostics& diagnostics) const;

  Scene& scene_;
  const Catalog& catalog_;
  const MapFile& map_;
  /// By the id that a row gives: the object that it is now, or `no_id` if that has gone.
  std::map<std::string, ObjectId> anchored_;
  std::size_t anchored_among_ = 0;
};

}  // namespace pfl
