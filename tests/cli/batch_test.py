"""`pfl batch`: items, tables, failures, shares and resuming, and the labels of its pictures."""
import csv
import json
import subprocess
import time

import numpy as np
from harness import PFL, ROOT, ProgramTest, gltf_with
from PIL import Image

SCRIPT = """
enum Kind { Low, High }
param size: float = rand(1, 2) in 0..=5000;
param count: int = 1;
param kind: Kind = Kind.Low;
param label: string = "box";
param is_open: bool = false;
param work: int = 0; param place = vec2(0);
var sum = 0.0;
for i in 0..work { sum += sin(i); }
assert(count != 13, "unlucky");
for i in 0..count { scene.add(Prop, box(size, note_value("height", rand(1, 3)), 1), "{label} {sum}"); }
jitter(scene, angle = 20);
"""
STAGE = """
scene.add(Floor, box(8, 0.1, 8), at = vec3(-4, -0.1, -4));
let flat = |r: float, g: float, b: float| Material(color(0, 0, 0), emissive = color(r, g, b));
scene.add(Table, box(1, 1, 2), "red", vec3(-2.5, 0, 0), material = flat(1, 0, 0)).rotate(vec3(0, rand(10, 40), 0));
let chair = scene.add(Chair, box(0.5, 1, 0.5), "green", material = flat(0, 1, 0));
let crate = scene.add(Crate, box(0.6, 0.6, 0.6), "gone", vec3(2, 0, 1.5));
save_snapshot("before");
crate.remove();
chair.translate(vec3(0, 0, 2));
scene.add(Bottle, box(0.5, 1.5, 0.5), "blue", vec3(1.6, 0, -1), material = flat(0, 0, 1));
"""


class BatchTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("boxes.pfl", SCRIPT)

    def batch(self, *options, folder="out", script="boxes.pfl", status=0):
        return json.loads(self.pfl("batch", script, "-o", folder, "--json", *options, status=status).stdout)

    def manifest(self):
        return json.loads(self.read("out/manifest.json"))["items"]

    def rows(self):
        return list(csv.DictReader(self.read("out/manifest.csv").decode("utf-8-sig").splitlines()))


