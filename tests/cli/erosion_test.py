"""Relief, erosion and water give the same bits however they are run."""
from harness import ProgramTest

SCRIPT = """import std.terrain;
let land = noise_terrain(90, 70, 40).added(diamond_square_terrain(90, 70, 40), 0.3);
let water = land.hydraulic_erosion().thermal_erosion(20).find_water(sea_level = 150);
print(water.land.heights.values());
print(water.rivers);"""


class Erosion(ProgramTest):
    def test_it_depends_on_the_seed_and_not_on_threads_or_engine(self):
        script = self.write("land.pfl", SCRIPT)
        first = self.pfl("run", script, "--threads", 4).stdout
        self.assertIn("Watercourse(", first)
        self.assertTrue(first == self.pfl("run", script, "--threads", 1, "--engine", "interp").stdout)
        self.assertFalse(first == self.pfl("run", script, "--seed", 5).stdout)
