// The files on disk that a path with wildcards names.
#pragma once

#include "runtime/base/files.h"

namespace pfl {

/// In a name, `*` stands for any text and `?` for one character. `**` stands for any number of folders, and a folder
/// for all that is in it. No wildcard matches a hidden file or a module. The pattern and the results, which are sorted,
/// start from `folder`.
std::vector<Path> find_matching_files(const Path& folder, const Path& pattern, const Budget& budget);

}  // namespace pfl
