"""`pfl build` packs all that a library needs, in a file that is the same each time and is refused when damaged."""
import base64
import json
import os
import shutil
import struct

from harness import ROOT, gltf_with
from modules import BLUE, GREEN, RED, ModuleTest, handmade, manifest_of, sealed
from pictures import png


def gltf_with_side_files(image):
    scene = json.loads(gltf_with([("post", 0)]))
    buffer = base64.b64decode(scene["buffers"][0]["uri"].split(",")[1])
    scene["buffers"][0]["uri"] = "post%20data.bin"
    scene.update(images=[{"uri": image}], textures=[{"source": 0}], materials=[{"emissiveTexture": {"index": 0}}])
    scene["meshes"][0]["primitives"][0]["material"] = 0
    return json.dumps(scene), buffer


POST, POST_DATA = gltf_with_side_files("../../shared_textures/glow.png")
SIGN = "mtllib sign.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl face\nf 1/1 2/1 3/1\n"
TOWN = {
    "author/town/town.pfl": """
        import "parts/kinds.pfl";
        import "../common/sizes.pfl";
        const ABOUT = ModuleInfo(name = "town", version = "1.2.0");
        struct Row { kind: string; height: float; }
        const ROWS: [Row] = read_csv("rows.csv");
        pub class Kiosk : Prop { open: bool = true; }
        pub grammar Stall(picture: string = "../shared_textures/brick.png") {
          axiom extrude(2) material(Material().textured(read_image(picture))) Kiosk;
        }
        pub filter furnish_square(target: Object) {
          for row in ROWS {
            let kiosk = target.add(Kiosk, box(WIDE, row.height * rand(1, 2), 1), name = row.kind, material = wall());
            kiosk.open = chance(0.5);
          }
          target.instance(Prop, load("models/post.gltf"));
          target.instance(Prop, load("../town/models/post.gltf"));
          target.instance(Prop, load("models/sign.obj"));
          target.spawn(Stall(), on = rect(2, 2));
        }""",
    "author/town/parts/kinds.pfl": """
        import "../../common/sizes.pfl";
        pub fn wall() -> Material { return Material().textured(read_image("wall.png"), tile = vec2(WIDE)); }""",
    "author/common/sizes.pfl": "pub const WIDE = 2.0;\npub class Marker : Prop {}",
    "author/town/parts/wall.png": RED,
    "author/town/rows.csv": "kind,height\nnews,2\nfruit,3\n",
    "author/town/models/post.gltf": POST,
    "author/town/models/post data.bin": POST_DATA,
    "author/town/models/sign.obj": SIGN,
    "author/town/models/sign.mtl": "newmtl face\nmap_Kd C:\\Users\\someone\\face.png\n",
    "author/town/models/textures/face.png": GREEN,
    "author/town/unused.png": RED,
    "author/shared_textures/brick.png": BLUE,
    "author/shared_textures/glow.png": png([[(9, 9, 9, 255)]]),
}


