"""The street of all building styles."""
from harness import ROOT, ProgramTest

STREET = ROOT / "examples/street.pfl"


class Street(ProgramTest):
    def test_it_is_the_same_on_any_number_of_threads_and_differs_by_seed(self):
        for name, threads, seed in (("one", 1, 1), ("four", 4, 1), ("other", 4, 2)):
            run = self.pfl("run", STREET, "--set", "is_green=false", "--threads", threads, "--seed", seed,
                           "-o", f"{name}.glb")
            self.assertEqual(run.stderr, "")
        self.assertTrue(self.read("one.glb") == self.read("four.glb"))
        self.assertTrue(self.read("one.glb") != self.read("other.glb"))

    def test_each_building_has_a_door_near_the_road(self):
        question = """for b: Building in scene {
            print((select d: Door in b where d.bounds.min.y < 1.5).any(|d| d.position.z > -9.5 and d.size.z < 0.3));
        }"""
        run = self.pfl("run", self.write("script.pfl", STREET.read_text("utf-8") + question))
        self.assertEqual(run.stdout.split(), ["true"] * 10)
