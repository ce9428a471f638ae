"""A module reads only its own files and what it is handed, writes none, and obeys the limits."""
import json
import re
import shutil

from harness import ROOT, gltf_with
from modules import BLUE, GREEN, RED, ModuleTest, handmade

REFUSAL = "the module m.pflm may not read"
READS = {
    "load": ("load({})", "private.gltf", gltf_with([("a", 0)])),
    "read_image": ("read_image({})", "private.png", RED),
    "read_grid": ("read_grid({})", "private.png", RED),
    "read_color_table": ("read_color_table({})", "private.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"),
    "read_csv": ("read_csv({})", "private.csv", "a\n1\n"),
    "load_layer": ("load_layer({})", "private.geojson", '{"type": "Point", "coordinates": [25, 60]}'),
    "read_json": ("let _x: [int] = read_json({})", "private.json", "[1]"),
}
FILTERS = """
pub struct Style { label: string = ""; file: string = "own.png"; }
pub param picture = "own.png";
pub param pictures: [string] = [];
pub fn hue(path: string) -> string { return read_image(path).pixel(0, 0).hex(); }
pub fn hues(paths: [string]) -> [string] { return paths.map(hue); }
pub fn styled(style: Style) -> string { return hue(style.file); }
pub fn asked(ask: fn() -> string) -> string { return hue(ask()); }
pub fn inside(folder: string) -> string { return hue(folder + "/1.png"); }
pub fn suggestion() -> string { return "private.png"; }
pub fn nosy(_label: string) -> string { return hue(pick(["private.png"])); }
pub filter show(_target: Object, path: string = picture) { print("{hue(path)} {hues(pictures)}"); }
"""


class Sandbox(ModuleTest):
    def module(self, source, **files):
        self.write("m.pflm", handmade({"main.pfl": source, **files}))

    def test_these_tests_know_every_builtin_that_takes_a_path(self):
        reference = (ROOT / "docs/library.md").read_text(encoding="utf-8")
        self.assertEqual(set(re.findall(r"`(\w+)\([^`]*\b(?:path|file)\w*: string", reference)),
                         {*READS, "save", "save_midi"})
        # A wrapper in the library would hide who calls.
        for file in (ROOT / "stdlib").rglob("*.pfl"):
            code = re.sub(r"#.*", "", file.read_text(encoding="utf-8"))
            self.assertNotRegex(code, rf"\b({'|'.join(READS)}|save|save_midi)\(", file)

    def test_no_builtin_reads_a_file_of_the_user(self):
        for call, name, content in READS.values():
            with self.subTest(call):
                self.write(name, content)
                self.module("pub fn own() { %s; }\npub fn given(path: string) { %s; }"
                            % (call.format(f'"{name}"'), call.format("path")))
                self.assertIn(REFUSAL, self.failure('import "m.pflm"; own();'))
                self.interpreted(f'import "m.pflm"; given("{name}");')

    def test_no_spelling_or_place_of_the_call_gets_out(self):
        private = self.folder / self.write("private.png", RED)
        paths = [private, "../private.png", "./private.png", "..\\\\private.png", "../m.pflm/../private.png",
                 "own.png/../../private.png", "missing.png"]
        bodies = [f'pub fn f() {{ read_image("{path}"); }}' for path in paths] + [
            'const C = read_image("private.png"); pub fn f() {}',
            'pub param P = read_image("private.png").width; pub fn f() {}',
            'pub fn f(_i: Image = read_image("private.png")) {}',
            'pub class C : Prop { n: int = read_image("private.png").width; } pub fn f() {}',
            'pub fn f() { ["private.png"].map(read_grid); }',
            'pub fn f() { remembered_image("k", || read_image("private.png")); }',
            'lsystem L() { axiom F(read_image("private.png").width); } pub fn f() { L().word(); }',
        ]
        for body in bodies:
            with self.subTest(body):
                self.module(body, **{"own.png": BLUE})
                self.assertIn(REFUSAL, self.failure('import "m.pflm"; f();'))

    def test_a_packed_model_names_only_packed_files(self):
        private = self.folder / self.write("private.png", RED)
        for uri in ["private.png", "../private.png", str(private), private.as_uri()]:
            with self.subTest(uri):
                self.module('pub fn f(name: string) { load(name); }', **{
                    "a.gltf": json.dumps({"asset": {"version": "2.0"}, "images": [{"uri": uri}]}),
                    "a.obj": "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n",
                    "a.mtl": f"newmtl m\nmap_Kd {uri}\n"})
                for name in ["a.gltf", "a.obj"]:
                    self.assertRegex(self.failure(f'import "m.pflm"; f("{name}");'), "private.png is missing")

    def test_it_imports_no_file_of_the_user(self):
        private = self.folder / self.write("private.pfl", "pub const KEY = 1;")
        for path in [private, "private.pfl", "../private.pfl"]:
            self.module(f'import "{path}";')
            self.assertIn("the module m.pflm may not import", self.failure('import "m.pflm";'))

    def test_it_writes_no_file_and_shows_the_line_that_tried(self):
        for picture in ["blank_image(1, 1)", "blank_grid(1, 1)"]:
            self.module(f"pub fn f(path: string) {{\n  {picture}.save(path);\n}}")
            for engine in ["jit", "interp"]:
                run = self.pfl("run", self.write("s.pfl", 'import "m.pflm"; f("a.png");'), "--engine", engine, status=1)
                self.assertRegex(run.stderr, r"^m.pflm/main.pfl:2:3: error: the module m.pflm may not write")
                self.assertIn(f" 2 |   {picture}.save(path);", run.stderr)
        self.assertFalse((self.folder / "a.png").exists())

    def test_it_obeys_the_limits(self):
        self.write("m.pflm", handmade({"main.pfl": "", "large": bytes(3 << 20)}))
        self.assertIn("--max-memory", self.failure('import "m.pflm";', "--max-memory", 2))
        for body, flag, value in [("while true {}", "--max-seconds", 0.2), ("return f() + 1;", "--max-depth", 50),
                                  ('var s = "a"; while true { s += s; }', "--max-memory", 8)]:
            self.module(f"fn f() -> int {{ {body} }} const C = f();")
            self.assertIn(flag, self.failure('import "m.pflm";', flag, value))
        for length, status in [(198, 0), (201, 1)]:
            self.write("m.pflm", handmade({f"{i}": f'import "{i + 1}";' * (i < length) for i in range(length + 1)}))
            self.assertEqual("200 deep" in self.pfl("check", "m.pflm", status=status).stderr, bool(status))


