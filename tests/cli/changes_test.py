"""`--report`, `pfl diff`, and the record of what made a file."""
import csv
import json

from harness import ROOT, ProgramTest

ROOM = """
for i, name in ["kept", "moved", "removed", "painted", "missed", "bent", "=named"] {
  scene.add(Crate, box(1, 1, 1), name, vec3(3 * i, 0, 0)).add(Bottle, box(0.1, 0.1, 0.1), "on {name}", vec3(0, 1, 0));
}
"""
CHANGES = """\
param reach: float = 2;
filter shove(target: Object, by: float) { target.translate(vec3(0, 0, by)); }
filter disturb(target: Object, strongly: bool = true) {
  for crate: Crate in target {
    if crate.name == "moved" { shove(crate, reach); }
    if crate.name == "removed" { crate.remove(); continue; }
    if crate.name == "bent" { crate.shape = box(1, 2, 1); }
    if crate.name == "=named" { crate.age = 5; }
    if crate.name == "kept" { shove(crate, 1); shove(crate, -1); }
  }
}
filter stain(target: Object, at: float) {
  target.paint(|p| Paint(RED, cover = if abs(p.position.x - at) < 1 and p.position.y < 0.9 { 1 } else { 0 }));
}
filter dry(target: Object) { stain(target, -50); }
grammar Hut() {
  Plot -> extrude(2) comp(faces) { top: Roof };
}
disturb(scene);
stain(scene, 9.5);
dry(scene);
scene.spawn(Hut(), on = rect(2, 2), at = vec3(0, 0, 9));
const RED = color(1, 0, 0);
"""
WANTED = {("moved", "moved"): ("disturb > shove", 2), ("removed", "removed"): ("disturb", 6), ("removed", "on removed"):
          ("disturb", 6), ("reshaped", "bent"): ("disturb", 7), ("relabelled", "=named"): ("disturb", 8),
          ("repainted", "painted"): ("stain", 13), ("added", "Hut"): ("Hut", 16), ("added", "Roof"):
          ("Hut > Hut.Plot", 17)}


