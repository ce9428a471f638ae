#include "compiler/syntax/parse.h"

#include <catch2/catch.hpp>

namespace pfl {
namespace {

using Catch::Contains;

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

/// The messages, a line each.
std::string complaints(std::string_view text) {
  const SourceFile file("test.pfl", text);
  Diagnostics diagnostics;
  parse_script(file, diagnostics);
  std::string all;
  for (const Diagnostic& one : diagnostics.in_reading_order()) all += one.message + "\n";
  return all;
}

TEST_CASE("the dump shows how operators group") {
  const SourceFile file("test.pfl", "## Two.\npub const A = -2 ^ 2 + f(x = 1)[0];");
  Diagnostics diagnostics;
  const ast::Script script = parse_script(file, diagnostics);
  CHECK(script.declarations.at(0)->doc == "Two.");
  CHECK(dump(script) == R"(pub const A
  +
    -
      ^
        2
        2
    index
      call
        f
        x =
          1
      0
)");
}

TEST_CASE("the grammar reads productions") {
  CHECK(complaints(R"(lsystem Weed(n: int = 4) {
    steps n;  angle 22.5;  ignore + - /;  tropism vec3(0, -1, 0), 0.2;
    axiom A(1)0;
    B(x) < A(y: int) > [][C] : x + y < 2 -> F(x)[+(30)A][-A]{.G..}//\\&^|!'$%~ town.Shrub(2) : 0.5;
    decompose { M -> IL; }
    interpret { I -> nil; }
  })")
            .empty());
  CHECK(complaints(R"(grammar House(height: float) {
    axiom Lot;
    Lot -> [ Ground ] center(xz) extrude(height) comp(faces) { side: Facade | top: roof_hip(40) Roof };
    Facade(n) : scope.size.x < split.index -> split(x) { '0.1: A | ~1: B(n) | { 2: C | ~size: town.D }* } : 0.9;
  })")
            .empty());
}

TEST_CASE("brackets nest up to their limit") {
  const auto nested = [](std::size_t depth) { return repeated("(", depth) + "1" + repeated(")", depth) + ";"; };
  CHECK(complaints(nested(max_bracket_depth)).empty());
  CHECK_THAT(complaints(nested(max_bracket_depth + 1)), Contains("nested too deeply"));
  CHECK_THAT(complaints(repeated("[", 50'000)), Contains("nested too deeply"));
  CHECK_THAT(complaints(repeated("\"{", 50'000)), Contains("nested too deeply"));
}

TEST_CASE("chains run up to their limit") {
  CHECK(complaints("1" + repeated("+1", max_tree_depth - 1) + ";").empty());
  CHECK_THAT(complaints("1" + repeated("+1", max_tree_depth) + ";"), Contains("nested too deeply"));
  for (const char* link : {"-", "not ", "2^", "|x| ", "a ?? ", "if a {} else "})
    CHECK_THAT(complaints(repeated(link, 20'000) + "1;"), Contains("nested too deeply"));
}

TEST_CASE("text that is not UTF-8 is refused") {
  CHECK_THAT(complaints("print(\"caf\xe9\");"), Contains("not valid UTF-8"));
  CHECK_THAT(complaints(std::string("\xff\xfep\0r\0", 6)), Contains("UTF-16"));
  CHECK_THAT(complaints(std::string("print(1);\0", 10)), Contains("U+0000"));
}

TEST_CASE("a message shows its line, with carets under wide characters and after tabs") {
  const SourceFile file("a.pfl", "\xef\xbb\xbflet a = 1;\r\n\tprint(\"苔\" 苔苔);\r\n");
  Diagnostics diagnostics;
  parse_script(file, diagnostics);
  CHECK(render(diagnostics.in_reading_order().at(0)) ==
        "a.pfl:2:12: error: expected `,` or `)`, but found `苔苔`\n"
        " 2 | \tprint(\"苔\" 苔苔);\n"
        "   | \t           ^^^^\n");
}

}  // namespace
}  // namespace pfl
