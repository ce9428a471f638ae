// Makes the files of one item of a batch.
#pragma once

#include "compiler/cli/batch/folder.h"
#include "compiler/cli/batch/labels.h"
#include "compiler/cli/long_job.h"

namespace pfl::cli {

struct ItemOptions {
  /// What the table and the seeds then add to.
  RunOptions run;
  SaveOptions saving;
  /// Of scenes, with its dot. Empty to save none.
  std::string extension = ".glb";
  bool renders = false;
  PictureOptions picture;
};

/// What all items of one input start from.
struct Start {
  Scene scene;
  Understanding understanding;
};

struct ItemMaker {
  RunOptions run_options(const Item& item) const;
  /// Puts the item's files in place, or else gives the outcome an error. Either way it writes its record.
  void make(const Item& item, std::uint64_t stamp, const Start& start, const Limits& limits,
            ItemOutcome& outcome) const;
  /// For an item whose outcome has an error.
  void write_failure(const Item& item, std::uint64_t stamp, const ItemOutcome& outcome) const;

  const Program& program;
  const Catalog& catalog;
  const ItemOptions& options;
  const BatchFolder& folder;
};

}  // namespace pfl::cli
