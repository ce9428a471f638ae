// The packs that this process has used last, for a prompt, a watch or a host that compiles again and again.
#pragma once

#include <memory>

#include "compiler/jit/pack.h"

namespace pfl::jit {

/// Any thread may call these. Null if no pack with that unit is kept.
std::shared_ptr<const Pack> recall_pack(const Digest& unit);
void remember_pack(std::shared_ptr<const Pack> pack);

}  // namespace pfl::jit
