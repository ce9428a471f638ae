#include <limits>

#include "runtime/io/json.h"
#include "tests/unit/io/fixture.h"

namespace pfl::test {

using Catch::Contains;

TEST_CASE("JSON keeps the kinds and values of numbers") {
  const std::string text =
      R"({"a":[1,1.0,-9223372036854775808,9223372036854775807,1e+300,null,true,"é\n\u0001\"",{}]})";
  CHECK(to_json(parse_json("\xef\xbb\xbf" + text, "t")) == text);
  CHECK(*parse_json("0.39269908169872415480783042290994", "t").as<double>() == 0.39269908169872414);
  CHECK(*parse_json(" 1e-999 ", "t").as<double>() == 0);
  CHECK(*parse_json("18446744073709551616", "t").as<double>() == 0x1p64);
  CHECK(json("[123456789012345678901234567890]").to_text() == "[123456789012345678901234567890]");
  CHECK(to_json({-std::numeric_limits<double>::infinity()}) == "\"-inf\"");
}

TEST_CASE("bad JSON is refused with its place") {
  CHECK_THROWS_WITH(parse_json("{\n  \"a\": tru}", "t.json"), Contains("t.json:2:8: invalid JSON"));
  CHECK_THROWS_WITH(parse_json("[\n\"é\xff\"]", "t.json"), Contains("t.json:2:3") && Contains("UTF-8"));
  CHECK_THROWS_WITH(parse_json("{\"a\": [1, 2", "t.json"), Contains("ends too early"));
  CHECK_THROWS_WITH(parse_json(std::string(100'000, '[') + std::string(100'000, ']'), "t"), Contains("too deeply"));
  const std::string text = GENERATE("", "[1,]", "{\"a\":1,}", "[1 2]", "{} {}", "[1]]", "1,2", "[01]", "[1.]", "[-]",
                                    "[1x]", "[1e999]", "nul", "{a:1}", "{\"a\" 1}", "[\"\\x\"]", "[NaN]", "[1}",
                                    "{\"a\":}", "[1\"a\"]", "{\"a\":1:2}", "[null:1]");
  CAPTURE(text);
  CHECK_THROWS_AS(parse_json(text, "t"), Error);
}

TEST_CASE_METHOD(Workshop, "a damaged glTF file is refused with its cause") {
  const auto [changes, cause] = GENERATE(table<std::string, std::string>({
      {R"({"asset": {"version": "1.0"}, "nodes": {}})", "version 1.0"},
      {R"({"asset": {"version": "2.0", "extras": {"pfl": {"version": 3}}}})", "`extras.pfl` is of version 3"},
      {R"({"nodes": {}})", "`nodes` must be an array"},
      {R"({"nodes": [{"translation": [1, 2]}]})", "nodes[0]: `translation` must hold 3 numbers"},
      {R"({"nodes": [{"mesh": -1}]})", "`mesh` has something that is not an index"},
      {R"({"nodes": [{"mesh": 1}]})", "nodes[0]: it names meshes[1], which does not exist"},
      {R"({"nodes": [{"camera": 0}]})", "cameras[0], which does not exist"},
      {R"({"nodes": [{}, {"children": [2]}, {"children": [1]}]})", "its own ancestor"},
      {R"({"nodes": [{"children": [2]}, {"children": [2]}, {}]})", "a child twice"},
      {R"({"scene": 1})", "scenes[1], which does not exist"},
      {R"({"materials": [{"normalTexture": {"index": 0}}]})", "textures[0], which does not exist"},
      {R"({"materials": [{"pbrMetallicRoughness": {"metallicFactor": "1"}}]})", "`metallicFactor` must be a number"},
      {R"({"images": [{"uri": "gone.png"}]})", "gone.png is missing"},
      {R"({"buffers": [{"byteLength": 44}]})", "buffers[0] is missing"},
      {R"({"buffers": [{"byteLength": 44, "uri": "data:;base64,AAAA"}]})", "3 of its 44 bytes"},
      {R"({"bufferViews": [{"buffer": 0, "byteLength": 45}, {"buffer": 0, "byteLength": 6}]})",
       "past the end of buffers[0]"},
      {R"({"bufferViews": [{"buffer": 0, "byteLength": 35}, {"buffer": 0, "byteLength": 6}]})",
       "past the end of bufferViews[0]"},
      {R"({"bufferViews": [{"buffer": 0, "byteOffset": 18446744073709551615, "byteLength": 2}, {"buffer": 0}]})",
       "`byteOffset` must be"},
      {R"({"bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 12, "byteLength": 6}]})",
       "vertex index 16256 is out of range"},
      {R"({"meshes": [{}], "accessors": [{"componentType": 5126, "count": 4000000000, "type": "VEC3"}]})",
       "--max-memory"},
  }));
  CHECK_THROWS_WITH(load(triangle_file(changes)), Contains("in.gltf: ") && Contains(cause));
}

TEST_CASE_METHOD(Workshop, "a GLB is known by its content, and refused wherever it is cut") {
  save(load(triangle_file()), "whole.GLB");
  const std::string whole = read("whole.GLB");
  folder.write("misnamed.gltf", whole);
  CHECK(world_area(open("misnamed.gltf"), Scene::root) == 0.5);
  for (std::size_t length = 4; length < whole.size(); length += 7) {
    folder.write("cut.glb", whole.substr(0, length));
    CHECK_THROWS_WITH(open("cut.glb"), Contains("cut.glb: the file is truncated"));
  }
}