class Building(ModuleTest):
    def test_a_module_alone_in_an_empty_folder_gives_the_bytes_of_its_source(self):
        self.write_all(TOWN)
        self.assertEqual(self.pfl("build", "author/town/town.pfl", "-o", "town.pflm").stderr, "")

        def outputs(library, folder, engine):
            script = self.write("use.pfl", f'import "{library}" as town;\ntown.furnish_square(scene);')
            for name in ["a.glb", "b.gltf", "c.obj"]:
                self.pfl("run", script, "--seed", 7, "--engine", engine, "-o", f"{folder}/{name}")
            return self.files(folder)

        from_source = outputs("author/town/town.pfl", "first", "interp")
        self.assertEqual(len(self.glb_json("first/a.glb")["images"]), 4)
        shutil.rmtree(self.folder / "author")
        (self.folder / "town.pflm").rename(self.folder / "renamed.pflm")
        self.assertEqual(outputs("renamed.pflm", "second", "jit"), from_source)

    def test_the_bytes_depend_on_no_folder_spelling_or_time(self):
        self.write_all(TOWN)
        self.pfl("build", "author/town/town.pfl", "-o", "first.pflm")
        shutil.move(self.folder / "author", self.folder / "elsewhere")
        os.utime(self.folder / "elsewhere/town/rows.csv", (0, 0))
        self.write("elsewhere/common/sizes.pfl", TOWN["author/common/sizes.pfl"].replace("\n", "\r\n"))
        (self.folder / "link").symlink_to("elsewhere")
        for folder, spelling in [(".", self.folder / "elsewhere/town/town.pfl"), ("elsewhere/town", "town.pfl"),
                                 ("elsewhere/town/parts", ".././town.pfl"), (".", "link//town/town.pfl")]:
            self.launch["cwd"] = self.folder / folder
            self.pfl("build", spelling, "-o", self.folder / "again.pflm")
            self.assertEqual(self.read("again.pflm"), self.read("first.pflm"), spelling)
        self.assertNotIn(b"author", self.read("first.pflm"))
        self.assertNotIn("unused.png", self.packed("first.pflm"))

    def test_paths_are_followed_to_where_they_are_written(self):
        names = "default constant joined Wet Dry listed mapped field changed pushed result table closure rule".split()
        self.write_all({f"src/t/{name}.png": RED for name in [*names, "unused"]})
        self.write("src/rows.csv", "label,file\nfirst,t/table.png\n")
        self.write("src/util.pfl", 'pub fn named(name: string) -> Image { return read_image("t/{name}.png"); }')
        run = self.build("""
            import "util.pfl";
            const SHOUT = "T/CONSTANT.PNG".lower();
            struct Row { label: string; file: string = "t/field.png"; }
            const ROWS: [Row] = read_csv("rows.csv");
            pub enum Weather { Wet, Dry }
            fn chosen() -> string { return "t/result.png"; }
            grammar Tile(file: string) { axiom material(Material().textured(read_image(file))) Prop; }
            pub grammar Floor2() { axiom Tile("t/rule.png"); }
            pub fn all(weather: Weather, file: string = "t/default.png") -> [Image] {
              var row = Row("t/unused.png");
              row.file = "t/changed.png";
              var more = [pick(["t/listed.png"]), ["key": "t/mapped.png"]["key"], row.file, ROWS[0].file];
              more.push("t/pushed.png");
              return more.map(read_image) + ["t/closure.png"].map(|one| read_image(one)) + [
                read_image(file), read_image(SHOUT), named("joined"), read_image("t/{weather}.png"),
                read_image(chosen())];
            }""")
        self.assertEqual(run.stderr, "")
        self.assertEqual(self.packed(), sorted(["lib.pfl", "util.pfl", "rows.csv", *(f"t/{one}.png" for one in names)]))

    def test_a_path_that_its_user_passes_back_is_packed(self):
        self.write_all({f"src/{name}.png": RED for name in ["field", "nested", "constant", "result", "private"]})
        run = self.build("""
            pub struct Look { file: string = "field.png"; }
            pub struct Theme { looks: [Look]; }
            pub const THEME = Theme([Look("nested.png")]);
            pub const BRICK = "CONSTANT".lower() + ".png";
            pub const NOTE = "See v1.png";
            pub fn usual() -> Look { print("private.png"); return Look("result.png"); }
            pub fn wide(look: Look) -> int { return read_image(look.file).width; }""")
        self.assertEqual(run.stderr, "")
        self.assertEqual(self.packed(), ["constant.png", "field.png", "lib.pfl", "nested.png", "result.png"])
        shutil.rmtree(self.folder / "src")
        script = 'import "lib.pflm"; print([Look(), THEME.looks[0], Look(BRICK), usual()].map(wide));'
        self.assertEqual(self.interpreted(script)[-1], "[2, 2, 2, 2]")

    def test_computed_paths_must_be_listed(self):
        self.write_all({"src/signs/1.png": RED, "src/signs/2.png": GREEN, "src/signs/.3.png": RED,
                        "src/signs/old.pflm": "", "src/signs/deep/4.png": BLUE})
        sign = 'pub fn sign(n: int) -> string { return read_image("signs/{n}.png").pixel(0, 0).hex(); }\n'
        self.assertRegex(self.build(sign, status=1).stderr,
                         r'(?s)lib.pfl:1:51: error: .*signs/1.png and signs/2.png.*assets = \["signs/\*.png"\]')
        self.assertFalse((self.folder / "lib.pflm").exists())

        def listing(pattern, **options):
            return self.build(sign + f'const A = ModuleInfo("signs", assets = ["{pattern}"]);', **options).stderr

        self.assertIn("warning: a computed path can name signs/2.png", listing("signs/1.png"))
        self.assertIn('no file matches "sings"', listing("sings", status=1))
        for pattern, more in [("signs/?.png", []), ("signs", ["signs/deep/4.png"]), ("**/*.png", ["signs/deep/4.png"])]:
            self.assertEqual(listing(pattern), "")
            self.assertEqual(self.packed(), ["lib.pfl", "signs/1.png", "signs/2.png", *more])
        shutil.rmtree(self.folder / "src")
        self.assertEqual(self.interpreted('import "lib.pflm"; print(sign(2));'), ["#00ff00"])

    def test_what_would_be_lost_is_reported(self):
        outside = self.folder / self.write("outside.png", RED)
        self.write_all({"src/sign.obj": SIGN, "src/sign.mtl": f"newmtl face\nmap_Kd {outside}\n", "src/post.gltf": POST,
                        "other.pfl": "pub const N = 1;"})
        for code, status, message in [
            ('read_image("missing.png")', 1, "there is no such file"),
            ('read_image("outside.png")', 1, "there is no such file"),
            (f'read_image("{outside}")', 1, "that path is absolute"),
            ('load("sign.obj")', 1, "by an absolute path"),
            ('load("post.gltf")', 1, "post data.bin is missing"),
            ('read_image(name.lower())', 0, "no file is packed for the computed path"),
            ('blank_image(1, 1).save(name)', 0, "a module writes no file"),
        ]:
            with self.subTest(code):
                run = self.build(f"pub fn f(name: string) {{ print(name); {code}; }}", status=status)
                self.assertIn(message, run.stderr)
        self.assertIn("absolute", self.build(f'import "{self.folder}/other.pfl"; pub const M = N;', status=1).stderr)

    def test_a_faulty_library_leaves_the_old_module(self):
        self.build("pub const N = 1;")
        old = self.read("lib.pflm")
        for source, message in [
            ("pub fn f() { g(); }", "unknown function `g`"),
            ("print(1);", "holds only declarations"),
            ("pub const N = div(1, 0);", "zero"),
            ("pub grammar G() { A : scene.add(Prop).age > 0 -> Prop; }", "scene"),
            ('const V = "1"; const A = ModuleInfo("a", V);', "must be written out"),
            ('const A = ModuleInfo("a", "1.x");', "not a version"),
            ('const A = ModuleInfo("a/b");', "cannot have this name"),
            ('import "../lib.pflm"; pub const M = N;', "would replace"),
        ]:
            with self.subTest(source):
                self.assertIn(message, self.build(source, status=1).stderr)
        self.assertEqual(self.read("lib.pflm"), old)
        self.build("", "src/lib.pfl", status=2)
        self.assertIn("is a module already", self.pfl("build", "lib.pflm", status=1).stderr)
        self.assertIn("is a module, not a script", self.pfl("run", "lib.pflm", status=1).stderr)


