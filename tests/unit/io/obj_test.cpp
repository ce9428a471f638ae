#include "runtime/math/transform.h"
#include "tests/unit/io/fixture.h"

namespace pfl::test {
namespace {

using Catch::Contains;

const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

Scene load_obj(Workshop& workshop, std::string_view text) {
  workshop.folder.write("in.obj", text);
  return workshop.open("in.obj");
}

}  // namespace

TEST_CASE_METHOD(Workshop, "OBJ is read as people save it") {
  const std::string text = GENERATE(
      corners + "o café\nf 1 2 3", "\xef\xbb\xbfo café\r\nv 0 0 0\r\nv +1. 0 0\r\nv\t0  1E0 0 1 # up\r\nf -3 -2 -1\r\n",
      "g caf\xe9\rv 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 \\\r 2 3\r", "o café\nvn 0 0 1\nvt 0\nf 1//1 2/1 3/1/1\n" + corners);
  const Scene scene = load_obj(*this, text);
  CHECK(mesh_of(scene, "café").positions == std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  CHECK(world_area(scene, Scene::root) == 0.5);
  CHECK(warnings.empty());
}

TEST_CASE_METHOD(Workshop, "a file that is empty or of another kind is no OBJ file") {
  CHECK_THROWS_WITH(load_obj(*this, ""), Contains("in.obj: the file is empty"));
  CHECK_THROWS_WITH(load_obj(*this, "<html>Not found</html>"), Contains("in.obj: this is not an OBJ file"));
}

TEST_CASE_METHOD(Workshop, "a fault in an OBJ file names its line") {
  const auto [line, cause] = GENERATE(table<std::string, std::string>({{"f 1 2 4", "the index 4 is out of range"},
                                                                       {"f 0 1 2", "the index 0 is out of range"},
                                                                       {"f -4 1 2", "the index -4 is out of range"},
                                                                       {"f 1/1 2/1 3/1", "the index 1 is out of range"},
                                                                       {"f 1 2", "`f` needs at least 3 corners"},
                                                                       {"v 1,5 0 0", "`1,5` is not a number"},
                                                                       {"v nan 0 0", "`nan` is not a number"},
                                                                       {"v 1 2", "`v` needs 3 numbers"}}));
  CHECK_THROWS_WITH(load_obj(*this, corners + line), Contains("in.obj:4: " + cause));
}

TEST_CASE_METHOD(Workshop, "OBJ groups, concave faces, smoothing, colours and survey coordinates") {
  const Scene scene = load_obj(*this,
                               "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nv 0 0 2 255 0 0\n"
                               "v 5000000.25 0 0\nv 5000000.5 0 0\no house\ng wall\nf 1 2 3 4 5 6\n"
                               "g bend\ns 1\nf 5 6 4\nf 5 4 7\no far\nl 8 9\n");
  CHECK(scene[named(scene, "wall")].parent == named(scene, "house"));
  CHECK(world_area(scene, named(scene, "wall")) == 3);
  CHECK(is_near(mesh_of(scene, "bend").normals.at(0), glm::normalize(Vec3(1, 0, 1))));
  CHECK(mesh_of(scene, "bend").colors.at(3) == glm::vec4(1, 0, 0, 1));
  CHECK(world_bounds(scene, named(scene, "far")).min.x == 5000000.25);
}

TEST_CASE_METHOD(Workshop, "MTL materials and textures survive a trip through OBJ") {
  folder.write("my maps/red brick.png", png("brick"));
  folder.write("my lib.mtl",
               "newmtl Material #25\r\nKd 0.5 0.25 1\r\nd 0.5\r\nPr 0.25\r\nNs 10\r\nPm 1\r\n"
               "map_Kd -s 2 2 1 -clamp on my maps\\red brick.png\r\n");
  Scene scene =
      load_obj(*this, "mtllib my lib.mtl\n" + corners + "vt 0.25 0.25\no a\nusemtl Material #25\nf 1/1 2/1 3/1");
  scene.set_transform(1, scaling_matrix({-1, 1, 1}));
  scene.cameras[1] = {};
  warnings.clear();
  save(scene, "out.obj");
  CHECK_THAT(warnings.at(0), Contains("OBJ cannot hold") && Contains("cameras"));
  CHECK(read("out_red_brick.png") == png("brick"));

  const Scene again = open("out.obj");
  const Material& material = again.material(surface_of(again, "a").material);
  CHECK(material.color == Color{0.5, 0.25, 1, 0.5});
  CHECK(material.roughness == 0.25);
  CHECK(material.metallic == 1);
  CHECK(mesh_of(again, "a").uvs.at(0) == glm::vec2(0.5, 0.5));
  CHECK(vertex_normals(mesh_of(again, "a")).at(0) == glm::vec3(0, 0, 1));
  CHECK(world_bounds(again, Scene::root).min.x == -1);

  save(again, "out.obj");
  CHECK_THAT(read("out.obj"), Contains("mtllib out.mtl\n"));
  std::filesystem::remove(folder / "my maps/red brick.png");
  CHECK_THROWS_WITH(open("in.obj"), Contains("my lib.mtl:7: the texture") && Contains("is missing"));
}

}  // namespace pfl::test
