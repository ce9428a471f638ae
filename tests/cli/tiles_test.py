"""`pfl tiles`: shares, resuming, the tile set, and the borders of the example's world."""
import json
import shutil
import subprocess
import time

from harness import PFL, ROOT, ProgramTest

SCRIPT = """
param broken: int = 99;
param work: int = 0;
let tile = world_tile();
assert(tile.x != broken, "this column is broken");
var sum = 0.0;
for i in 0..work { sum += sin(i); }
scene.add(Ground, box(tile.size, 1 + rand(), tile.size), "{shared_seed()} {tile.level} {sum}", vec3(tile.x, 0,
  tile.z) * tile.size);
"""
RANGE = ("--range", "-2,-1,1,1")


def leaves_of(node):
    return [node] if "content" in node else [leaf for child in node["children"] for leaf in leaves_of(child)]


class TileTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("world.pfl", SCRIPT)

    def tiles(self, folder, *options, status=0, **variables):
        self.launch["env"].update(variables)
        run = self.pfl("tiles", "world.pfl", "-o", folder, "--json", *options, status=status)
        for name in variables:
            del self.launch["env"][name]
        return json.loads(run.stdout)


class Making(TileTest):
    def test_a_tile_depends_on_the_seed_and_its_place_alone(self):
        self.tiles("all", *RANGE)
        self.tiles("one", "--range", "1,-1,1,-1", "--threads", 1, "--engine", "interp")
        self.assertEqual(len(self.files("all")), 12 * 4 + 1)
        self.assertEqual(self.files("one/tiles/1/-1"), self.files("all/tiles/1/-1"))
        heights = {name: self.glb_json(f"all/tiles/{name}.glb")["accessors"][0]["max"][1]
                   for name in ("0/0/level0", "0/0/level2", "0/1/level0")}
        self.assertEqual(heights["0/0/level0"], heights["0/0/level2"])
        self.assertNotEqual(heights["0/0/level0"], heights["0/1/level0"])

    def test_shares_by_flag_or_by_launcher_make_the_same_files(self):
        self.tiles("whole", *RANGE)
        launchers = {
            "srun": lambda k: {"SLURM_PROCID": str(k), "SLURM_STEP_NUM_TASKS": "5"},
            "array": lambda k: {"SLURM_ARRAY_TASK_ID": str(k + 1), "SLURM_ARRAY_TASK_MIN": "1",
                                "SLURM_ARRAY_TASK_COUNT": "5"},
            "mpich": lambda k: {"PMI_RANK": str(k), "PMI_SIZE": "5"},
        }
        for folder in ("flag", *launchers):
            made = [self.tiles(folder, *RANGE, *(("--shard", f"{k}/5") if folder == "flag" else ()),
                               **launchers.get(folder, lambda _: {})(k))["tiles"] for k in range(5)]
            self.assertEqual([(one["made"], one["joined"]) for one in made],
                             [(3, False)] * 2 + [(2, False)] * 2 + [(2, True)])
            self.assertTrue(self.files(folder) == self.files("whole"), folder)
        self.assertEqual(self.tiles("batch", *RANGE, SLURM_PROCID="0", SLURM_NTASKS="4")["tiles"]["made"], 12)

    def test_a_join_names_what_is_missing(self):
        self.tiles("out", *RANGE, "--shard", "0/2")
        self.assertIn("1,1 is not finished", self.tiles("out", *RANGE, "--join", status=1)["messages"][0]["message"])
        self.tiles("out", *RANGE, "--shard", "1/2")
        (self.folder / "out/tileset.json").unlink()
        self.assertEqual(
            self.tiles("out", *RANGE, "--join")["tiles"], {
                "made": 0,
                "kept": 0,
                "failed": 0,
                "joined": True
            })

    def test_a_run_that_is_killed_goes_on(self):
        options = (*RANGE, "--set", "work=1000000")
        self.tiles("whole", *options)
        with subprocess.Popen([PFL, "tiles", "world.pfl", "-o", "out", *options], **self.launch) as run:
            while run.poll() is None and len(list(self.folder.glob("out/tiles/*/*/tile.json"))) < 4:
                time.sleep(0.002)
            run.kill()
        self.write("out/tiles/1/1/.pfl-1-1.tmp", "half a file")
        (self.folder / "out/tiles/1/1/tile.json").unlink(missing_ok=True)
        resumed = self.tiles("out", *options)["tiles"]
        self.assertTrue(resumed["kept"] >= 3 and resumed["made"] >= 1, resumed)
        self.assertTrue(self.files("out") == self.files("whole"))

    def test_what_is_outdated_or_damaged_is_made_again(self):
        self.tiles("out", *RANGE)
        self.write("out/tiles/0/0/level1.glb", "cut")
        self.write("out/tiles/1/0/tile.json", "{")
        self.assertEqual(self.tiles("out", *RANGE)["tiles"]["made"], 2)
        for change in (("--seed", 1), ("--levels", 1), ("--tile-size", 10), ("--set", "work=1")):
            self.assertEqual(self.tiles("out", "--range", "0,0,0,0", *change)["tiles"]["made"], 1)
        self.write("world.pfl", SCRIPT + "\nscene.translate(vec3(1));")
        self.assertEqual(self.tiles("out", *RANGE)["tiles"]["made"], 12)

    def test_a_failed_tile_keeps_the_others(self):
        result = self.tiles("out", *RANGE, "--set", "broken=0", status=1)
        self.assertEqual(result["tiles"], {"made": 9, "kept": 0, "failed": 3, "joined": False})
        self.assertEqual(json.dumps(result["messages"]).count("in the tile 0,-1"), 1)
        self.assertFalse((self.folder / "out/tileset.json").exists())

    def test_a_run_that_fails_leaves_an_older_world_whole(self):
        self.tiles("out", *RANGE)
        before = self.files("out")
        self.tiles("out", *RANGE, "--set", "misspelt=1", status=1)
        self.assertTrue(self.files("out") == before)
        self.tiles("out", *RANGE, "--set", "broken=0", status=1)
        self.assertFalse((self.folder / "out/tileset.json").exists())

    def test_wrong_options_are_refused(self):
        for options in (("--range", "1,0,0,0"), ("--range", "0,0,0.5,1"), ("--range", "0,0,9e9,0"),
                        (*RANGE, "--shard", "4/4"), (*RANGE, "--shard", "1"), (*RANGE, "--levels",
                                                                               0), (*RANGE, "--origin", "0,95")):
            self.pfl("tiles", "world.pfl", "-o", "out", *options, status=2)
        self.assertFalse((self.folder / "out").exists())


