"""`test` blocks, `pfl test` and `std.testing`."""
import json
import signal
import subprocess

from harness import PFL, ProgramTest, gltf_with

LIBRARY = """\
import std.testing;
import "fixtures.pfl";
fn twice(test: int) -> int { return 2 * test; }
pub fn one() -> int { return 1; }
test "passes" { print("quiet"); assert_equal(twice(FOUR), 8); return; }
test "fails" {
  print("loud");
  assert_equal(twice(1), 3);
}
"""


class Testing(ProgramTest):
    def results(self, script, *args, status=0):
        """By the name of each test: its first message, or None if it has passed."""
        report = json.loads(self.pfl("test", self.write("tests.pfl", script), "--json", *args, status=status).stdout)
        self.assertEqual([one for one in report["messages"] if one["severity"] == "error"], [])
        return {test["name"]: None if test["ok"] else test["messages"][0]["message"] for test in report["tests"]}


class Blocks(Testing):
    def setUp(self):
        super().setUp()
        self.write("lib.pfl", LIBRARY)
        self.write("fixtures.pfl", "pub const FOUR = 4;")

    def test_the_report_on_both_engines(self):
        for engine in "jit", "interp":
            run = self.pfl("test", ".", "--engine", engine, status=1)
            self.assertEqual(run.stdout, "lib.pfl\n  ok    passes\n  FAIL  fails\n      | loud\n\n1 passed, 1 failed\n")
            self.assertEqual(run.stderr.splitlines()[0], "lib.pfl:8:3: error: expected 3, but got 2")

    def test_json(self):
        report = json.loads(self.pfl("test", "lib.pfl", "--json", status=1).stdout)
        self.assertEqual((report["ok"], report["passed"], report["failed"]), (False, 1, 1))
        self.assertEqual(report["tests"][0],
                         {"name": "passes", "file": "lib.pfl", "line": 5, "ok": True, "output": "", "messages": []})
        self.assertEqual((report["tests"][1]["output"], report["tests"][1]["messages"][0]["line"]), ("loud\n", 8))

    def test_choosing_by_name(self):
        self.assertIn("1 passed, 0 failed, 1 left out", self.pfl("test", ".", "-n", "P*ss").stdout)
        self.assertEqual(self.pfl("test", ".", "--list").stdout, "lib.pfl:5: passes\nlib.pfl:6: fails\n")
        self.assertIn("no test has `x` in its name", self.pfl("test", ".", "-n", "x", status=1).stderr)
        self.assertIn("there is no test in fixtures.pfl", self.pfl("test", "fixtures.pfl", status=1).stderr)

    def test_they_count_as_uses_and_no_run_runs_them(self):
        self.write("main.pfl", 'import "lib.pfl"; let test = one(); print(test); test "own" { fail("ran"); }')
        for command, output in (("run", "lib.pfl"), ""), (("check", "lib.pfl"), ""), (("run", "main.pfl"), "1\n"):
            run = self.pfl(*command)
            self.assertEqual((run.stdout, run.stderr), (output, ""))

    def test_only_the_main_files_are_checked(self):
        self.write("lib.pfl", LIBRARY + 'test "wrong" { let _a: int = "text"; }')
        self.write("main.pfl", 'import "lib.pfl"; print(one());')
        self.pfl("check", "main.pfl")
        self.assertIn("lib.pfl:10:30: error: expected `int`", self.pfl("check", "lib.pfl", status=1).stderr)
        self.assertIn("0 passed, 0 failed, 1 file with errors", self.pfl("test", "lib.pfl", status=1).stdout)

    def test_an_importer_compiles_nothing_for_them(self):
        self.write("main.pfl", 'import "lib.pfl"; print(one());')
        dumps = []
        for tests in "", 'import std.testing; test "a" { moss(scene); assert_equal("{Chair}", ""); }':
            self.write("lib.pfl", "pub fn one() -> int { return 1; }" + tests)
            dumps.append(self.pfl("run", "main.pfl", "--dump", "ir").stdout)
        self.assertEqual(*dumps)

    def test_mistakes(self):
        for script, message in {
            'test "a" {} test "a" {}': "two tests have this name",
            'fn f() { test "a" {} }': "`test` belongs at the top level",
            "test walls {}": "a test has its name in quotes",
            'test "{1}" {}': "the name of a test cannot be computed",
            'test "a" { return 1; }': "a test returns no value",
            'let a = 1; test "a" { print(a); }': "`a` is a top-level variable",
        }.items():
            self.assertIn(message, self.pfl("check", self.write("a.pfl", script), status=1).stderr)