class Changes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.printed(ROOM, "-o", "room.glb")
        self.write("changes.pfl", CHANGES)

    def change(self, *options):
        self.pfl("run", "changes.pfl", "-i", "room.glb", "--scale", 1, *options)

    def diff(self, old, new):
        return {(row["change"], row["name"])
                for row in json.loads(self.pfl("diff", old, new, "--json").stdout)["changes"]}

    def test_the_report_names_each_change_with_its_filter_and_line(self):
        self.change("--report", "report.csv")
        rows = [
            row for row in csv.DictReader(self.read("report.csv").decode("utf-8-sig").splitlines()) if row["change"]
        ]
        self.assertEqual({(row["change"], row["name"]): (row["filter"], row["line"])
                          for row in rows}, {(change, name.replace("=", "'=")): (by, f"changes.pfl:{line}")
                                             for (change, name), (by, line) in WANTED.items()})

    def test_json_has_the_whole_chain_on_both_engines_and_the_scene_is_the_same(self):
        self.change("-o", "plain.glb")
        for engine in "jit", "interp":
            self.change("--report", "report.json", "-o", "reported.glb", "--engine", engine)
            moved = next(row for row in json.loads(self.read("report.json"))["changes"] if row["change"] == "moved")
            self.assertEqual([(one["kind"], one["name"], one["line"]) for one in moved["by"][0]],
                             [("script", "", 19), ("filter", "disturb", 5), ("filter", "shove", 2)])
            self.assertEqual((moved["from"], moved["position"]), ([3, 0, 0], [3, 0, 2]))
            self.assertEqual(self.read("reported.glb"), self.read("plain.glb"))

    def test_diff_finds_the_same_in_the_files_however_they_are_stored(self):
        for output, *options in [["new.glb"], ["new.gltf", "--prune"], ["merged.glb", "--merge", "always"]]:
            self.change("-o", output, *options)
            self.assertEqual(self.diff("room.glb", output), set(WANTED))
            self.assertEqual(self.diff("new.glb", output), set())
        self.assertIn(("added", "removed"), self.diff("new.glb", "room.glb"))
        self.assertTrue(
            self.pfl("diff", "room.glb", "new.glb", "--summary").stdout.endswith(
                "\n2 added, 2 removed, 1 moved, 1 reshaped, 1 repainted and 1 relabelled\n"))

    def test_diff_follows_namesakes_renamed_nodes_and_parts(self):
        self.printed('for i in 0..3 { scene.add(Chair, box(1, 1, 1), "chair", vec3(2 * i, 0, 0)); }', "-o",
                     "chairs.glb")
        self.printed('scene.children[1].translate(vec3(0, 1, 0)); scene.children[2].name = "seat";', "-i", "chairs.glb",
                     "-o", "new.glb")
        self.assertEqual(self.diff("chairs.glb", "new.glb"), {("moved", "chair"), ("relabelled", "seat")})
        hut = ROOT / "tests/scripts/data/hut.gltf"
        self.printed("for window: Window in scene { window.material.color = color(1, 0, 1); }", "-i", hut, "-o",
                     "hut.glb")
        self.assertEqual([change for change, _ in self.diff(hut, "hut.glb")], ["repainted"])

    def test_merging_a_street_makes_no_difference(self):
        for merging in "never", "always":
            self.pfl("run", ROOT / "examples/terrace.pfl", "--merge", merging, "-o", f"{merging}.glb")
        self.assertEqual(self.diff("never.glb", "always.glb"), set())

    def test_diff_sees_windings_and_uvs(self):
        for name, face in {"a": "1/1 2/2 3/3", "flipped": "1/1 3/3 2/2", "mapped": "1/2 2/3 3/1", "b":
                           "2/2 3/3 1/1"}.items():
            self.write(f"{name}.obj", f"o face\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf {face}\n")
        self.assertEqual(
            [self.diff("a.obj", f"{name}.obj") for name in ("flipped", "mapped", "b")],
            [{("reshaped", "face")}, {("repainted", "face")}, set()])

    def test_each_standard_filter_answers_for_all_that_it_changes(self):
        self.pfl("run", ROOT / "examples/furnished_rooms.pfl", "-o", "room.glb")
        self.printed(
            """import std.buildings; import std.plants;
                        scene.spawn(DutchHouse(), on = rect(6, 12));
                        scene.spawn(Birch(4, detail = 0.2), at = vec3(9, 0, 0));
                        scene.add(Ground, rect(20, 20), at = vec3(-5, 0, -5));""", "-o", "house.glb")
        for scene, call in [("house", "ruin"), ("house", "autumn"), ("house", "winter"), ("room", "party")]:
            self.pfl("apply", f"{scene}.glb", "-f", call, "--density", 4, "--report", "report.json")
            rows = json.loads(self.read("report.json"))["changes"]
            self.assertEqual({row.get("filter", str(row)).split()[0].strip(";") for row in rows}, {call})

    def test_a_file_lists_the_runs_that_made_it(self):
        self.change("-o", "new.glb", "--seed", -7, "--set", "reach=1.5")
        self.pfl("apply", "new.glb", "-f", "jitter(angle = 8)", "-o", "new.glb")
        self.pfl("apply", "new.glb", "-o", "copy.glb")
        _, second, third = self.glb_json("copy.glb")["asset"]["extras"]["pfl"]["made"]
        self.assertEqual(
            second, {
                "pfl":
                self.pfl("--version").stdout.split()[1], "seed":
                -7, "parameters": {"reach": 1.5}, "filters": [{"name": "disturb", "arguments": {"strongly": True}}, {
                    "name": "stain", "arguments": {"at": 9.5}
                }, {"name": "dry", "arguments": {}}]
            })
        self.assertEqual((third["filters"][0]["name"], third["filters"][0]["arguments"]["angle"]), ("jitter", 8))
        self.assertIn("seed -7, reach = 1.5: disturb(strongly = true)", self.pfl("diff", "room.glb", "copy.glb").stdout)

    def test_the_record_stays_small(self):
        self.printed('param many = repeat("x", 5000); filter f(target: Object) {} for i in 0..len(many) { f(scene); }',
                     "-o", "new.glb")
        made = self.glb_json("new.glb")["asset"]["extras"]["pfl"]["made"][0]
        self.assertEqual((len(made["filters"]), made["further_calls"], made["parameters"]), (100, 4900, {}))
