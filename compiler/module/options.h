// What the user or the host decides about modules.
#pragma once

#include "runtime/base/files.h"

namespace pfl {

struct ModuleOptions {
  /// Searched after the importing file's folder, and before those of `$PFL_PATH`.
  std::vector<Path> search_path;
  /// Files and folders that every module may read.
  std::vector<Path> readable;
};

}  // namespace pfl
