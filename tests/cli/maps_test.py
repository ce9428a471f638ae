"""Map files: what rows select and set, their mistakes, and the maps that `inspect` writes."""
import csv
import io
import json
from typing import Any

from level import LevelTest, box, empty

CLASSES = """pub enum Mood { Calm, VeryAngry }
pub class Gizmo : Prop { full: bool = false; count: int = 0; tint: color = color("#000"); lean: vec2 = vec2(0);
                         mood: Mood = Mood.Calm; tags: [string] = []; seed: string? = none; }
"""


class Rows(LevelTest):
    def setUp(self) -> None:
        super().setUp()
        self.give(empty("n1", box("n2"), box("n2-colonly")), box("m1", 3, material="lambert5"),
                  box("m2", 6, material="lambert5"), box("Café", 9))

    def mapped(self, name: str, text: Any) -> dict[str, str]:
        found = self.inspect("--map", self.write(name, text))
        return {name: one["class"] for name, one in found.items() if one["evidence"] == "map"}

    def test_selectors(self) -> None:
        m2 = self.inspect()["m2"]["id"]
        for cells, names in {f"{m2},,,": {"m2"}, f"{m2.upper()},,,": {"m2"}, ",M?,,": {"m1", "m2"}, ",n*,,": {"n1"},
                             ",,lambert*,": {"m1", "m2"}, ",,,2 0 0 4.5 1 1": {"m1"}, ",*2,lambert5,": {"m2"},
                             ',m*,,"10, 1, 1, 5, 0, 0"': {"m2"}, ",m1.004,,": {"m1"}}.items():
            with self.subTest(cells):
                self.assertEqual(self.mapped("map.csv", f"id,name,material,box,class\n{cells},Sofa\n"),
                                 dict.fromkeys(names, "Sofa"))

    def test_as_spreadsheets_save_it(self) -> None:
        text = "My level;;\r\n\r\n Name ;CLASS;Locked\r\nCafé; street light ;WAHR\r\n;;\r\n"
        for encoding in ("utf-8-sig", "cp1252", "utf-16"):
            self.assertEqual(self.mapped("map.csv", text.encode(encoding)), {"Café": "StreetLight"})

    def test_typed_attributes_and_substance(self) -> None:
        script = CLASSES + """for g: Gizmo in scene {
            print("{g.age} {g.full} {g.count} {g.tint == color("#fff")} {g.lean} {g.mood} {g.tags} {g.seed}"); }"""
        row = {"name": "m1", "class": "Gizmo", "substance": "Wood", "age": 2.5, "full": True, "count": 3,
               "tint": "#fff",
               "attributes": {"lean": [0.5, 2], "mood": "VeryAngry", "tags": ["a", "b"], "seed": "oat"}}
        self.write("map.json", json.dumps({"version": 1, "rows": [row]}))
        self.write("map.csv", "name;class;substance;age;Full;count;tint;lean;mood;tags;attributes.seed\n"
                              "m1;Gizmo;wood;2,5;yes;3;#fff;0,5 2;very angry;a, b;oat\n")
        for name in ("map.json", "map.csv"):
            self.assertEqual(self.run_script(script, "--map", name).stdout,
                             '2.5 true 3 true vec2(0.5, 2) VeryAngry ["a", "b"] oat\n')
            found = self.inspect("--map", name, "--use", self.write("lib.pfl", CLASSES))
            self.assertEqual(found["m1"]["substances"], [{"substance": "Wood", "share": 1}])

    def test_a_colour_may_have_decimal_commas(self) -> None:
        script = CLASSES + 'for g: Gizmo in scene { print("{g.tint.r} {g.tint.g} {g.tint.b} {g.tint.a}"); }'
        self.write("map.csv", 'name;class;tint\nm1;Gizmo;0,5 1 1\nm2;Gizmo;"0,5; 0,25; 1; 0,75"\nCafé;Gizmo;1,0,1,0\n')
        self.assertEqual(self.run_script(script, "--map", "map.csv").stdout, "0.5 1 1 1\n0.5 0.25 1 0.75\n1 0 1 0\n")

    def test_a_list_of_names_is_refused(self) -> None:
        self.write("map.json", '[{"name": ["a", "b"], "lock": true}]')
        self.assertIn("row 1: its `name` is a list", self.run_script("", "--map", "map.json", status=1).stderr)

    def test_a_mistake_names_its_row_and_what_is_nearest(self) -> None:
        for heading, cell, words in (
                ("class", "Chiar", "did you mean `Chair`?"), ("class", "Wood", "column `substance`"),
                ("class", "settee", "did you mean `Sofa`?"), ("class", "couch", "did you mean `Sofa`?"),
                ("substance", "Wod", "did you mean `Wood`?"), ("clas", "Chair", "did you mean `class`?"),
                ("agee", "3", "did you mean `age`?"), ("age", "old", "expected a number, but found `old`"),
                ("age", '"1,500"', "two numbers"), ("lock", "maybe", "yes or no"), ("box", "1 2 3", "6 numbers"),
                ("strength", "2", "names no `filter`"), ("filter", "jitter", "no `strength`, `seed` or `mask`"),
                ("filter,seed", "jiter,1", "did you mean `jitter`?"), ("filter,strength", "jitter,-1", "0 or more"),
                ("full", "yes", "has no attribute `full`"), ("mood", "Clam", "did you mean `Calm`?")):
            with self.subTest(cell):
                self.write("map.csv", f"name,{heading}\nm2{',' * len(heading.split(','))}\nm1,{cell}\n")
                message = self.run_script(CLASSES, "--map", "map.csv", status=1).stderr
                self.assertIn("map.csv, row 3: ", message)
                self.assertIn(words, message)
                self.assertFalse((self.folder / "out.glb").exists())

    def test_files_that_are_no_map(self) -> None:
        for name, text, words in (("a.json", '{"version": 2, "rows": []}', "a newer PFL"),
                                  ("a.json", "{}", "list of rows"),
                                  ("a.json", '[{"class": "Chair"}]', "row 1: it does not say which objects"),
                                  ("a.csv", "x,y\n1,2\n", "no column says which objects"), ("a.csv", "", "empty")):
            self.assertIn(words, self.run_script("", "--map", self.write(name, text), status=1).stderr)

    def test_a_column_of_the_users_own_is_ignored(self) -> None:
        run = self.run_script("print(scene.children[1].age);", "--map",
                              self.write("map.csv", "name,Reviewed by,age\nm1,Zoë,4\nm2,Ann,5\n"))
        self.assertEqual((run.stdout, run.stderr.count("`Reviewed by` is neither")), ("4\n", 1))

    def test_a_row_that_matches_nothing_warns(self) -> None:
        warnings = self.run_script("", "--map", self.write("map.csv", "material,lock\nlambert,yes\n")).stderr
        self.assertRegex(warnings, r"warning: map.csv, row 2 matches nothing.*\n.*did you mean `lambert5`\?")


