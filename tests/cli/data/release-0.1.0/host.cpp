// Frozen: see docs/compatibility.md. It uses the C++ interface of 0.1.0, and tests/embed/package_test.py runs it.
#include <iostream>

#include <pfl/pfl.h>

namespace api = pfl::api;

namespace {

api::Blocks make_blocks() {
  api::Blocks blocks;
  blocks.add_pure("sail(height = 2)", "A triangle.", [](double height) {
    return api::Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, height, 0}}, .triangles = {{0, 1, 2}}};
  });
  blocks.add("label(object)", "Its name.", [](const api::Object& object) { return object.name(); });
  return blocks;
}

void make_and_change() {
  api::Monitor monitor;
  const api::Job job{.limits = {.max_seconds = 60, .max_memory_mib = 256, .threads = 1}, .monitor = &monitor};
  const api::Program rigging = api::Program::from_text(
      "param height: float = 1; print(label(scene.add(Boat, sail(height), name = \"dinghy\")));", "rig.pfl",
      {.blocks = make_blocks(), .engine = api::Engine::Interpreter}, job);
  api::Scene made;
  rigging.apply(
      made, {.seed = 1, .params = {{"height", "3"}}, .print = [](std::string_view text) { std::cout << text; }}, job);

  api::Scene copy = api::Scene::from_bytes(made.to_bytes());
  api::Program::from_filters({"jitter"}).apply(copy, {.except = {"Boat"}});
  const api::Object boat = copy.root().children().at(0);
  std::cout << boat.class_name() << ' ' << boat.bounds().max.y << ' ' << boat.mesh().triangles.size() << ' '
            << boat.transform()[0] << ' ' << (boat.parent() == copy.root()) << '\n';
}

}  // namespace

int main() {
  try {
    make_and_change();
    api::Program::from_text("\nprint(nothing);");
  } catch (const api::Failure& failure) {
    const api::Place place = failure.errors().at(0).place.value_or(api::Place{});
    std::cout << place.file << ':' << place.line << ':' << place.column << ' ' << failure.was_cancelled() << '\n';
  }
}