class Handing(ModuleTest):
    def setUp(self):
        super().setUp()
        self.write_all({"m.pflm": handmade({"main.pfl": FILTERS, "own.png": BLUE}), "mine.png": GREEN,
                        "frames/1.png": GREEN, "private.png": RED, "files.csv": "file\nprivate.png\n"})

    def test_a_path_that_the_user_wrote_is_read(self):
        self.write("sub/more.pfl", 'import "../m.pflm"; pub fn near() -> string { return hue("near.png"); }')
        self.write("sub/near.png", GREEN)
        script = f"""
            import "m.pflm" as m; import "sub/more.pfl";
            param folder = "";
            const NAME = "mine";
            let i = 1;
            let path = NAME + ".png";
            for hue in [m.hue(path), m.hue("frames/{{i}}.png"), m.styled(m.Style(file = "mine.png")), near(),
                        m.asked(|| "./mine.png"), m.hues(["{self.folder}/mine.png"])[0], m.hue("{{folder}}/1.png")] {{
              print(hue);
            }}"""
        self.assertEqual(self.interpreted(script, "--set", "folder=frames"), ["#00ff00"] * 7)

    def test_the_command_line_hands_paths(self):
        def shown(*args):
            scene = self.write("in.gltf", gltf_with([("a", 0)]))
            return self.pfl("apply", scene, "--use", "m.pflm", "-o", "out.glb", *args).stdout

        self.assertEqual(shown("-f", "show"), "#0000ff []\n")
        self.assertEqual(shown("-f", 'show(path = "mine.png")'), "#00ff00 []\n")
        self.assertEqual(shown("-f", "show", "--set", "picture=mine.png", "--set", "pictures=private.png,mine.png"),
                         '#00ff00 ["#ff0000", "#00ff00"]\n')

    def test_at_the_prompt(self):
        entries = 'import "m.pflm"\nhue("mine.png")\ninside("frames")\nnosy("")\n'
        run = self.pfl("repl", "--allow-read", "frames", input=entries, status=1)
        self.assertEqual(run.stdout.split(), ['"#00ff00"'] * 2)
        self.assertIn(REFUSAL, run.stderr)

    def test_other_text_is_not_handed(self):
        for statements in [
            'm.hue(m.suggestion());',
            'm.inside("frames");',
            'm.hues(["private.png"].map(|_| m.suggestion()));',
            'read_image(pick(["private.png"])); m.nosy("private.png");',
            'm.styled(m.Style("private.png", m.suggestion()));',
            'm.hue(read_csv("files.csv")[0]["file"]);',
            'm.hue("./" + m.suggestion());',
        ]:
            with self.subTest(statements):
                self.assertIn(REFUSAL, self.failure(f'import "m.pflm" as m; {statements}'))
        script = 'import "m.pflm" as m; param picture = ""; m.nosy(picture);'
        self.assertIn(REFUSAL, self.failure(script, "--set", "picture=private.png"))

    def test_what_one_module_is_handed_is_not_anothers(self):
        self.write("other.pflm", handmade({"a.pfl": "pub fn f(path: string) { read_image(path); }"}))
        script = 'import "m.pflm"; import "other.pflm"; f("private.png"); nosy("");'
        self.assertIn(REFUSAL, self.failure(script))

    def test_allow_read_opens_just_that_folder(self):
        (self.folder / "frames/link").mkdir()
        (self.folder / "frames/link/1.png").symlink_to("../../private.png")
        self.write("frames2/1.png", RED)
        script = 'import "m.pflm"; print(inside("%s"));'
        self.assertEqual(self.interpreted(script % "frames", "--allow-read", "frames"), ["#00ff00"])
        for folder in ["frames2", "frames/../frames2", "frames/link"]:
            self.assertIn(REFUSAL, self.failure(script % folder, "--allow-read", "frames"))

    def test_a_library_hands_on_its_own_files_and_its_users(self):
        self.write("src/art/sign.png", RED)
        run = self.build("""import "../m.pflm" as m;
            pub fn both(path: string) -> [string] { return [m.hue("art/sign.png"), m.hue(path)]; }""")
        self.assertEqual(run.stderr, "")
        shutil.rmtree(self.folder / "src")
        self.assertEqual(self.interpreted('import "lib.pflm"; print(both("mine.png"));'), ['["#ff0000", "#00ff00"]'])
