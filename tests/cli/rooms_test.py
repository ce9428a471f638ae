"""Floor plans for buildings that come from a file."""
from harness import ProgramTest

HOUSES = """import std.buildings;
scene.spawn(ClapboardHouse(distant = true), on = rect(12, 14), name = "kept");
scene.spawn(ClapboardHouse(distant = true), on = rect(12, 14), at = vec3(20, 0, 0), name = "planned");"""


class FloorPlans(ProgramTest):
    def test_they_are_the_same_on_both_engines_and_any_threads_and_obey_a_lock(self):
        self.pfl("run", self.write("houses.pfl", HOUSES), "-o", "in.glb")
        for engine, threads in (("jit", 4), ("interp", 1)):
            run = self.pfl("apply", "in.glb", "-f", "add_rooms", "--except", "kept", "--engine", engine,
                           "--threads", threads, "-o", f"{engine}.glb")
            self.assertEqual(run.stderr, "")
        self.assertTrue(self.read("jit.glb") == self.read("interp.glb"))
        question = self.write("ask.pfl", "for h: House in scene { print(len(select r: LivingRoom in h)); }")
        self.assertEqual(self.pfl("run", question, "-i", "jit.glb").stdout.split(), ["0", "1"])
