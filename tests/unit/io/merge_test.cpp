#include "runtime/io/gltf/tags.h"
#include "runtime/math/transform.h"
#include "runtime/scene/coats.h"
#include "runtime/scene/movement.h"
#include "runtime/scene/rescale.h"
#include "tests/unit/io/fixture.h"

namespace pfl::test {
namespace {

using Catch::Contains;
using gltf::tags_of;

Mesh strip(std::uint32_t squares) {
  Mesh mesh;
  for (std::uint32_t i = 0; i <= squares; ++i)
    for (const double y : {0.0, 1.0}) mesh.positions.emplace_back(static_cast<double>(i) / squares, y, 0);
  mesh.normals.assign(mesh.positions.size(), {0, 0, 1});
  for (std::uint32_t i = 0; i < 2 * squares; i += 2)
    mesh.triangles.insert(mesh.triangles.end(), {{i, i + 2, i + 1}, {i + 1, i + 2, i + 3}});
  return mesh;
}

std::vector<ObjectId> all_of(const Scene& scene, std::string_view name = {}) {
  std::vector<ObjectId> ids;
  for (ObjectId id = scene.next_in(0, 0); id != no_id; id = scene.next_in(0, id))
    if (name.empty() || scene[id].name == name) ids.push_back(id);
  return ids;
}

/// All that queries can tell of the tree, as text, and its measures.
std::pair<std::string, std::vector<Vec3>> describe(const Scene& scene, ObjectId id) {
  std::string text = scene[id].name + (scene[id].is_derived ? " derived " : " ");
  text += scene.vocabulary().class_name(scene[id].class_id);
  for (ObjectId above = id; above != Scene::root; above = scene[above].parent) text += '/';
  for (const auto& [attribute, value] : scene.own_attributes(id))
    text += scene.vocabulary().attribute_name(attribute) + Json::from_datum(value).to_text();
  for (const Coat& coat : own_coats(scene, id)) text += ' ' + scene.material(coat.material).name;
  const Mat4 world = scene.world_transform(id);
  const Bounds bounds = world_bounds(scene, id);
  Vec3 facing(0);
  visit_own_meshes(scene, id, world, [&](const Mesh& mesh, const Mat4& frame) {
    Mesh placed;
    append_mesh(placed, mesh, frame);
    facing += vertex_normals(placed)[0] + (placed.normals.empty() ? glm::vec3(0) : placed.normals[0]);
  });
  const Vec3 area(world_area(scene, id) / 100, 0, 0);
  return {text, {world[0], world[1], world[2], world[3], bounds.min, bounds.max, area, facing}};
}

void check_same(const Scene& a, const Scene& b) {
  const std::vector<ObjectId> ours = all_of(a);
  const std::vector<ObjectId> theirs = all_of(b);
  REQUIRE(ours.size() == theirs.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const auto [text, measures] = describe(a, ours[i]);
    const auto [their_text, their_measures] = describe(b, theirs[i]);
    REQUIRE(text == their_text);
    INFO(text);
    REQUIRE(std::ranges::equal(measures, their_measures, [](const Vec3& u, const Vec3& v) { return is_near(u, v); }));
  }
}

struct Town : Workshop {
  /// Each call makes geometry of its own, as separate derivations may.
  ModelId model(std::initializer_list<const char*> materials, std::uint32_t squares = 1) {
    Model made;
    for (const char* name : materials)
      made.surfaces.push_back({std::make_shared<MadeGeometry>(strip(squares)), scene.intern(Material{.name = name})});
    return scene.intern(made);
  }

  ObjectId add(ObjectId parent, const std::string& name, const Mat4& transform, ModelId shown = no_id) {
    return scene.add(parent, {.name = name,
                              .transform = transform,
                              .class_id = scene.vocabulary().class_named("std." + name),
                              .model = shown,
                              .is_derived = true});
  }

