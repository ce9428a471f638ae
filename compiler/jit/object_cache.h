// Machine code on disk, by a hash of the IR, the generator and the CPU. Any fault of the cache is a miss.
#pragma once

#include "compiler/ir/ir.h"

namespace pfl::jit {

class CacheEntry {
 public:
  CacheEntry(const Path& folder, const ir::Module& module, const std::vector<ir::FunctionId>& entries);

  /// Object files, or none.
  std::vector<std::string> load() const;
  void store(const std::vector<std::string>& objects) const;

 private:
  /// Empty if there is no cache.
  Path path_;
};

}  // namespace pfl::jit
