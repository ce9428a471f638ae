"""The examples of occlusion and snapping."""
from harness import ROOT, ProgramTest

TOWERS = (ROOT / "examples/towers.pfl").read_text(encoding="utf-8")
ESCAPES = (ROOT / "examples/fire_escape.pfl").read_text(encoding="utf-8")
LOW = ("--set", "height=45")

# By the spatial queries, which share no code with occlusion.
CUT_WINDOWS = """
let windows = select w: Window in scene;
print(len(windows));
print(windows.count(|w| len(w.overlapping(Object)) > 0));
"""
OFF_STOREYS = """
for tower: Skyscraper in scene {
  let floors = (select s: Storey in tower).map(|s| int(round(s.bounds.min.y * 1000))).unique().sorted();
  print((1..len(floors)).count(|i| floors[i] - floors[i - 1] < 3000));
}
"""
LANDINGS = """
fn millimetres(y: float) -> int { return int(round(y * 1000)); }
for building: ApartmentBuilding in scene {
  print((select s: Storey in building).map(|s| millimetres(s.bounds.min.y)).slice(1));
  print((select b: Balcony in building).map(|b| millimetres(b.bounds.max.y)));
}
"""


class NeighboursTest(ProgramTest):
    def test_no_window_of_the_towers_is_cut(self):
        windows, cut = map(int, self.printed(TOWERS + CUT_WINDOWS, *LOW))
        self.assertGreater(windows, 1000)
        self.assertEqual(cut, 0)

    def test_windows_are_cut_if_they_do_not_ask(self):
        careless = TOWERS.replace("scope.is_clear(margin = style.fin + 0.1)", "true")
        self.assertGreater(int(self.printed(careless + CUT_WINDOWS, *LOW)[1]), 50)

    def test_the_masses_of_a_tower_share_their_storeys(self):
        self.assertEqual(self.printed(TOWERS + OFF_STOREYS, *LOW, "--seed", 3), ["0"] * 6)

    def test_the_towers_are_the_same_on_any_threads(self):
        for threads in (1, 4):
            self.pfl("run", ROOT / "examples/towers.pfl", *LOW, "--threads", threads, "-o", f"{threads}.glb")
        self.assertEqual(self.read("1.glb"), self.read("4.glb"))

    def test_landings_lie_at_the_storeys(self):
        lines = self.printed(ESCAPES + LANDINGS)
        self.assertEqual(len(lines), 6)
        self.assertEqual(lines[0], "[4200, 7300, 10400, 13500]")
        self.assertEqual(lines[0::2], lines[1::2])

    def test_an_imported_wall_gets_landings_below_its_sills(self):
        self.pfl("run", self.write("house.pfl", """
            let house = scene.add(House);
            house.add(Wall, box(9, 11, 0.3));
            house.add(Wall, box(40, 4, 0.3), at = vec3(-15, 0, -6));
            for y in [1.35, 4.35, 7.85] { for x in [1, 4, 7] {
              house.add(Window, box(1, 1.5, 0.1), at = vec3(x, y, 0.25));
            } }
            house.rotate(vec3(0, 30, 0));
        """), "-o", "house.glb")
        landings = 'for b: Balcony in scene { print("{b.bounds.max.y:.3f}"); }'
        self.assertEqual(self.printed(ESCAPES + landings, "-i", "house.glb", "--set", "tenements=false"),
                         ["4.000", "7.500"])
