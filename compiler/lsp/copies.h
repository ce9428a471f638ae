// Read-only copies of the text that is inside the program or a built module, for an editor to open.
#pragma once

#include "compiler/assist/analysis.h"

namespace pfl::lsp {

class Copies {
 public:
  /// They go into a folder of their own within it.
  explicit Copies(const Path& cache_folder);

  /// Writes it, unless it is there, with the loaded files of the same module. Throws an Error if that fails.
  Path path_of(const SourceFile& file, assist::Analysis& analysis) const;
  bool holds(const Path& path) const;
  /// The module of the library that this is a true copy of, or nothing.
  std::string library_module(const Path& path, std::string_view text) const;

 private:
  Path folder_;
};

}  // namespace pfl::lsp
