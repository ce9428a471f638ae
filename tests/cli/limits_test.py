"""The fixed limits of docs/limits.md, at each and one past it, and small files that claim much."""
import base64
import json
import resource
import struct
import zlib

from geojson import collection, feature
from harness import PFL, gltf_with
from lsp_client import Client
from modules import ModuleTest, handmade, manifest_of, sealed
from pictures import GREY_JPEG, SIGNATURE, chunk

MIB = 1 << 20


def claimed_png(width, height, rows=b""):
    return (SIGNATURE + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b""))


def claimed_jpeg(width, height):
    at = GREY_JPEG.index(b"\xff\xc0") + 5
    return GREY_JPEG[:at] + struct.pack(">HH", height, width) + GREY_JPEG[at + 4:]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def triangle():
    return json.loads(gltf_with([("a", 0)]))


class LimitTest(ModuleTest):
    def running(self, script, *args):
        return ["run", self.write("script.pfl", script), "--engine", "interp", *args]

    def measuring(self, root, *args):
        return self.running("print(scene.area);", "-i", self.write("in.gltf", json.dumps(root)), *args)

    def check(self, command_for, limit, message, at_limit=None, status=1):
        """With `at_limit`, the command goes past the check at the limit, and fails for that cheaper reason."""
        with self.subTest(message):
            run = self.pfl(*command_for(limit), status=1 if at_limit else 0)
            self.assertIn(at_limit or "", run.stderr)
            self.assertNotIn(message, run.stderr)
            self.assertIn(message, self.pfl(*command_for(limit + 1), status=status).stderr)


class Scripts(LimitTest):
    def check_source(self, source_for, limit, message, **options):
        self.check(lambda n: self.running(source_for(n)), limit, message, **options)

    def test_size(self):
        self.check(lambda n: ["check", self.write("a.pfl", b"\xff".ljust(n))], 16 * MIB, "limit of 16 MiB", "UTF-8")

    def test_declarations(self):
        self.check_source(lambda n: "class C1 {}" + "".join(f"class C{i + 1} : C{i} {{}}" for i in range(1, n)),
                          100, "only 100 ancestors")
        self.check_source(lambda n: "fn f<T>(_x: T) {}" + "".join(
            f"struct S{i} {{ a: int; }} f(S{i}(1));" for i in range(n)), 1000, "1000 sets")

    def test_closures_within_closures_are_not_checked_twice_for_each(self):
        value = "1"
        for _ in range(40):
            value = f"(|c: bool| {{ if c {{ return 1; }} return {value} + 0.5; }})(false)"
        self.assertEqual(self.pfl(*self.running(f"print({value});")).stdout, "21\n")

    def test_constants_that_name_each_other(self):
        self.check_source(lambda n: "".join(f"const C{i} = C{i + 1};" for i in range(n)) + f"const C{n} = 1;",
                          20_000, "too many constants")

    def test_generators(self):
        self.check_source(lambda n: "lsystem L() { axiom A;" + "A -> A : 1;" * n + "} nope();",
                          30_000, "more than 30000 productions", at_limit="nope")
        self.check_source(lambda n: "grammar G() { axiom S1;" + "".join(f"S{i} -> S{i + 1};" for i in range(1, n - 1)) +
                          f"S{n - 1} -> nil; }} nope();", 30_000, "more than 30000 different symbols", at_limit="nope")

    def test_what_a_run_makes(self):
        self.check_source(lambda n: f"print(blank_grid({n}, 1).width);", 65536, "from 1 to 65536 pixels")
        self.check_source(lambda n: f'for i in 0..{n} {{ scene.start_variant("v{{i}}"); }}', 64, "at most 64 variants")
        self.check_source(lambda n: f'for i in 0..{n} {{ note_value("v{{i}}", i); }}', 1000, "at most 1000 values")
        self.check_source(lambda n: f"print(lines([[vec3(0), vec3(1)]], 1, sides = {n}).area);", 1024, "from 3 to 1024")
        self.check(lambda n: ["batch", *self.running(f'for i in 0..{n} {{ save_snapshot("s{{i}}"); }}')[1:],
                              "--format", "none", "-o", "out"], 100, "at most 100 snapshots")


