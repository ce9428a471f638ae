#include "runtime/scene/finish.h"

#include "runtime/io/gltf/geometry.h"
#include "runtime/io/gltf/primitive.h"
#include "runtime/io/mask_files.h"
#include "runtime/scene/coats.h"
#include "runtime/scene/overlay.h"
#include "runtime/scene/parts.h"
#include "runtime/scene/variants.h"
#include "tests/unit/io/fixture.h"

namespace pfl::test {
namespace {

using Numbers = std::vector<double>;

/// The nodes `a` and `b` show one square, as a strip of two triangles, with colours and two sets of UVs.
Json square_file(std::string_view material = R"({"name": "plain"})") {
  Json file = triangle_file(R"({"scenes": [{"nodes": [0, 1]}], "textures": [{"source": 0}],
    "nodes": [{"name": "a", "mesh": 0}, {"name": "b", "mesh": 0}],
    "meshes": [{"primitives": [{"mode": 5, "material": 0}]}]})");
  file.edit("materials").push(json(material));
  file.edit("images").push(Json::Object{{"uri", encode_data_uri("image/png", png("old"))}});
  const auto add = [&](std::string_view name, std::initializer_list<float> numbers) {
    const std::string accessor =
        fmt::format(R"({{"componentType": 5126, "count": 4, "type": "VEC{}"}})", numbers.size() / 4);
    const std::uint32_t index = add_accessor(file, bytes_of(numbers), accessor);
    first(first(file, "meshes"), "primitives").edit("attributes").set(name, index);
  };
  add("POSITION", {0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0});
  add("NORMAL", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1});
  add("COLOR_0", {1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0});
  add("TEXCOORD_0", {10, 0, 11, 0, 12, 0, 13, 0});
  add("TEXCOORD_1", {20, 0, 21, 0, 22, 0, 23, 0});
  return file;
}

std::shared_ptr<const StoredImage> image(std::string_view name) {
  return std::make_shared<const StoredImage>(std::string(name), png(name));
}

Material with_maps(Material material, Maps maps) {
  material.maps = std::make_shared<const Maps>(std::move(maps));
  return material;
}

/// Each triangle gets an island of its own, on which u grows with y, and v with x.
Finish finish_of(Scene& scene, std::string_view name, std::vector<std::uint32_t> triangles,
                 std::optional<double> lift = {}) {
  const Surface& surface = surface_of(scene, name);
  const Mesh& mesh = surface.geometry->mesh();
  const Material material = with_maps(lift ? Material() : scene.material(surface.material),
                                      {.color = image("atlas"), .is_atlas = true, .is_overlay = lift.has_value()});
  Finish finish{.triangles = std::move(triangles), .material = scene.intern(material), .overlay_lift = lift};
  for (const std::uint32_t triangle : finish.triangles)
    for (const std::uint32_t vertex : mesh.triangles[triangle])
      finish.uvs.emplace_back(mesh.positions[vertex].y / 4 + triangle / 2.0, mesh.positions[vertex].x / 4);
  return finish;
}

void bake(Scene& scene, std::string_view name, std::vector<std::uint32_t> triangles, std::optional<double> lift = {}) {
  refinish(scene, named(scene, name), std::vector{finish_of(scene, name, std::move(triangles), lift)});
}

const gltf::FileGeometry& stored(const Scene& scene, std::string_view name, std::size_t surface = 0) {
  const Model& model = scene.model(scene[named(scene, name)].model);
  return dynamic_cast<const gltf::FileGeometry&>(shown_by(*model.surfaces.at(surface).geometry));
}

/// One number of each vertex, or nothing.
Numbers column(const gltf::FileGeometry& geometry, std::string_view attribute, int axis = 0) {
  const auto values = gltf::PrimitiveReader(geometry.file(), geometry.primitive()).attribute(attribute);
  Numbers numbers(values ? values->count() : 0);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = values->at(i)[axis];
  return numbers;
}

const Json& material_entry(const gltf::FileGeometry& geometry) {
  return geometry.file().entry("materials", geometry.primitive().size("material"));
}

TEST_CASE_METHOD(Workshop, "materials with equal maps are one, and each image is saved once") {
  Scene scene = load(square_file());
  const auto tiled = [&](double tile) {
    return scene.intern(with_maps({}, {.color = image("bricks"), .tile = Vec2(tile)}));
  };
  CHECK(tiled(2) == tiled(2));
  CHECK(tiled(2) != tiled(4));
  CHECK(details_of(scene.material(tiled(4))).color->place({2, 1}) == glm::vec2(0.5, 0.25));
  apply_coats(scene, std::vector<Coat>{{tiled(2), {{named(scene, "a"), 0}}}, {tiled(4), {{named(scene, "b"), 0}}}});

  CHECK(saved(scene)["images"].items().size() == 2);
  const Scene again = reloaded(scene);
  const MaterialDetails details = details_of(again.material(surface_of(again, "b").material));
  CHECK(details.color->image == png("bricks"));
  CHECK(details.color->place({2, 1}) == glm::vec2(0.5, 0.25));

  save(scene, "out.obj");
  CHECK_THAT(read("out.mtl"), Catch::Contains("map_Kd out_bricks"));
  CHECK_THAT(read("out.obj"), Catch::Contains("vt 5.5 1\n") && Catch::Contains("vt 2.75 1\n"));
}

