// The flat patches of an object's mesh, and boxes, for scripts that put something on a face.
#include <algorithm>

#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/flat_patches.h"
#include "runtime/scene/looks.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace {

/// The language's `FlatPatch`.
struct PatchValue {
  Vec3 center, normal, right, up;
  Vec2 size;
  double area;
  std::string material_name;
  bool is_see_through;
};

}  // namespace

template <>
struct Record<PatchValue> {
  using P = PatchValue;
  static constexpr const char* name = "FlatPatch";
  static constexpr std::tuple members{Member{"center", &P::center},
                                      Member{"normal", &P::normal},
                                      Member{"right", &P::right},
                                      Member{"up", &P::up},
                                      Member{"size", &P::size},
                                      Member{"area", &P::area},
                                      Member{"material_name", &P::material_name},
                                      Member{"is_see_through", &P::is_see_through}};
};

namespace {

/// Meshes in world space, as one.
class Sheet {
 public:
  void add(const Mesh& mesh, const Mat4& frame, MaterialId material) {
    append_mesh(mesh_, mesh, frame);
    materials_.resize(mesh_.triangles.size(), material);
  }

  void move_patches_to(std::vector<PatchValue>& values, const Scene& scene) {
    for (const FlatPatch& patch : flat_patches(mesh_, scene.budget())) {
      const Material& material = scene.material(materials_[patch.largest_triangle]);
      values.push_back({patch.center, patch.normal, patch.right, patch.up, patch.size, patch.area, material.name,
                        is_see_through(material)});
    }
    *this = {};
  }

 private:
  Mesh mesh_;
  std::vector<MaterialId> materials_;
};

std::vector<PatchValue> patches_of(Target object, bool across_materials) {
  std::vector<PatchValue> values;
  const Scene& scene = object.scene;
  Sheet sheet;
  std::size_t visits = 0;
  visit_own_meshes(scene, object.id, scene.world_transform(object.id), [&](const Mesh& mesh, const Mat4& frame) {
    const std::vector<Surface>& surfaces = scene.model(object->model).surfaces;
    sheet.add(mesh, frame, surfaces[visits++ % surfaces.size()].material);
    if (!across_materials || visits % surfaces.size() == 0) sheet.move_patches_to(values, scene);
  });
  std::ranges::stable_sort(values, std::greater{}, &PatchValue::area);
  return values;
}

}  // namespace

void add_patches(Registry& registry) {
  registry.start_topic("Space");
  registry.add(
      {"Bounds(min, max)", "The box between two corners.", "Bounds(vec3(0), vec3(2, 4, 6)).center()", "vec3(1, 2, 3)"},
      [](const Vec3& min, const Vec3& max) { return Bounds{glm::min(min, max), glm::max(min, max)}; });
  registry.add_type<PatchValue>("FlatPatch");
  registry.add(
      {"flat_patches(object, across_materials = false)",
       "The flat stretches of its own triangles in world space, the largest first. A `FlatPatch` has `center`, "
       "`normal`, `right`, `up`, `size`, `area`, `material_name` and `is_see_through`.",
       "scene.add(Wall, box(4, 3, 1)).flat_patches()[0].size", "vec2(4, 3)"},
      [](Target object, bool across_materials) { return patches_of(object, across_materials); });
  registry.needing(Insight::Scale, {"flat_patches"});
}

}  // namespace pfl
