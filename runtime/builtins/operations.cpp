// The operations of grammars on a shape and its scope.
#include "runtime/builtins/generator_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/form_flats.h"

namespace pfl {

void add_operations(Registry& registry) {
  registry.start_topic("Operations", Effects::None);
  registry.add({"extrude(scope, height)", "Raises a flat shape to a solid, along its normal.",
                "grammar G() { A -> extrude(2) Prop; } print(scene.spawn(G(), on = rect(1, 3)).volume);", "6"},
               [](EditedScope scope, double height) { scope.piece.form = extruded(scope.piece.form, height); });
}

}  // namespace pfl
