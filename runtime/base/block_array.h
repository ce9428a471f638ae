// An array that grows without moving its items, and so never needs room for two copies of them.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "runtime/base/memory.h"

namespace pfl {

template <typename T>
class BlockArray {
 public:
  /// With a spare thread, a large array has the pages of its next block cleared while it fills the present one.
  explicit BlockArray(bool has_spare_thread) : has_spare_thread_(has_spare_thread) {}
  /// A copy of the blocks would have no room to grow in.
  BlockArray(const BlockArray& other) : has_spare_thread_(other.has_spare_thread_) {
    for (std::size_t i = 0; i < other.size_; ++i) push_back(T(other[i]));
  }
  BlockArray(BlockArray&&) noexcept = default;
  BlockArray& operator=(const BlockArray&) = delete;
  BlockArray& operator=(BlockArray&&) noexcept = default;
  ~BlockArray() = default;

  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return blocks_[index / block_size][index % block_size]; }
  const T& operator[](std::size_t index) const { return blocks_[index / block_size][index % block_size]; }

  void push_back(T&& item) {
    if (size_ % block_size == 0) start_block();
    blocks_[size_ / block_size].push_back(std::move(item));
    ++size_;
  }

 private:
  static constexpr std::size_t block_size = 1U << 16U;

  void start_block() {
    // Most arrays stay small, and one huge page would cost them more than all their items.
    if (size_ == 0) blocks_.emplace_back().reserve(block_size);
    if (blocks_.size() == size_ / block_size) reserve_large(blocks_.emplace_back(), block_size);
    if (size_ == 0 || !has_spare_thread_) return;
    blocks_.emplace_back().reserve(block_size);
    warming_ = warm_pages(blocks_.back().data(), block_size * sizeof(T));
  }

  std::vector<std::vector<T>> blocks_;
  std::size_t size_ = 0;
  bool has_spare_thread_;
  std::shared_ptr<void> warming_;
};

}  // namespace pfl
