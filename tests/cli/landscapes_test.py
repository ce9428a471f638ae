"""Heightmaps as input and output, the seams between levels of detail, and seasons on a whole landscape."""
import math
from collections import Counter, defaultdict

from harness import ProgramTest
from pictures import Picture, grey_png, png
from saved_meshes import saved_meshes

# In metres, as a survey has them.
HILLS = [[round(400 + 25 * math.sin(x / 4) * math.cos(z / 5) + x) for x in range(41)] for z in range(33)]
MEASURE = 'for g: Ground in scene { print("{g.name} {g.bounds.min} {g.bounds.max}"); }'


class HeightmapTest(ProgramTest):
    def measured(self, rows, bits, *options):
        run = self.pfl("run", self.write("measure.pfl", MEASURE), "-i", self.write("map.png", grey_png(rows, bits)),
                       *options)
        return run.stdout.strip(), run.stderr

    def test_options_give_its_size_at_either_depth(self):
        for bits, white in [(8, 255), (16, 65535)]:
            found = self.measured([[0, white // 5, white], [0, 0, 0]], bits, "--cell-size", 7, "--height-range",
                                  "-10,90")
            self.assertEqual(found, ("map vec3(0, -10, 0) vec3(14, 90, 7)", ""))

    def test_guesses_are_told(self):
        bounds, warning = self.measured(HILLS, 16)
        lowest, highest = min(map(min, HILLS)), max(map(max, HILLS))
        self.assertEqual(bounds, f"map vec3(0, {lowest}, 0) vec3(1200, {highest}, 960)")
        self.assertIn("--cell-size 30 and --height-range 0,65535", warning)
        self.assertEqual(self.measured([[0] * 15 + [255]] * 2, 8)[0], "map vec3(0, 0, 0) vec3(15, 2, 1)")

    def test_bad_input_is_refused(self):
        self.write("map.png", grey_png(HILLS, 16))
        for content, message in [(png([[(255, 0, 0, 255)] * 2] * 2), "has colours"), (grey_png([[1, 2]], 8), "2 by 2"),
                                 (grey_png(HILLS, 16)[:90], "cut short")]:
            self.assertIn(message, self.pfl("inspect", self.write("bad.png", content), status=1).stderr)
        for option in [("--cell-size", "-1"), ("--height-range", "5,5"), ("--height-range", "0,nan")]:
            self.pfl("inspect", "map.png", *option, status=2)
        self.assertIn("1e-6", self.pfl("inspect", "map.png", "--cell-size", "1e30", status=1).stderr)
        self.write("flat.png", grey_png([[0] * 300] * 300, 8))
        self.assertIn("--max-memory", self.pfl("inspect", "flat.png", "--max-memory", 4, status=1).stderr)
        self.write("thing.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assertIn("not a heightmap", self.pfl("inspect", "thing.obj", "--cell-size", 2, status=1).stderr)

    def test_heights_come_back_from_a_saved_ground_and_leave_in_16_bits(self):
        self.pfl("apply", self.write("map.png", grey_png(HILLS, 16)), "--cell-size", 0.7, "-o", "map.glb")
        settings = self.printed(
            'import std.terrain; let land = scene.sampled_terrain(); land.heightmap().save("out.png");'
            "print(land.import_settings());", "-i", "map.glb", "--engine", "interp")
        low, high = map(float, settings[0].split()[-1].split(","))
        self.assertAlmostEqual(float(settings[0].split()[2]), 0.7, places=5)
        saved = Picture(self.read("out.png"))
        self.assertEqual((saved.width, saved.height, saved.bits), (41, 33, 16))
        for (level,), metres in zip(saved.pixels, sum(HILLS, [])):
            self.assertAlmostEqual(low + (high - low) * level / 65535, metres, delta=0.002)

    def test_an_untagged_mesh_is_sampled(self):
        self.write("ramp.obj", "o terrain\nv 0 0 0\nv 0 0 40\nv 80 20 40\nv 80 20 0\nf 1 2 3 4\n")
        script = ('import std.terrain; let land = scene.sampled_terrain(4);'
                  'print("{land.size()} {land.height_at(vec2(30, 9))}");')
        self.assertEqual(self.printed(script, "-i", "ramp.obj", "--scale", 1, "--engine", "interp"),
                         ["vec2(80, 40) 7.5"])


class LevelsTest(ProgramTest):
    def triangles(self, name):
        """By the name of each node, as the corners in the file."""
        found = {}
        for mesh in saved_meshes(self.read(name)):
            self.assertNotIn(mesh.name, found)
            found[mesh.name] = [tuple(map(tuple, corners)) for corners in mesh.points[mesh.triangles].tolist()]
        for node in (node for node in self.glb_json(name)["nodes"] if "mesh" in node):
            self.assertFalse({"translation", "matrix"} & set(node))
        return found

    def test_any_levels_of_neighbours_meet(self):
        self.printed("import std.terrain; import std.noise;"
                     "scene.add_ground(Terrain(grid(48, 30, |uv| 9 * white(uv * 50)), 0.3), levels = 5, chunk = 17);",
                     "-o", "levels.glb", "--engine", "interp")
        rims, counts = defaultdict(list), defaultdict(list)
        for name, triangles in self.triangles("levels.glb").items():
            for a, b, c in triangles:
                self.assertGreater((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]), 0, name)
            edges = Counter(edge for a, b, c in triangles for edge in [(a, b), (b, c), (c, a)])
            self.assertEqual(set(edges.values()), {1})
            rims[name.split("_LOD")[0]].append({(a, b) for a, b in edges if (b, a) not in edges})
            counts[name.split("_LOD")[0]].append(len(triangles))
        self.assertEqual(len(rims), 6)
        for chunk, levels in rims.items():
            self.assertEqual(levels, [levels[0]] * 5)
            self.assertLess(counts[chunk][2], counts[chunk][0] / 4)
        # What no neighbour closes is the border of the whole.
        every = set().union(*(levels[0] for levels in rims.values()))
        self.assertEqual(sum((b, a) not in every for a, b in every), 2 * (47 + 29))


class SeasonsTest(ProgramTest):
    def shares(self, name):
        """Of the middle of a picture: how much is green, and how much is white."""
        picture = Picture(self.read(name))
        pixels = [picture.at(0.3 + x / 50, 0.3 + y / 50) for x in range(20) for y in range(20)]
        return (sum(g > 1.1 * max(r, b) for r, g, b in pixels) / 400, sum(min(pixel) > 150 for pixel in pixels) / 400)

    def test_a_heightmap_becomes_wooded_and_then_white(self):
        self.write("map.png", grey_png(HILLS, 16))
        view = ("--view", "top", "--size", "64x64", "--haze", 0)
        self.pfl("apply", "map.png", "--cell-size", 12, "-f", "landscape(most = 600, pixels = 64)", "-o", "summer.glb",
                 "-o", "summer.png", *view)
        self.pfl("apply", "summer.glb", "-f", "winter", "-f", "winter", "-o", "winter.glb", "-o", "winter.png", *view)
        self.assertGreater(self.shares("summer.png")[0], 0.8)
        self.assertLess(self.shares("winter.png")[0], 0.1)
        self.assertGreater(self.shares("winter.png")[1], 0.4)
        count = """
          let trees = select t: Tree in scene;
          print(len(trees));
          print(trees.count(|t| t.materials.any(|m| m.name == "leaves")
            and t.islands().any(|i| i.material_name == "leaves")));
          print(len(select s: Snow in scene));
          for g: Ground in scene { print(trees.all(|t| g.distance_to(t.position) < 0.01)); }"""
        summer, winter = (self.printed(count, "-i", name, "--engine", "interp")
                          for name in ("summer.glb", "winter.glb"))
        self.assertGreater(int(summer[1]), 300)
        self.assertEqual(summer[2:], ["0", "true"])
        self.assertEqual(winter, [summer[0], "0", "1", "true"])
        self.assertLess(len(self.glb_json("winter.glb")["meshes"]), 150)
