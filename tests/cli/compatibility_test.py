"""The two promises of docs/compatibility.md, for release 0.1.0. Its files, and what is asserted here, never change."""
import json
import re
import shutil

from harness import ROOT, ProgramTest
from page import ViewTest

RELEASE = ROOT / "tests/cli/data/release-0.1.0"


def frozen_lines(name):
    return (RELEASE / name).read_text(encoding="utf-8").splitlines()


def without_bounds(signature):
    """Bounds may widen, and a class may get a nearer parent."""
    return re.sub(r" in [^,;)]*\.\.[^,;)]*|(?<=\w) : \w+$", "", signature)


def extends(new, old):
    """Whether it is the same, or has more parameters with defaults, fields or cases at its end."""
    parts = re.fullmatch(r"(.*?)(\)(?: -> [^=]*)?|;? \})", old)
    if new == old or not parts:
        return new == old
    added = re.fullmatch(re.escape(parts[1]) + r"((?:[,;] |(?<=\()).*)" + re.escape(parts[2]), new)
    return bool(added) and (" enum " in old or " = " in added[1])


class Frozen(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)


class Programs(Frozen, ViewTest):
    def test_scripts_print_what_they_did(self):
        for script in "language.pfl", "generators.pfl":
            expected = re.findall(r"# → (.*)", self.read(script).decode())
            for engine in "jit", "interp":
                self.assertEqual(self.pfl("run", script, "--engine", engine).stdout.splitlines(), expected)

    def test_every_command_takes_the_options_that_it_did(self):
        for command, *options in map(str.split, frozen_lines("options.txt")):
            listed = re.findall(r"(?m)^ +(-[-\w,]+)", self.pfl(command, "--help").stdout)
            self.assertEqual(set(options) - set(",".join(listed).split(",")), set(), command)

    def test_the_library_has_all_that_it_had(self):
        current = {without_bounds(f"{entry['import'] or 'prelude'} {signature}")
                   for entry in json.loads(self.pfl("doc", "--json").stdout)["entries"]
                   for signature in entry["signatures"]}
        changed = set(map(without_bounds, frozen_lines("library.txt"))) - current
        self.assertEqual([old for old in changed if not any(extends(new, old) for new in current)], [])

    def test_only_additions_count_as_extending(self):
        old = "prelude f(a: int = 1) -> int"
        self.assertTrue(extends("prelude f(a: int = 1, b: int = 2) -> int", old))
        for new in "f(a: int = 10) -> int", "f(b: int = 1) -> int", "f(a: int = 1, b: int) -> int", "f(a: int = 1)":
            self.assertFalse(extends("prelude " + new, old), new)

    def test_json_has_the_members_that_it_had(self):
        report = json.loads(self.pfl("run", self.write("bad.pfl", "\nprint(x);"), "--json", status=1).stdout)
        self.assertEqual([report[key] for key in ("version", "ok", "output")], [1, False, ""])
        self.assertEqual([report["messages"][0][key] for key in ("severity", "file", "line", "column")],
                         ["error", "bad.pfl", 2, 7])
        thing = json.loads(self.pfl("inspect", "yard.obj", "--json").stdout)["objects"][-1]
        self.assertEqual([thing[key] for key in ("id", "name", "kind", "bounds", "area")],
                         ["onrrt1p03p", "Thing", "node", {"min": [10, 0, 0], "max": [11, 1, 1]}, 6])

    def test_the_viewer_answers_on_the_routes_that_it_did(self):
        page = self.view(self.write("quay.pfl", "param length: float = 1;\nscene.add(Crate, box(length, 1, 1));"))
        page.settled()
        self.assertEqual(page.wish(settings={"length": "4"})["messages"], [])
        self.assertEqual(page.post("object", origin=[3.5, 5, 0.5], direction=[0, -1, 0])["size"], [4, 1, 1])
        self.assertEqual(page.get("scene.glb")[:4], b"glTF")
        for route in "", "first_view", "library", "graph":
            self.assertEqual(page.ask(page.root + route)[0], 200, route)
        # An empty request is refused with 400, but an unknown route with 404.
        self.assertEqual(page.ask(page.root + "tile.glb")[0], 400)
        for route in "edit", "undo", "class", "save":
            self.assertEqual(page.ask(page.root + route, "{}")[0], 400, route)


