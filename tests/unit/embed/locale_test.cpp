// A host that has chosen a locale with a decimal comma.
#include <clocale>
#include <cstdlib>
#include <locale>

#include <catch2/catch.hpp>

#include "compiler/embed/include/pfl/pfl.h"
#include "tests/unit/scratch_folder.h"

namespace pfl::api {
namespace {

/// Of C and of C++, while it lasts.
class GermanLocale {
 public:
  GermanLocale() {
    const std::string command = "localedef -i de_DE -f UTF-8 '" + (folder_ / "de_DE.UTF-8").string() + "'";
    REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
    ::setenv("LOCPATH", folder_.path().c_str(), 1);
    std::locale::global(std::locale("de_DE.UTF-8"));
    ::unsetenv("LOCPATH");
  }
  GermanLocale(const GermanLocale&) = delete;
  GermanLocale& operator=(const GermanLocale&) = delete;
  ~GermanLocale() { std::locale::global(std::locale::classic()); }

 private:
  test::ScratchFolder folder_;
};

/// What a script prints about scenes of each format, and then the bytes that they are saved as.
std::string all_that_is_made(Engine engine) {
  const test::ScratchFolder folder;
  folder.write("in.mtl", "newmtl red\nKd 0.75 0.25 0.5\n");
  folder.write("in.obj", "mtllib in.mtl\nusemtl red\nv 0 0 0\nv 1234.5 0 0\nv 0 0.5 0\nf 1 2 3\n");
  folder.write("in.geojson", R"({"type": "Feature", "properties": {"height": "12.5 m"},
    "crs": {"properties": {"name": "EPSG:3857"}}, "geometry": {"type": "Polygon",
    "coordinates": [[[2776000.5, 8437000.5], [2776040.25, 8437000.5], [2776000.5, 8437050.75]]]}})");
  const Program program = Program::from_text(
      R"(print("{scene.area:.3f}");
         for o: Object in scene { print(o.material.color); print(o.measure("height")); o.material.roughness = 0.125; })",
      "s.pfl", {.engine = engine});
  std::string made;
  for (const char* name : {"in.obj", "in.geojson", "out.gltf", "out.obj"}) {
    Scene scene = Scene::load(folder / name);
    program.apply(scene, {.print = [&](std::string_view text) { made += text; }});
    made += scene.to_bytes();
    for (const char* output : {"out.gltf", "out.obj"}) scene.save(folder / output);
  }
  return made;
}

TEST_CASE("the locale of the host changes nothing") {
  std::string german;
  {
    const GermanLocale locale;
    REQUIRE(std::string_view(std::localeconv()->decimal_point) == ",");
    german = all_that_is_made(Engine::Jit);
  }
  CHECK_THAT(german, Catch::StartsWith("308.625\n") && Catch::Contains("12.5\n"));
  CHECK(german == all_that_is_made(Engine::Interpreter));
}

}  // namespace
}  // namespace pfl::api