class Runs(Testing):
    def test_each_starts_afresh_with_the_same_seed(self):
        body = '{ scene.add(Prop); fail("{len(scene.children)} {rand()} {size}"); }'
        script = f'param size = 1; fail("the statements ran"); test "a" {body} test "b" {body}'
        first = self.results(script, status=1)
        self.assertEqual(first["a"], first["b"])
        self.assertRegex(first["a"], r"^1 0\.\d+ 1$")
        self.assertEqual(self.results(script, "-n", "b", "--engine", "interp", status=1), {"b": first["b"]})
        other = self.results(script, "--seed", 1, "--set", "size=5", status=1)["a"].split()
        self.assertEqual((other[1] == first["a"].split()[1], other[2]), (False, "5"))

    def test_scenes(self):
        self.write("two.gltf", gltf_with([("a", 0), ("b", 2)]))
        self.write("sub/one.gltf", gltf_with([("c", 0)]))
        body = '{ let names = scene.children.map(|child| child.name); scene.children[0].remove(); fail("{names}"); }'
        self.write("sub/t.pfl",
                   f'test "x" {body} test "y" {body} test "z" in "one.gltf" {body} test "w" in "no.glb" {{}}')
        report = json.loads(self.pfl("test", "sub", "-i", "two.gltf", "--json", status=1).stdout)
        self.assertEqual([test["messages"][0]["message"] for test in report["tests"]],
                         ['["a", "b"]', '["a", "b"]', '["c"]', "cannot read sub/no.glb: no such file or directory"])

    def test_limits_are_for_each_test(self):
        found = self.results("""
            test "endless" { while true { print("and on"); } }
            test "many" { for _ in 0..9 { scene.add(Prop); } }
            test "few" { for _ in 0..3 { scene.add(Prop); } }
            test "few again" { for _ in 0..3 { scene.add(Prop); } }
            """, "--max-seconds", 2, "--max-objects", 5, "--engine", "interp", status=1)
        self.assertIn("--max-seconds", found["endless"])
        self.assertIn("--max-objects", found["many"])
        self.assertEqual((found["few"], found["few again"]), (None, None))

    def test_ctrl_c_ends_all(self):
        self.write("t.pfl", 'test "first" {} test "endless" { while true {} } test "last" {}')
        with subprocess.Popen([PFL, "test", "t.pfl"], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              **self.launch) as process:
            self.assertEqual([process.stdout.readline() for _ in range(2)], ["t.pfl\n", "  ok    first\n"])
            process.send_signal(signal.SIGINT)
            output, messages = process.communicate(timeout=60)
        self.assertEqual((process.returncode, "last" in output, "interrupted" in messages), (1, False, True))

    def test_examples_in_doc_comments(self):
        self.assertEqual(self.results("""
            pub class Mailbox : Prop {}
            ## Private.
            ## `twice(2)` gives `4`
            fn twice(x: int) -> int { return 2 * x; }
            ## `import "tests.pfl"; scene.add(Mailbox); print(thrice(2));` gives `6`
            pub fn thrice(x: int) -> int { return x + twice(x); }
            ## `[wrong()].sum()` gives `2`
            pub fn wrong() -> int { return 1; }
            ## `typo(` gives `1`
            pub fn typo() {}
            ## `silent();` gives `1`
            pub fn silent() {}
            ## With `0` it gives `none`.
            pub fn prose() {}
            """, "--engine", "interp", status=1), {
            "the example of twice": None, "the example of thrice": None,
            "the example of wrong": "the example gives `1`, not `2`",
            "the example of typo": "this `(` is never closed",
            "the example of silent": "the example prints nothing",
        })