class WrittenMaps(LevelTest):
    def setUp(self) -> None:
        super().setUp()
        self.give(empty("set", box("Cube"), box("Cube.001", 2), box("Cube.002", 4)), box("=SUM(A1)", 9),
                  box("Chair", 12))
        self.inspect("--write-map", "map.csv")

    def rows(self, name: str = "map.csv") -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.read(name).decode("utf-8-sig"))))

    def correct(self, ending: str, **cells: str) -> None:
        rows, text = self.rows(), io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]))
        writer.writeheader()
        writer.writerows({**row, **cells} if row["object"].endswith(ending) else row for row in rows)
        self.write("map.csv", text.getvalue())

    def sofas(self, name: str = "map.csv") -> list[str]:
        return [name for name, one in self.inspect("--map", name).items() if one["class"] == "Sofa"]

    def test_unchanged_it_changes_nothing(self) -> None:
        self.inspect("--write-map", "map.json")
        self.run_script("jitter(scene);")
        plain = self.read("out.glb")
        for name in ("map.csv", "map.json"):
            self.assertEqual(self.inspect("--map", name), self.inspect())
            self.assertEqual(self.run_script("jitter(scene);", "--map", name).stderr, "")
            self.assertEqual(self.read("out.glb"), plain)

    def test_a_spreadsheet_finds_no_formula_number_or_date(self) -> None:
        for row in self.rows():
            self.assertRegex(row["id"], r"^o[0-9a-z]{9}$")
            self.assertFalse([cell for cell in row.values() if cell.startswith(("=", "+", "-", "@"))])

    def test_it_fits_after_the_artists_edits(self) -> None:
        self.correct("Cube.001", **{"class": "Sofa"})
        for edit, tops, name in (
                ("reordered", [empty("set", box("Cube.002", 4), box("new", 7), box("Cube.001", 2), box("Cube"))],
                 "Cube.001"),
                ("moved far", [empty("set", box("Cube"), box("Cube.001", 40), box("Cube.002", 4))], "Cube.001"),
                ("renumbered", [empty("set", box("Cube"), box("Cube.002", 2), box("Cube.001", 4))], "Cube.002"),
                ("renamed", [empty("set", box("Cube"), box("n7", 2), box("Cube.002", 4))], "n7"),
                ("all at once", [empty("set", box("Cube"), box("Cube.001", 4)), empty("n", box("Cube.007", 2.3))],
                 "Cube.007"),
                ("deleted", [empty("set", box("Cube"), box("Cube.001", 4))], None)):
            with self.subTest(edit):
                self.give(*tops)
                self.assertEqual(self.sofas(), [name] if name else [])
        self.assertIn("row 4 matches nothing", self.run_script("", "--map", "map.csv").stderr)

    def test_namesakes_are_told_apart_after_a_move(self) -> None:
        self.give(box("n"), box("n", 2), box("n", 4))
        self.inspect("--write-map", "map.csv")
        middle = self.rows()[1]["id"]
        self.write("map.csv", self.read("map.csv").decode().replace(f"{middle},n,,", f"{middle},n,Sofa,"))
        self.give(box("n", 4.1), box("n", -0.2), box("n", 2.25))
        run = self.run_script("for s: Sofa in scene { print(s.position.x); }", "--map", "map.csv")
        self.assertEqual(run.stdout, "2.25\n")

    def test_corrections_are_never_overwritten_but_can_be_carried_over(self) -> None:
        self.inspect("--write-map", "map.csv")
        self.correct("Cube.001", **{"class": "Sofa", "lock": "yes", "note": "=mine"})
        corrected = self.read("map.csv")
        self.assertIn("holds corrections", self.pfl("inspect", "in.gltf", "--write-map", "map.csv", status=1).stderr)
        self.assertEqual(self.read("map.csv"), corrected)
        self.inspect("--map", "map.csv", "--write-map", "new.csv")
        self.assertEqual(self.sofas("new.csv"), ["Cube.001"])
        locked = [(row["lock"], row["note"]) for row in self.rows("new.csv") if row["lock"]]
        self.assertEqual(locked, [("yes", "'=mine")])
