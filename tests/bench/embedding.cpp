// What the C++ interface adds to a run, and to a call of a block, in CPU time.
#include <cstdio>
#include <ctime>

#include <pfl/pfl.h>

namespace {

using namespace pfl::api;

double seconds_for(const std::string& script, int runs) {
  Blocks blocks;
  blocks.add_pure("pure(x)", "One more.", [](double x) { return x + 1; });
  blocks.add("in_turn(x)", "One more.", [](double x) { return x + 1; });
  const Program program = Program::from_text(script, "bench.pfl", {.blocks = blocks});
  const std::clock_t start = std::clock();
  for (int run = 0; run < runs; ++run) {
    Scene scene;
    program.apply(scene);
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / runs;
}

}  // namespace

int main() {
  try {
    std::printf("a run that adds a sphere: %.2f ms\n", 1e3 * seconds_for("scene.add(Prop, sphere(1));", 1000));
    for (const std::string name : {"pure", "in_turn"}) {
      const std::string loop = "var x = 0.0; for _ in 0..1_000_000 { x = " + name + "(x); } print(x);";
      std::printf("a call of `%s`: %.0f ns\n", name.c_str(), 1e3 * seconds_for(loop, 3));
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