class Items(BatchTest):
    def test_an_item_is_the_single_run_byte_for_byte(self):
        self.write("a.gltf", gltf_with([("Chair", 0), ("Table", 3)]))
        self.write("scenes/b.gltf", gltf_with([("Crate", 1)]))
        self.write("rows.csv", "name,size,count\nbig,4.5,2\n,,3\n")
        report = self.batch("-i", "a.gltf", "-i", "scenes", "--table", "rows.csv", "--seeds", "7,1..3", "--set",
                            "count=9")
        self.assertEqual(report["items"], {"made": 12, "kept": 0, "failed": 0, "joined": True})
        self.assertEqual([item["name"] for item in self.manifest()][:4],
                         ["a_big_0007", "a_big_0001", "a_big_0002", "a_row2_0007"])
        for name, options in {
                "a_big_0002": "-i a.gltf --seed 2 --set size=4.5 --set count=2", "b_row2_0007":
                "-i scenes/b.gltf --seed 7 --set count=3"
        }.items():
            self.pfl("run", "boxes.pfl", "-o", "single.glb", *options.split())
            self.assertEqual(self.read(f"out/{name}.glb"), self.read("single.glb"))
        self.assertEqual(len({data for name, data in self.files("out").items() if name.endswith(".glb")}), 12)

    def test_what_items_share_of_the_library_does_not_show(self):
        script = ROOT / "examples/party_room.pfl"
        self.batch("--seeds", "1..=6", script=script)
        for seed in 5, 6:
            self.pfl("run", script, "--seed", seed, "-o", "single.glb")
            self.assertEqual(self.read(f"out/seed_000{seed}.glb"), self.read("single.glb"))

    def test_the_manifest_has_the_values_that_were_drawn(self):
        self.batch("--seeds", "1..=2")
        for item, row in zip(self.manifest(), self.rows(), strict=True):
            corner = self.glb_json("out/" + row["scene"])["accessors"][0]["max"]
            self.assertAlmostEqual(item["parameters"]["size"], corner[0], 5)
            self.assertAlmostEqual(float(row["height"]), corner[1], 5)
            self.assertEqual(item["filters"][0]["arguments"]["angle"], 20)

    def test_a_snapshot_has_the_paint_so_far_and_changes_nothing(self):
        paint = "a.paint(|p| Paint(color({}), cover = 0.5 + 0.4 * sin(400 * p.position.x) + 0.1 * p.occlusion));"
        first = """let a = scene.add(Wall, box(1, 1, 1));
                   print(scene.cast_ray(vec3(0.5, 3, 0.5), vec3(0, -1, 0)) != none);""" + paint.format("1, 0, 0")
        self.write(
            "coats.pfl", first + 'save_snapshot("red");' + paint.format("0, 0, 1") +
            "a.translate(vec3(rand())); print(a.nearest(Wall));")
        self.batch(script="coats.pfl")
        self.pfl("run", "coats.pfl", "-o", "single.glb")
        self.assertEqual(self.read("out/seed_0000.glb"), self.read("single.glb"))
        self.printed(first, "-o", "first.glb")
        self.assertIn("no differences", self.pfl("diff", "first.glb", "out/seed_0000_red.glb").stdout)
        self.assertIn("1 repainted", self.pfl("diff", "first.glb", "single.glb").stdout)

    def test_it_goes_on_past_failures(self):
        self.write("rows.csv", "count,work\n1,\n13,\n2,1000000000000\n3,\n")
        self.write("good.gltf", gltf_with([("Chair", 0)]))
        self.write("bad.gltf", "{")
        report = self.batch("bad.gltf", "good.gltf", "--table", "rows.csv", "--max-seconds", 1, status=1)
        self.assertEqual(report["items"], {"made": 2, "kept": 0, "failed": 6, "joined": True})
        errors = [row["error"] for row in self.rows()]
        self.assertIn("bad.gltf", errors[0])
        self.assertRegex("|".join(errors[4:]), r"^\|boxes.pfl:11: .*unlucky\|.*--max-seconds.*\|$")
        self.assertEqual(sorted(name for name in self.files("out") if name.endswith(".glb")),
                         ["good_row1_0000.glb", "good_row4_0000.glb"])

    def test_wrong_command_lines(self):
        for seeds, wanted in {"5..5": "ranges", "x": "ranges", "1..=3,2": "once", "0..=10000000": "at most"}.items():
            self.assertIn(wanted, self.pfl("batch", "boxes.pfl", "-o", "out", "--seeds", seeds, status=2).stderr)
        self.assertIn("add --render", self.pfl("batch", "boxes.pfl", "-o", "out", "--size", "9x9", status=2).stderr)
        self.write("out/a.gltf", gltf_with([]))
        self.assertIn("folder of its own", self.pfl("batch", "boxes.pfl", "-i", "out", "-o", "out", status=1).stderr)


