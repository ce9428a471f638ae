// Values on the heap, as generated code reads them. Each cell is followed by its content.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/value/type.h"

namespace pfl {

struct Cell;

union Slot {
  std::int64_t integer;
  double real;
  Cell* cell;
};

struct Cell {
  /// References to it. It may be changed in place while that is 1. A count of 0 marks it frozen: never changed, counted
  /// or freed, so that any number of threads can share it.
  std::int64_t count;
  const Type* type;
};

/// `len` reads strings, lists and maps alike.
struct Sized : Cell {
  std::int64_t length;
  std::int64_t capacity;
};

/// Well-formed UTF-8. `length` counts characters, and `capacity` bytes.
struct Text : Sized {
  std::int64_t size;

  char* bytes() { return reinterpret_cast<char*>(this + 1); }
  std::string_view view() { return {bytes(), static_cast<std::size_t>(size)}; }
};

struct List : Sized {
  Slot* item(std::int64_t index) {
    return reinterpret_cast<Slot*>(this + 1) + static_cast<std::size_t>(index) * type->item()->width();
  }
};

/// `capacity` entries in order of insertion, each a hash, a key and a value; then twice as many 32-bit buckets.
struct Map : Sized {
  /// Entries written, with those since removed, whose hash is 0.
  std::int64_t used;

  std::size_t entry_width() const { return 1 + type->key()->width() + type->item()->width(); }
  Slot* entry(std::int64_t index) {
    return reinterpret_cast<Slot*>(this + 1) + static_cast<std::size_t>(index) * entry_width();
  }
  bool is_live(std::int64_t index) { return entry(index)->integer != 0; }
  Slot* key(std::int64_t index) { return entry(index) + 1; }
  Slot* value(std::int64_t index) { return key(index) + type->key()->width(); }
  std::uint32_t* buckets() { return reinterpret_cast<std::uint32_t*>(entry(capacity)); }
};

/// Its `type` is a struct of what it captured.
struct Closure : Cell {
  std::int64_t function;

  Slot* captures() { return reinterpret_cast<Slot*>(this + 1); }
};

/// `owner` is a `std::shared_ptr<const void>` that the heap keeps.
struct Opaque : Cell {
  const void* owner;
};

/// The compiler knows the kind of every cell, so this does not check it.
template <typename Kind>
Kind* cell_in(const Slot& slot) {
  return static_cast<Kind*>(slot.cell);
}

inline void retain(Cell* cell) {
  if (cell && cell->count > 0) ++cell->count;
}

/// Whether that was the last, so that the cell must be destroyed.
inline bool drop_reference(Cell* cell) {
  if (!cell || cell->count == 0) return false;
  return --cell->count == 0;
}

/// Copies a value, as a new reference to what it holds.
inline void copy_value(const Type* type, const Slot* from, Slot* to) {
  for (std::size_t i = 0; i < type->width(); ++i) to[i] = from[i];
  for (const std::uint32_t offset : type->ref_offsets) retain(to[offset].cell);
}

}  // namespace pfl
