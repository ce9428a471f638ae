// The pictures of one item, with their masks, boxes and cameras. docs/batch.md has the formats.
#pragma once

#include "compiler/cli/pictures.h"
#include "runtime/io/json_tree.h"
#include "runtime/scene/catalog.h"

namespace pfl::cli {

/// The scene of an item at one time.
struct Snapshot {
  /// Empty for the finished scene.
  std::string name;
  /// The start of the names of its files.
  std::string stem;
  Scene scene;
};

/// Gives an entry for the item's record for each snapshot, and adds the files that those name, relative to the batch's
/// folder. All share a camera and the numbers of their instances.
std::vector<Json> render_snapshots(std::span<const Snapshot> snapshots, const PictureOptions& picture,
                                   const Catalog& catalog, std::vector<MadeFile>& files, Warnings& warnings);

}  // namespace pfl::cli
