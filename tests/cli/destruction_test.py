"""`ruin`, `war_zone` and `break_apart` on files: a house that is one open mesh, and a level with colliders."""
import json

from harness import ProgramTest
from level import LevelTest, box
from models import Model
from pictures import Picture

COARSE = ("--texture-budget", "0.1")
# The points of the four walls, ten to the metre, that are gone.
HOLES = """
let corners = [vec3(0, 0, 0), vec3(8, 0, 0), vec3(8, 0, 6), vec3(0, 0, 6), vec3(0, 0, 0)];
for side in 0..4 {
  let along = corners[side + 1] - corners[side];
  let inwards = cross(normalize(along), vec3(0, 1, 0));
  for x in 1..round(10 * length(along)) { for y in 1..52 {
    let point = corners[side] + normalize(along) * x / 10 + vec3(0, y / 10, 0);
    if scene.cast_ray(point - inwards * 0.004, inwards, within = 0.008) == none { print("{side} {x} {y}"); }
  } }
}
"""


class House(ProgramTest):
    def setUp(self):
        super().setUp()
        model = Model()
        model.house()
        model.node = "lawn"
        model.lawn()
        self.pfl("apply", model.save(self), "-o", "house.glb")

    def apply(self, *calls, source="house.glb", output="out.glb", flags=()):
        self.pfl("apply", source, *(word for call in calls for word in ("-f", call)), *COARSE, *flags, "-o", output)
        return self.read(output)

    def ask(self, script):
        return self.printed(script, "-i", "out.glb")

    def test_nothing_changes_at_0(self):
        self.assertTrue(self.apply() == self.apply("ruin(0)", "war_zone(0)", "break_apart(0)"))

    def test_engines_and_threads_give_the_same_bytes(self):
        first = self.apply("ruin(0.3)", flags=("--threads", "1"))
        self.assertTrue(first == self.apply("ruin(0.3)", flags=("--threads", "3", "--engine", "interp")))

    def test_a_higher_amount_keeps_the_holes(self):
        self.apply()
        self.assertEqual(self.ask(HOLES), [])
        for name in ("ruin", "shell_holes"):
            holes = []
            for amount in (0.5, 1):
                self.apply(f"{name}({amount})")
                holes.append(set(self.ask(HOLES)))
            self.assertTrue(set() < holes[0] < holes[1], name)

    def test_a_higher_amount_keeps_the_craters_and_sandbags(self):
        found = []
        for amount in (0.7, 1):
            self.apply(f"stack_sandbags({amount})", f"shell_craters({amount})")
            found.append(set(self.ask('for it: Rubble | Sandbag in scene { print("{it.name} {it.position:.3f}"); }')))
        self.assertEqual({line.split()[0] for line in found[0]}, {"crater", "Sandbag"})
        self.assertLessEqual(found[0], found[1])

    def test_debris_rests_and_the_door_is_clear(self):
        for call in ("ruin(0.7)", "war_zone(0.7)"):
            self.apply(call)
            script = "print(len(select r: Rubble in scene) > 100); print(scene.layout_faults());"
            self.assertEqual(self.ask(script), ["true", "[]"], call)

    def test_sandbags_are_stacked(self):
        self.apply("stack_sandbags(1)")
        self.assertEqual(self.ask("print((select b: Sandbag in scene).any(|b| b.bounds.min.y > 0.55));"), ["true"])

    def test_a_shell_gets_thick_walls_and_floors(self):
        self.apply("ruin(0.2)")
        script = """print("{(scene.cast_ray(vec3(2.8, 0.5, 3), vec3(0, 0, 1)) ?? fail("open")).point.z:.2f}");
                    print(len(select f: Floor in scene where f.material.name == "old wood"));"""
        self.assertEqual(self.ask(script), ["5.72", "3"], "two storeys and a loft")

    def test_what_is_locked_stays(self):
        script = 'print((select r: Roof in scene).map(|roof| "{roof.area:.2f}"));'
        self.apply()
        before = self.ask(script)
        self.apply("ruin(1)", flags=("--except", "Roof"))
        self.assertEqual(self.ask(script), before)

    def test_paint_survives_in_either_order_and_over_two_runs(self):
        self.write("red.pfl",
                   'pub filter red(target: Object) { target.paint(|p| Paint(color(1, 0.02 * p.height, 0))); }')
        uses = ("--use", "red.pfl")
        self.apply("red", output="red.glb", flags=uses)
        self.apply("ruin", output="ruin.glb")
        for source, calls in (("house.glb", ("red", "ruin")), ("house.glb", ("ruin", "red")), ("red.glb", ("ruin",)),
                              ("ruin.glb", ("red",))):
            self.apply(*calls, source=source, flags=uses)
            self.pfl("render", "out.glb", "--from", "4,3,16", "--at", "4,2,6", "--fov", 20,
                     "--size", "40x30", "-o", "a.png")
            pixels = Picture(self.read("a.png")).pixels
            self.assertGreater(sum(r > 1.5 * b for r, _, b in pixels), 0.85 * len(pixels), (source, calls))


class Colliders(LevelTest):
    WALL = {"scale": [4, 3, 0.3]}
    BREAK = "(select w: Wall in scene)[0].break_away(vec3(2, 2, 0), 0.7, colliders = {});"

    def test_they_stay_unless_asked(self):
        self.give(box("Wall", **self.WALL), box("UCX_Wall", **self.WALL))
        self.run_script(self.BREAK.format("false"))
        self.assertEqual(self.changed(), {"Wall"})

    def test_they_are_rebuilt_for_their_object(self):
        self.give(box("Wall", **self.WALL), box("UCX_Wall", **self.WALL), box("Crate", 9), box("UCX_Crate", 9))
        self.run_script(self.BREAK.format("true"))
        self.assertEqual(set(self.saved()) - {"fallen", "Rubble", "Rubble-convcolonly"},
                         {"Wall", "Wall-colonly", "Crate", "UCX_Crate"})

    def test_the_filters_leave_them_the_shape_of_what_is_drawn(self):
        self.give(box("Wall", scale=[9, 3, 0.3]), box("UCX_Wall", scale=[9, 3, 0.3]))
        for name in ("ruin", "war_zone"):
            self.run_script(f"{name}(scene, 1, colliders = true);", *COARSE)
            self.assertNotIn("UCX_Wall", self.saved(), name)
            script = """let wall = (select w: Wall in scene)[0];
                        let collider = (select c: Collider in scene where c.name == "Wall-colonly")[0];
                        print(wall.volume < 8 and abs(collider.volume - wall.volume) < 0.001);"""
            self.assertEqual(self.printed(script, "-i", "out.glb", "--scale", "1"), ["true"], name)

    def test_one_without_an_object_and_a_lower_detail_get_the_hole(self):
        self.give(box("Wall_LOD0", **self.WALL), box("Wall_LOD1", **self.WALL), box("Crate", 9),
                  box("level-colonly", scale=[5, 3, 0.3]))
        self.run_script(self.BREAK.format("true"))
        self.assertEqual(self.changed(), {"Wall_LOD0", "Wall_LOD1", "level-colonly"})

    def test_new_ones_share_their_mesh_and_are_known_again(self):
        self.give(box("Crate", 0), box("Barrel", 3))
        self.run_script("for thing in scene.children { thing.add_collider(); }")
        saved = self.saved()
        self.assertEqual(saved["Crate-convcolonly"]["mesh"], saved["Barrel-convcolonly"]["mesh"])
        report = json.loads(self.pfl("inspect", "out.glb", "--json").stdout)["objects"]
        self.assertEqual(sum("Collider" in one["ancestry"] for one in report), 2)