class StoredFiles(Frozen):
    HARBOUR = """
class Bollard : Prop { load: float = 1; ropes: [string] = []; serves: Building?; }
for b: Bollard in scene { print("{b.name} {b.position} {b.load} {b.ropes} {b.material.color.r} {b.serves}"); }
for b: Building in scene { print("{b.name} {b.storeys} {b.age} {b.size} {len(select w: Wall in b)}"); }
for w: Window in scene { print("{w.name} {w.age} {w.area:.3f}"); }
for o: Boat | Crate in scene { print("{o} {o.bounds.min:.3f}"); }
print(len(scene.children));
"""

    def test_a_scene_keeps_its_classes_attributes_links_and_merged_objects_also_when_saved_again(self):
        expected = ['Poller Süd vec3(6, 0, 0) 2.5 ["bow", "stern"] 0.5 Building "Shed"',
                    "Shed 1 80 vec3(4, 3, 2) 5", "hatch 20 3.000", 'Boat "skiff" vec3(10.000, 0.000, 0.000)',
                    'Crate "crate" vec3(8.000, 0.000, 0.000)', "4"]
        self.assertEqual(self.printed_without_warnings(self.HARBOUR, "-i", "harbour.glb"), expected)
        self.printed("scene.children[0].children[0].children[0].age = 1;", "-i", "harbour.glb", "-o", "again.glb")
        self.assertEqual(self.printed_without_warnings(self.HARBOUR, "-i", "again.glb"), expected)

    def test_a_scene_keeps_its_motion_paint_and_history(self):
        self.printed("import std.motion; for b: Boat in scene { sway(b); }", "-i", "harbour.glb", "-o", "again.glb")
        saved = self.glb_json("again.glb")
        self.assertEqual([animation["name"] for animation in saved["animations"]], ["motion"])
        self.assertEqual([run["filters"][0]["name"] for run in saved["asset"]["extras"]["pfl"]["made"]], ["sway"] * 2)
        colour = self.printed("for c: Crate in scene { print(c.material.color.g - c.material.color.r); }",
                              "-i", "again.glb")
        self.assertEqual(colour, ["1"])

    def test_a_scene_keeps_its_parts(self):
        script = """for h: House in scene { print(h.parts.map(|part| part.class_name)); }
                    for r: Roof in scene { print("{r.age} {r.size:.2f} {r.is_part}"); }"""
        self.assertEqual(self.printed_without_warnings(script, "-i", "house.glb"),
                         ['["Wall", "Wall", "Wall", "Wall", "Roof"]', "35 vec3(6.00, 1.68, 4.00) true"])

    def test_maps_class_lock_and_direct_the_objects_that_they_did(self):
        script = """filter lift(target: Object, amount: float = 1) {
                      for o: Crate | Barrel in target { o.translate(vec3(0, amount, 0)); }
                    }
                    lift(scene);
                    print(scene.children.map(|o| "{o.class_name} {o.bounds.min.y}"));"""
        # With another name, an object has another id, and only its anchor finds it.
        self.write("renamed.obj", self.read("yard.obj").replace(b"Thing", b"Object"))
        for scene, directions in ("yard.obj", "yard.csv"), ("yard.obj", "yard.json"), ("renamed.obj", "yard.csv"):
            self.assertEqual(self.printed(script, "-i", scene, "--map", directions),
                             ['["Crate 1", "Crate 0", "Crate 2", "Barrel 1"]'], (scene, directions))

    def test_a_module_brings_its_code_params_classes_and_assets(self):
        script = """import "moorings@1.2" as quay;
                    quay.moor(scene, gap = 2);
                    for m: quay.Mooring in scene { print("{m.name} {m.holds} {m.bounds.max}"); }
                    print("{quay.swell(0.3):.4f}");"""
        self.assertEqual(self.printed_without_warnings(script, "--set", "posts=3"),
                         ["small skiff vec3(1, 3.5, 0)", "large barge vec3(3, 5, 0)", "small skiff vec3(5, 3.5, 0)",
                          "-0.3340"])
