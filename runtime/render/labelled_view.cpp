#include "runtime/render/labelled_view.h"

#include "runtime/scene/class_names.h"

namespace pfl {

std::vector<ObjectId> whole_things(const Scene& scene) {
  std::vector<ObjectId> things(scene.id_count(), Scene::root);
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    const Object& object = scene[id];
    const bool is_piece = is_standard(scene, id, {"Component"});
    const ObjectId outer = things[object.parent];
    const bool has_holder = outer != Scene::root && scene[outer].class_id != object_class;
    things[id] = has_holder && (is_piece || object.class_id == object_class) ? outer : id;
    if (is_piece && object.group != no_id) things[id] = object.group;
  }
  return things;
}

}  // namespace pfl