TEST_CASE_METHOD(Workshop, "URIs are read as people write them") {
  folder.write("sub dir/a+b.bin", triangle_bytes() + "longer than its byteLength");
  Json file = triangle_file();
  first(file, "buffers").set("uri", GENERATE("sub%20dir/a%2Bb.bin", "sub dir/a+b.bin", ".\\sub dir\\a+b.bin"));
  folder.write("in.gltf", "\xef\xbb\xbf" + file.to_text());
  CHECK(world_area(open("in.gltf"), Scene::root) == 0.5);
}

TEST_CASE_METHOD(Workshop, "a URI leaves the folder only for a buffer or an image") {
  folder.write("shared.bin", triangle_bytes());
  folder.write("long.bin", triangle_bytes() + "and much more");
  folder.write("shared.png", png("x"));
  const Path notes = folder.write("notes.txt", triangle_bytes());
  folder.write("scene/other", "");
  std::filesystem::create_symlink(notes, folder / "scene/link.bin");
  const auto load_with = [&](std::string_view array, const std::string& uri) {
    Json file = triangle_file(R"({"images": [{"uri": "../shared.png"}]})");
    first(file, array).set("uri", uri);
    return load(file, "scene/in.gltf");
  };
  CHECK(world_area(load_with("buffers", "../shared.bin"), Scene::root) == 0.5);
  CHECK_THROWS_WITH(load_with("buffers", "../long.bin"), Contains("outside the scene's folder"));
  for (const std::string& uri :
       {std::string("../notes.txt"), std::string("%2E%2E/notes.txt"), std::string("link.bin"), notes.string()})
    for (const char* array : {"buffers", "images"})
      CHECK_THROWS_WITH(load_with(array, uri), Contains("outside the scene's folder"));
  CHECK_THROWS_WITH(load_with("images", "https://example.invalid/t.png"), Contains("on a network"));
}

TEST_CASE_METHOD(Workshop, "a long chain of nodes costs no stack") {
  Json file = triangle_file(R"({"nodes": []})");
  constexpr int length = 100'000;
  for (int i = 1; i < length; ++i) file.edit("nodes").push(Json::Object{{"children", Json::Array(1, i)}});
  file.edit("nodes").push(json(R"({"mesh": 0})"));
  save(load(file), "out.glb", true);
  CHECK(open("out.glb").id_count() == length + 1);
}

TEST_CASE_METHOD(Workshop, "accessors of every layout become meshes") {
  Json file = triangle_file();
  Json& primitive = first(first(file, "meshes"), "primitives");
  SECTION("interleaved and normalised") {
    primitive.edit("attributes")
        .set("POSITION",
             add_accessor(
                 file, bytes_of<std::int8_t>({9, 0, 0, 0, 9, 127, 0, 0, 9, 0, -128, 0}),
                 R"({"byteOffset": 1, "componentType": 5120, "normalized": true, "count": 3, "type": "VEC3"})"));
    file.edit("bufferViews").items()[2].set("byteStride", 4);
    CHECK(mesh_of(load(file), "a").positions == std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, -1, 0}});
  }
  SECTION("sparse, without a view") {
    add_view(file, bytes_of<float>({0, 0, 5}) + '\2');
    first(file, "accessors") = json(R"({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
      "values": {"bufferView": 2}, "indices": {"bufferView": 2, "byteOffset": 12, "componentType": 5121}}})");
    CHECK(mesh_of(load(file), "a").positions == std::vector<Vec3>{{0, 0, 0}, {0, 0, 0}, {0, 0, 5}});
  }
  SECTION("strips and fans, without indices") {
    file.edit("accessors").push(json(R"({"componentType": 5126, "count": 4, "type": "VEC3"})"));
    primitive = json(R"({"attributes": {"POSITION": 2}, "mode": 5})");
    CHECK(mesh_of(load(file), "a").triangles == std::vector<Triangle>{{0, 1, 2}, {1, 3, 2}});
    primitive.set("mode", 6);
    CHECK(mesh_of(load(file), "a").triangles == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}});
  }
  SECTION("morphed by the weights of the mesh, or of the node") {
    primitive.set("targets", json(R"([{"POSITION": 0}])"));
    first(file, "meshes").set("weights", json("[1]"));
    CHECK(world_area(load(file), Scene::root) == 2);
    first(file, "nodes").set("weights", json("[2]"));
    CHECK(world_area(load(file), Scene::root) == 4.5);
  }
  SECTION("instanced") {
    first(file, "nodes").set("extensions", json(R"({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}})"));
    CHECK(world_bounds(load(file), Scene::root).max == Vec3(2, 2, 0));
  }
  SECTION("damaged Draco data") {
    primitive.set("extensions",
                  json(R"({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})"));
    CHECK_THROWS_WITH(mesh_of(load(file), "a"), Contains("in.gltf: meshes[0]: its Draco data is damaged"));
  }
}

}  // namespace pfl::test
