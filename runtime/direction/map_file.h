// What the rows of a map file say, checked against the classes and filters that there are. See docs/maps.md.
#pragma once

#include "runtime/base/diagnostic.h"
#include "runtime/direction/anchor.h"
#include "runtime/direction/map_sheet.h"

namespace pfl {

/// Which objects a row is about. All that is given must hold.
struct RowSelector {
  std::string id, name, material;
  std::optional<Bounds> box;
};

struct AttributeSetting {
  std::string name;
  /// By saved name, for each class that declares an attribute of that name and of a type that fits the cell.
  std::map<std::string, Datum> values;
};

struct MapRow {
  /// Its index in the sheet.
  std::size_t index = 0;
  RowSelector selector;
  /// Only if it was written for this id.
  std::optional<Anchor> anchor;

  /// As scenes save them, or empty.
  std::string class_name, substance;
  std::vector<AttributeSetting> attributes;
  std::optional<bool> is_locked;
  std::string filter, mask;
  std::optional<double> strength;
  std::optional<std::uint64_t> seed;

  bool says_anything() const {
    return !class_name.empty() || !substance.empty() || !attributes.empty() || is_locked || !filter.empty();
  }
};

struct MapFile {
  MapSheet sheet;
  /// A row that is as it was written says nothing, but its anchor still helps to find the others.
  std::vector<MapRow> rows;

  std::string place_of(const MapRow& row) const { return sheet.place_of(sheet.rows[row.index].number); }
};

/// Reports every row that has a mistake, and leaves it out. `filters` are the names of all that are known.
MapFile check_map(MapSheet sheet, const Catalog& catalog, std::span<const std::string> filters,
                  Diagnostics& diagnostics);

/// The cells that someone has filled in or changed, without those that select.
Datum::Record corrections_in(const SheetRow& row);

/// A hint that names the nearest class, by meaning or by spelling. Empty if none is near.
std::string suggest_class(const Catalog& catalog, const std::string& name, bool wants_substance = false);

}  // namespace pfl