class Options(LimitTest):
    def test_counts(self):
        for command, limit, message in [("run absent.pfl -o a.glb --frames {}", 100_000, "from 1 to 100000"),
                                        ("run absent.pfl -o a.png --size {}x1", 16384, "from 1 to 16384"),
                                        ("batch absent.pfl -o out --seeds 1..={}", 10_000_000, "at most 10000000"),
                                        ("batch absent.pfl -o out --shard 0/{}", 1_000_000, "1000000"),
                                        ("run absent.pfl --max-symbols {}", 1_000_000_000, "from 1 to 1000000000"),
                                        ("tiles absent.pfl -o out --range 0,0,0,0 --levels {}", 8, "from 1 to 8")]:
            self.check(lambda n: command.format(n).split(), limit, message, "cannot read absent.pfl", status=2)


class Files(LimitTest):
    def test_depth_of_json(self):
        def nested(levels):
            return self.running("", "-i", self.write("in.gltf", gltf_with([("a", 0)])[:-1] + ', "extras": ' +
                                                     "[" * levels + "]" * levels + "}"))
        self.check(nested, 256, "the limit is 256 levels")

    def test_sets_of_texture_coordinates(self):
        def textured(count):
            use = {"index": 0, "texCoord": count - 1}
            return self.measuring({**triangle(), "textures": [{}], "materials": [{"normalTexture": use}]})
        self.check(textured, 32, "`texCoord` must be below 32")

    def test_groups_within_groups(self):
        def grouped(depth):
            nodes = [{"extras": {"pfl": {"group": f"g{i}", **({"member_of": f"g{i - 1}"} if i else {})}}}
                     for i in range(depth + 1)]
            return self.measuring({"asset": {"version": "2.0", "extras": {"pfl": {"version": 1}}}, "nodes": nodes,
                                   "scenes": [{"nodes": list(range(len(nodes)))}]})
        self.check(grouped, 256, "more than 256 deep")

    def test_pixels(self):
        for claimed in (claimed_png, claimed_jpeg):
            self.check(lambda n: ["inspect", self.write("a.img", claimed(n, 16384))], 16384,
                       "16385 by 16384 pixels is larger than the limit of 268435456", "--max-memory")

    def test_distance_of_a_feature(self):
        def two_points(metres):
            points = collection(feature("a", "Point", [0, 0]), feature("b", "Point", [metres, 0]))
            return self.running("", "-i", self.write("a.geojson", points), "--crs", "local", "--origin", "0,0")
        self.check(two_points, 500_000, "more than 500 km", status=0)

    def test_manifest_of_a_module(self):
        manifest = json.dumps(manifest_of(handmade({"lib.pfl": ""}))).encode()
        self.check(lambda n: ["check", self.write("a.pflm", sealed(manifest.ljust(n), b""))], 4 * MIB, "is 4 MiB")

    def test_steps_in_choosing_versions(self):
        """To learn that the last is missing takes 1 + 41 + 41 * 46 + 41 * 46 * 52 steps, and one more after `lone`."""
        for name, count in {"lone": 1, "a": 41, "b": 46, "c": 52}.items():
            for major in range(1, count + 1):
                self.write(f"{name}-{major}.pflm", handmade({"main.pfl": ""}, name=name, version=f"{major}.0.0"))
        imports = "import a; import b; import c; import absent;"
        self.check(lambda n: self.running("import lone;" * (n - 100_000) + imports), 100_000, "100000 steps", "absent")

    def test_message_of_an_editor(self):
        client = Client(PFL)
        self.addCleanup(client.close)
        client.write(b"Content-Length: %d\r\n\r\n" % (256 * MIB + 1))
        self.assertIn("limit of 256 MiB", client.wait_for(lambda note: "error" in note)["error"]["message"])
        # A later header overrules one that is accepted, so its body need not be sent.
        client.write(b"Content-Length: %d\r\nContent-Length: 1\r\n\r\n{" % (256 * MIB))
        self.assertEqual(client.wait_for(lambda note: "error" in note)["error"]["code"], -32700)


