#include "runtime/classify/inference.h"

#include "runtime/classify/assembly.h"

namespace pfl {

bool is_all_derived(const Scene& scene) {
  bool has_derived = false;
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    if (scene[id].model != no_id && is_open_to_inference(scene[id])) return false;
    has_derived |= scene[id].is_derived;
  }
  return has_derived;
}

void infer_classes(Scene& scene, const Catalog& catalog, const MaterialHints& hints) {
  if (is_all_derived(scene)) return;
  const classify::Classes classes(catalog, scene.vocabulary());
  const classify::Naming naming =
      read_names(scene, classes, Lexicon(catalog, scene.vocabulary()), hints, classify::Lengths::Metres);

  // A forest is not worth the memory of its leaves.
  constexpr std::size_t most_triangles = 5'000'000;
  classify::Survey survey(scene, naming, classes, 1, {shown_by_size(scene, naming), most_triangles});
  look_around(survey);

  classify::Reading reading(survey, naming, classes);
  read_structure(reading);
  find_ceilings(reading);
  find_parapets(reading);
  find_awnings(reading);
  find_chimneys(reading);
  attach_details(reading);
  find_things(reading);

  const classify::ElementObjects objects = make_objects(scene, reading);
  group_rooms_and_buildings(scene, reading, objects);
  describe_objects(scene, reading, objects);
}

}  // namespace pfl