  /// Building > Facade > Storey > Window > Frame, Pane. The first window of a facade also holds a large tree.
  ObjectId add_building(double x, int storeys = 2, int bays = 3) {
    const ObjectId building = add(Scene::root, "Building", translation_matrix({x, 0, 0}), model({"roof"}));
    for (const double turn : {0.0, 37.0}) {
      const ObjectId facade = add(building, "Facade", Mat4(euler_rotation({0, turn, 0})));
      for (int level = 0; level < storeys; ++level) {
        const ObjectId storey = add(facade, "Storey", translation_matrix({0, level * 1.1 + x * 1e-16, 0}));
        scene.set_attribute(storey, scene.vocabulary().attribute_named("level"), {std::int64_t{level}});
        for (int bay = 0; bay < bays; ++bay) add_window(storey, bay, level + bay == 0);
      }
    }
    return building;
  }

  void add_window(ObjectId storey, int bay, bool has_tree) {
    const Mat4 stretch = scaling_matrix({bay % 2 == 0 ? 0.8 : -0.8, 0.5, 1});
    const ObjectId window = add(storey, "Window", translation_matrix({bay, 0, 0}) * stretch, model({"sill"}));
    add(window, "Frame", translation_matrix({0, 0, 0.1}), model({"wood", "sill"}));
    if (has_tree) add(window, "Tree", Mat4(euler_rotation({0, 0, 30})), tree);
    add(window, "Pane", Mat4(1), model({"glass"}));
  }

  Json save_as(const Scene& saved_scene, Merging merging, bool prune = false) {
    save_scene(saved_scene, disk_files(), folder / "out.gltf", {prune, merging}, warnings);
    return json(read("out.gltf"));
  }

  Scene merged_pair() {
    add_building(0);
    add_building(20);
    save_as(scene, Merging::Always);
    return open("out.gltf");
  }

