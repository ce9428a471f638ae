// Telling that a file has changed. Asking again and again, unlike inotify, also sees links that are turned, folders
// that are replaced, and network drives.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/base/files.h"

namespace pfl {

/// What differs once a file has been written, replaced, made or removed.
using Stamp = std::array<std::int64_t, 7>;

Stamp stamp_of(const Path& path);

}  // namespace pfl
