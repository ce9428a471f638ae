// Strings, lists and maps, copied on write. A function that takes a cell to change takes over the caller's reference,
// and gives back one to a cell that may be another.
#pragma once

#include "runtime/value/context.h"

namespace pfl {

Text* make_text(Heap& heap, const Type* type, std::string_view utf8);
void append_text(Heap& heap, Text*& text, Text* more);

/// A list that nothing else refers to, with room for `extra` more items.
List* writable_list(Heap& heap, List* list, std::int64_t extra);
void append_items(Heap& heap, List*& list, List* more);
[[noreturn]] void fail_index(std::int64_t index, std::int64_t length, std::string_view collection,
                             std::string_view noun);

/// The room to give a map of that length for `extra` more entries. Throws past the limit that its buckets can count.
std::size_t map_capacity(std::int64_t length, std::int64_t extra);
/// The value's slots, or null.
Slot* find_in_map(Context& context, Map* map, const Slot* key);
/// The same, in a map that nothing else refers to.
Slot* find_to_change(Context& context, Map*& map, const Slot* key);
/// Copies the key and the value. A key that is there keeps its place in the order.
void put_in_map(Context& context, Map*& map, const Slot* key, const Slot* value);
bool remove_from_map(Context& context, Map*& map, const Slot* key);

}  // namespace pfl
