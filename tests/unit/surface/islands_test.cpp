#include "runtime/surface/islands.h"

#include <catch2/catch.hpp>

#include "runtime/scene/subset.h"

namespace pfl {
namespace {

TEST_CASE("an island that is kept keeps its baked texture coordinates") {
  Budget budget;
  Scene scene(budget);
  Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {5, 0, 0}, {6, 0, 0}, {5, 1, 0}},
            .triangles = {{0, 1, 2}, {3, 4, 5}}};
  Subset baked{.source = std::make_shared<MadeGeometry>(std::move(mesh)), .triangles = {0, 1}};
  for (const float u : {0.0F, 0.125F, 0.25F, 0.5F, 0.75F, 1.0F}) baked.corners.push_back({.uv = {u, 0}});
  const Surface surface{scene.intern(std::move(baked)), Scene::default_material};
  const ObjectId id = scene.add(Scene::root, {.model = scene.intern(Model{.surfaces = {surface}})});

  keep_islands(scene, id, {false, true});

  const Mesh& kept = scene.model(scene[id].model).surfaces[0].geometry->mesh();
  CHECK(kept.uvs == std::vector<glm::vec2>{{0.5, 0}, {0.75, 0}, {1, 0}});
}

}  // namespace
}  // namespace pfl
