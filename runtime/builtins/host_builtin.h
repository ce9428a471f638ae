// A builtin that a program which embeds PFL has added. Its types are known only when that program runs.
#pragma once

#include "runtime/builtins/registry.h"

namespace pfl {

/// What `Builtin::state` points to. Such a builtin has no `Builtin::types`.
class HostBuiltin {
 public:
  virtual ~HostBuiltin() = default;
  virtual Signature types(TypeTable& table) const = 0;
};

/// Of any builtin.
inline Signature types_of(const Builtin& builtin, TypeTable& table) {
  return builtin.state ? static_cast<const HostBuiltin*>(builtin.state.get())->types(table) : builtin.types(table);
}

}  // namespace pfl
