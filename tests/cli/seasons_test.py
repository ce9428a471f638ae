"""The promises of scatter and the seasons that take several runs to see."""
from harness import ProgramTest
from pictures import Picture, png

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
        self.printed(YARD, "-o", "in.glb")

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
            rows = [line.split() for line in self.printed(report, "-i", "in.glb", *args)]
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
        early, late = (self.printed(report % amount, "-i", "in.glb") for amount in (0.4, 0.8))
        for start, few, many in [("on", late, early), ("down", early, late)]:
            fewer = {line for line in few if line.startswith(start)}
            self.assertTrue(fewer)
            self.assertLess(fewer, set(many))


class DirectedSeasonsTest(ProgramTest):
    """Levels of detail, instances, masks and second runs."""

    LAWN = 'scene.add(Lawn, rect(30, 10), name = "lawn", material = Material(color("#4a8a30")));'
    TREE = 'scene.instance(Tree, load("oak.glb"), name = "%s", at = vec3(5, 0, 5));'
    HUT = 'scene.add(Roof, box(2, 0.1, 2), name = "%s", at = vec3(20, 2, 4));'
    LEAVES = "for l: FallenLeaves in scene { for leaf in l.islands() { print(leaf.bounds.min.x); } }"
    GREEN = """
    for o: Crown in scene {
      var green = 0.0;
      for island in o.islands() { green += island.area * greenness(island.color); }
      print(green / o.area);
    }
    """

    def setUp(self):
        super().setUp()
        self.printed("import std.plants; scene.spawn(Oak(3, detail = 0.1));", "-o", "oak.glb")
        self.write("east.png", png([[(0, 0, 0, 255)] * 8 + [(255, 255, 255, 255)] * 8]))

    def make(self, *lines):
        self.printed(self.LAWN + "".join(lines), "-o", "in.glb")

    def apply(self, name, row=None, source="in.glb"):
        rows = ["--map", self.write("map.csv", "name,filter,strength,mask\n" + row)] if row else []
        self.pfl("apply", source, "-f", name, "--texture-budget", 0.2, "-o", "out.glb", *rows)

    def numbers(self, script):
        return [float(line) for line in self.printed(script, "-i", "out.glb")]

    def looks(self, name):
        """The name, and the colour and size of each primitive, of each mesh below that node."""
        file = self.glb_json("out.glb")

        def look(primitive):
            colour = file["materials"][primitive["material"]]["pbrMetallicRoughness"].get("baseColorFactor")
            return colour, file["accessors"][primitive["indices"]]["count"]

        def below(node):
            for child in (file["nodes"][i] for i in node.get("children", [])):
                if "mesh" in child:
                    yield child["name"], [look(one) for one in file["meshes"][child["mesh"]]["primitives"]]
                yield from below(child)

        return dict_of_lists(below(next(node for node in file["nodes"] if node["name"] == name)))

    def test_lower_details_get_the_same_marks_once(self):
        self.make(self.TREE % "Tree_LOD0", self.TREE % "Tree_LOD1", self.HUT % "Hut_LOD0", self.HUT % "Hut_LOD1")
        for source in ("in.glb", "out.glb"):
            self.apply("winter", source=source)
            for thing, names in (("Hut", ["Icicle", "Snow"]), ("Tree", ["Snow", "Trunk"])):
                looks = self.looks(thing + "_LOD0")
                self.assertEqual({name: len(found) for name, found in looks.items()}, dict.fromkeys(names, 1))
                self.assertEqual(self.looks(thing + "_LOD1"), looks)
        for source in ("in.glb", "out.glb"):
            self.apply("autumn", source=source)
            full, lower = self.looks("Tree_LOD0"), self.looks("Tree_LOD1")
            self.assertEqual(len(full["FallenLeaves"]), 1)
            self.assertEqual(lower["FallenLeaves"], full["FallenLeaves"])
            self.assertEqual(*([colour for colour, _ in level["Crown"][0]] for level in (full, lower)))
            self.assertAlmostEqual(*(sum(n for _, n in level["Crown"][0]) / 1000 for level in (full, lower)), delta=0.4)

    def test_a_crown_that_is_partly_painted_turns_whole(self):
        self.make(self.TREE % "tree")
        damp = 'for c: Crown in scene { c.paint(|p| Paint(color("#251"), cover = floor(p.position.x / 5))); }'
        self.printed(damp, "-i", "in.glb", "-o", "damp.glb", "--texture-budget", 0.2)
        self.apply("turn_leaves(1)", source="damp.glb")
        self.assertLess(self.numbers(self.GREEN)[0], 0.05)

    def test_masks_hold_within_an_object(self):
        self.make(self.TREE % "tree")
        self.apply("turn_leaves(1)", "tree,turn_leaves,,top:east.png")
        self.assertAlmostEqual(self.numbers(self.GREEN)[0], 0.5, delta=0.3)
        self.apply("thin_leaves(1)", "tree,thin_leaves,,top:east.png")
        left = self.numbers("for c: Crown in scene { print(c.bounds.min.x); print(c.bounds.max.x); }")
        self.assertLess(left[0], 4.5)
        self.assertAlmostEqual(left[1], 5, delta=0.6)

    def test_grass_dies_only_where_its_mask_is_white(self):
        self.make()
        self.apply("dead_grass", "lawn,dead_grass,,top:east.png")
        self.pfl("apply", "out.glb", "--view", "top", "--size", "90x30", "-o", "top.png")
        west, east = (Picture(self.read("top.png")).at(across, 0.5) for across in (0.3, 0.7))
        self.assertEqual([green > 1.1 * red for red, green, _ in (west, east)], [True, False])

    def test_fallen_leaves_obey_the_plant_and_the_ground(self):
        self.make(self.TREE % "tree")
        self.apply("autumn")
        plain = len(self.numbers(self.LEAVES))
        for row, share in (("lawn,autumn,0.1,", 0.1), ("lawn,autumn,2,", 2), ("tree,autumn,0.5,", 0.5),
                           ("*,autumn,0.5,", 0.5)):
            self.apply("autumn", row)
            self.assertAlmostEqual(len(self.numbers(self.LEAVES)) / plain / share, 1, delta=0.3, msg=row)
        self.apply("autumn", "tree,autumn,,top:east.png")
        self.assertGreater(min(self.numbers(self.LEAVES)), 4.4)

    def test_each_instance_has_its_own_fallen_leaves(self):
        self.make('scene.add_asset_copies(Tree, load("oak.glb"), [5.0, 25.0].map(|x| translation(vec3(x, 0, 5))), '
                  "Copies.Instances);")
        self.apply("autumn")
        self.assertEqual({int(x // 10) for x in self.numbers(self.LEAVES)}, {0, 2})


def dict_of_lists(pairs):
    found = {}
    for key, value in pairs:
        found.setdefault(key, []).append(value)
    return found
