#include <limits>

#include "runtime/math/transform.h"
#include "runtime/scene/assets.h"
#include "runtime/scene/movement.h"
#include "tests/unit/io/fixture.h"

namespace pfl::test {
namespace {

using Catch::Contains;

std::size_t count(const Json& file, std::string_view array) { return file[array].items().size(); }

/// Two nodes share the triangle and its textured material.
Json textured_file(const Workshop& workshop) {
  workshop.folder.write("a/t.png", png("a"));
  workshop.folder.write("b/t.png", png("b"));
  return triangle_file(R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"name": "a", "mesh": 0}, {"name": "b", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
    "materials": [{"name": "m", "extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 1}}}}],
    "textures": [{"source": 0}, {"source": 1}], "images": [{"uri": "a/t.png"}, {"uri": "b/t.png"}]})");
}

void animate(Json& file, int node) {
  Json animation = json(
      R"({"samplers": [{"input": 0, "output": 0}], "channels": [{"sampler": 0, "target": {"path": "translation"}}]})");
  first(animation, "channels").edit("target").set("node", node);
  file.edit("animations").push(animation);
}

/// Nodes `a` and `b` hang on an animated joint that stands at z = 5.
Json skinned_file() {
  Json file = triangle_file(R"({"scenes": [{"nodes": [0, 1, 2]}], "skins": [{"joints": [2]}],
    "nodes": [{"name": "a", "mesh": 0, "skin": 0, "translation": [7, 0, 0]}, {"name": "b", "mesh": 0, "skin": 0},
              {"name": "joint", "translation": [0, 0, 5]}]})");
  Json& attributes = first(first(file, "meshes"), "primitives").edit("attributes");
  attributes.set("JOINTS_0",
                 add_accessor(file, std::string(12, '\0'), R"({"componentType": 5121, "count": 3, "type": "VEC4"})"));
  attributes.set("WEIGHTS_0",
                 add_accessor(file, bytes_of<std::uint32_t>({255, 255, 255}),
                              R"({"componentType": 5121, "normalized": true, "count": 3, "type": "VEC4"})"));
  animate(file, 2);
  return file;
}

void recolor(Scene& scene, ObjectId id, const Color& color, const Vec3& emissive) {
  Model model = scene.model(scene[id].model);
  Material material = scene.material(model.surfaces[0].material);
  material.color = color;
  material.emissive = emissive;
  model.surfaces[0].material = scene.intern(material);
  scene.set_model(id, scene.intern(model));
}

}  // namespace

TEST_CASE_METHOD(Workshop, "what no script touches comes out as it went in") {
  Json file = triangle_file(R"({"unknown": [null, {}, []], "extensionsUsed": ["X_y"], "extensionsRequired": ["X_y"],
    "nodes": [{"mesh": 0, "extras": {"n": 123456789012345678901234567890}, "extensions": {"X_y": {}}}, {}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]})");
  const Json out = saved(reloaded(load(file)));
  CHECK(out.members().size() == file.members().size());
  file.erase("buffers");
  for (const auto& [key, value] : file.members()) CHECK(out[key] == value);
  CHECK(read("out.bin") == triangle_bytes());
}

TEST_CASE_METHOD(Workshop, "an empty scene is a valid file") {
  CHECK(saved(Scene(budget)) ==
        json(R"({"asset": {"version": "2.0", "generator": "PFL"}, "scenes": [{}], "scene": 0})"));
  CHECK_THROWS_WITH(check_output_format("out.fbx"), Contains("out.fbx"));
}

TEST_CASE_METHOD(Workshop, "side files collide with nothing, and saving again is stable") {
  folder.write("my out.bin", "another scene's");
  save(load(textured_file(*this)), "my out.gltf");
  const std::string text = read("my out.gltf");
  CHECK(json(text)["images"] == json(R"([{"uri": "my%20out_t.png"}, {"uri": "my%20out_t_2.png"}])"));
  CHECK(read("my out_t_2.png") == png("b"));
  CHECK(read("my out.bin") == "another scene's");
  save(open("my out.gltf"), "my out.gltf");
  CHECK(read("my out.gltf") == text);

  save(open("my out.gltf"), "my out.gltf", true);
  CHECK(json(read("my out.gltf"))["buffers"].items()[0]["uri"] == "my%20out_2.bin");
}

