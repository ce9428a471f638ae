"""The cache of machine code."""
import json
import subprocess

from harness import PFL, ProgramTest, gltf_with

SCRIPT = "param n = 1; print(n * 2 + floor(rand()));"

# It has every kind of number that differs between programs, and a fault whose line must be found.
LIBRARY = """\
import std.noise;
pub class Marker : Prop { weight: float = 2; }
const KIND = Marker;
grammar Post() {
  attribute tall = 2.0;
  Start -> extrude(tall) Marker(weight = 5);
}
lsystem Twig() { axiom F(0.1); }
const TWIG = Twig();
fn deep(n: int) -> int { return if n == 0 { 0 } else { 1 + deep(n - 1) }; }
pub fn pick(i: int) -> string { return ["a", "b"].map(|name| name + "!")[i]; }
pub filter mark(target: Object, count: int = 2) {
  for i in 0..count { target.add(KIND, box(0.1, 0.1, 0.1), at = vec3(i, 0, 0)).weight += deep(i); }
  target.spawn(Post(), on = rect(0.1, 0.1), at = vec3(0, 0, len(TWIG.word())));
  for marker: Marker in target { print("{marker.class_name} {marker.weight} {pick(count - 2)}"); }
  target.paint(|p| Paint(color(1, 0, 0), cover = perlin(p.position * 9)));
}
"""
FIRST = 'import "lib.pfl"; mark(scene);'
OTHER_LIBRARY = """\
pub class Flag : Prop { height: float = 1; }
pub grammar Pole() { attribute thick = 0.1; Start -> extrude(thick) Flag(height = 3); }
"""