  Scene scene{budget};
  ModelId tree = model({"leaf"}, 200);
};

std::size_t version_of(const Json& file) { return tags_of(file["asset"]).size("version"); }

Json& list_in(Json& file) { return gltf::edit_tags(first(file, "meshes")); }

}  // namespace

TEST_CASE_METHOD(Town, "merged objects load as they were saved, and equal buildings share their mesh") {
  const Scene loaded = merged_pair();
  check_same(scene, loaded);
  const Json file = json(read("out.gltf"));
  CHECK(version_of(file) == 2);
  // Two buildings, and four trees with a frame each for their shear.
  CHECK(file["nodes"].items().size() == 10);
  REQUIRE(file["meshes"].items().size() == 2);
  CHECK(file["meshes"].items()[0]["primitives"].items().size() == 4);
  CHECK(warnings.empty());
  CHECK(save_as(loaded, Merging::Auto) == file);
}

TEST_CASE_METHOD(Town, "small scenes stay nodes in a file of version 1, and large ones share their facades") {
  add_building(0);
  const Json small = save_as(scene, Merging::Auto);
  CHECK(version_of(small) == 1);
  CHECK(small["nodes"].items().size() == all_of(scene).size());
  check_same(scene, open("out.gltf"));

  add_building(20, 40, 42);
  const Json large = save_as(scene, Merging::Auto);
  CHECK(large["nodes"].items().size() == 12);
  CHECK(large["meshes"].items().size() == 4);
  CHECK(all_of(open("out.gltf"), "Window").size() == all_of(scene, "Window").size());
  CHECK(version_of(save_as(scene, Merging::Never)) == 1);
}

TEST_CASE_METHOD(Town, "a loaded merged scene keeps every edit, however it is saved") {
  Scene loaded = merged_pair();
  const ObjectId window = named(loaded, "Window");
  const ObjectId building = named(loaded, "Building");
  const auto paint = [&](ObjectId id) {
    std::vector<Coat> coats = own_coats(loaded, id);
    coats[0].material = loaded.intern(Material{.name = "red"});
    apply_coats(loaded, coats);
  };
  const std::vector<std::function<void()>> edits = {
      [] {},
      [&] { paint(window); },
      [&] { paint(building); },
      [&] { loaded.remove(window); },
      [&] { loaded.remove(named(loaded, "Tree")); },
      [&] { loaded.remove(building); },
      [&] { translate_object(loaded, named(loaded, "Storey"), {0, 1, 2}); },
      [&] { translate_object(loaded, named(loaded, "Tree"), {0, 1, 2}); },
      [&] { translate_object(loaded, building, {0, 1, 2}); },
      [&] { loaded.set_name(window, "UCX"); },
      [&] { loaded.set_class(window, loaded.vocabulary().class_named("std.Door")); },
      [&] { loaded.add(window, {.name = "box", .model = loaded[window].model}); },
      [&] { loaded.add(window, {.name = "ivy", .model = loaded[window].model, .is_derived = true}); },
      [&] {
        loaded.lights[window] = {};
        loaded.set_name(window, "Lit");
      },
      [&] { loaded.set_attribute(building, loaded.vocabulary().attribute_named("a"), {Datum::ObjectLink{window}}); },
      [&] {
        for (const ObjectId facade : all_of(loaded, "Facade")) loaded.remove(facade);
      },
  };
  const std::size_t edit = GENERATE(range(0, 16));
  CAPTURE(edit);
  edits.at(edit)();
  for (const Merging merging : {Merging::Auto, Merging::Always, Merging::Never}) {
    for (const bool prune : {false, true}) {
      CAPTURE(merging, prune);
      const Json file = save_as(loaded, merging, prune);
      check_same(loaded, open("out.gltf"));
      if (merging == Merging::Never) CHECK(version_of(file) == 1);
    }
  }
  CHECK(warnings.empty());
}

TEST_CASE_METHOD(Town, "editing one building leaves the node and the mesh of the other") {
  Scene loaded = merged_pair();
  const Json before = json(read("out.gltf"));
  loaded.remove(named(loaded, "Pane"));
  const Json after = save_as(loaded, Merging::Auto);
  const std::size_t other = loaded[all_of(loaded, "Building")[1]].node;
  CHECK(after["nodes"].items()[other] == before["nodes"].items()[other]);
  CHECK(after["meshes"].items()[0] == before["meshes"].items()[0]);
  CHECK(after["meshes"].items().size() == 3);
}

TEST_CASE_METHOD(Town, "buildings that differ only in attributes share their triangles") {
  add_building(0);
  add_building(20);
  const AttributeId age = scene.vocabulary().attribute_named("age");
  for (const ObjectId pane : all_of(scene, "Pane"))
    if (pane % 3 != 0) scene.set_attribute(pane, age, {pane / 2.0});
  const Json file = save_as(scene, Merging::Always);
  check_same(scene, open("out.gltf"));
  const auto meshes = file["meshes"].items();
  REQUIRE(meshes.size() == 3);
  CHECK(meshes[0]["primitives"] == meshes[2]["primitives"]);
}

TEST_CASE_METHOD(Town, "a colour for each object makes nodes, not a primitive for each") {
  const ObjectId wall = add(Scene::root, "Wall", Mat4(1));
  const ModelId mortar = model({"mortar"});
  Model brick = scene.model(mortar);
  for (int i = 0; i < 20'100; ++i) {
    brick.surfaces[0].material = scene.intern(Material{.roughness = i / 3e4});
    add(wall, "Brick", Mat4(1), scene.intern(brick));
  }
  for (int i = 0; i < 2; ++i) add(wall, "Joint", Mat4(1), mortar);
  const Json file = save_as(scene, Merging::Auto);
  CHECK(file["meshes"].items()[0]["primitives"].items().size() == 16);
  CHECK(file["nodes"].items().size() == 1 + 20'100 - 15);
}

TEST_CASE_METHOD(Town, "what a merged mesh cannot hold stays a node") {
  add_building(0);
  const ObjectId storey = named(scene, "Storey");
  add(storey, "Flat", scaling_matrix({1, 1, 0}), model({"sill"}));
  add(add(storey, "Far", translation_matrix({5e6, 0, 0})), "Speck", translation_matrix({0.01, 0, 0}), model({"sill"}));
  const ObjectId target = add(storey, "Target", Mat4(1), model({"sill"}));
  scene.set_attribute(add(storey, "Source", Mat4(1)), scene.vocabulary().attribute_named("to"),
                      {Datum::ObjectLink{target}});
  const Json file = save_as(scene, Merging::Always);
  const Scene loaded = open("out.gltf");
  check_same(scene, loaded);
  for (const char* name : {"Flat", "Far", "Target", "Source"}) CHECK(loaded[named(loaded, name)].node != no_id);
  CHECK(loaded[named(loaded, "Speck")].node == no_id);
  CHECK(loaded.own_attributes(named(loaded, "Source"))[0].second == Datum{Datum::ObjectLink{named(loaded, "Target")}});
}

TEST_CASE_METHOD(Town, "merged objects follow the scale") {
  Scene loaded = merged_pair();
  Scene scaled = open("out.gltf", 0.5);
  rescale(loaded, 0.5);
  check_same(loaded, scaled);
  scaled.remove(named(scaled, "Pane"));
  save_as(scaled, Merging::Auto);
  check_same(scaled, open("out.gltf", 0.5));
}

TEST_CASE_METHOD(Town, "a merged mesh that another tool has changed is shown whole, with a warning") {
  merged_pair();
  Json file = json(read("out.gltf"));
  SECTION("other triangles") { list_in(file).set("mesh_hash", "0"); }
  SECTION("no list") { first(file, "meshes").erase("extras"); }
  const Scene loaded = load(file);
  CHECK(all_of(loaded, "Window").empty());
  CHECK(!loaded[named(loaded, "Building")].is_derived);
  CHECK(world_area(loaded, Scene::root) == Approx(world_area(scene, Scene::root)));
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], Contains("`Building` and 1 other object are left out"));
}

