"""The promises of scatter and the seasons that take several runs to see."""
import unittest

from harness import ProgramTest

YARD = """
import std.plants;
scene.add(Ground, rect(9, 5), name = "lawn");
scene.add(Roof, box(2, 0.1, 2), name = "porch", at = vec3(1, 2, 1));
scene.add(Roof, box(2, 0.1, 2), name = "shed", at = vec3(4, 2, 1));
scene.add(Collider, box(2, 0.1, 2), name = "fence", at = vec3(1, 3, 1));
scene.spawn(Oak(2, detail = 0.1), at = vec3(8, 0, 2));
"""
SPOTS = """
let corners = [vec3(0), vec3(0, 0, 4), vec3(4, 1, 4), vec3(4, 0, 0)];
for s in scene.add(Ground, mesh(corners, %s)).scatter(%s, weight = |s| s.position.x / 4) { print(s.position); }
"""
FACES = "[[0, 1, 2], [0, 2, 3]]"


class ScatterTest(ProgramTest):
    def test_more_keeps_the_spots_there_were(self):
        for less, more in [("density = 3", "density = 20"), ("count = 10", "count = 300")]:
            few, many = self.printed(SPOTS % (FACES, less)), self.printed(SPOTS % (FACES, more))
            self.assertGreaterEqual(len(few), 10)
            self.assertLess(set(few), set(many))

    def test_the_order_of_triangles_and_corners_does_not_matter(self):
        self.assertEqual(self.printed(SPOTS % (FACES, 9)), self.printed(SPOTS % ("[[2, 3, 0], [1, 2, 0]]", 9)))

    def test_copies_share_one_mesh(self):
        script = "scene.add_copies(Rock, box(1, 1, 1), scene.add(Ground, rect(9, 9)).scatter(count = 50).places(), %s);"
        self.printed(script % "Copies.Nodes", "-o", "nodes.glb")
        self.printed(script % "Copies.Instances", "-o", "instances.glb")
        nodes, instances = self.glb_json("nodes.glb"), self.glb_json("instances.glb")
        self.assertEqual((len(nodes["nodes"]), len(nodes["meshes"])), (52, 2))
        self.assertNotIn("extensionsUsed", nodes)
        self.assertEqual((len(instances["nodes"]), instances["extensionsUsed"]), (2, ["EXT_mesh_gpu_instancing"]))


class SeasonsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.printed(YARD, "-o", "yard.glb")

    def applied(self, *args):
        self.pfl("apply", "yard.glb", "-o", "out.glb", *args)
        return self.read("out.glb")

    def test_nothing_changes_at_0(self):
        self.assertEqual(self.applied("-f", "winter(0)", "-f", "autumn(0)"), self.applied())

    def test_threads_and_engines_agree(self):
        both = ["-f", "autumn", "-f", "winter(0.4)"]
        self.assertEqual(self.applied(*both, "--threads", 1), self.applied(*both, "--engine", "interp", "--threads", 3))

    def test_locks_strengths_and_colliders_hold(self):
        report = """
        winter(scene, 0.4);
        for o in scene.children { print("{o.name} {len(o.children)} {o.size.y}"); }
        """

        def heights(*args):
            rows = [line.split() for line in self.printed(report, "-i", "yard.glb", *args)]
            return {name: (int(count), float(height)) for name, count, height in rows}

        rows = self.write("map.csv", "name,lock,filter,strength\nporch,yes,,\nshed,,winter,2\n")
        plain, directed = heights(), heights("--map", rows)
        self.assertEqual((plain["porch"][0], directed["porch"][0], plain["fence"][0]), (2, 0, 0))
        self.assertGreater(directed["shed"][1], plain["shed"][1] + 0.05)

    def test_more_autumn_drops_more_of_the_same_leaves(self):
        report = """
        autumn(scene, %s);
        for c: Crown in scene { for leaf in c.islands() { print("on {leaf.random}"); } }
        for l: FallenLeaves in scene { for leaf in l.islands() { print("down {leaf.bounds.min}"); } }
        """
        early, late = (self.printed(report % amount, "-i", "yard.glb") for amount in (0.4, 0.8))
        for start, few, many in [("on", late, early), ("down", early, late)]:
            fewer = {line for line in few if line.startswith(start)}
            self.assertTrue(fewer)
            self.assertLess(fewer, set(many))


if __name__ == "__main__":
    unittest.main()
