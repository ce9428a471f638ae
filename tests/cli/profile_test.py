"""`--profile`. Times are only compared with each other, where one holds the other."""
import json

from harness import ProgramTest, gltf_with

SCRIPT = """\
filter inner(target: Object, depth: int) {
  for prop: Prop in target { if depth == 1 { break; } prop.rotate(vec3(0, rand(), 0)); }
  if depth == 0 { return; }
  inner(target, depth - 1);
}
filter outer(target: Object) { for _i in 0..3 { inner(target, 2); } }
filter unused(target: Object) { target.name = "never"; }
lsystem Twigs() {
  steps 12;
  axiom A(1);
  A(l) -> F(l) [+(30) A(0.7 * l)] [-(30) A(0.8 * l)];
}
grammar Block() {
  Start -> extrude(6) comp(faces) { side: Facade };
  Facade -> split(y) { { ~3: Wall }* };
}
filter daub(target: Object) { target.paint(|p| Paint(color(1, 0, 0), cover = p.occlusion + p.local.x)); }
filter redo(target: Object) { daub(target); }
let crate = scene.add(Crate, box(0.2, 0.2, 0.2));
outer(scene);
print(len(Twigs().word()));
scene.spawn(Block(), on = rect(4, 4), at = vec3(9, 0, 0));
redo(crate);
if rand() > 2 { unused(scene); }
"""


class Profile(ProgramTest):
    starts_with_empty_cache = True

    def rows(self, script, *args, status=0):
        run = self.pfl("run", self.write("script.pfl", script), "--profile", "--json", *args, status=status)
        self.assertEqual(run.stderr, "")
        return {row["name"]: row for row in json.loads(run.stdout)["profile"]["rows"]}

    def test_calls_and_places_are_the_same_on_any_engine_and_threads(self):
        for args in (["--threads", 1], ["--threads", 4], ["--engine", "interp"]):
            rows = self.rows(SCRIPT, *args)
            self.assertEqual({name: (row["kind"], row["line"], row["calls"]) for name, row in rows.items()}, {
                "": ("script", 1, 1), "inner": ("filter", 1, 9), "outer": ("filter", 6, 1),
                "Twigs": ("lsystem", 8, 1), "Twigs.A": ("rule", 11, 4095),
                "Block": ("grammar", 13, 1), "Block.Start": ("rule", 14, 1), "Block.Facade": ("rule", 15, 4),
                "daub": ("filter", 17, 1), "redo": ("filter", 18, 1)})
            self.assertEqual({row["file"] for row in rows.values()}, {"script.pfl"})

    def test_own_times_add_up_and_paint_goes_to_the_filters_that_noted_it(self):
        rows = self.rows(SCRIPT, "--threads", 1)
        self.assertAlmostEqual(sum(row["own"] for row in rows.values()), rows[""]["total"])
        self.assertAlmostEqual(rows["inner"]["own"], rows["inner"]["total"])
        self.assertAlmostEqual(rows["outer"]["own"] + rows["inner"]["total"], rows["outer"]["total"])
        self.assertEqual({name for name, row in rows.items() if row["paint"] > 0}, {"", "daub", "redo"})
        self.assertEqual(rows["daub"]["paint"], rows["redo"]["paint"])

    def test_it_changes_no_result(self):
        self.write("script.pfl", SCRIPT)
        plain = self.pfl("run", "script.pfl", "-o", "plain.glb")
        timed = self.pfl("run", "script.pfl", "-o", "timed.glb", "--profile")
        self.assertEqual((timed.stdout, self.read("timed.glb")), (plain.stdout, self.read("plain.glb")))
        self.assertRegex(timed.stderr, r"\ncompile +[\d.]+  0 functions of the script and 0 imported compiled, [1-9]")
        self.assertRegex(timed.stderr, r"\n +4095 +[\d.]+ +[\d.]+ +rule Twigs.A +script.pfl:11\n")

    def test_a_failed_run_shows_how_far_it_came(self):
        rows = self.rows('filter f(target: Object) { for _p: Object in target { fail("no"); } }\n'
                         "scene.add(Prop, box(1, 1, 1)); f(scene);", status=1)
        self.assertEqual(rows["f"]["calls"], 1)
        self.assertAlmostEqual(rows[""]["own"] + rows["f"]["total"], rows[""]["total"])

    def test_apply_has_the_phases_that_ran_and_the_filters_of_the_library(self):
        self.write("in.gltf", gltf_with([("chair", 0)]))
        run = self.pfl("apply", "in.gltf", "-f", "jitter", "-o", "out.glb", "--profile", "--json")
        profile = json.loads(run.stdout)["profile"]
        self.assertEqual([name for name, seconds in profile["phases"].items() if seconds == 0], ["render"])
        rows = [(row["name"], row["file"], row["calls"]) for row in profile["rows"]]
        self.assertIn(("jitter", "std.filters", 1), rows)
