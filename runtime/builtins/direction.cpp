// How the calls of filters and the loops over objects reach the director, and how strengths reach scripts.
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/math/transform.h"

namespace pfl {

void add_direction(Registry& registry) {
  registry.start_topic("Art direction", Effects::None);
  registry.add({"strength(object)",
                "How strongly a [map](maps.md#strengths) wants the running filter to act on the object. A filter that "
                "asks is left to apply that by itself.",
                "strength(scene)", "1"},
               [](RunContext& run, Target object) { return run.director.strength(object.id); });
  registry.add(
      {"mask_at(object, point)",
       "From 0 to 1: how far a map's [masks](maps.md#masks) let the running filter act at a point on or near the "
       "object. `paint` and scattering ask by themselves.",
       "scene.mask_at(vec3(0))", "1"},
      [](RunContext& run, Target object, const Vec3& point) {
        if (!is_finite(point)) fail("`point` is not finite");
        return run.director.masks(object.id).near(run.scene, object.id, point);
      });
  registry.add({"$amount(given)"}, [](RunContext& run, double given) { return given * run.director.amount_factor(); });
  registry.add({"$is_amount_as_written()"}, [](RunContext& run) { return !run.director.has_scaled_arguments(); });

  registry.add({"$enter(name, target)"}, [](RunContext& run, Int name, Handle target) {
    run.director.enter(static_cast<std::uint64_t>(name), target.id);
  });
  registry.add({"$leave()"}, [](RunContext& run) { run.director.leave(); });
  // False for an object that was removed before its turn.
  registry.add({"$visit(object)"}, [](RunContext& run, const NativeCall& call, Handle object) {
    run.director.visit(object.id, !is_any_object(call.parameters[0]), false);
    return !run.scene[object.id].is_removed;
  });
  registry.add({"$revisit(object)"}, [](RunContext& run, const NativeCall& call, Handle object) {
    run.director.visit(object.id, !is_any_object(call.parameters[0]), true);
  });
}

}  // namespace pfl
