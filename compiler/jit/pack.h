// The machine code of some units that were compiled together.
#pragma once

#include <vector>

#include "compiler/jit/digest.h"

namespace pfl::jit {

struct Pack {
  /// Where the `LinkTable` of that name starts within `symbol::links`.
  struct Table {
    Digest name;
    std::uint32_t first_slot;
  };

  /// The keys, in the order of `symbol::units`.
  std::vector<Digest> units;
  std::vector<Table> tables;
  /// It refers to no other pack, so a program may use any of its units and ignore the rest.
  std::string object_file;
};

}  // namespace pfl::jit
