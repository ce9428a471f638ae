// Breaking things, and their colliders.
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/scene/colliders.h"

namespace pfl {
namespace {

std::optional<Handle> add_collider(RunContext& run, Target object) {
  if (!run.director.can_bear(object.id)) return {};
  const ObjectId collider = add_convex_collider(run.scene, object.id);
  return collider == no_id ? std::nullopt : std::optional(Handle{collider});
}

}  // namespace

void add_destruction(Registry& registry) {
  registry.start_topic("Destruction");
  registry.add({"add_collider(object)",
                "Gives it a `Collider` below it: a convex shape of at most 26 corners around all that is drawn of it, "
                "or none if nothing is. A second call refits the first.",
                R"((scene.add(Prop, sphere(1), name = "ball").add_collider() ?? scene).name)", "ball-convcolonly"},
               [](RunContext& run, Target object) { return add_collider(run, object); });
  registry.having(Effects::ChangesScene, {"add_collider"});
}

}  // namespace pfl
