#include "compiler/program/program.h"

#include <array>
#include <thread>

#include <catch2/catch.hpp>

#include "compiler/program/reference.h"
#include "runtime/io/scene_file.h"

namespace pfl {
namespace {

std::string rendered(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& one : diagnostics.in_reading_order()) text += render(one);
  return text;
}

/// What it prints, and then its messages.
std::string outcome(const Program& program, RunOptions options = {}) {
  Budget budget;
  Scene scene(budget);
  Diagnostics diagnostics;
  std::string output;
  options.print = [&](std::string_view line) { output += line; };
  program.run(scene, options, diagnostics);
  return output + rendered(diagnostics);
}

std::unique_ptr<Program> compiled(const std::string& text, EngineKind engine, Budget& budget) {
  Diagnostics diagnostics;
  auto program = Program::compile(ScriptSource{PFL_TEST_DATA "/example.pfl", text}, {engine}, budget, diagnostics);
  INFO(rendered(diagnostics));
  REQUIRE(program);
  return program;
}

TEST_CASE("a scene is understood only as far as the reachable code needs") {
  const auto [text, insight] = GENERATE(table<std::string, Insight>({
      {"for o: Object in scene { o.rotate(vec3(0, 5, 0)); o.material.roughness = 1; }", Insight::None},
      {"fn _unused() -> vec3 { return scene.size; } print(box(1, 1, 1).area);", Insight::None},
      {"print(scene.size);", Insight::Scale},
      {"print(vec3(9).nearest(Object)); print(scene.nearby(Object, 1)); print(scene.standing_on(Object));",
       Insight::Scale},
      {"print(scene.overlapping(Object)); print(scene.cast_ray_at(Object, vec3(0), vec3(1)));", Insight::Scale},
      {"print(vec3(9).nearest(Chair));", Insight::Classes},
      {"for kind in [Object, Wall] { print(vec3(9).nearest(kind)); }", Insight::Classes},
      {"for c: Chair in scene { print(c); }", Insight::Classes},
      {"print(match scene { Wall => 1, _ => 0 });", Insight::Classes},
  }));
  INFO(text);
  Budget budget;
  Warnings warnings;
  Diagnostics diagnostics;
  const auto program = compiled(text, EngineKind::Interpreter, budget);
  Scene loaded = load_scene(disk_files(), PFL_TEST_DATA "/stool.obj", budget, {}, warnings);
  Understanding understanding;
  REQUIRE(program->run(loaded, {}, diagnostics, &understanding));
  CHECK(understanding.insight == insight);

  Scene empty(budget);
  understanding = {};
  REQUIRE(program->run(empty, {}, diagnostics, &understanding));
  CHECK(understanding.insight == Insight::None);
}

TEST_CASE("each example of the reference prints what it says") {
  Diagnostics diagnostics;
  const std::vector<ReferenceEntry> entries = library_reference(diagnostics);
  REQUIRE(rendered(diagnostics).empty());
  const EngineKind engine = GENERATE(EngineKind::Interpreter, EngineKind::Jit);
  for (const ReferenceEntry& entry : entries) {
    if (entry.signatures[0].starts_with("class ")) continue;
    INFO(entry.signatures[0]);
    REQUIRE_FALSE(entry.example.empty());
    Budget budget;
    const std::string text =
        entry.example.ends_with(';') || entry.example.ends_with('}') ? entry.example : "print(" + entry.example + ");";
    CHECK(outcome(*compiled(text, engine, budget)) == entry.example_output + "\n");
  }
}

TEST_CASE("one program runs on several threads at once, which share its constants") {
  Budget budget;
  const auto program = compiled(R"(
    const WORDS = (0..50).map(|i| "word {i}");
    param times: int = 1;
    var total = 0;
    for i in 0..20000 * times { var mine = WORDS; mine[i % 50] += "!"; total += len(mine[i % 50]); }
    print(total);)",
                                GENERATE(EngineKind::Interpreter, EngineKind::Jit), budget);
  std::array<std::string, 3> outputs;
  {
    std::vector<std::jthread> threads;
    threads.reserve(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i)
      threads.emplace_back(
          [&, i] { outputs[i] = outcome(*program, {.settings = {{"times", std::to_string(i + 1)}}}); });
  }
  CHECK(outputs == std::array<std::string, 3>{"156000\n", "312000\n", "468000\n"});
}

TEST_CASE("a program can run again after it has failed") {
  Budget budget;
  const auto program = compiled("param i = 0; print([\"a\"][i]);", EngineKind::Jit, budget);
  CHECK_THAT(outcome(*program, {.settings = {{"i", "4"}}}), Catch::Contains("index 4"));
  CHECK(outcome(*program) == "a\n");
}

TEST_CASE("arithmetic, vectors, structs, lists, loops and calls become machine code that calls no builtin") {
  const ScriptSource source{"hot.pfl", R"(
    struct Ball { at: vec3; speed: vec3; }
    param steps = 10;
    fn moved(ball: Ball) -> Ball { return Ball(ball.at + normalize(ball.speed) * 0.5, ball.speed); }
    var balls: [Ball] = [];
    for i in 0..steps { balls.push(Ball(vec3(i), vec3(1, 2, i % 3))); }
    for i in 0..len(balls) { balls[i] = moved(balls[i]); })"};
  Budget budget;
  Diagnostics diagnostics;
  const std::string ir = Program::dump(Stage::Ir, source, {}, budget, diagnostics).value();
  CHECK_THAT(ir, Catch::Contains("call @moved") && !Catch::Contains("call_native"));
  const std::string llvm = Program::dump(Stage::Llvm, source, {}, budget, diagnostics).value();
  CHECK_THAT(llvm, Catch::Contains("llvm.sqrt") && Catch::Contains("fdiv") && !Catch::Contains("@moved"));
}

}  // namespace
}  // namespace pfl
