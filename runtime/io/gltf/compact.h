// Dropping the bytes that no view covers, and those of a view that none of its accessors reads.
#pragma once

#include "runtime/io/gltf/draft.h"

namespace pfl::gltf {

/// Every use of a view must be in the table of references.
void compact_buffers(Draft& draft);

}  // namespace pfl::gltf