class Assertions(Testing):
    def assert_messages(self, expected, start=""):
        script = "import std.testing; class Mailbox : Prop { full: bool = false; }\n" + "".join(
            f'test "{i}" {{ {start} {code} }}\n' for i, code in enumerate(expected))
        self.assertEqual(dict(zip(expected, self.results(script, "--engine", "interp", status=1).values())), expected)

    def test_values(self):
        self.assert_messages({
            'assert_equal("a", "b", "the name");': 'the name: expected "b", but got "a"',
            "assert_equal([1].first(), none);": "expected none, but got 1",
            "assert_not_equal(2, 2);": "expected anything but 2",
            "assert_close(1, 1.5, within = 0.25);": "expected 1.5 within 0.25, but got 1, which is 0.5 away",
            "assert_close(INFINITY, INFINITY);": None,
            "assert_close(INFINITY - INFINITY, 1, 9);": "expected 1 within 9, but got nan, which is nan away",
            "assert_close(vec2(0), vec2(3, 4), 1);":
                "expected vec2(3, 4) within 1, but got vec2(0, 0), which is 5 away",
            'assert_close(color("#fff"), color("#fffffe"), 0.01);': None,
            "assert_between(4, 1, 3);": "expected from 1 to 3, but got 4",
            "assert_contains([1, 2], 3);": "3 is not in [1, 2]",
            'assert_contains("oak", "x");': '"x" is not in "oak"',
            "assert_all(0..9, |n| n > 6);": "the check fails for 7 of 9: 0, 1, 2, 3, 4, and 2 more",
            "assert_all(0..0, |n| n > 6);": "there is nothing to check",
        })

    def test_scenes(self):
        self.assert_messages({
            "assert_count(scene, Prop, 2);": 'expected 2 of the class Prop, but found 1: Mailbox "m"',
            "assert_count(scene, Prop, 0, at_most = 1);": None,
            "assert_count(m, Object, 1);": None,
            "assert_any(scene, Chair);": "scene has no Chair",
            "assert_inside(scene.add(Prop, box(1, 3, 1)), m);": 'Prop "Prop" sticks out of Mailbox "m" by 2 m along y',
            "assert_no_layout_faults(scene);": 'Mailbox "m" at 0.5, 0.5, 0.5 floats',
        }, 'let m = scene.add(Mailbox, box(1, 1, 1), name = "m");')

    def test_a_snapshot_sees_each_kind_of_change(self):
        def changed(what):
            return f"expected no change, but {what}"
        self.assert_messages({f"{code} assert_unchanged(before);": message for code, message in {
            "m.translate(vec3(0.1)); m.translate(vec3(-0.1)); scene.add(Prop).remove(); m.name = m.name;": None,
            "m.remove();": changed('Mailbox "m" was removed'),
            "m.add(Cup);": changed('Cup "Cup" was added'),
            'm.name = "n";': changed('the name of Mailbox "m" has changed from "m" to "n"'),
            "m.set_class(Cup);": changed('the class of Mailbox "m" has changed from Mailbox to Cup'),
            "m.position.x = 2;": changed('the position of Mailbox "m" has changed from vec3(0, 0, 0) to vec3(2, 0, 0)'),
            "m.rotate(vec3(0, 90, 0));": changed('the rotation or scale of Mailbox "m" has changed'),
            "m.full = true;": changed('the `full` of Mailbox "m" has changed from unset to true'),
            "m.shape = sphere(1);": changed('the mesh of Mailbox "m" has changed'),
            "m.material.roughness = 0;": changed('the material of Mailbox "m" has changed'),
            'm.paint(|_| Paint(color("#fff")));': changed('the paint of Mailbox "m" has changed'),
            "m.camera = Camera(60);": changed('the camera of Mailbox "m" has changed'),
            "assert_changed(before);": "expected a change, but scene is as it was",
        }.items()}, 'let m = scene.add(Mailbox, box(1, 1, 1), name = "m"); let before = snapshot(scene);')

    def test_a_snapshot_sees_motion(self):
        self.assertEqual(self.results("""
            import std.motion;
            import std.testing;
            test "rocks" {
              let m = scene.add(Prop, box(1, 1, 1), name = "m");
              let before = snapshot(scene);
              m.rock();
              assert_unchanged(before);
            }
            """, status=1), {"rocks": 'expected no change, but the motion of Prop "m" has changed'})