TEST_CASE_METHOD(Workshop, "any affine transform survives, and helper nodes do not pile up") {
  Json file =
      triangle_file(R"({"nodes": [{"name": "a,\"}", "mesh": 0, "translation": [1, 2, 3], "scale": [2, 2, 2]}]})");
  const bool is_animated = GENERATE(false, true);
  if (is_animated) animate(file, 0);
  Scene scene = load(file);
  const Mat4 turn = euler_rotation({10, 200, 30});
  const Mat4 shear = scaling_matrix({1, 3, -1}) * turn;
  for (const Mat4& transform : {translation_matrix({4, 5, 6}), turn * scaling_matrix({-1, 2, 3}), shear, shear * shear,
                                turn * scaling_matrix({0, 1, 0}), scaling_matrix({1, 0, 1}) * turn, Mat4(1)}) {
    scene.set_transform(1, transform);
    const Json out = saved(scene);
    CHECK(count(out, "nodes") <= (is_animated ? 3U : 2U));
    if (is_animated) CHECK(out["nodes"].items()[0] == file["nodes"].items()[0]);
    scene = open("out.gltf");
    REQUIRE(scene.id_count() == 2);
    CHECK(scene[1].name == "a,\"}");
    CHECK(is_near(scene[1].transform.matrix(), transform));
  }
}

TEST_CASE_METHOD(Workshop, "a skinned mesh stands where its joints are, and takes a copy of them when it moves alone") {
  Scene scene = load(skinned_file());
  CHECK(is_near(world_bounds(scene, named(scene, "a")).min, {0, 0, 5}));
  SECTION("alone") {
    for (const double height : {1, 2}) {
      translate_object(scene, named(scene, "a"), {0, 1, 0});
      const Json out = saved(scene);
      CHECK(count(out, "skins") == 2);
      CHECK(count(out["animations"].items()[0], "channels") == 2);
      scene = open("out.gltf");
      CHECK(scene.id_count() == 4);
      CHECK(is_near(world_bounds(scene, named(scene, "a")).min, {0, height, 5}));
      CHECK(is_near(world_bounds(scene, named(scene, "b")).min, {0, 0, 5}));
    }
  }
  SECTION("with the whole scene") {
    translate_object(scene, Scene::root, {0, 1, 0});
    CHECK(count(saved(scene), "skins") == 1);
    CHECK(is_near(world_bounds(open("out.gltf"), Scene::root).min, {0, 1, 5}));
  }
  SECTION("a removed joint stays while a skin uses it") {
    scene.remove(named(scene, "joint"));
    CHECK(count(saved(scene, true), "animations") == 1);
    const Scene again = open("out.gltf");
    CHECK(again.id_count() == 3);
    CHECK(is_near(world_bounds(again, Scene::root).min, {0, 0, 5}));
  }
}

TEST_CASE_METHOD(Workshop, "a removed node is unlinked and emptied, unless another scene shows it") {
  Json file = textured_file(*this);
  file.edit("scenes").push(json(R"({"nodes": [1]})"));
  animate(file, 0);
  Scene scene = load(file);
  scene.remove(Scene::root);
  const Json out = saved(scene);
  CHECK(out["scenes"] == json(R"([{}, {"nodes": [1]}])"));
  CHECK(out["nodes"] == json(R"([{"name": "a"}, {"name": "b", "mesh": 0}])"));
  CHECK_FALSE(out.has("animations"));
}

TEST_CASE_METHOD(Workshop, "a changed material is a patched copy for that object alone") {
  const Json file = textured_file(*this);
  Scene scene = load(file);
  recolor(scene, named(scene, "b"), {1, 0, 0, 0.5}, {4, 2, 0});
  const Json out = saved(scene);
  CHECK(out["materials"].items()[0] == file["materials"].items()[0]);
  CHECK(out["meshes"].items()[0] == file["meshes"].items()[0]);
  CHECK(out["materials"].items()[1] ==
        json(R"({"name": "m", "extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 1}},
    "KHR_materials_emissive_strength": {"emissiveStrength": 4.0}}, "pbrMetallicRoughness": {"baseColorFactor": [1.0, 0.0, 0.0, 0.5]},
    "alphaMode": "BLEND", "emissiveFactor": [1.0, 0.5, 0.0]})"));
  const Json& primitive = out["meshes"].items()[1]["primitives"].items()[0];
  CHECK(primitive["attributes"].size("POSITION") == 0);
  CHECK(primitive["attributes"].has("TEXCOORD_0"));
  const Scene again = open("out.gltf");
  CHECK(again.material(surface_of(again, "b").material).emissive == Vec3(4, 2, 0));
}