class Resuming(BatchTest):
    def test_shares_make_the_same_files(self):
        self.batch("--seeds", "1..=7", folder="whole")
        self.assertFalse(self.batch("--seeds", "1..=7", "--shard", "1/3", "--threads", 1)["items"]["joined"])
        self.assertIn("not finished", self.batch("--seeds", "1..=7", "--join", status=1)["messages"][0]["message"])
        for rank in 0, 2:
            self.launch["env"].update(OMPI_COMM_WORLD_RANK=str(rank), OMPI_COMM_WORLD_SIZE="3")
            self.batch("--seeds", "1..=7", "--engine", "interp")
        self.assertEqual(self.files("out"), self.files("whole"))

    def test_a_killed_batch_is_finished_by_the_same_command(self):
        options = ("--seeds", "1..=40", "--set", "work=1000000")
        self.batch(*options, folder="whole")
        with subprocess.Popen([PFL, "batch", "boxes.pfl", "-o", "out", "--threads", "1", *options],
                              **self.launch) as process:
            while process.poll() is None and not (self.folder / "out/seed_0002.json").exists():
                time.sleep(0.002)
            process.kill()
        self.assertGreaterEqual(self.batch(*options)["items"]["kept"], 2)
        self.assertEqual(self.files("out"), self.files("whole"))

    def test_only_what_differs_is_made_again(self):
        def counts(*options):
            items = self.batch("--seeds", "1..=2", "--table", "rows.csv", "-i", "in.gltf", *options)["items"]
            return items["made"], items["kept"]

        self.write("in.gltf", gltf_with([("Chair", 0)]))
        self.write("rows.csv", "count\n1\n2\n")
        self.assertEqual([counts(), counts()], [(4, 0), (0, 4)])
        self.write("rows.csv", "count\n1\n3\n")
        self.write("out/in_row1_0001.glb", "cut short")
        self.assertEqual(counts(), (3, 1))
        self.write("in.gltf", gltf_with([("Chair", 1)]))
        self.assertEqual([counts(), counts("--format", "gltf")], [(4, 0), (4, 0)])
        self.assertFalse([name for name in self.files("out") if name.endswith(".glb")])
        self.write("boxes.pfl", SCRIPT + "\n")
        self.assertEqual(counts("--format", "gltf"), (4, 0))


class Tables(BatchTest):
    def test_as_spreadsheets_save_them(self):
        wanted = [{
            "size": 1234.5, "count": 2, "kind": "High", "label": "Café, 2", "is_open": True, "work": 0, "place": [0, 0]
        }]
        for content in (
                'size,count,kind,label,is_open\n"1,234.5",2,High,"Café, 2",true\n',
                "\ufeffMy rooms;;;;\r\n\r\nSize;Count;Kind;Label;Is open\r\n1.234,5;2,0;high;Café, 2;TRUE\r\n;;;;\r\n",
                "size;count;kind;label;is_open;note\n1234,50;2;High;Café, 2;yes;any\n".encode("cp1252"),
                "size\tcount\tkind\tlabel\tis_open\r\n1.2345E+03\t2\tHigh\tCafé, 2\t1\r\n".encode("utf-16")):
            self.batch("--table", self.write("rows.csv", content))
            self.assertEqual([item["parameters"] for item in self.manifest()], wanted)

    def test_mistakes_are_named_before_anything_is_made(self):
        for content, wanted in {
                "sise\n1\n": "did you mean `size`", "size\n1\nwide\n": "line 3: `size` needs a number, not `wide`",
                "count\n2.5\n": "a whole number", 'size;count\n1,234;1\n': "between thousands", "size\n": "no rows",
                "size;place\n2,5;1,5\n": "in brackets", "seed\n1.23457E+17\n": "a whole number"
        }.items():
            self.assertIn(
                wanted,
                self.pfl("batch", "boxes.pfl", "-o", "out", "--table", self.write("rows.csv", content),
                         status=1).stderr)
            self.assertFalse((self.folder / "out").exists())

    def test_no_cell_is_a_formula_and_no_name_leaves_the_folder(self):
        self.write("=in.gltf", gltf_with([]))
        self.write("rows.csv", 'name,seed,label\n../../x,-3,=1+1\n-X,4,"@SUM(A1)"\nx,4,+1;-2\n')
        self.batch("-i", "=in.gltf", "--table", "rows.csv")
        rows = self.rows()
        self.assertEqual([row["item"] for row in rows], ["in_x_-003", "in_X-2_0004", "in_x-3_0004"])
        self.assertEqual([row["label"] for row in rows], ["'=1+1", "'@SUM(A1)", "'+1;-2"])
        self.assertEqual([cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))], ["-3"])


