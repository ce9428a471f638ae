"""The examples of classic shape grammars."""
from harness import ROOT, ProgramTest

COUNT = """
print(len(select tree: Tree in scene where tree.name == "cypress"));
print(len(select fountain: Fountain in scene));
print(len(select lawn: Lawn in scene));
"""


class Examples(ProgramTest):
    def test_ice_rays_are_the_same_on_both_engines_and_any_threads(self):
        made = []
        for seed, engine, threads in ((1, "jit", 1), (1, "interp", 4), (2, "interp", 4)):
            run = self.pfl("run", ROOT / "examples/ice_ray.pfl", "--set", "cell_area=0.1", "--seed", seed,
                           "--engine", engine, "--threads", threads, "-o", "screen.glb")
            self.assertEqual(run.stderr, "")
            made.append(self.read("screen.glb"))
        self.assertEqual((made[0] == made[1], made[1] == made[2]), (True, False))

    def test_the_garden_has_a_fountain_at_each_crossing_and_avenues_along_its_canals(self):
        garden = (ROOT / "examples/mughal_garden.pfl").read_text(encoding="utf-8")
        # Of the 64 plots, the tank takes 4, and 24 others lie along a canal.
        self.assertEqual(self.printed(garden + COUNT), [str(24 * 3), str(4 + 4 + 16), "60"])

    def test_more_squares_can_be_seen_than_were_drawn(self):
        run = self.pfl("run", ROOT / "examples/overlapping_squares.pfl", "--set", "steps=1")
        self.assertEqual(run.stdout, "2 squares were drawn, and 3 can be seen\n")
