// Lattices that are anchored in the world, and caches for what is worked out at their nodes. A cached value is a
// function of its key alone, so it does not matter who worked it out, or whether it is forgotten.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl::surveying {

constexpr Vec3 up{0, 1, 0};
/// Keeps nodes off the round coordinates at which walls are built.
constexpr double lattice_shift = 0.3719;

/// Falls if `from` is above `to`.
inline double ramp(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

inline int round_down(double x) {
  const int whole = static_cast<int>(x);
  return x < whole ? whole - 1 : whole;
}

/// Where a coordinate lies between two nodes.
struct Between {
  int node;
  double share;
};

struct Lattice {
  /// `finest`, doubled until it is at least `wanted`.
  explicit Lattice(double finest, double wanted = 0) : step(finest) {
    for (; step < wanted; ++level) step *= 2;
    per_metre = 1 / step;
  }

  Between locate(double x) const {
    const double scaled = x * per_metre - lattice_shift;
    const int node = round_down(scaled);
    return {node, scaled - node};
  }
  glm::ivec3 cell_of(const Vec3& p) const { return {locate(p.x).node, locate(p.y).node, locate(p.z).node}; }
  double at(double node) const { return (node + lattice_shift) * step; }
  Vec3 middle(const glm::ivec3& cell) const { return {at(cell.x + 0.5), at(cell.y + 0.5), at(cell.z + 0.5)}; }

  double step, per_metre;
  int level = 0;
};

struct Key {
  glm::ivec3 node{0};
  /// Whatever else the value depends on.
  int kind = 0;

  bool operator==(const Key&) const = default;
  std::size_t hash() const {
    const auto times = [](int value, std::uint64_t factor) { return static_cast<std::uint32_t>(value) * factor; };
    return (times(node.x, 0x9e3779b97f4a7c15U) + times(node.y, 0xc2b2ae3d27d4eb4fU) +
            times(node.z, 0x165667b19e3779f9U) + times(kind, 0xd6e8feb86659fd93U)) >>
           40U;
  }
};

/// For one thread. A key pushes out the one that had its slot.
template <typename Value>
class Recent {
 public:
  explicit Recent(std::size_t probe_count) : size_(std::bit_ceil(std::min<std::size_t>(probe_count / 8 + 8, 512))) {}

  /// `fill` gets the slot with what it held before, to reuse its memory. The result lasts until the next call.
  template <typename Fill>
  Value& get(const Key& key, const Fill& fill) {
    if (last_ && last_->key == key) return last_->value;
    if (slots_.empty()) slots_.resize(size_);
    Slot& slot = slots_[key.hash() & (size_ - 1)];
    if (slot.key != key) {
      fill(slot.value);
      slot.key = key;
    }
    last_ = &slot;
    return slot.value;
  }

 private:
  struct Slot {
    Key key{.kind = -1};
    Value value{};
  };
  std::size_t size_;
  std::vector<Slot> slots_;
  Slot* last_ = nullptr;
};

/// The same for all threads. Its memory is bounded, and taken as it is needed.
template <typename Value, std::size_t ShardSize = 2048>
class Memo {
 public:
  std::optional<Value> find(const Key& key) const {
    Shard& shard = shards_[key.hash() % shard_count];
    const std::lock_guard lock(shard.mutex);
    if (shard.slots.empty()) return {};
    for (std::size_t way = 0; way < ways; ++way)
      if (const Slot& slot = shard.slots[first_slot(key) + way]; slot.key == key) return slot.value;
    return {};
  }
  void keep(const Key& key, const Value& value) const {
    Shard& shard = shards_[key.hash() % shard_count];
    const std::lock_guard lock(shard.mutex);
    shard.slots.resize(ShardSize);
    Slot* const first = &shard.slots[first_slot(key)];
    Slot* const old = std::find_if(first, first + ways - 1, [&](const Slot& slot) { return slot.key == key; });
    std::move_backward(first, old, old + 1);
    *first = {key, value};
  }
  template <typename Make>
  Value get(const Key& key, const Make& make) const {
    if (std::optional<Value> known = find(key)) return *std::move(known);
    Value value = make();
    keep(key, value);
    return value;
  }

 private:
  static constexpr std::size_t shard_count = 128, ways = 4;
  struct Slot {
    Key key{.kind = -1};
    Value value{};
  };
  struct Shard {
    std::mutex mutex;
    std::vector<Slot> slots;
  };
  static std::size_t first_slot(const Key& key) { return key.hash() / shard_count * ways % ShardSize; }

  mutable std::array<Shard, shard_count> shards_;
};

}  // namespace pfl::surveying
