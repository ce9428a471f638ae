"""Closures that are called in batches are vectorised, and give the interpreter's bits on any number of threads.

PFL_PROGRAMS sets how many random closures are tried.
"""
import os
import random
import re

from harness import ProgramTest

# A pixel has too few bits for a float, so it gets a hash of them.
SHOW = """
fn digest(x: float) -> float {
  return bit_and(hash32(floor32(x * 16777216), floor32(fract(x * 16777216) * 4294967296)), 0xfffff);
}
fn show(made: Grid) { print((0..made.width * made.height).map(|i| made.pixel(i % made.width, div(i, made.width)))); }
"""


class Writer:
    """Functions of floats, whose branches and loops depend on the pixel, on a captured value, or on both."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []
        self.names = []

    def number(self, depth=2):
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.2:
            return pick([pick(self.names), pick(self.names), f"{self.random.uniform(0, 3):.2f}"])
        a, b = self.number(depth - 1), self.number(depth - 1)
        return pick([
            f"({a} + {b})", f"({a} - {b})", f"fract({a} * 7.3)", f"min({a}, {b})", f"sin({a} * 90)",
            f"TABLE[floor({a} * 5) % 3]", f"(if {self.condition(depth - 1)} {{ {a} }} else {{ {b} }})",
            *(f"{name}({a}, {b})" for name in self.functions[-2:])])

    def condition(self, depth=1):
        test = f"fract({self.number(depth)} * 3.1) < {self.random.choice([0.1, 0.5, 0.5, 0.9])}"
        if depth > 0 and self.random.random() < 0.3:
            return f"({test} {self.random.choice(['and', 'or', 'or not'])} {self.condition(depth - 1)})"
        return test

    def statement(self, depth, in_loop):
        choice = self.random.randrange(8 if depth > 0 else 4)
        if choice < 3:
            return f"{self.random.choice('abc')} = {self.number()};"
        if choice == 3:
            jumps = [f"return {self.number()};"] + ["break;", "continue;"] * 2 * in_loop
            return f"if {self.condition()} {{ {self.block(0, in_loop, 1)} {self.random.choice(jumps)} }}"
        if choice < 6:
            return f"if {self.condition()} {{ {self.block(depth - 1, in_loop)} }} else {{ {self.block(0, in_loop)} }}"
        counter, turns = f"i{len(self.names)}", self.random.choice(["3", f"floor(fract({self.number(1)}) * 4)"])
        self.names.append(f"float({counter})")
        body = self.block(depth - 1, True)
        self.names.pop()
        if choice == 6:
            return f"for {counter} in 0..{turns} {{ {body} }}"
        loop = f"while {counter} < {turns} {{ {counter} += 1; {body} }}"
        return f"if true {{ var {counter} = 0; {loop} c += {counter}; }}"

    def block(self, depth, in_loop, count=2):
        return "\n".join(self.statement(depth, in_loop) for _ in range(count))

    def function(self, name):
        self.names = ["x", "y", "a", "b", "c"]
        body = self.block(3, False, 3)
        self.functions.append(name)
        return f"fn {name}(x: float, y: float) -> float {{\nvar a = x; var b = y; var c = 0.5;\n{body}\n" \
               "return fract(a + b * 3 + c * 5);\n}"

    def program(self):
        shown = [f"show(grid(13, 3, |uv| digest(g({arguments}))));" for arguments in ("uv.x, k", "k, uv.x + uv.y")]
        declarations = [SHOW, "const TABLE = [0.3, 1.7, -2.2];", self.function("f"), self.function("g")]
        return "\n".join([*declarations, "let k = rand();", *shown])


class Batches(ProgramTest):
    def dump(self, stage, script):
        return self.pfl("run", self.write("script.pfl", script), "--dump", stage).stdout

    def count_vectorised(self, script):
        return len(re.findall(r"^define .*\.batch\"?\(", self.dump("llvm", script), re.M))

    def test_random_closures_agree_with_the_interpreter(self):
        for seed in range(int(os.environ.get("PFL_PROGRAMS", 10))):
            text = Writer(seed).program()
            self.assertEqual(self.printed(text), self.printed(text, "--engine", "interp"), f"seed {seed}:\n{text}")
        self.assertEqual(self.count_vectorised(text), 2)

    def test_all_noise_is_vectorised_and_agrees(self):
        kinds = [f"{name}({point}, seed = 3{period}){part}"
                 for name, part in [("white", ""), ("value_noise", ""), ("perlin", ""), ("simplex", ""),
                                    ("worley", ".f2"), ("ridged", "")]
                 for point, period in [("p.x", ""), ("p.xy", ", period = vec2(3)"), ("p.xyz", ""), ("p", "")]
                 if name != "simplex" or not period]
        text = "import std.noise;" + SHOW + "".join(
            f"show(grid(9, 5, |uv| {{ let p = vec4(uv.x, uv.y, uv.x - uv.y, -uv.x) * 9; digest({kind}) }}));"
            for kind in kinds)
        self.assertEqual(self.printed(text), self.printed(text, "--engine", "interp"))
        self.assertEqual(self.count_vectorised(text), len(kinds))

    def test_a_list_of_literals_is_made_only_once(self):
        text = 'print(image(2, 1, |uv| [color("#f00"), color(0, 0, 1)][floor(uv.x * 2)] * 0.5).pixel(1, 0));'
        self.assertEqual(self.count_vectorised(text), 1)
        self.assertEqual(self.printed(text), ["color(0, 0, 0.5, 1)"])

    def test_a_painter_is_vectorised(self):
        text = 'import std.noise; scene.paint(|p| Paint(color("#3d5a1e"), cover = fbm(p.position) + p.water));'
        self.assertEqual(self.count_vectorised(text), 1)

    def test_a_closure_with_effects_runs_item_by_item(self):
        self.assertEqual(self.count_vectorised("print(grid(2, 2, |uv| uv.x + rand()).mean());"), 0)
        self.assertEqual(self.count_vectorised("let f = || rand(); print(grid(2, 2, |uv| uv.x + f()).mean());"), 0)

    def test_draws_do_not_depend_on_threads_or_engine(self):
        text = "for _i in 0..2 { print(grid(200, 100, |uv| rand() * uv.y).mean()); }"
        first = self.printed(text, "--threads", 1)
        self.assertNotEqual(first[0], first[1])
        self.assertEqual(self.printed(text, "--threads", 4), first)
        self.assertEqual(self.printed(text, "--engine", "interp"), first)

    def test_an_endless_loop_in_one_lane_can_be_stopped(self):
        text = "print(grid(9, 1, |uv| { var x = uv.x; while x < 0.1 { x = x * x; } x }).mean());"
        run = self.pfl("run", self.write("script.pfl", text), "--max-seconds", 1, status=1)
        self.assertRegex(run.stderr, r"script\.pfl:1:(?s:.*)--max-seconds")

    def test_only_the_arguments_that_matter_count_as_read(self):
        helpers = """
            fn swapped(p: vec2) -> vec2 { return p.yx; }
            fn checked(x: float, y: float) -> float { assert(y > 0); return x; }
            fn down(p: vec2, n: int) -> float { return if n == 0 { p.x } else { down(p.yx, n - 1) }; }
            let across = |p: vec2, scale: int| p.x * scale;
        """
        for body, read in [("1", ""), ("swapped(uv).x", "1"), ("checked(1, uv.x)", "0"), ("across(uv, 2)", "0"),
                           ("if uv.y > 0 { 1 } else { 2 }", "1"), ("down(uv, 3)", "0, 1")]:
            dumped = self.dump("ir", helpers + f"print(grid(1, 1, |uv| {body}).mean());")
            self.assertEqual(re.findall(r"in batches, reads \[(.*)\]", dumped), [read], body)