TEST_CASE_METHOD(Workshop, "a finish splits vertices, keeps the lightmap and changes one object") {
  Scene scene = load(square_file());
  bake(scene, "a", {0, 1});
  const Scene again = reloaded(scene);
  const gltf::FileGeometry& baked = stored(again, "a");
  CHECK(column(baked, "TEXCOORD_1") == Numbers{20, 21, 21, 22, 22, 23});
  CHECK(baked.mesh().uvs == mesh_of(scene, "a").uvs);
  CHECK(column(baked, "TANGENT", 1) == Numbers(6, 1));
  CHECK(column(baked, "TANGENT", 3) == Numbers(6, 1));
  CHECK(column(baked, "COLOR_0").empty());
  CHECK(column(baked, "TEXCOORD_2").empty());
  CHECK(mesh_area(baked.mesh()) == 1);
  CHECK(column(stored(again, "b"), "TEXCOORD_0") == Numbers{10, 11, 12, 13});
}

TEST_CASE_METHOD(Workshop, "triangles that no finish lists keep their look") {
  Scene scene = load(square_file());
  bake(scene, "a", {1});
  const Scene again = reloaded(scene);
  CHECK(column(stored(again, "a", 0), "TEXCOORD_0") == Numbers{10, 11, 12});
  CHECK(stored(again, "a", 0).primitive().size("material") == 0);
  CHECK(column(stored(again, "a", 1), "TEXCOORD_1") == Numbers{21, 22, 23});
}

TEST_CASE_METHOD(Workshop, "textures that were not baked read the old UVs from a further set") {
  Scene scene = load(square_file(R"({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 0, "texCoord": 1},
    "extensions": {"KHR_materials_transmission": {"transmissionTexture": {"index": 0}}}})"));
  bake(scene, "a", {0, 1});
  const Surface& surface = surface_of(scene, "a");
  const MaterialDetails details = details_of(scene.material(surface.material));
  CHECK_FALSE(details.normal);
  CHECK(further_uvs(*surface.geometry, details.transmission_map->uv_set).at(5).x == 13);

  const Scene again = reloaded(scene);
  const Json& material = material_entry(stored(again, "a"));
  CHECK_FALSE(material.has("normalTexture"));
  CHECK(material["occlusionTexture"].size("texCoord") == 1);
  CHECK(material["extensions"]["KHR_materials_transmission"]["transmissionTexture"].size("texCoord") == 2);
  CHECK(column(stored(again, "a"), "TEXCOORD_2") == Numbers{10, 11, 11, 12, 12, 13});
}

TEST_CASE_METHOD(Workshop, "refinished parts stay parts of their host") {
  Scene scene = load(square_file());
  divide(scene, named(scene, "a"),
         std::vector<PartPlan>{{"p", object_class, {{0, {0}}}}, {"q", object_class, {{0, {1}}}}});
  bake(scene, "p", {0});
  const bool is_both = GENERATE(false, true);
  if (is_both) bake(scene, "q", {0});
  bake(scene, "q", {0}, 0.25);

  const Json file = saved(scene);
  CHECK(file["nodes"].items().size() == 2);
  const Json& mesh = file["meshes"].items()[file["nodes"].items()[0].size("mesh")];
  CHECK(mesh["primitives"].items().size() == (is_both ? 2 : 3));
  const Scene again = reloaded(scene);
  CHECK(warnings.empty());
  for (const char* name : {"p", "q"}) {
    CHECK(again[named(again, name)].kind == ObjectKind::Part);
    CHECK(mesh_of(again, name).positions == mesh_of(scene, name).positions);
    CHECK(mesh_of(again, name).uvs == mesh_of(scene, name).uvs);
  }
}

TEST_CASE_METHOD(Workshop, "an overlay is lifted by metres in the world, and is no surface in a later run") {
  Json file = square_file();
  first(file, "nodes").set("scale", Json::Array{10, 10, 0.5});
  Scene scene = load(file);
  bake(scene, "a", {0}, 0.25);
  Scene again = reloaded(scene);
  CHECK(stored(again, "a", 0).primitive().size("mode") == 5);
  CHECK(column(stored(again, "a", 1), "POSITION", 2) == Numbers(3, 0.5));
  CHECK(material_entry(stored(again, "a", 1)).text("alphaMode") == "BLEND");
  CHECK(own_coats(again, named(again, "a")).size() == 1);
  CHECK(bounds_in_frame(again, named(again, "a"), Mat4(1)).max.z == 0);

  bake(again, "a", {0, 1});
  save(again, "third.glb");
  const Scene third = open("third.glb");
  CHECK(column(stored(third, "a", 1), "POSITION", 2) == Numbers(3, 0.5));
}

