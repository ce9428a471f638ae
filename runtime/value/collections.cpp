#include "runtime/value/collections.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/base/text.h"
#include "runtime/value/comparison.h"

namespace pfl {
namespace {

/// Doubling keeps appending linear. A plain copy gets no spare room.
std::size_t grown_capacity(std::int64_t used, std::int64_t extra) {
  return static_cast<std::size_t>(extra == 0 ? used : std::max({used + extra, 2 * used, std::int64_t{4}}));
}

void copy_items(List* from, List* to) {
  const Type* item = from->type->item();
  for (std::int64_t i = 0; i < from->length; ++i) copy_value(item, from->item(i), to->item(to->length + i));
  to->length += from->length;
}

/// Never 0, which marks a removed entry.
std::int64_t entry_hash(Context& context, Map* map, const Slot* key) {
  return static_cast<std::int64_t>(hash_value(context, map->type->key(), key) | 1U);
}

/// Visits the buckets where an entry of that hash can be, up to the first empty one, which it returns. A bucket holds
/// an entry's index plus 1.
template <typename Accept>
std::uint32_t* probe(Map* map, std::int64_t hash, const Accept& accept) {
  const auto mask = static_cast<std::size_t>(2 * map->capacity - 1);
  for (std::size_t i = static_cast<std::size_t>(hash) >> 1U;; ++i) {
    std::uint32_t* bucket = map->buckets() + (i & mask);
    if (*bucket == 0 || accept(*bucket - 1)) return bucket;
  }
}

/// The index, or -1.
std::int64_t find_entry(Context& context, Map* map, const Slot* key, std::int64_t hash) {
  if (map->length == 0) return -1;
  const std::uint32_t* bucket = probe(map, hash, [&](std::int64_t index) {
    return map->entry(index)->integer == hash && compare_values(context, map->type->key(), map->key(index), key) == 0;
  });
  return std::int64_t{*bucket} - 1;
}

void add_entry(Map* map, std::int64_t hash, const Slot* key, const Slot* value) {
  const std::int64_t index = map->used++;
  ++map->length;
  map->entry(index)->integer = hash;
  copy_value(map->type->key(), key, map->key(index));
  copy_value(map->type->item(), value, map->value(index));
  *probe(map, hash, [](std::int64_t) { return false; }) = static_cast<std::uint32_t>(index + 1);
}

void make_writable(Heap& heap, Map*& map, std::int64_t extra) {
  if (map->count == 1 && map->used + extra <= map->capacity) return;
  Map* copy = heap.new_map(map->type, map_capacity(map->length, extra));
  for (std::int64_t i = 0; i < map->used; ++i)
    if (map->is_live(i)) add_entry(copy, map->entry(i)->integer, map->key(i), map->value(i));
  heap.release(std::exchange(map, copy));
}

}  // namespace

std::size_t map_capacity(std::int64_t length, std::int64_t extra) {
  constexpr std::size_t most = std::size_t{1} << 30U;
  if (static_cast<std::size_t>(length + extra) > most) fail("a map cannot have more than 2^30 entries");
  return std::min(std::bit_ceil(grown_capacity(length, extra)), most);
}

Text* make_text(Heap& heap, const Type* type, std::string_view utf8) {
  Text* text = heap.new_text(type, utf8.size());
  utf8.copy(text->bytes(), utf8.size());
  text->size = static_cast<std::int64_t>(utf8.size());
  text->length = static_cast<std::int64_t>(count_characters(utf8));
  return text;
}

void append_text(Heap& heap, Text*& text, Text* more) {
  const auto append = [](Text* to, Text* from) {
    from->view().copy(to->bytes() + to->size, std::string_view::npos);
    to->size += from->size;
    to->length += from->length;
  };
  if (text->count == 1 && text->size + more->size <= text->capacity) {
    append(text, more);
    return;
  }
  Text* larger = heap.new_text(text->type, grown_capacity(text->size, more->size));
  append(larger, text);
  append(larger, more);
  heap.release(std::exchange(text, larger));
}

List* writable_list(Heap& heap, List* list, std::int64_t extra) {
  if (list->count == 1 && list->length + extra <= list->capacity) return list;
  List* copy = heap.new_list(list->type, grown_capacity(list->length, extra));
  if (list->count == 1) {
    std::copy(list->item(0), list->item(list->length), copy->item(0));
    copy->length = list->length;
    heap.free_husk(list);
  } else {
    copy_items(list, copy);
    heap.release(list);
  }
  return copy;
}

void append_items(Heap& heap, List*& list, List* more) {
  if (more->length == 0) return;
  list = writable_list(heap, list, more->length);
  copy_items(more, list);
}

void fail_index(std::int64_t index, std::int64_t length, std::string_view collection, std::string_view noun) {
  throw Error(fmt::format("index {} is out of range: the {} has {}", index, collection,
                          counted(static_cast<std::size_t>(length), noun)),
              length > 0 ? fmt::format("an index runs from 0 to {}", length - 1) : "");
}

Slot* find_in_map(Context& context, Map* map, const Slot* key) {
  const std::int64_t index = find_entry(context, map, key, entry_hash(context, map, key));
  return index < 0 ? nullptr : map->value(index);
}

Slot* find_to_change(Context& context, Map*& map, const Slot* key) {
  make_writable(context.heap(), map, 0);
  return find_in_map(context, map, key);
}

void put_in_map(Context& context, Map*& map, const Slot* key, const Slot* value) {
  make_writable(context.heap(), map, 0);
  const std::int64_t hash = entry_hash(context, map, key);
  if (const std::int64_t index = find_entry(context, map, key, hash); index >= 0) {
    context.heap().release_value(map->type->item(), map->value(index));
    copy_value(map->type->item(), value, map->value(index));
    return;
  }
  make_writable(context.heap(), map, 1);
  add_entry(map, hash, key, value);
}

bool remove_from_map(Context& context, Map*& map, const Slot* key) {
  make_writable(context.heap(), map, 0);
  const std::int64_t index = find_entry(context, map, key, entry_hash(context, map, key));
  if (index < 0) return false;
  context.heap().release_value(map->type->key(), map->key(index));
  context.heap().release_value(map->type->item(), map->value(index));
  map->entry(index)->integer = 0;
  --map->length;
  return true;
}

}  // namespace pfl
