// The public interface, as a host uses it.
#include <atomic>
#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include <catch2/catch.hpp>

#include "compiler/embed/include/pfl/pfl.h"
#include "compiler/program/building.h"
#include "tests/unit/scratch_folder.h"

namespace pfl::api {
namespace {

using Catch::Contains;
using test::ScratchFolder;

Program compiled(std::string_view script, const Blocks& blocks = {}, Engine engine = Engine::Interpreter) {
  return Program::from_text(script, "s.pfl", {.blocks = blocks, .engine = engine});
}

std::string printed(const Program& program, Scene& scene, ApplyOptions options = {}, const Job& job = {}) {
  std::string output;
  options.print = [&](std::string_view text) { output += text; };
  program.apply(scene, options, job);
  return output;
}

std::string printed(std::string_view script, const Blocks& blocks = {}, Engine engine = Engine::Interpreter) {
  Scene scene;
  return printed(compiled(script, blocks, engine), scene);
}

Failure failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    return failure;
  }
  throw std::logic_error("it did not fail");
}

std::string furniture() {
  Scene scene;
  compiled(R"(scene.add(Object, box(0.5, 0.9, 0.5), name = "chair", at = vec3(2, 0, 0));
              scene.add(Object, box(1.4, 0.75, 0.8), name = "table");)")
      .apply(scene);
  return scene.to_bytes();
}

// First, as LLVM is set up once in a process.
TEST_CASE("no signal handler is installed") {
  const auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < 32; ++signal) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return all;
  };
  const auto before = handlers();
  Scene scene;
  compiled("scene.add(Prop, box(1, 1, 1));", {}, Engine::Jit).apply(scene, {}, {{.max_seconds = 60}});
  CHECK(handlers() == before);
}

