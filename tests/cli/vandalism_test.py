"""`vandalize`, `wet`, `dusty`, `scorch` and `decal`, judged by pictures of small scenes."""
from harness import ProgramTest
from pictures import Picture

WALL = """
scene.add(Wall, box(6, 4, 0.3), name = "wall", at = vec3(-3, 0, -0.3), material = Material(color("#c9a27c")));
"""
WINDOWS = """
for i in 0..4 {
  let window = scene.add(Window, at = vec3(i * 1.5 - 2.8, 0.6, 0));
  window.add(Frame, box(1.1, 1.1, 0.02));
  window.add(Pane, box(0.8, 0.8, 0.01), at = vec3(0.15, 0.15, 0.02), material = Material(color("#7890a0")));
}
"""
YARD = """
scene.add(Ground, rect(6, 4), at = vec3(-3, 0, -2), material = Material(color("#8a7a6a")));
"""
# Both views take in 6 m by 4 m, from so far that there is no perspective.
FRONT = ("--from", "0,2,114.6", "--at", "0,2,0", "--fov", 2, "--size", "120x80", "--sun", "0,30")
ABOVE = ("--from", "0,100,56", "--at", "0,0,0", "--fov", 2, "--size", "120x80", "--sun", "90,60")


class Marks(ProgramTest):
    def picture(self, script, *args):
        self.pfl("run", self.write("script.pfl", script), "-o", "out.png", "--engine", "jit", *args)
        return Picture(self.read("out.png"))

    def marks(self, scene, call, *args):
        """Where the front view changes, as x and y in metres."""
        before, after = (self.picture(script, *FRONT, *args).pixels for script in (scene, scene + call))
        return {((i % 120 + 0.5) / 20 - 3, 4 - (i // 120 + 0.5) / 20)
                for i, (a, b) in enumerate(zip(before, after)) if max(abs(x - y) for x, y in zip(a, b)) > 35}

    def test_nothing_changes_at_0(self):
        calls = "vandalize(scene, 0); wet(scene, 0); dusty(scene, 0); scorch(scene, 0);"
        for name, script in (("before", ""), ("after", calls)):
            self.pfl("run", self.write("script.pfl", WALL + WINDOWS + YARD + script), "-o", f"{name}.glb")
        self.assertTrue(self.glb_scene("before.glb") == self.glb_scene("after.glb"))

    def test_graffiti_is_within_reach_and_more_keeps_less(self):
        less, more = (self.marks(WALL, f"vandalize(scene, {amount});") for amount in (0.3, 1))
        self.assertGreater(len(less), 30)
        self.assertGreater(len(more), len(less))
        self.assertLess(len(less - more), len(less) / 10)
        self.assertLess(max(y for _, y in more), 2.45)

    def test_only_panes_are_smashed_and_more_keeps_less(self):
        less, more = (self.marks(WALL + WINDOWS, f"smash_panes(scene, {amount});") for amount in (0.35, 1))
        self.assertGreater(len(less), 0)
        self.assertGreater(len(more), len(less))
        self.assertLess(len(less - more), len(less) / 10)
        self.assertEqual([(x, y) for x, y in more if not (0.7 < y < 1.6 and 0.1 < (x + 2.8) % 1.5 < 1)], [])

    def test_a_locked_wall_stays_clean(self):
        self.pfl("run", self.write("script.pfl", WALL), "-o", "wall.glb")
        for name, flags in (("free", ()), ("locked", ("--except", "wall"))):
            self.pfl("apply", "wall.glb", "-f", "vandalize(1)", *flags, "-o", f"{name}.glb")
        self.assertEqual(["images" in self.glb_json(f"{name}.glb") for name in ("free", "locked")], [True, False])

    def test_soot_rises_from_an_opening(self):
        door = "scene.add(Door, box(1, 1.5, 0.05), at = vec3(-0.5, 0, 0));"
        marks = self.marks(WALL + door, "soot_plumes(scene, 1);")
        self.assertIn(2.125, [round(y, 3) for x, y in marks if abs(x) < 0.2])
        self.assertLess(max(abs(x) for x, _ in marks), 1.6)

    def test_soot_is_thin_on_a_weak_wall(self):
        self.pfl("run", self.write("wall.pfl", WALL + "scene.add(Door, box(1, 1.5, 0.05));"), "-o", "wall.glb")
        rows = self.write("map.csv", "name,filter,strength\nwall,soot_plumes,0.1\n")
        full, weak = ([y for _, y in self.marks("", "soot_plumes(scene, 1);", "-i", "wall.glb", *args) if y > 1.6]
                      for args in ((), ("--map", rows)))
        self.assertGreater(len(full), 100)
        self.assertLess(len(weak), len(full) / 10)

    def test_a_decal_is_upright_and_unmirrored(self):
        picture = "image(32, 16, |uv| color(0, 0, 0, if uv.x < 0.5 and uv.y < 0.5 { 1 } else { 0 }))"
        xs, ys = zip(*self.marks(WALL, f"scene.decal({picture}, vec3(0, 2, 0), vec3(0, 0, 1), 2);"))
        for found, expected in zip((min(xs), max(xs), min(ys), max(ys)), (-1, 0, 2, 2.5)):
            self.assertAlmostEqual(found, expected, delta=0.08)

    def test_shelter_keeps_off_rain_but_not_dust(self):
        roof = "let roof = scene.add(Roof, box(5, 0.1, 2.2), at = vec3(-5, 1.2, -2.2));"
        dry, wet, dusty = (self.picture(YARD + roof + call, *ABOVE)
                           for call in ("", "soak(scene, 1);", "dusty(scene, 1, color(0, 0, 1));"))
        sheltered, bare = (0.15, 0.44), (0.85, 0.7)
        self.assertLess(wet.brightness(*bare) / dry.brightness(*bare), 0.9)
        self.assertGreater(wet.brightness(*sheltered) / dry.brightness(*sheltered), 0.9)
        self.assertGreater(dusty.at(*sheltered)[2], dry.at(*sheltered)[2] + 20)
