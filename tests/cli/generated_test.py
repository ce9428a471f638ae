"""Saving and loading what generators make: merged meshes, inference that leaves them alone, and reports."""
import csv
import json

from harness import ProgramTest
from models import Model

TOWN = """
param count: int = 3;
param width: float = 6;
grammar Block() : House {
  Start -> extrude(width) comp(faces) { side: Facade | top: Roof };
  Facade -> split(y) { { ~3: Storey(level = split.index) }* };
  Storey -> split(x) { { ~3: Bay }* };
  Bay -> split(x) { ~1: Wall | 1.5: Window(age = 7, name = "sash") | ~1: Wall };
  Window -> split(y) { 0.2: Frame | ~1: Pane };
}
for i in 0..count { scene.spawn(Block(), on = rect(width, width), at = vec3(40 * i, 0, -50)); }
"""
LISTING = """
for s: Storey in scene { print("{s.level}: {len(select w: Window in s)} of {len(s.children)}"); }
for o: Object in scene {
  let p = o.position + vec3(100, 100, 100);
  print("{o.name} {o.class_name} {o.age} {o.area:.3f} {p.x:.3f} {p.y:.3f} {p.z:.3f} {o.size.y:.3f}");
}
"""


class MergeTest(ProgramTest):
    def version(self, name):
        return self.glb_json(name)["asset"]["extras"]["pfl"]["version"]

    def test_queries_find_the_same_however_it_was_saved(self):
        for merge, nodes, version in (("always", 3, 2), ("never", 282, 1), ("auto", 282, 1)):
            with self.subTest(merge=merge):
                made = self.printed(TOWN + LISTING, "-o", "town.glb", "--merge", merge)
                self.assertEqual(len(self.glb_json("town.glb")["nodes"]), nodes)
                self.assertEqual(self.version("town.glb"), version)
                self.assertEqual(self.printed(LISTING, "-i", "town.glb"), made)

    def test_many_terminals_share_few_meshes(self):
        self.printed(TOWN, "--set", "count=10", "--set", "width=30", "-o", "town.glb")
        file = self.glb_json("town.glb")
        self.assertEqual((len(file["nodes"]), len(file["meshes"])), (50, 2))
        self.assertEqual(self.printed("print(len(select w: Window in scene));", "-i", "town.glb"), ["4000"])
        self.pfl("apply", "town.glb", "-o", "copy.glb")
        self.assertEqual(self.read("copy.glb"), self.read("town.glb"))

    def test_a_filter_changes_one_building_of_those_that_share_a_mesh(self):
        self.printed(TOWN, "-o", "town.glb", "--merge", "always")
        self.printed("""
            let windows = select w: Window in scene.children[1];
            windows[0].remove();
            windows[1].material.roughness = 0.25;
            """, "-i", "town.glb", "-o", "town.glb")
        self.assertEqual([node["mesh"] for node in self.glb_json("town.glb")["nodes"]], [0, 1, 0])
        self.assertEqual(self.printed("""
            for h: House in scene {
              let panes = select p: Pane in h;
              print("{len(panes)} {len(panes.filter(|p| p.material.roughness == 0.25))}");
            }""", "-i", "town.glb"), ["16 0", "15 1", "16 0"])

    def test_obj_has_an_object_for_each_host(self):
        area = 'print("{scene.area:.3f}");'
        made = self.printed(TOWN + area, "-o", "town.obj", "--merge", "always")
        self.assertEqual(self.read("town.obj").count(b"\no "), 3)
        self.assertEqual(self.printed(area, "-i", "town.obj", "--scale", 1), made)


