"""A name is read in the light of what lies below its node."""
import json

from harness import ProgramTest


class NameContextTest(ProgramTest):
    def test_a_thing_whose_only_mesh_hangs_below_a_derived_node_keeps_its_name(self):
        self.pfl("run", self.write("box.pfl", "scene.add(Object, box(0.4, 0.9, 0.4));"), "-o", "box.gltf")
        file = json.loads(self.read("box.gltf"))
        file["nodes"] = [{"name": "chair", "children": [1]},
                         {"name": "a", "children": [2], "extras": {"pfl": {"derived": True}}},
                         {"name": "b", "mesh": 0}]
        self.write("chair.gltf", json.dumps(file))
        objects = json.loads(self.pfl("inspect", "chair.gltf", "--json").stdout)["objects"]
        self.assertEqual([item["name"] for item in objects if "Chair" in item["ancestry"]], ["chair"])
