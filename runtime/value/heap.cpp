#include "runtime/value/heap.h"

#include <cstdlib>
#include <cstring>
#include <new>

#include "runtime/base/error.h"

namespace pfl {
namespace {

constexpr std::size_t pool_bytes = 64U << 10U;
constexpr std::string_view budget_label = "the script's values";

std::size_t map_entry_bytes(const Type* type) {
  return (1 + type->key()->width() + type->item()->width()) * sizeof(Slot) + 2 * sizeof(std::uint32_t);
}

std::size_t byte_size(Cell* cell) {
  const auto capacity = [cell] { return static_cast<std::size_t>(static_cast<Sized*>(cell)->capacity); };
  switch (cell->type->kind) {
    case TypeKind::String: return sizeof(Text) + capacity();
    case TypeKind::List: return sizeof(List) + capacity() * cell->type->item()->width() * sizeof(Slot);
    case TypeKind::Map: return sizeof(Map) + capacity() * map_entry_bytes(cell->type);
    case TypeKind::Opaque: return sizeof(Opaque);
    default: return sizeof(Closure) + cell->type->width() * sizeof(Slot);
  }
}

template <typename Visit>
void for_each_held_cell(Cell* cell, const Visit& visit) {
  const auto visit_value = [&](const Type* type, const Slot* value) {
    for (const std::uint32_t offset : type->ref_offsets)
      if (value[offset].cell && value[offset].cell->count > 0) visit(value[offset].cell);
  };
  const Type* type = cell->type;
  if (type->is(TypeKind::List) && !type->item()->ref_offsets.empty()) {
    auto* list = static_cast<List*>(cell);
    for (std::int64_t i = 0; i < list->length; ++i) visit_value(type->item(), list->item(i));
  } else if (type->is(TypeKind::Map)) {
    auto* map = static_cast<Map*>(cell);
    for (std::int64_t i = 0; i < map->used; ++i) {
      if (!map->is_live(i)) continue;
      visit_value(type->key(), map->key(i));
      visit_value(type->item(), map->value(i));
    }
  } else if (type->is(TypeKind::Struct)) {
    visit_value(type, static_cast<Closure*>(cell)->captures());
  }
}

}  // namespace

Heap::~Heap() {
  for (void* block : blocks_) std::free(block);
  budget_.refund(charged_);
}

bool Heap::is_pooled([[maybe_unused]] std::size_t bytes) {
#ifdef __SANITIZE_ADDRESS__
  return false;
#else
  return bytes <= granule * (size_class_count - 1);
#endif
}

void* Heap::new_block(std::size_t bytes) {
  budget_.charge(bytes, 1, budget_label);
  charged_ += bytes;
  void* block = std::malloc(bytes);
  if (!block) throw std::bad_alloc();
  blocks_.insert(block);
  return block;
}

template <typename Kind>
Kind* Heap::new_cell(const Type* type, std::size_t count, std::size_t item_bytes) {
  // So that the product below cannot overflow.
  if (count > pool_bytes) budget_.check_room(count, item_bytes, budget_label);
  const std::size_t bytes = sizeof(Kind) + count * item_bytes;
  const std::size_t size_class = (bytes + granule - 1) / granule;
  void* memory = nullptr;
  if (!is_pooled(bytes)) {
    memory = new_block(bytes);
  } else if (FreeBlock* block = free_blocks_[size_class]) {
    free_blocks_[size_class] = block->next;
    memory = block;
  } else {
    if (unused_bytes_ < size_class * granule) {
      unused_ = static_cast<char*>(new_block(pool_bytes));
      unused_bytes_ = pool_bytes;
    }
    memory = std::exchange(unused_, unused_ + size_class * granule);
    unused_bytes_ -= size_class * granule;
  }
  ++live_count_;
  auto* cell = new (memory) Kind{};
  cell->count = 1;
  cell->type = type;
  if constexpr (std::is_base_of_v<Sized, Kind>) cell->capacity = static_cast<std::int64_t>(count);
  return cell;
}

Text* Heap::new_text(const Type* type, std::size_t capacity) { return new_cell<Text>(type, capacity, 1); }

List* Heap::new_list(const Type* type, std::size_t capacity) {
  return new_cell<List>(type, capacity, type->item()->width() * sizeof(Slot));
}

Map* Heap::new_map(const Type* type, std::size_t capacity) {
  Map* map = new_cell<Map>(type, capacity, map_entry_bytes(type));
  std::memset(map->buckets(), 0, 2 * capacity * sizeof(std::uint32_t));
  return map;
}

Closure* Heap::new_closure(const Type* captures, std::int64_t function) {
  auto* closure = new_cell<Closure>(captures, captures->width(), sizeof(Slot));
  closure->function = function;
  return closure;
}

Opaque* Heap::new_opaque(const Type* type, std::shared_ptr<const void> content, std::size_t bytes) {
  budget_.charge(bytes, 1, budget_label);
  auto* cell = new_cell<Opaque>(type, 0, 0);
  cell->owner = &(owners_[cell] = {std::move(content), bytes}).content;
  return cell;
}

void Heap::free_husk(Cell* cell) {
  --live_count_;
  const std::size_t bytes = byte_size(cell);
  if (is_pooled(bytes)) {
    FreeBlock*& first = free_blocks_[(bytes + granule - 1) / granule];
    first = new (cell) FreeBlock{first};
    return;
  }
  blocks_.erase(cell);
  std::free(cell);
  budget_.refund(bytes);
  charged_ -= bytes;
}

// A work list, as a script can nest values a million deep.
void Heap::destroy(Cell* cell) {
  while (true) {
    for_each_held_cell(cell, [this](Cell* held) {
      if (--held->count == 0) pending_.push_back(held);
    });
    if (cell->type->is(TypeKind::Opaque)) {
      const auto owner = owners_.extract(cell);
      if (owner.mapped().content.use_count() == 1) budget_.refund(owner.mapped().bytes);
    }
    free_husk(cell);
    if (pending_.empty()) return;
    cell = pending_.back();
    pending_.pop_back();
  }
}

void Heap::take_back(const Loan& loan) noexcept {
  for (const auto& [cell, count] : loan) cell->count = count;
  live_count_ += loan.size();
}

void Heap::freeze(Cell* cell) { freeze(cell, nullptr); }

void Heap::freeze(Cell* cell, Loan* loan) {
  const auto freeze_one = [this, loan](Cell* one) {
    if (loan) loan->emplace_back(one, one->count);
    one->count = 0;
    --live_count_;
    pending_.push_back(one);
  };
  if (cell && cell->count > 0) freeze_one(cell);
  while (!pending_.empty()) {
    Cell* next = pending_.back();
    pending_.pop_back();
    for_each_held_cell(next, freeze_one);
  }
}

}  // namespace pfl