TEST_CASE_METHOD(Workshop, "an asset is imported once, in the units of the file that receives it") {
  const Scene asset = load(textured_file(*this), "asset.gltf");
  load(triangle_file());
  Scene scene = open("in.gltf", 0.5);
  CHECK(world_area(scene, Scene::root) == 0.125);
  copy_asset(scene, Scene::root, asset);
  copy_asset(scene, Scene::root, asset, translation_matrix({3, 0, 0}));
  const Json out = saved(scene);
  CHECK(count(out, "meshes") == 2);
  CHECK(count(out, "images") == 1);
  CHECK(read("out_t.png") == png("b"));
  CHECK(out["extensionsUsed"] == json(R"(["KHR_materials_sheen"])"));
  CHECK(world_bounds(open("out.gltf"), Scene::root).max == Vec3(8, 2, 0));
}

TEST_CASE_METHOD(Workshop, "cameras and lights can be changed, erased and added") {
  Scene scene =
      load(triangle_file(R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"camera": 0}, {"name": "b", "camera": 0}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "aspectRatio": 2}}]})"));
  scene.cameras.erase(1);
  scene.cameras.at(2).far = 9;
  scene.lights[1] = {.kind = Light::Kind::Spot, .intensity = 7, .outer_angle = 30};
  CHECK(saved(scene)["cameras"].items()[1]["perspective"] ==
        json(R"({"yfov": 1, "znear": 0.1, "aspectRatio": 2, "zfar": 9.0})"));
  const Scene again = open("out.gltf");
  CHECK(again.cameras.size() == 1);
  CHECK(again.lights.at(1).intensity == 7);
  CHECK(again.lights.at(1).outer_angle == Approx(30));
}

TEST_CASE_METHOD(Workshop, "classes and attributes survive a save and a load") {
  Scene scene = load(triangle_file(
      R"({"scenes": [{"nodes": [0, 1, 2]}], "nodes": [{"name": "gone"}, {"name": "a", "extras": 7}, {"name": "b"}]})"));
  Vocabulary& words = scene.vocabulary();
  words.set_parent(words.class_named("Mailbox"), words.class_named("std.Prop"));
  scene.set_class(2, words.class_named("Mailbox"));
  const Datum lookalike{Datum::Record{{"$node", {std::numeric_limits<std::int64_t>::max()}}}};
  const auto link = [](ObjectId id) { return Datum{Datum::ObjectLink{id}}; };
  scene.set_attribute(2, words.attribute_named("Mailbox.x"),
                      {Datum::List{link(0), link(1), link(3), lookalike, {2.0}}});
  scene.set_attribute(Scene::root, words.attribute_named("std.Object.age"), {80.0});
  scene = reloaded(scene);
  scene.remove(1);
  const Json out = saved(scene, GENERATE(false, true));
  CHECK(out["asset"]["extras"]["pfl"] ==
        json(R"({"version": 1, "classes": {"Mailbox": "std.Prop", "std.Prop": "std.Object"}})"));

  Scene again = open("out.gltf");
  const ObjectId a = named(again, "a");
  CHECK(out["nodes"].items()[again[a].node]["extras"]["value"] == 7);
  CHECK(again.vocabulary().descends_from(again[a].class_id, again.vocabulary().class_named("std.Prop")));
  CHECK(again.own_attributes(a).at(0).second ==
        Datum{Datum::List{link(0), {}, link(named(again, "b")), lookalike, {2.0}}});
  CHECK(*again.attribute(a, again.vocabulary().attribute_named("std.Object.age")) == Datum{80.0});
}

TEST_CASE_METHOD(Workshop, "pruning drops entries and bytes, unless an unknown extension may hold indices") {
  Json file = textured_file(*this);
  first(file, "bufferViews").set("byteLength", 44);
  const bool is_unknown = GENERATE(false, true);
  file.set("extensions", json(is_unknown ? R"({"X_physics": {"mesh": 0}})" : R"({"X_note": {"by": "me"}})"));
  Scene scene = load(file);
  scene.remove(named(scene, "a"));
  const Json out = saved(scene, true);
  CHECK(count(out, "nodes") == (is_unknown ? 2U : 1U));
  CHECK(count(out, "images") == (is_unknown ? 2U : 1U));
  CHECK(out["bufferViews"].items()[0].size("byteLength") == (is_unknown ? 44U : 36U));
  CHECK(world_area(open("out.gltf"), Scene::root) == 0.5);
  CHECK(warnings.size() == (is_unknown ? 1U : 0U));
  if (is_unknown) CHECK_THAT(warnings[0], Contains("X_physics"));
}

}  // namespace pfl::test
