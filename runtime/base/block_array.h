// An array that grows without moving its items, and so never needs room for two copies of them.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/base/memory.h"

namespace pfl {

template <typename T>
class BlockArray {
 public:
  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return blocks_[index / block_size][index % block_size]; }
  const T& operator[](std::size_t index) const { return blocks_[index / block_size][index % block_size]; }

  void push_back(T&& item) {
    if (size_ % block_size == 0) {
      std::vector<T>& block = blocks_.emplace_back();
      // Most arrays stay small, and one huge page would cost them more than all their items.
      size_ == 0 ? block.reserve(block_size) : reserve_large(block, block_size);
    }
    blocks_.back().push_back(std::move(item));
    ++size_;
  }

 private:
  static constexpr std::size_t block_size = 1U << 16U;

  std::vector<std::vector<T>> blocks_;
  std::size_t size_ = 0;
};

}  // namespace pfl