class Labels(BatchTest):
    def setUp(self):
        super().setUp()
        self.batch("--seeds", "1..=2", "--coco", "--contact-sheet", "--size", "200x150", "--from", "1,5,8", "--at",
                   "0,0,0", script=self.write("stage.pfl", STAGE))
        self.before, self.after = (one["picture"] for one in json.loads(self.read("out/seed_0001.json"))["snapshots"])

    def image(self, name):
        return np.array(Image.open(self.folder / "out" / name)).astype(int)

    def mask(self, picture, name):
        return self.image(picture["instances"]) == self.things(picture)[name]["instance"]

    @staticmethod
    def things(picture):
        return {thing["name"]: thing for thing in picture["objects"]}

    def test_masks_line_up_with_the_picture(self):
        colors = self.image(self.after["color"])
        for channel, name in enumerate(["red", "green", "blue"]):
            seen = colors[..., channel] - np.delete(colors, channel, 2).max(2) > 100
            mask = self.mask(self.after, name)
            self.assertGreater((seen & mask).sum() / (seen | mask).sum(), 0.88, name)
            self.assertLess(np.abs(np.argwhere(seen).mean(0) - np.argwhere(mask).mean(0)).max(), 0.35, name)
            self.assertEqual(set(self.image(self.after["classes"])[mask]), {self.things(self.after)[name]["category"]})

    def test_depth_and_camera_put_each_pixel_on_its_box(self):
        camera = {key: np.array(value) for key, value in self.after["camera"].items()}
        depth = self.image(self.after["depth"]) * self.after["depth_unit"]
        np.testing.assert_allclose(self.things(self.after)["red"]["box"]["size"], [1, 1, 2], atol=1e-6)
        np.testing.assert_allclose(camera["camera_to_world"][:3, 3], [1, 5, 8], atol=1e-6)
        for name, thing in self.things(self.after).items():
            rows, columns = np.nonzero(self.mask(self.after, name))
            seen = np.linalg.inv(camera["intrinsics"]) @ [columns + 0.5, rows + 0.5,
                                                          np.ones(len(rows))] * depth[rows, columns]
            world = (np.linalg.inv(camera["world_to_camera"]) @ np.vstack([seen, np.ones(len(rows))]))[:3].T
            box = {key: np.array(value) for key, value in thing["box"].items()}
            outside = (np.abs((world - box["center"]) @ box["rotation"]) - box["size"] / 2).max(1)
            self.assertLess(np.abs(outside).max(), 0.002, name)

    def test_snapshots_share_a_camera_and_instances_and_have_a_change_mask(self):
        self.assertEqual(self.before["camera"], self.after["camera"])
        for name in "red", "green":
            self.assertEqual(self.things(self.before)[name]["instance"], self.things(self.after)[name]["instance"])
        self.assertEqual({name: thing.get("change")
                          for name, thing in self.things(self.after).items()},
                         {"Floor": None, "red": None, "green": "moved", "blue": "added"})
        wanted = np.zeros((150, 200), int)
        wanted[self.mask(self.after, "blue")] = 1
        wanted[self.mask(self.before, "gone")] = 2
        wanted[self.mask(self.before, "green") | self.mask(self.after, "green")] = 3
        np.testing.assert_array_equal(self.image(self.after["change"]), wanted)

    def test_coco_and_the_contact_sheet(self):
        coco = json.loads(self.read("out/coco.json"))
        images, categories = ({one["id"]: one for one in coco[key]} for key in ("images", "categories"))
        self.assertEqual(len(images), 4)
        self.assertEqual({categories[one["category_id"]]["name"]
                          for one in coco["annotations"]}, {"Floor", "Table", "Chair", "Crate", "Bottle"})
        self.assertEqual(len(coco["annotations"]), 16)
        for one in coco["annotations"]:
            counts = one["segmentation"]["counts"]
            mask = np.repeat(np.arange(len(counts)) % 2, counts).reshape(one["segmentation"]["size"], order="F")
            np.testing.assert_array_equal(
                mask,
                self.image(images[one["image_id"]]["file_name"].replace(".png", ".instances.png")) == one["instance"])
            rows, columns = np.nonzero(mask)
            self.assertEqual((one["bbox"], one["area"]),
                             ([columns.min(), rows.min(),
                               np.ptp(columns) + 1, np.ptp(rows) + 1], len(rows)))
        np.testing.assert_array_equal(self.image("contact_sheet.png")[6:156, 212:412], self.image(self.after["color"]))