TEST_CASE_METHOD(Workshop, "an overlay can cover a piece of a triangle") {
  Scene scene = load(square_file());
  Finish finish = finish_of(scene, "a", {0}, 0.25);
  finish.corners = {{0, 0}, {0.5, 0}, {0, 0.5}};
  refinish(scene, named(scene, "a"), std::vector{finish});
  const Scene again = reloaded(scene);
  CHECK(mesh_area(stored(again, "a", 1).mesh()) == 0.125);
  CHECK_THAT(column(stored(again, "a", 1), "TEXCOORD_1"), Catch::UnorderedEquals(Numbers{20, 20.5, 21}));
}

TEST_CASE_METHOD(Workshop, "a skinned and morphed mesh still bends when refinished") {
  Json file = square_file();
  const auto add = [&](const std::string& bytes, int component, int width) {
    return add_accessor(file, bytes,
                        fmt::format(R"({{"componentType": {}, "count": 4, "type": "VEC{}"}})", component, width));
  };
  const std::uint32_t joints = add(std::string(16, '\0'), 5121, 4);
  const std::uint32_t weights = add(bytes_of<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}), 5126, 4);
  const std::uint32_t offsets = add(bytes_of<float>({0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0}), 5126, 3);
  Json& primitive = first(first(file, "meshes"), "primitives");
  primitive.edit("attributes").set("JOINTS_0", joints);
  primitive.edit("attributes").set("WEIGHTS_0", weights);
  primitive.edit("targets").push(Json::Object{{"POSITION", offsets}});
  file.set("skins", json(R"([{"joints": [1]}])"));
  file.set("nodes", json(R"([{"name": "a", "mesh": 0, "skin": 0}, {"name": "joint", "scale": [2, 2, 2]}])"));
  Scene scene = load(file);
  refinish(scene, named(scene, "a"), std::vector{finish_of(scene, "a", {0, 1}), finish_of(scene, "a", {0}, 0.5)});

  const Scene again = reloaded(scene);
  const gltf::FileGeometry& baked = stored(again, "a");
  CHECK(baked.posed_by() == 0);
  CHECK(baked.mesh().positions == mesh_of(scene, "a").positions);
  CHECK(column(baked, "WEIGHTS_0") == Numbers(6, 1));
  CHECK(gltf::read_accessor(baked.file(), baked.primitive()["targets"].items()[0].size("POSITION")).at(4).x == 2);
  CHECK(stored(again, "a", 1).primitive().has("targets"));
  CHECK(stored(again, "a", 1).mesh().positions[0] == Vec3(0, 2, 0.5));
}

TEST_CASE_METHOD(Workshop, "variants join those of the file, and an unbaked one reads the old UVs") {
  Json file = square_file(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  file.edit("materials").push(json(R"({"name": "blue", "normalTexture": {"index": 0}})"));
  file.set("extensions", json(R"({"KHR_materials_variants": {"variants": [{"name": "blue"}]}})"));
  first(first(file, "meshes"), "primitives")
      .set("extensions", json(R"({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}})"));
  Scene scene = load(file);
  Finish finish = finish_of(scene, "a", {0, 1});
  finish.material = scene.intern(with_variants(
      {{"old", scene.material(finish.material)}, {"original", scene.material(surface_of(scene, "a").material)}}));
  refinish(scene, named(scene, "a"), std::vector{finish});

  const Scene again = reloaded(scene);
  const gltf::FileGeometry& baked = stored(again, "a");
  CHECK(baked.file().json["extensions"]["KHR_materials_variants"]["variants"] ==
        json(R"([{"name": "blue"}, {"name": "old"}, {"name": "original"}])"));
  const auto mappings = baked.primitive()["extensions"]["KHR_materials_variants"]["mappings"].items();
  REQUIRE(mappings.size() == 3);
  const auto details = [&](std::size_t i) { return baked.file().material_details(mappings[i].size("material")); };
  CHECK(details(0).normal->uv_set == 2);
  CHECK(mappings[1]["material"] == baked.primitive()["material"]);
  CHECK(details(2).color->uv_set == 2);
  CHECK(column(baked, "TEXCOORD_2").size() == 6);
  CHECK(column(baked, "TANGENT").empty());
}

TEST_CASE_METHOD(Workshop, "the files of masks have safe and different names") {
  Scene scene = load(square_file());
  const auto masked = [&](std::string_view name) {
    return scene.intern(with_maps({.name = std::string(name)}, {.masks = {image("moss")}}));
  };
  apply_coats(
      scene, std::vector<Coat>{{masked("../A"), {{named(scene, "a"), 0}}}, {masked("../a"), {{named(scene, "b"), 0}}}});
  const std::vector<MaskFile> files = mask_files(scene);
  REQUIRE(files.size() == 2);
  CHECK(files[0].name == "___A.moss.png");
  CHECK(files[1].name == "___a.moss.2.png");
}

}  // namespace
}  // namespace pfl::test