TEST_CASE("scenes go to and from bytes and files, and their objects can be read") {
  const ScratchFolder folder;
  Scene::from_bytes(furniture()).save(folder / "room.gltf");
  const Scene scene = Scene::load(folder / "room.gltf");
  REQUIRE(scene.objects().size() == 2);
  const Object chair = scene.objects()[0];
  CHECK(chair.name() == "chair");
  CHECK(chair.parent() == scene.root());
  CHECK(!scene.root().parent());
  CHECK(scene.root().children() == scene.objects());
  CHECK(chair.transform()[12] == 2);
  CHECK(chair.bounds().max.x == 2.5);
  CHECK(chair.mesh().triangles.size() == 12);
  CHECK(std::ranges::min(chair.mesh().positions, {}, &Vec3::x).x == 2);
  CHECK(Scene::from_bytes("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "one.obj").root().bounds().max.y == 1);

  CHECK_THROWS_WITH(Scene::from_bytes("junk", "upload"), Contains("upload: this is not a glTF file"));
  CHECK_THROWS_WITH(Scene::load(folder / "none.glb"), Contains("none.glb"));
  CHECK_THROWS_WITH(scene.save(folder / "room.fbx"), Contains("cannot save a scene as"));
  std::ifstream file(folder / "room.gltf");
  const std::string json(std::istreambuf_iterator<char>(file), {});
  CHECK_THROWS_WITH(Scene::from_bytes(json, folder / "room.gltf"), Contains("room.bin"));
}

TEST_CASE("filters take seeds, params and selections, and follow one another") {
  const ScratchFolder folder;
  std::ofstream(folder / "lift.pfl") << "pub param by: float = 1;\n"
                                        "pub filter lift(target: Object) { for c: Furniture in target { "
                                        "c.translate(vec3(0, by, rand())); } }";
  const auto program = Program::from_filters({"lift"}, {folder / "lift.pfl"}, {.engine = Engine::Interpreter});
  const std::string room = furniture();
  const auto bytes_for = [&](std::uint64_t seed) {
    Scene scene = Scene::from_bytes(room);
    program.apply(scene, {.seed = seed});
    return scene.to_bytes();
  };
  CHECK(bytes_for(1) == bytes_for(1));
  CHECK(bytes_for(1) != bytes_for(2));

  Scene scene = Scene::from_bytes(room);
  program.apply(scene, {.params = {{"by", "3"}}, .except = {"Table"}});
  program.apply(scene);
  CHECK(scene.objects()[0].class_name() == "Chair");
  CHECK(scene.objects()[0].bounds().min.y == 4);
  CHECK(scene.objects()[1].bounds().min.y == 1);
  CHECK_THROWS_WITH(program.apply(scene, {.params = {{"bye", "3"}}}), Contains("did you mean `by`?"));
  CHECK_THROWS_WITH(program.apply(scene, {.scale = 0}), Contains("`scale` must be a number above 0"));

  Scene empty = Scene::from_bytes(Scene().to_bytes());
  std::vector<Diagnostic> warnings;
  program.apply(empty, {}, {.warn = [&](const Diagnostic& one) { warnings.push_back(one); }});
  REQUIRE(warnings.size() == 1);
  CHECK(!warnings[0].is_error);
}

TEST_CASE("errors are data") {
  const Failure failure = failure_of([] { compiled("let height = 1;\nprint(\"é\"+ hieght);"); });
  REQUIRE(failure.errors().size() == 1);
  const Diagnostic& error = failure.errors()[0];
  CHECK(std::tie(error.place->file, error.place->line, error.place->column) == std::tuple("s.pfl", 2U, 12U));
  CHECK(error.message == "unknown name `hieght`");
  CHECK(error.hint == "did you mean `height`?");
  CHECK_THAT(failure.what(), Catch::StartsWith("s.pfl:2:12: error: unknown name"));
  CHECK(!failure.was_cancelled());
}

TEST_CASE("a run that fails leaves the scene as it was, and fit for the next") {
  const auto program = compiled(R"(
    param how: string = "";
    for o: Chair in scene { o.remove(); }
    scene.add(Prop, sphere(1));
    if how == "loop" { while true {} }
    if how == "grow" { var s = "x"; while true { s += s; } }
    if how == "many" { for _ in 0..100 { scene.add(Prop); } }
    if how == "print" { print(1); }
    if how == "save" { image(2, 2, |_| color(1, 0, 0)).save("red.png"); })");
  const std::string room = furniture();
  Scene scene = Scene::from_bytes(room);
  const std::string before = scene.to_bytes();
  const auto refuse = [](const auto&...) { throw std::runtime_error("full"); };
  const auto fails = [&](const std::string& how, const Limits& limits, const char* message) {
    CHECK_THROWS_WITH(program.apply(scene, {.params = {{"how", how}}, .print = refuse, .save_file = refuse}, {limits}),
                      Contains(message));
    CHECK(scene.to_bytes() == before);
  };
  fails("loop", {.max_seconds = 0.05}, "took longer than 0.05 s");
  fails("grow", {.max_memory_mib = 8}, "memory limit of 8 MiB");
  fails("many", {.max_objects = 50}, "more than 50 objects");
  fails("print", {}, "`print` failed: full");
  fails("save", {}, "full");
  fails("", {.max_seconds = -1}, "`max_seconds` must be above 0");

  std::string picture;
  program.apply(scene, {.params = {{"how", "save"}}, .save_file = [&](const auto&, auto bytes) { picture = bytes; }},
                {{.max_memory_mib = SIZE_MAX}});
  CHECK(picture.starts_with("\x89PNG"));
  Scene fresh = Scene::from_bytes(room);
  program.apply(fresh);
  CHECK(scene.to_bytes() == fresh.to_bytes());
}

TEST_CASE("repeated work on a scene uses up no memory limit") {
  const auto program = compiled(
      "for o: Object in scene { o.translate(vec3(0, 0.001, 0)); }\n"
      "print(len(scene.children[0].nearby(Object, sphere(1, 64).area)));");
  const auto failing = compiled("scene.add(Prop, sphere(1, 64)); print([0][len(scene.children)]);");
  const Job tight{{.max_memory_mib = 4}};
  Scene scene = Scene::from_bytes(furniture());
  for (int i = 0; i < 60; ++i) {
    REQUIRE(printed(program, scene, {}, tight) == "1\n");
    REQUIRE_THROWS_WITH(failing.apply(scene, {}, tight), Contains("index"));
  }
}

TEST_CASE("a scene outlives the programs that made it") {
  Scene scene;
  compiled(R"(const BALL = sphere(1);
              const PICTURE = blank_image(4, 4);
              lsystem Pole() { axiom FF; }
              scene.add(Prop, BALL).material = Material().textured(PICTURE);
              scene.spawn(Pole());)")
      .apply(scene);
  const Scene moved = std::move(scene);
  CHECK(Scene::from_bytes(moved.to_bytes()).root().bounds().max.y == Approx(2));
}

TEST_CASE("a monitor sees and cancels its own run alone") {
  std::atomic<bool> is_drawing = false;
  std::atomic<bool> may_end = false;
  Blocks blocks;
  blocks.add_pure("drawing(uv)", "Notes it.", [&](Vec2) { return is_drawing = true; });
  blocks.add("may_end()", "Asks.", [&] { return may_end.load(); });
  const auto drawing =
      compiled("scene.add(Prop); print(image(8, 8, |uv| { while drawing(uv) {} color(0, 0, 0) }));", blocks);
  const auto waiting = compiled("scene.add(Prop); while not may_end() {}", blocks, Engine::Jit);
  Monitor first;
  Monitor second;
  Scene one;
  Scene other;
  auto cancelled = std::async([&] { return failure_of([&] { drawing.apply(one, {}, {.monitor = &first}); }); });
  auto kept = std::async([&] { waiting.apply(other, {}, {.monitor = &second}); });
  while (!is_drawing || second.progress().task != "running") std::this_thread::yield();
  CHECK(first.progress().task == "drawing");
  CHECK(first.progress().share == 0.0);
  first.cancel();
  CHECK(cancelled.get().was_cancelled());
  CHECK(first.progress().task.empty());
  may_end = true;
  kept.get();
  CHECK(one.objects().empty());
  CHECK(other.objects().size() == 1);
  CHECK(failure_of([&] { Program::from_text("", "s.pfl", {}, {.monitor = &first}); }).was_cancelled());
}

TEST_CASE("blocks take and give each type, on both engines") {
  const Engine engine = GENERATE(Engine::Jit, Engine::Interpreter);
  Blocks blocks;
  blocks.add("count(step = 2)", "Keeps state.", [total = 0](int step) mutable { return total += step; });
  blocks.add_pure(R"(label(name = "x y", loud = true, scale = 0.5))", "Text.",
                  [](std::string_view name, bool loud, float scale) {
                    return std::string(name) + (loud ? "!" : ".") + std::to_string(static_cast<int>(scale * 10));
                  });
  blocks.add_pure("tint(a, b, c)", "Vectors.", [](Vec2 a, const Vec3& b, Vec4 c) { return Color{a.y, b.z, c.w}; });
  blocks.add_pure("firsts(rows, fallback = none)", "Lists.",
                  [](const std::vector<std::vector<std::string>>& rows, const std::optional<std::string>& fallback) {
                    std::vector<std::optional<std::string>> all;
                    all.reserve(rows.size());
                    for (const auto& row : rows) all.push_back(row.empty() ? fallback : row[0]);
                    return all;
                  });
  blocks.add_pure("reversed(flags)", "An overload.", [](std::vector<bool> flags) { return (flags.flip(), flags); });
  blocks.add_pure("stretched(shape)", "Meshes.", [](Mesh mesh) {
    for (Vec3& point : mesh.positions) point.x *= 3;
    return mesh;
  });
  blocks.add_pure("last_child(object)", "Objects.", [](const Object& object) { return object.children().back(); });
  CHECK(printed(R"(
    const LABEL = label(scale = 2);
    print("{count()} {count(step = 5)} {LABEL} {"é".label(false)}");
    print(tint(vec2(0, 0.25), vec3(0.5), vec4(1)) == color(0.25, 0.5, 1));
    print("{firsts([["a"], []])[1]} {firsts([["a"], []], "z")}");
    print("{[true, true].reversed()} {[1, 2].reversed()}");
    scene.add(Prop, box(1, 1, 1).stretched());
    print(scene.last_child().volume);)",
                blocks, engine) == "2 7 x y!20 é.5\ntrue\nnone [\"a\", \"z\"]\n[false, false] [2, 1]\n3\n");
}

TEST_CASE("calls of blocks are checked, and their faults are the script's") {
  const Scene foreign;
  Blocks blocks;
  blocks.add("depth_at(level)", "Throws.", [](std::uint8_t level) -> double {
    if (level == 0) throw 0;  // NOLINT(bugprone-std-exception-baseclass): a host may.
    throw std::runtime_error("no chart");
  });
  blocks.add("huge()", "Too large.", [] { return UINT64_MAX; });
  blocks.add("latin()", "Not UTF-8.", [] { return "caf\xe9"; });
  blocks.add("torn()", "No such point.", [] { return Mesh{.positions = {{}}, .triangles = {{0, 0, 7}}}; });
  blocks.add("stranger()", "Of another scene.", [&] { return foreign.root(); });
  const auto [script, message] = GENERATE(table<const char*, const char*>({
      {"depth_at(\"deep\");", "for `level`"},
      {"depht_at(1);", "did you mean `depth_at`?"},
      {"const D = depth_at(1); print(D);", "it needs a run to call the host at s.pfl:1:11"},
      {"fn f() { depth_at(1); }\nf();", "s.pfl:1:10: error: `depth_at` failed: no chart"},
      {"depth_at(0);", "not a std::exception"},
      {"depth_at(256);", "from 0 to 255 here, not 256"},
      {"huge();", "too large for an int"},
      {"latin();", "not UTF-8"},
      {"torn();", "the result of `torn` is refused"},
      {"stranger();", "not of this run"},
  }));
  CHECK_THROWS_WITH(printed(script, blocks, GENERATE(Engine::Jit, Engine::Interpreter)), Contains(message));
}

TEST_CASE("a block that is declared wrongly is refused") {
  Blocks blocks;
  const auto body = [](int, const std::string&, Vec3) {};
  blocks.add(" f ( a, b, c ) ", "Right.\n`f(1, \"\", vec3(0))` gives `nothing`", body);
  const auto [signature, message] = GENERATE(table<const char*, const char*>({
      {"g", "not a signature"},
      {"G(a, b, c)", "`G` cannot be a name"},
      {"while(a, b, c)", "`while` is a keyword"},
      {"g(a: int, b, c)", "the types come from the function"},
      {"g(a, b)", "it names 2 parameters, and its function takes 3"},
      {"g(a, a, c)", "two parameters are called `a`"},
      {"g(a = 0.5, b, c)", "must be an int"},
      {"g(a =, b, c)", "no default"},
      {"g(a, b = x, c)", "a string in quotes"},
      {"g(a, b, c = 0)", "`c` cannot have a default"},
      {"f(x, y, z)", "takes the same types"},
  }));
  CHECK_THROWS_WITH(blocks.add(signature, "Wrong.", body), Contains(message));
  CHECK_THROWS_WITH(blocks.add("g(a, b, c)", "", body), Contains("it needs a doc"));
  CHECK_THAT(
      blocks.reference(),
      Catch::EndsWith("|---|\n| `f(a: int, b: string, c: vec3)` | Right. | `f(1, \"\", vec3(0))` → `nothing` |\n"));
}

TEST_CASE("a block hides its like in the library from scripts, but not from the library") {
  Blocks blocks;
  blocks.add_pure("sqrt(x)", "Wrong.", [](double) { return -1.0; });
  blocks.add_pure("smoothstep(low, high, x)", "Wrong.", [](double, double, double) { return -2.0; });
  CHECK(printed("print([sqrt(4.0), smoothstep(0.0, 1.0, 0.5), length(vec2(3, 4))]);", blocks) == "[-1, -2, 5]\n");
}

TEST_CASE("a module is found on the module path, reads only what it is allowed, and sees no block") {
  const ScratchFolder folder;
  const Path table = folder.write("private/numbers.json", "[9]");
  const Path library = folder.write("roots.pfl", R"(pub filter root(_target: Object, names: [string]) {
    let numbers: [float] = read_json(join(names.reversed(), "/"));
    print(sqrt(numbers[0]));
  })");
  Budget budget;
  Diagnostics diagnostics;
  const SharedModule built = build_module(library, "roots.pflm", {}, budget, diagnostics);
  REQUIRE(built);
  folder.write("modules/roots.pflm", built->bytes());

  CompileOptions options{.engine = Engine::Interpreter};
  options.blocks.add_pure("sqrt(x)", "Wrong.", [](double) { return -1.0; });
  const auto outcome = [&] {
    Scene scene;
    const std::string call = R"(root(["numbers.json", ")" + table.parent_path().string() + "\"])";
    return printed(Program::from_filters({call}, {"roots"}, options), scene);
  };
  CHECK_THROWS_WITH(outcome(), Contains("roots.pflm"));
  options.module_path = {folder / "modules"};
  CHECK_THROWS_WITH(outcome(), Contains("--allow-read"));
  options.allow_read = {table};
  CHECK(outcome() == "3\n");
}

