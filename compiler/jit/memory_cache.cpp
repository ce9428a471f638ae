#include "compiler/jit/memory_cache.h"

#include <list>
#include <map>
#include <mutex>

namespace pfl::jit {
namespace {

constexpr std::size_t most_packs = 256;
constexpr std::size_t most_bytes = 32U << 20U;

struct KeptPacks {
  using Queue = std::list<std::shared_ptr<const Pack>>;

  std::mutex mutex;
  /// The one used last comes first.
  Queue packs;
  std::map<Digest, Queue::iterator> by_unit;
  std::size_t bytes = 0;

  void drop_last() {
    const auto last = std::prev(packs.end());
    for (const Digest& unit : (*last)->units)
      if (const auto found = by_unit.find(unit); found != by_unit.end() && found->second == last) by_unit.erase(found);
    bytes -= (*last)->object_file.size();
    packs.pop_back();
  }
};

KeptPacks& kept_packs() {
  static KeptPacks kept;
  return kept;
}

}  // namespace

std::shared_ptr<const Pack> recall_pack(const Digest& unit) {
  KeptPacks& kept = kept_packs();
  const std::lock_guard lock(kept.mutex);
  const auto found = kept.by_unit.find(unit);
  if (found == kept.by_unit.end()) return nullptr;
  kept.packs.splice(kept.packs.begin(), kept.packs, found->second);
  return kept.packs.front();
}

void remember_pack(std::shared_ptr<const Pack> pack) {
  KeptPacks& kept = kept_packs();
  const std::lock_guard lock(kept.mutex);
  const Pack& added = *kept.packs.emplace_front(std::move(pack));
  kept.bytes += added.object_file.size();
  for (const Digest& unit : added.units) kept.by_unit[unit] = kept.packs.begin();
  while (kept.packs.size() > most_packs || kept.bytes > most_bytes) kept.drop_last();
}

}  // namespace pfl::jit
