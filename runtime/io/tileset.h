// A folder of world tiles, as 3D Tiles 1.1. docs/worlds.md has its layout.
#pragma once

#include "runtime/base/staged_files.h"
#include "runtime/io/json_tree.h"
#include "runtime/math/vectors.h"
#include "runtime/scene/world_tile.h"

namespace pfl {

/// With its ends.
struct TileRange {
  std::int64_t first_x = 0, first_z = 0, last_x = 0, last_z = 0;

  std::int64_t columns() const { return last_x - first_x + 1; }
  std::int64_t count() const { return columns() * (last_z - first_z + 1); }
};

struct TileSettings {
  double size = WorldTile().size;
  std::int64_t levels = 3;
  /// Of all else that decides what is in a tile.
  std::uint64_t fingerprint = 0;
  /// The longitude and latitude of the world's origin.
  std::optional<Vec2> origin;
};

/// Several threads and processes may use one folder, each for its own tiles.
class TileFolder {
 public:
  TileFolder(Path folder, const TileSettings& settings) : folder_(std::move(folder)), settings_(settings) {}

  /// Counted row by row, from 0.
  WorldTile tile_at(const TileRange& range, std::int64_t index) const;
  Path content_path(const WorldTile& tile) const { return folder_ / content_uri(tile); }

  /// The bounds of a tile that is whole, and was made with these settings.
  std::optional<Bounds> finished(const WorldTile& tile) const;
  /// Before its levels are saved. Removes the halves that a killed run has left of it.
  void start(const WorldTile& tile) const;
  /// Puts its levels in the place of any old ones. Empty bounds stand for its square.
  void finish(const WorldTile& tile, Bounds bounds, StagedFiles& levels) const;

  /// Writes `tileset.json`, and for a large range the files that it names. All tiles must be finished.
  void join(const TileRange& range, const Budget& budget) const;
  /// Removes what a join that was killed has left. No other may be under way.
  void tidy() const;

 private:
  struct Branch {
    Json node;
    Bounds bounds;
  };

  static std::string content_uri(const WorldTile& tile);
  Path record_path(const WorldTile& tile) const;
  std::string stamp() const;
  Branch leaf(WorldTile tile) const;
  Branch branch(const TileRange& range, int depth, const Budget& budget) const;
  void write_tileset(const std::string& name, const Branch& root) const;

  Path folder_;
  TileSettings settings_;
};

}  // namespace pfl