TEST_CASE("blocks take turns among runs, productions and painters") {
  std::atomic<int> inside = 0;
  int most_inside = 0;
  int calls = 0;
  Blocks blocks;
  blocks.add("noted(x)", "Counts.", [&](double x) {
    most_inside = std::max(most_inside, ++inside);
    if (++calls % 16 == 0) std::this_thread::yield();
    --inside;
    return x;
  });
  blocks.add_pure("half(x)", "Halves.", [](double x) { return x / 2; });
  const auto program = compiled(R"(
    grammar Row() { A -> split(x) { { ~1 : B }* }; B : noted(1) > half(1) -> extrude(half(rand(1, 3))) Prop; }
    scene.spawn(Row(), on = rect(20, 1));
    scene.add(Prop, rect(1, 1)).paint(|p| Paint(color = color(half(p.position.x), noted(p.position.z), 0)));)",
                                blocks, Engine::Jit);
  const auto make = [&](const Program& chosen) {
    Scene scene;
    chosen.apply(scene, {.density = 32});
    return scene.to_bytes();
  };
  const std::string alone = make(program);
  CHECK(calls > 32 * 32);
  std::array<std::future<std::string>, 4> runs;
  for (auto& run : runs) run = std::async(make, program);
  for (auto& run : runs) CHECK(run.get() == alone);
  CHECK(most_inside == 1);
}