class TileSet(TileTest):
    def test_levels_refine_and_boxes_are_where_the_tiles_are(self):
        self.tiles("out", *RANGE, "--tile-size", 100, "--origin", "90,0")
        root = json.loads(self.read("out/tileset.json"))["root"]
        self.assertEqual([round(number) for number in root["transform"]],
                         [-1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 6378137, 0, 1])
        (coarse,) = [leaf for leaf in leaves_of(root) if leaf["content"]["uri"] == "tiles/-2/1/level2.glb"]
        (middle,) = coarse["children"]
        (fine,) = middle["children"]
        self.assertTrue(coarse["geometricError"] > middle["geometricError"] > fine["geometricError"] == 0)
        self.assertEqual([fine["boundingVolume"]["box"][i] for i in (0, 1, 3, 7)], [-150, -150, 50, 50])

    def test_a_large_range_is_listed_in_several_files(self):
        self.tiles("out", "--range", "0,0,39,2", "--levels", 1)

        def contents(name):
            uris = [leaf["content"]["uri"] for leaf in leaves_of(json.loads(self.read(f"out/{name}"))["root"])]
            return [one for uri in uris for one in (contents(uri) if uri.endswith(".json") else [uri])]

        self.assertGreater(len(list(self.folder.glob("out/tileset_*.json"))), 1)
        self.assertCountEqual(contents("tileset.json"),
                              [f"tiles/{x}/{z}/level0.glb" for x in range(40) for z in range(3)])


BORDERS = """
param axis: int = 0;
param border: float = 0;
fn along_border(objects: [Object]) -> [string] {
  let points = objects.map(|o| if let shape = o.shape { (o.transform * shape).points } else { [] }).flattened();
  return points.filter(|p| abs([p.x, p.z][axis] - border) < 0.01).map(|p| "{p + 1e-4:.2f}").unique().sorted();
}
print(along_border((select g: Ground in scene).map(|g| g.surfaces).flattened()));
print(along_border(select r: Road in scene));
"""


class Example(TileTest):
    def test_ground_and_roads_meet_at_the_borders_at_any_two_levels(self):
        shutil.copy(ROOT / "examples/endless.pfl", self.folder / "world.pfl")
        self.assertEqual(self.tiles("out", "--range", "-1,1000,0,1001", "--levels", 2)["messages"], [])

        def border(name, axis, place):
            return self.printed(BORDERS, "-i", f"out/tiles/{name}.glb", "--set", f"axis={axis}", "--set",
                                f"border={place}")

        for first, second, axis, place in (("-1/1000/level0", "0/1000/level1", 0, 0), ("0/1000/level1", "0/1001/level1",
                                                                                       1, 1001 * 512)):
            ground, road = border(first, axis, place)
            self.assertEqual([ground.count("vec3"), road.count("vec3")], [65, 2])
            self.assertEqual([ground, road], border(second, axis, place))
