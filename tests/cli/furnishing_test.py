"""The promises of `furnish` that take several runs or a saved file to see."""
import json

from harness import ROOT, ProgramTest

FLAT = """
import std.rooms;
scene.add_room(LivingRoom, floor_of(5, 4), name = "lounge");
scene.add_room(Office, floor_of(6, 5), name = "study", at = vec3(10, 0, 0));
"""
LIST = """
param amount: float = 1;
furnish(scene, amount);
for o: Furniture | Appliance | Prop | Lamp | Plant in scene { print("{o.class_name} {o.position.x} {o.transform}"); }
"""


class Furnishing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.printed(FLAT, "-o", "in.glb")

    def things(self, *args):
        return set(self.printed(LIST, "-i", "in.glb", *args))

    def counts(self, *args):
        places = [float(thing.split()[1]) for thing in self.things(*args)]
        return sum(x < 8 for x in places), sum(x > 8 for x in places)

    def test_more_keeps_what_there_was(self):
        less, more, most = (self.things("--set", f"amount={amount}") for amount in (0.1, 0.5, 1))
        self.assertTrue(set() < less < more < most)
        self.assertLessEqual({"Sofa", "Desk"}, {thing.split()[0] for thing in less})

    def test_0_changes_nothing_and_threads_and_engines_agree(self):
        self.assertEqual(self.applied("-f", "furnish(0)"), self.applied())
        self.assertEqual(self.applied("-f", "furnish", "--threads", 1),
                         self.applied("-f", "furnish", "--engine", "interp"))

    def test_locks_and_strengths_hold(self):
        lounge, study = self.counts()
        self.assertEqual(self.counts("--except", "study"), (lounge, 0))
        self.assertEqual(self.counts("--only", "study"), (0, study))
        self.write("map.csv", "name,filter,strength\nstudy,furnish,0.5\n")
        self.assertEqual(self.counts("--map", "map.csv"), (lounge, (study + 1) // 2))

    def test_a_file_without_classes_is_furnished(self):
        self.printed(FLAT, "-o", "bare.gltf")
        document = json.loads(self.read("bare.gltf"))
        for number, node in enumerate(document["nodes"]):
            node.pop("extras", None)
            node["name"] = f"Cube.{number:03}"
        for mesh in document["meshes"]:
            mesh.pop("name", None)
        self.write("bare.gltf", json.dumps(document))
        things = self.printed(LIST, "-i", "bare.gltf")
        self.assertEqual(sum(thing.startswith("Sofa ") for thing in things), 2)

    def test_the_office_has_a_place_for_each_and_survives_a_party(self):
        self.assertEqual(self.pfl("run", ROOT / "examples/office.pfl", "-o", "office.glb").stderr, "")
        counts = """
            print([len(select o: Desk in scene), len(select o: OfficeChair in scene), len(select o: Monitor in scene)]);
            party(scene);
            print([len(select o: Can in scene) > 10, len(scene.layout_faults()) == 0]);"""
        self.assertEqual(self.printed(counts, "-i", "office.glb"), ["[8, 8, 8]", "[true, true]"])
