// Which tile of an endless world a run makes.
#include "runtime/builtins/binding.h"
#include "runtime/builtins/run_context.h"
#include "runtime/builtins/topics.h"
#include "runtime/scene/world_tile.h"

namespace pfl {

template <>
struct Record<WorldTile> {
  static constexpr const char* name = "WorldTile";
  static constexpr std::tuple members{Member{"x", &WorldTile::x}, Member{"z", &WorldTile::z},
                                      Member{"size", &WorldTile::size}, Member{"level", &WorldTile::level}};
};

void add_world_tiles(Registry& registry) {
  registry.start_topic("Endless worlds", Effects::None);
  registry.add_type<WorldTile>("WorldTile");
  registry.add({"world_tile()",
                "Under `pfl tiles`, the tile to make: its number along `x` and `z`, its `size` in metres, and its "
                "`level` of detail, which is 0 for the finest. Any other run makes the first.",
                "world_tile()", "WorldTile(x = 0, z = 0, size = 512, level = 0)"},
               [](RunContext& run) { return run.shared.tile ? *run.shared.tile : WorldTile(); });
}

}  // namespace pfl