TEST_CASE_METHOD(Town, "a malformed list of merged parts is refused") {
  merged_pair();
  const Json good = json(read("out.gltf"));
  const auto with_row = [&](std::size_t index, std::string_view row) {
    Json file = good;
    list_in(file).edit("parts").items()[index] = json(row);
    return file;
  };
  CHECK_THROWS_WITH(load(with_row(0, "{}")), Contains("meshes[0]: extras.pfl: parts[0]: it must be a list of numbers"));
  CHECK_THROWS_WITH(load(with_row(0, "[999, -1, 0, 0, 0]")), Contains("its kind does not exist"));
  CHECK_THROWS_WITH(load(with_row(0, "[0, 0, 0, 0, 0]")), Contains("its parent must be an earlier part"));
  CHECK_THROWS_WITH(load(with_row(0, "[0, -1, 0, 0, 0, 1]")), Contains("pairs of whole numbers"));
  CHECK_THROWS_WITH(load(with_row(0, "[0, -1, 0, 0, 0, 1, 1]")), Contains("overlaps"));
  CHECK_THROWS_WITH(load(with_row(0, "[0, -1, 0, 0, 0, 2, 99999]")), Contains("out of bounds"));
  CHECK_THROWS_WITH(load(with_row(0, "[0, -1, 0, 0, 0, 2, 60]")), Contains("lies in two primitives"));
  CHECK_THROWS_WITH(load(with_row(2, "[0, 1, 0, 0, 0, 2, 2]")), Contains("not like those of the first part"));
  CHECK_THROWS_WITH(load(with_row(2, "[0, 1, 0, 0, 0]")), Contains("leave out some triangles"));

  Json file = good;
  first(list_in(file), "kinds").set("axes", json("[0, 0, 0, 0, 0, 0, 0, 0, 0]"));
  CHECK_THROWS_WITH(load(file), Contains("scaled to nothing"));
  first(list_in(file), "kinds").set("like", 0);
  CHECK_THROWS_WITH(load(file), Contains("`like` must name an earlier kind"));
  file = good;
  gltf::edit_tags(file.edit("nodes").items()[1]).set("in_part", 9999);
  CHECK_THROWS_WITH(load(file), Contains("`in_part` must be below `before_part`"));
}

}  // namespace pfl::test