class Claims(LimitTest):
    """The system gives these runs far less memory than is claimed, so a refusal that came late would be another."""

    def refused(self, command, message):
        def little_memory():
            resource.setrlimit(resource.RLIMIT_DATA, (1500 * MIB, 1500 * MIB))
        limit = None if self.is_sanitized else little_memory
        with self.subTest(message):
            self.assertIn(message, self.pfl(*command, "--threads", 1, status=1, preexec_fn=limit).stderr)

    @classmethod
    def setUpClass(cls):
        with open(PFL, "rb") as file:
            # The sanitizers reserve terabytes.
            cls.is_sanitized = b"san_init" in file.read(8 * MIB)

    def test_of_an_image(self):
        for image, message in [(claimed_png(2**31 - 1, 2**31 - 1), "larger than the limit"),
                               (claimed_png(14000, 14000), "--max-memory"), (claimed_png(13000, 13000), "damaged"),
                               (claimed_jpeg(13000, 13000), "damaged"),
                               (GREY_JPEG[:GREY_JPEG.index(b"\xff\xda")] + b"\xff\xd9", "damaged"),
                               (claimed_png(2, 2, bytes(17 * MIB)), "damaged")]:
            self.refused(self.running("", "-i", self.write("a.img", image)), message)
        self.pfl(*self.running("", "-i", self.write("a.png", claimed_png(2, 2, bytes(1000)))))

    def test_of_an_accessor(self):
        root = triangle()
        for count in (2**53, 170_000_000):
            root["accessors"] = [{"componentType": 5126, "count": count, "type": "VEC3"}]
            self.refused(self.measuring(root), "its data would pass the memory limit of 4096 MiB")
        root = triangle()
        root["accessors"][0]["sparse"] = {"count": 2**40, "values": {"bufferView": 0},
                                          "indices": {"bufferView": 0, "componentType": 5125}}
        self.refused(self.measuring(root), "runs past the end of bufferViews[0]")

    def test_of_instances(self):
        root = triangle()
        root["accessors"].append({"componentType": 5126, "count": 100_000_000, "type": "VEC3"})
        root["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}
        self.refused(self.measuring(root), "its instances would pass the memory limit")

    def test_of_meshopt_data(self):
        root = triangle()
        for count, message in ((2**40, "--max-memory"), (300_000_000, "36 bytes cannot hold 300000000 elements")):
            root["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": {
                "buffer": 0, "byteLength": 36, "byteStride": 12, "count": count, "mode": "ATTRIBUTES"}}
            self.refused(self.measuring(root), message)

    def test_of_draco_data(self):
        root, count = triangle(), varint(500_000_000)
        root["meshes"][0]["primitives"][0]["extensions"] = {
            "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
        for sequential_or_edgebreaker in (b"\0\0\0\1" + count, b"\1\0\0\0" + count + count + b"\0" + count):
            data = (b"DRACO\2\2\1" + sequential_or_edgebreaker).ljust(36, b"\0")
            root["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(data).decode()
            self.refused(self.measuring(root), "Draco data, of 500000000 faces or vertices, would pass the memory")

    def test_of_a_module_or_a_colour_table(self):
        self.write("a.pflm", handmade({"lib.pfl": ""}, files=[{"paths": ["lib.pfl"], "size": 2**40}]))
        self.refused(self.running('import "a.pflm";'), "a file of 1099511627776 bytes, where 0 are left")
        self.write("a.cube", "LUT_3D_SIZE 65536\n0 0 0\n")
        self.refused(self.running('read_color_table("a.cube");'), "a.cube")

    def test_what_text_grows_to_when_it_is_read(self):
        for count, status in ((20_000, 0), (600_000, 1)):
            self.write("a.csv", "a\n" + "1\n" * count)
            self.write("a.json", json.dumps([0] * count))
            for name, command in [("a.csv", lambda: self.running('read_csv("a.csv");')),
                                  ("a.json", lambda: self.running('let _a: [int] = read_json("a.json");')),
                                  ("in.gltf", lambda: self.measuring({**triangle(), "extras": [0] * count}))]:
                run = self.pfl(*command(), "--max-memory", 16, status=status)
                self.assertEqual(f"{name} would pass the memory limit of 16 MiB" in run.stderr, bool(status))