class Format(ModuleTest):
    def refusal(self, content):
        return self.pfl("inspect", self.write("m.pflm", content), status=1).stderr

    def test_format_1_stays_readable(self):
        # Never build this file again: it stands for the modules that people have.
        shutil.copy(ROOT / "tests/cli/data/format1.pflm", self.folder)
        script = 'import "format1.pflm" as old; old.tint(scene); print("{old.describe()} {len(scene.children)}");'
        self.assertEqual(self.interpreted(script), ["#0000ff oak 1"])

    def test_what_is_written_is_the_documented_format(self):
        self.build("pub const N = 1;")
        manifest = manifest_of(self.read("lib.pflm"))
        self.assertEqual(self.read("lib.pflm"),
                         sealed(json.dumps(manifest, separators=(",", ":")).encode(), b"pub const N = 1;"))
        self.assertEqual(list(manifest), ["name", "version", "pfl", "main", "requires", "files"])

    def test_any_changed_or_missing_byte_is_refused(self):
        good = handmade({"a": "pub const N = 1;"})
        damaged = [good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1:] for at in range(len(good))]
        damaged += [good[:length] for length in range(len(good))] + [good + b"\n"]
        names = [self.write(f"{i}.pflm", content) for i, content in enumerate(damaged)]
        report = json.loads(self.pfl("check", self.write("good.pflm", good), *names, "--json", status=1).stdout)
        self.assertEqual(len(report["messages"]), len(damaged))
        for message in report["messages"]:
            self.assertRegex(message["message"], r"\d\.pflm is .*damaged")

    def test_a_manifest_that_lies_is_refused(self):
        one = {"a.pfl": "pub const N = 1;"}
        huge = handmade(one)
        for content, message in [
            (huge[:12] + struct.pack("<Q", 2**64 - 1) + huge[20:], "instead of 18446744073709551615"),
            (handmade(one, manifest_size=2**64 - 1), "its manifest cannot have"),
            (handmade(one, files=[{"paths": ["a.pfl"], "size": 2**50}]), "where 16 are left"),
            (handmade(one, files=[{"paths": ["a.pfl"], "size": -1}]), "size"),
            (handmade(one, files=[{"paths": ["a.pfl"], "size": 15}]), "no file owns its last 1 byte"),
            (handmade(one, files=[{"paths": ["a.pfl", "a.pfl"], "size": 16}]), "twice"),
            (handmade({"/a.pfl": ""}), "not relative"),
            (handmade(one, main="b.pfl"), "main file is missing"),
            (handmade(one, name="\x1b[2J"), "`name`"),
            (handmade(one, requires=["../x"]), "not the name of a module"),
            (sealed(b"[" * 100_000, b""), "its manifest"),
            (handmade(one, format=0), "no format 0"),
        ]:
            with self.subTest(message):
                self.assertRegex(self.refusal(content), "m.pflm is damaged: .*" + message)

    def test_a_module_that_is_too_new_is_refused(self):
        self.assertIn("is too new: it has format 2", self.refusal(sealed(b"anything", b"", version=2)))
        self.assertIn("is too new: it was built with PFL 99.0.0", self.refusal(handmade({"a": ""}, pfl="99.0.0")))
        self.pfl("inspect", self.write("m.pflm", handmade({"a": ""}, pfl="0.1.99", added_later=1)))
