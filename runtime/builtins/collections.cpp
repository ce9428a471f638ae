// The core of lists and maps. What takes a function, and much else, is in stdlib/prelude/lists.pfl.
#include <algorithm>
#include <numeric>

#include "runtime/builtins/binding.h"
#include "runtime/builtins/topics.h"
#include "runtime/value/comparison.h"
#include "runtime/value/formatting.h"

namespace pfl {
namespace {

using Key = Any<0>;
using Value = Any<1>;

template <typename Part>
std::vector<Part> parts_of(Map* map, const Type* type, Slot* (Map::*part)(std::int64_t)) {
  std::vector<Part> parts;
  for (Int i = 0; i < map->used; ++i)
    if (map->is_live(i)) parts.push_back({type, (map->*part)(i)});
  return parts;
}

Slot* found_or_fail(Context& context, Slot* value, Key key) {
  if (value) return value;
  throw Error(fmt::format("the map has no key {}", describe_value(context, key.type, key.slots)),
              "`map.get(key) ?? fallback` allows for a missing key");
}

void add_lists(Registry& registry) {
  registry.start_topic("Lists");
  registry.add_intrinsic<Int(List*)>({"len(items)", "The number of items.", "len([4, 5])", "2"}, Intrinsic::Length);
  registry.add_intrinsic<void(List*&, Any<>)>(
      {"push(items, item)", "Appends.", "var xs = [1]; xs.push(2); print(xs);", "[1, 2]"}, Intrinsic::Push);
  registry.add_intrinsic<Any<>(List*&)>(
      {"pop(items)", "Removes the last item and gives it.", "var xs = [1, 2]; print(xs.pop());", "2"}, Intrinsic::Pop);
  registry.add({"sorted_order(keys)", "The indices that would sort the list. Equal keys keep their order.",
                R"(sorted_order(["b", "c", "a"]))", "[2, 0, 1]"},
               [](Context& context, List* keys) {
                 std::vector<Int> order(static_cast<std::size_t>(keys->length));
                 std::iota(order.begin(), order.end(), 0);
                 std::ranges::stable_sort(order, [&](Int a, Int b) {
                   context.budget().poll();
                   return compare_values(context, keys->type->item(), keys->item(a), keys->item(b)) < 0;
                 });
                 return order;
               });
  registry.add({"$append_items(items, more)"},
               [](List*& items, List* more, Context& context) { append_items(context.heap(), items, more); });
}

void add_maps(Registry& registry) {
  registry.start_topic("Maps");
  registry.add_intrinsic<Int(Map*)>({"len(map)", "The number of entries.", R"(len(["a": 1]))", "1"}, Intrinsic::Length);
  registry.add({"get(map, key)", "The value, or `none`.", R"(["a": 1].get("b") ?? 0)", "0"},
               [](Context& context, Map* map, Key key) {
                 const Slot* value = find_in_map(context, map, key.slots);
                 return value ? std::optional(Value{map->type->item(), value}) : std::nullopt;
               });
  registry.add({"contains(map, key)", "Whether it has the key.", R"(["a": 1].contains("a"))", "true"},
               [](Context& context, Map* map, Key key) { return find_in_map(context, map, key.slots) != nullptr; });
  registry.add({"remove(map, key)", "Removes the entry, and tells whether there was one.",
                R"(var m = ["a": 1]; m.remove("a"); print(m);)", "[:]"},
               [](Map*& map, Key key, Context& context) { return remove_from_map(context, map, key.slots); });
  registry.add({"keys(map)", "In the order they were added.", R"(["b": 1, "a": 2].keys())", R"(["b", "a"])"},
               [](Map* map) { return parts_of<Key>(map, map->type->key(), &Map::key); });
  registry.add({"values(map)", "In the same order.", R"(["b": 1, "a": 2].values())", "[1, 2]"},
               [](Map* map) { return parts_of<Value>(map, map->type->item(), &Map::value); });

  registry.add({"$new_map()"},
               [](Context& context, const NativeCall& call) { return context.heap().new_map(call.result, 0); });
  registry.add({"$map_at(map, key)"}, [](Context& context, Map* map, Key key) {
    return Value{map->type->item(), found_or_fail(context, find_in_map(context, map, key.slots), key)};
  });
  registry.add({"$map_put(map, key, value)"}, [](Map*& map, Key key, Value value, Context& context) {
    put_in_map(context, map, key.slots, value.slots);
  });
  // Moves the value out, so that it can be changed in place before it is put back.
  registry.add({"$map_take(map, key)"}, [](Map*& map, Key key, Context& context) {
    Slot* value = found_or_fail(context, find_to_change(context, map, key.slots), key);
    return Written{[value](const Type* type, Slot* result) {
      std::copy_n(value, type->width(), result);
      std::fill_n(value, type->width(), Slot{});
    }};
  });
}

}  // namespace

void add_collections(Registry& registry) {
  add_lists(registry);
  add_maps(registry);
}

}  // namespace pfl