class Cache(ProgramTest):
    starts_with_empty_cache = True

    def entries(self):
        return {path: path.stat().st_ino for path in self.cache.iterdir()}

    def compiled(self, *args):
        """How many functions of the script, and how many imported ones."""
        counts = json.loads(self.pfl(*args, "--profile", "--json").stdout)["profile"]["functions"]
        return counts["compiled_own"], counts["compiled_imported"]

    def assert_agrees_with_interpreter(self, script, status=0):
        runs = [self.pfl("run", script, "--engine", engine, "-o", f"{engine}.glb", status=status)
                for engine in ("jit", "interp")]
        self.assertEqual((runs[0].stdout, runs[0].stderr), (runs[1].stdout, runs[1].stderr))
        self.assertEqual(self.read("jit.glb"), self.read("interp.glb"))

    def test_other_seeds_parameters_and_layouts_find_the_same_code(self):
        self.assertEqual(self.printed(SCRIPT), ["2"])
        first = self.entries()
        self.assertTrue(first)
        self.assertEqual(self.printed("\n# A note.\n" + SCRIPT, "--seed", 5, "--set", "n=21"), ["42"])
        self.assertEqual(self.entries(), first)

    def test_other_filter_arguments_do_too(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        counts = [self.compiled("apply", "in.gltf", "-f", f"jitter(angle = {angle})", "-o", f"{angle}.glb")
                  for angle in (1, 2.5)]
        self.assertEqual(counts[1], (0, 0))
        self.assertNotEqual(self.read("1.glb"), self.read("2.5.glb"))

    def test_another_script_compiles_nothing_of_a_library_again(self):
        self.write("lib.pfl", LIBRARY)
        self.write("other.pfl", OTHER_LIBRARY)
        self.assertGreater(self.compiled("run", self.write("first.pfl", FIRST))[1], 10)
        self.compiled("run", self.write("pole.pfl", 'import "other.pfl"; scene.spawn(Pole(), on = rect(1, 1));'))
        for number, script in enumerate([
            'import "lib.pfl"; for _i in 0..2 { mark(scene.add(Prop), count = 3); }',
            'import "other.pfl"; import std.plants; import "lib.pfl"; class Mine : Chair { age_in_days: int = 3; }'
            'print("first {[1.5]} {scene.add(Mine).age_in_days} {scene.add(Window)}");'
            "scene.spawn(Pole(), on = rect(1, 1)); mark(scene.add(Table));",
            'import "lib.pfl"; fn twice(f: fn(SurfacePoint) -> Paint) -> float { return 2 * f(SurfacePoint()).cover; }'
            "print(twice(|p| Paint(p.color))); mark(scene);",
        ]):
            name = self.write(f"script{number}.pfl", script)
            self.assertEqual(self.compiled("run", name)[1], 0, script)
            self.assert_agrees_with_interpreter(name)
        poles = 'import "other.pfl"; for i in 0..2 { scene.spawn(Pole(), on = rect(1, 1 + i)); }'
        self.assertEqual(self.compiled("run", self.write("poles.pfl", poles)), (1, 0))
        self.assert_agrees_with_interpreter(self.write("fault.pfl", 'import "lib.pfl";\n\nmark(scene, 9);'), status=1)

    def test_nor_of_a_module_under_another_name(self):
        self.pfl("build", self.write("lib.pfl", LIBRARY), "-o", "lib.pflm")
        self.write("far/copy.pflm", self.read("lib.pflm"))
        self.assertGreater(self.compiled("run", self.write("first.pfl", 'import "lib.pflm"; mark(scene);'))[1], 10)
        script = self.write("far/second.pfl", 'import "copy.pflm"; class Mine : Bed {} mark(scene.add(Mine));')
        self.assertEqual(self.compiled("run", script), (1, 0))

    def test_nor_of_a_standard_filter(self):
        self.write("in.gltf", gltf_with([("chair", 0)]))
        self.assertGreater(self.compiled("apply", "in.gltf", "-f", "jitter", "-f", "fade", "-o", "out.glb")[1], 10)
        script = "let bed = scene.add(Bed, box(0.1, 0.1, 0.1)); for i in 0..2 { jitter(bed, angle = i); } fade(bed);"
        self.assertEqual(self.compiled("run", self.write("script.pfl", script)), (1, 0))

    def test_nor_of_two_filters_that_were_first_used_apart(self):
        self.write("lib.pfl", """
            fn shared(x: int) -> int { return x * x + 1; }
            pub filter often(o: Object) { for i in 0..3 { print(shared(i + len(o.name))); } }
            pub filter once(o: Object) { print(shared(len(o.name))); }""")
        imported = [self.compiled("run", self.write("script.pfl", f'import "lib.pfl"; {calls}'))[1]
                    for calls in ("once(scene);", "often(scene);", "once(scene); often(scene);")]
        self.assertEqual(imported, [2, 2, 0])

    def test_an_edit_compiles_only_what_it_touches(self):
        script = ("filter a(o: Object) {{ print(len(o.name) + {}); }}"
                  "filter b(o: Object) {{ print(o.name); }} a(scene); b(scene);")
        self.assertEqual(self.compiled("run", self.write("script.pfl", script.format(1))), (3, 0))
        self.assertEqual(self.compiled("run", self.write("script.pfl", script.format(7))), (1, 0))

    def test_functions_with_the_same_code_keep_their_own_strings(self):
        for words in (["a", "b", "c"], ["d", "e"], ["f", "g", "h", "i"]):
            closures = ", ".join(f'|| "{word}"' for word in words)
            self.assertEqual(self.printed(f"for f in [{closures}] {{ print(f()); }}"), words)

    def test_a_changed_import_or_table_is_seen(self):
        script = ('import "lib.pfl"; const XS: [int] = read_json("xs.json"); const X = XS[0];'
                  "for _i in 0..1 { print(f() + X); }")
        for returned, stored in ((1, 10), (2, 10), (2, 20)):
            self.write("lib.pfl", f"fn g() -> int {{ return {returned}; }} pub fn f() -> int {{ return g(); }}")
            self.write("xs.json", f"[{stored}]")
            self.assertEqual(self.printed(script), [str(returned + stored)])

    def test_a_damaged_or_missing_file_is_made_again(self):
        self.printed(SCRIPT)
        self.assertEqual({path.suffix for path in self.entries()}, {".pflo", ".pfli"})
        for path in self.entries():
            whole = path.read_bytes()
            for damaged in (b"", whole[:len(whole) // 2], whole[:50] + bytes([whole[50] ^ 1]) + whole[51:], None):
                path.unlink() if damaged is None else path.write_bytes(damaged)
                self.assertEqual(self.printed(SCRIPT), ["2"])
                self.assertEqual(path.read_bytes(), whole)

    def test_processes_can_fill_it_at_the_same_time(self):
        self.write("lib.pfl", LIBRARY)
        names = [self.write(f"{i}.pfl", f"{FIRST} print({i});") for i in range(3)]
        runs = [subprocess.Popen([PFL, "run", name], stdout=subprocess.PIPE, **self.launch) for name in names]
        self.assertEqual([run.communicate()[0].splitlines()[-1] for run in runs], ["0", "1", "2"])
        self.assertEqual([self.compiled("run", name) for name in names], [(0, 0)] * 3)

    def test_a_folder_that_others_can_write_to_is_not_used(self):
        self.cache.mkdir()
        self.cache.chmod(0o777)
        self.assertEqual(self.printed(SCRIPT), ["2"])
        self.assertEqual(self.entries(), {})

    def test_a_missing_input_is_reported_before_anything_is_compiled(self):
        run = self.pfl("apply", "absent.glb", "-f", "jitter", "-o", "out.glb", status=1)
        self.assertIn("cannot read absent.glb: no such file", run.stderr)
        self.assertFalse(self.cache.exists())

    def test_a_file_in_the_way_is_no_obstacle(self):
        self.cache.write_text("")
        self.assertEqual(self.printed(SCRIPT), ["2"])