class SettledTest(ProgramTest):
    def inspected(self, name):
        return json.loads(self.pfl("inspect", name, "--json").stdout)

    def test_inference_works_out_only_the_artists_part(self):
        model = Model()
        model.house()
        model.save(self)
        artists = [(item["id"], item["class"]) for item in self.inspected("scene.obj")["objects"]]
        self.assertIn("Window", dict(artists).values())
        plain = """
            grammar Shed() { Start -> extrude(3) comp(faces) { side: Object(name = "window") | top: roof_hip(30) }; }
            scene.spawn(Shed(), on = rect(6, 6), at = vec3(-20, 0, 0));
            """
        for merge in ("always", "never"):
            with self.subTest(merge=merge):
                self.printed(plain, "-i", "scene.obj", "-o", "mixed.glb", "--merge", merge)
                found = [(item["id"], item["class"]) for item in self.inspected("mixed.glb")["objects"]]
                self.assertEqual([item for item in found if item in artists], artists)
                self.assertEqual([item[1] for item in found if item not in artists], ["Object"] * 5)

    def test_a_generated_scene_is_never_rescaled(self):
        self.printed("""
            grammar Giant() { Start -> extrude(900) Object(name = "house"); }
            for i in 0..4 { scene.spawn(Giant(), on = rect(900, 900), at = vec3(1000 * i, 0, 0)); }
            """, "-o", "giants.glb")
        report = self.inspected("giants.glb")
        self.assertEqual((report["scale"]["metres_per_unit"], report["scale"]["source"]), (1, "saved"))
        self.assertEqual({item["class"] for item in report["objects"]}, {"Object"})


class ReportTest(ProgramTest):
    SCRIPT = """
        grammar Block(floors: int) : House {
          Lot -> report("floor area", floors * 96) report("=1+1, \\"so\\"", -1) extrude(3 * floors);
        }
        scene.spawn(Block(3), on = rect(8, 12));
        scene.spawn(Block(4), on = rect(8, 12), at = vec3(-10, 0, 0), name = "@home");
        """

    def test_csv_keeps_names_as_text(self):
        self.printed(self.SCRIPT, "--report", "sums.CSV")
        rows = list(csv.reader(self.read("sums.CSV").decode("utf-8-sig").splitlines()))
        self.assertEqual([row[:8] for row in rows if row[0]], [
            ["group", "name", "class", "x", "y", "z", "report", "value"],
            ["1", "Block", "House", "0", "0", "0", "'=1+1, \"so\"", "-1"],
            ["1", "Block", "House", "0", "0", "0", "floor area", "288"],
            ["2", "'@home", "House", "-10", "0", "0", "'=1+1, \"so\"", "-1"],
            ["2", "'@home", "House", "-10", "0", "0", "floor area", "384"],
            ["total", "", "", "", "", "", "'=1+1, \"so\"", "-2"],
            ["total", "", "", "", "", "", "floor area", "672"]])

    def test_json_is_the_same_from_the_saved_scene(self):
        self.printed(self.SCRIPT, "--report", "sums.json", "-o", "town.glb", "--merge", "always")
        sums = json.loads(self.read("sums.json"))
        self.assertEqual((sums["version"], sums["total"]), (1, {'=1+1, "so"': -2, "floor area": 672}))
        self.assertEqual(sums["groups"][1], {"name": "@home", "class": "House", "position": [-10, 0, 0],
                                             "reports": {'=1+1, "so"': -1, "floor area": 384}})
        self.pfl("apply", "town.glb", "--report", "again.json")
        self.assertEqual(json.loads(self.read("again.json")), {**sums, "changes": []})

    def test_it_is_written_with_the_scene_or_not_at_all(self):
        script = self.write("town.pfl", self.SCRIPT)
        self.pfl("run", script, "--report", "sums.csv", "-o", "town.pfl/town.glb", status=1)
        self.pfl("run", script, "--report", "town.pfl/sums.csv", "-o", "town.glb", status=1)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["town.pfl"])

    def test_mistakes_are_named(self):
        script = self.write("empty.pfl", "")
        self.assertIn(".csv or .json", self.pfl("run", script, "--report", "sums.txt", status=2).stderr)
        over_the_map = self.pfl("run", script, "--map", "a.csv", "--report", "./a.csv", status=2)
        self.assertIn("would replace", over_the_map.stderr)
        self.assertIn("no grammar has reported", self.pfl("run", script, "--report", "sums.json").stderr)
        self.assertEqual(json.loads(self.read("sums.json")), {"version": 1, "total": {}, "groups": [], "changes": []})
