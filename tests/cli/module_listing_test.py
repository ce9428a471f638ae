"""`pfl doc`, `pfl inspect` and `pfl apply --list` show what a library offers, and run none of it."""
import json

from modules import ModuleTest, handmade

TOWN = """# Things for a town.

const ABOUT = ModuleInfo("town", "1.2.0");
fn forever() -> float { while true {} }
pub const NEVER = forever();

## How wide a street is.
pub param width = 7.5 in 3..=30;

## Pastes posters on walls.
pub filter posters(
  target: Wall | Door,
  ## For each wall.
  count: int = 3 in 0..=10,  # seldom more
  tint: color = color("#f80"),
) { print("{target} {count} {tint}"); }

pub adjective old = age(years = 50);
pub class Kiosk : Prop { open: bool = true; }
filter hidden(target: Object) { print(target); }
"""


class Listing(ModuleTest):
    def setUp(self):
        super().setUp()
        self.write_all({"town.pfl": TOWN, "town.pflm": handmade({"town.pfl": TOWN}, name="town", version="1.2.0")})

    def report(self, *args):
        return json.loads(self.pfl(*args, "--json").stdout)

    def test_source_and_module_have_one_reference(self):
        page = self.pfl("doc", "town.pfl").stdout
        self.assertEqual(self.pfl("doc", "town.pflm").stdout, page)
        self.assertTrue(page.startswith("# town 1.2.0\n\nThings for a town.\n"))
        for text in ['filter posters(target: Wall | Door, count: int = 3 in 0..=10, tint: color = color("#f80"))',
                     "| `count` | `int` | `3` | `0..=10` | For each wall. |", "`Wall \\| Door`", "Pastes posters",
                     "param width: float = 7.5 in 3..=30", "filter old(target: Object)", "class Kiosk : Prop",
                     "const NEVER: float = forever()"]:
            self.assertIn(text, page)
        self.assertNotRegex(page, "hidden|ABOUT")

    def test_inspect_adds_the_manifest(self):
        self.assertRegex(self.pfl("inspect", "town.pflm").stdout,
                         r"(?s)^town.pflm: town 1.2.0, .*format 1.* town.pfl\n.*count: int = 3 in 0..=10.*Pastes")
        report = self.report("inspect", "town.pflm")
        self.assertEqual(report, self.report("doc", "town.pflm"))
        self.assertEqual(report["module"]["files"], [{"path": "town.pfl", "size": len(TOWN)}])
        posters = next(one for one in report["declarations"] if one["name"] == "posters")
        self.assertEqual(posters["parameters"][1],
                         {"name": "count", "type": "int", "default": "3", "bounds": "0..=10", "doc": "For each wall."})

    def test_a_module_is_listed_without_what_it_needs_and_cannot_drive_the_terminal(self):
        source = 'import "base@1";\n## \x1b[2J\npub param n = N;'
        self.write("m.pflm", handmade({"a.pfl": source, "\x1b[2J": ""}, requires=["base@1"]))
        for command in ["doc", "inspect"]:
            text = self.pfl(command, "m.pflm").stdout
            self.assertRegex(text, r"(?s)It needs base@1\..*param n = N")
            self.assertNotIn("\x1b", text)

    def test_a_script_shows_its_params(self):
        self.assertIn("param n: int = 2", self.pfl("doc", self.write("s.pfl", "param n = 2; print(n);")).stdout)
        self.assertIn("is a scene", self.pfl("doc", self.write("a.obj", "v 0 0 0"), status=1).stderr)
        self.assertIn("s.pfl:1:", self.pfl("doc", self.write("s.pfl", "pub fn ("), status=1).stderr)

    def test_apply_lists_what_f_can_call(self):
        self.write("flags.pfl", "pub filter flags(_target: Object, _count: int = 3) {}")
        text = self.pfl("apply", "--list", "--use", "town.pflm", "--use", "flags.pfl").stdout
        self.assertRegex(text, r"(?s)^From town.pflm.*\n  flags\(_count: int = 3.*Standard filters\n.*\n  moss\(am")
        self.assertNotIn("  posters(", text, "its target cannot be the scene")
        names = [one["name"] for one in self.report("apply", "--list")["filters"]]
        self.assertLessEqual({"age", "moss", "rust", "vandalize", "winter", "ruin", "jitter", "furnish"}, set(names))
        self.assertNotIn("old", names)
        self.assertIn("\n  old()\n", self.pfl("apply", "--list", "--use", "std.adjectives").stdout)
        self.pfl("apply", "--list", "-o", "a.glb", status=2)
        self.pfl("apply", "-o", "a.glb", status=2)

    def test_one_name_of_the_standard_library(self):
        self.assertRegex(self.pfl("doc", "moss").stdout, r"^filter moss\(target: Object, amount")
        self.assertRegex(self.pfl("doc", "Desk").stdout, r"^class Desk : Table\n")
        self.assertEqual(self.report("doc", "remembered_texture")["entries"][0]["import"], "std.textures")
        self.assertIn("did you mean `jitter`?", self.pfl("doc", "jiter", status=1).stderr)