TEST_CASE("a block that applies its own program fails rather than hangs") {
  std::optional<Program> program;
  Blocks blocks;
  blocks.add("again()", "Recurses.", [&] {
    Scene scene;
    program->apply(scene);
  });
  program = compiled("again();", blocks);
  Scene scene;
  CHECK_THROWS_WITH(program->apply(scene), Contains("as they take turns"));
}

TEST_CASE("cached code calls the blocks of the program that it is loaded for") {
  const ScratchFolder folder;
  for (const int factor : {2, 3}) {
    Blocks blocks;
    blocks.add_pure("times(x)", "Multiplies.", [factor](int x) { return factor * x; });
    Scene scene;
    const auto program = Program::from_text("const A = times(1); print(A + times(10));", "s.pfl",
                                            {.blocks = blocks, .cache_folder = folder / "cache"});
    CHECK(printed(program, scene) == std::to_string(11 * factor) + "\n");
  }
  CHECK(!std::filesystem::is_empty(folder / "cache"));
}

TEST_CASE("a word has at most 4,000,000,000 symbols, whatever the host allows") {
  const auto grow = [](const char* rest) {
    Scene scene;
    compiled(fmt::format("lsystem L() {{ steps 3; axiom AAAA{}; A -> {}; }} L().word();", rest, std::string(1000, 'A')))
        .apply(scene, {}, {{.max_symbols = SIZE_MAX}});
  };
  CHECK_THROWS_WITH(grow(""), Contains("memory limit"));
  CHECK_THROWS_WITH(grow("F"), Contains("none can have more than 4000000000"));
}

}  // namespace
}  // namespace pfl::api
