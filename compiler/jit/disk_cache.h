// Machine code on disk. Any fault of the cache is a miss.
//
// Each pack is a file. For each source file there is an index, which names the packs that have its units.
#pragma once

#include <map>
#include <memory>

#include "compiler/jit/pack.h"
#include "runtime/base/files.h"

namespace pfl::jit {

/// For the compiling of one program. `source` is always the `Provenance::file` of the unit's function.
class DiskCache {
 public:
  /// With an empty folder, or one that cannot be used, it holds nothing.
  explicit DiskCache(const Path& folder);

  /// Null if there is none.
  std::shared_ptr<const Pack> load(const std::string& source, const Digest& unit);
  /// With the source of each of its units. The pack must last until `save`.
  void add(const Pack& pack, const std::vector<std::string>& sources);
  /// Keeps a unit in its index when the oldest are dropped.
  void note_use(const std::string& source, const Digest& unit);
  void save();

 private:
  struct Entry {
    Digest unit, pack;
  };
  struct Index {
    /// The newest first.
    std::vector<Entry> entries;
    std::map<Digest, Digest> packs;
  };
  struct Changes {
    std::vector<Entry> added;
    std::vector<Digest> used;
  };

  Path index_path(const std::string& source) const;
  Path pack_path(const Digest& name) const;
  Index read_index(const std::string& source) const;
  std::string changed_index(const std::string& source, const Changes& changes) const;

  /// Empty if there is no cache.
  Path folder_;
  std::map<std::string, Index> indices_;
  /// By name. Null for those that are gone or damaged.
  std::map<Digest, std::shared_ptr<const Pack>> loaded_;
  std::map<Digest, const Pack*> added_;
  std::map<std::string, Changes> changes_;
};

}  // namespace pfl::jit
