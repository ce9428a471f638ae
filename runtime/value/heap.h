// The cells of one thread of one run. Destroying the heap frees them all, so a run that fails need clean up nothing.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/value/cells.h"

namespace pfl {

class Heap {
 public:
  explicit Heap(Budget& budget) : budget_(budget) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// Each is empty, and has one reference.
  Text* new_text(const Type* type, std::size_t capacity);
  List* new_list(const Type* type, std::size_t capacity);
  /// The capacity is a power of two.
  Map* new_map(const Type* type, std::size_t capacity);
  Closure* new_closure(const Type* captures, std::int64_t function);
  /// `bytes` are charged to the budget, and refunded if the content dies with the cell.
  Opaque* new_opaque(const Type* type, std::shared_ptr<const void> content, std::size_t bytes);

  void release(Cell* cell) {
    if (drop_reference(cell)) destroy(cell);
  }
  void release_value(const Type* type, const Slot* value) {
    for (const std::uint32_t offset : type->ref_offsets) release(value[offset].cell);
  }
  /// For a cell whose last reference is gone.
  void destroy(Cell* cell);
  /// For a cell whose content has been moved elsewhere.
  void free_husk(Cell* cell);
  /// Freezes the cell and all that it holds.
  void freeze(Cell* cell);
  /// The cells that were frozen, with their counts.
  using Loan = std::vector<std::pair<Cell*, std::int64_t>>;
  /// Freezes likewise, until `take_back`. By then every reference that was taken meanwhile must be gone.
  void lend(Cell* cell, Loan& loan) { freeze(cell, &loan); }
  void take_back(const Loan& loan) noexcept;

  /// Cells that are neither freed nor frozen. A run that ends well leaves none.
  std::size_t live_count() const { return live_count_; }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };
  struct Owner {
    std::shared_ptr<const void> content;
    std::size_t bytes;
  };

  static constexpr std::size_t granule = 16;
  static constexpr std::size_t size_class_count = 64;

  static bool is_pooled(std::size_t bytes);
  template <typename Kind>
  Kind* new_cell(const Type* type, std::size_t count, std::size_t item_bytes);
  void* new_block(std::size_t bytes);
  void freeze(Cell* cell, Loan* loan);

  Budget& budget_;
  std::array<FreeBlock*, size_class_count> free_blocks_{};
  char* unused_ = nullptr;
  std::size_t unused_bytes_ = 0;
  /// What came from malloc: pools, and cells too large for them.
  std::unordered_set<void*> blocks_;
  std::size_t charged_ = 0;
  std::unordered_map<const Cell*, Owner> owners_;
  std::vector<Cell*> pending_;
  std::size_t live_count_ = 0;
};

}  // namespace pfl
