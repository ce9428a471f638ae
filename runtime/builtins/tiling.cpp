// The search of `std.tiling`, which turns tiles and sockets into numbers and checks them first.
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/tiling/collapse.h"

namespace pfl {
namespace {

using Ints = std::vector<Int>;

/// A `TileSolution`. `direction` is -1 if the cell had no option.
struct Collapsed {
  Ints chosen;
  Int cell = 0, direction = 0, neighbour = 0;
  Ints here, there;
  bool is_certain = false;
};

std::vector<std::size_t> indices_of(const Ints& numbers) { return {numbers.begin(), numbers.end()}; }
Ints ints_of(const std::vector<std::size_t>& indices) { return {indices.begin(), indices.end()}; }

Collapsed collapsed(const TileSolution& solution) {
  if (!solution.clash) return {.chosen = ints_of(solution.chosen)};
  const TileClash& clash = *solution.clash;
  return {.cell = static_cast<Int>(clash.cell),
          .direction = clash.direction ? static_cast<Int>(*clash.direction) : -1,
          .neighbour = static_cast<Int>(clash.neighbour),
          .here = ints_of(clash.here),
          .there = ints_of(clash.there),
          .is_certain = clash.is_certain};
}

}  // namespace

template <>
struct Record<Collapsed> {
  static constexpr const char* name = "_Collapsed";
  static constexpr std::tuple members{Member{"chosen", &Collapsed::chosen},
                                      Member{"cell", &Collapsed::cell},
                                      Member{"direction", &Collapsed::direction},
                                      Member{"neighbour", &Collapsed::neighbour},
                                      Member{"here", &Collapsed::here},
                                      Member{"there", &Collapsed::there},
                                      Member{"is_certain", &Collapsed::is_certain}};
};

void add_tiling(Registry& registry) {
  registry.start_topic("Tiling");
  registry.add({"_check_tiling_room(cells, words)"}, [](Context& context, Int cells, Int words) {
    context.budget().check_room(static_cast<std::size_t>(cells), static_cast<std::size_t>(words) * sizeof(Slot),
                                fmt::format("a tiling of {} cells", cells));
  });
  registry.add({"_collapse(size, wraps, followers, weights, factors_of, factors, cells, allowed, effort, key)"},
               [](Context& context, const Ints& size, const std::vector<bool>& wraps,
                  const std::vector<std::vector<Ints>>& followers, std::vector<double>& weights, const Ints& factors_of,
                  std::vector<std::vector<double>>& factors, const std::vector<Ints>& cells,
                  const std::vector<Ints>& allowed, double effort, Int key) {
                 TilePuzzle puzzle{.weights = std::move(weights),
                                   .factors_of = indices_of(factors_of),
                                   .factors = std::move(factors),
                                   .effort = effort,
                                   .key = static_cast<std::uint64_t>(key)};
                 for (std::size_t axis = 0; axis < 3; ++axis) {
                   puzzle.size[axis] = static_cast<std::size_t>(size[axis]);
                   puzzle.wraps[axis] = wraps[axis];
                   for (const Ints& next : followers[axis]) puzzle.followers[axis].push_back(indices_of(next));
                 }
                 for (std::size_t i = 0; i < cells.size(); ++i)
                   puzzle.restrictions.push_back({indices_of(cells[i]), indices_of(allowed[i])});
                 return collapsed(collapse(puzzle, context.budget()));
               });
  registry.add({"_check_object_room(count)"}, [](RunContext& run, Int count) {
    run.budget().check_objects(run.scene.id_count() + static_cast<std::size_t>(count));
  });
  // `rotate` and `scale` work along the world's axes, but a tile turns in the frame of its map.
  registry.add({"_add_placed(parent, class, name, place)"},
               [](RunContext& run, Target parent, ClassValue kind, std::string_view name, const Mat4& place) {
                 const Instance added = add_object(run, parent, kind.info, name, std::nullopt);
                 run.scene.set_transform(added.id, place);
                 return added;
               });
  registry.having(Effects::ChangesScene, {"_add_placed"});
  registry.needing(Insight::Scale, {"_add_placed"});
}

}  // namespace pfl
