"""Files and settings as other systems, spreadsheets and people leave them."""
import json
import math
import os
import struct
import subprocess

from geojson import collection, parcel
from harness import gltf_with
from modules import RED, ModuleTest
from pictures import data_uri
from terminal import Terminal

CORNERS = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nvt 0 0\n"
LIFT = "pub filter lift(target: Object) {\n  for o in target.children { o.translate(vec3(0, 0.5, 0)); }\n}\n"


class Paths(ModuleTest):
    def test_spaces_accents_and_capitals_in_every_format(self):
        self.write("mes scènes/ÉTÉ 1.GLTF", gltf_with([("a", 0)]))
        script = self.write("mes scènes/Größe.PFL", "print(scene.area);")
        last = "mes scènes/ÉTÉ 1.GLTF"
        for kind in ("GLB", "OBJ", "GLTF", "Glb"):
            output = f"für später/copie à {kind} #1.{kind}"
            self.pfl("apply", last, "-o", output)
            self.assertEqual(self.pfl("run", script, "-i", output, "--engine", "interp").stdout, "0.5\n")
            last = output
        self.write("Straße 1.GEOJSON", collection(parcel("a", 0, 0, owner="Zoë")))
        self.write("carte é.CSV", "name,class\na,Floor\n")
        self.pfl("apply", "Straße 1.GEOJSON", "--crs", "local", "--map", "carte é.CSV", "-o", "é 1.SVG", "-o",
                 "é 1.PNG", "--size", "8x8", "-o", "é 1.CSV", "-o", "é 1.GEOJSON", "--report", "é 1.JSON")
        for kind, mark in {"SVG": "<svg", "PNG": "PNG", "CSV": "a,Zoë", "GEOJSON": "Polygon", "JSON": "{"}.items():
            self.assertIn(mark.encode(), self.read(f"é 1.{kind}"))

    def test_capitals_in_scripts_and_modules(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        self.write("STD.PFL", LIFT)
        self.write("std.mine.PFL", LIFT)
        self.write("mes modules/lift.PFL", LIFT)
        self.pfl("build", "mes modules/lift.PFL", "-o", "mes modules/lift.PFLM")
        self.assertIn("lift", self.pfl("inspect", "STD.PFL").stdout)
        for use in ("STD.PFL", "std.mine.PFL", "mes modules/lift.PFLM", "lift"):
            self.pfl("apply", "in.gltf", "--use", use, "--module-path", "mes modules", "-f", "lift", "--engine",
                     "interp", "-o", "out.glb")
            self.assertEqual(self.glb_json("out.glb")["nodes"][0]["translation"], [0, 0.5, 0])

    def write_models(self, texture):
        self.write("src/Mes Textures/Brique é.PNG", RED)
        self.write("src/Wall.MTL", f"newmtl brick\nmap_Kd {texture}\n")
        self.write("src/wall.obj", f"mtllib wall.mtl\n{CORNERS}usemtl brick\nf 1/1 2/1 3/1\n")
        self.write("src/wall.gltf", json.dumps({**json.loads(gltf_with([("a", 0)])), "images": [{"uri": texture}]}))

    def test_textures_as_windows_finds_them(self):
        for texture in ("Mes Textures\\Brique é.PNG", ".\\mes textures\\BRIQUE é.png",
                        "..\\SRC/Mes Textures/brique é.png"):
            self.write_models(texture)
            for model in ("src/wall.obj", "src/wall.gltf"):
                self.assertEqual(self.pfl("apply", model, "-o", "out.glb").stderr, "")
                self.assertIn(RED, self.read("out.glb"))

    def test_also_in_a_module(self):
        self.write_models("mes textures\\BRIQUE é.png")
        self.build('pub fn wall() -> Asset { return load("wall.obj"); }')
        self.interpreted('import "lib.pflm"; scene.instance(Prop, wall());', "-o", "out.glb")
        self.assertIn(RED, self.read("out.glb"))

    def test_names_in_the_code_page_of_windows(self):
        self.write(os.fsdecode("l’été.png".encode("cp1252")), RED)
        self.write("a.mtl", "newmtl m\nmap_Kd l’été.png\n".encode("cp1252"))
        self.write("a.obj", f"mtllib a.mtl\n{CORNERS}o l’œuf – 5 €\nusemtl m\nf 1/1 2/1 3/1\n".encode("cp1252"))
        self.pfl("apply", "a.obj", "-o", "out.glb")
        self.assertEqual(self.glb_json("out.glb")["nodes"][0]["name"], "l’œuf – 5 €")
        self.assertIn(RED, self.read("out.glb"))


class Exports(ModuleTest):
    def test_vertex_data_that_is_no_number(self):
        root = json.loads(gltf_with([("a", 0)]))
        data = struct.pack("<9f", 0.25, *[math.nan, math.inf] * 4)
        root["buffers"].append({"byteLength": 36, "uri": data_uri(data)})
        root["bufferViews"].append({"buffer": 1, "byteLength": 36})
        root["accessors"] += [{"bufferView": 1, "componentType": 5126, "count": 3, "type": f"VEC{n}"} for n in (2, 3)]
        root["meshes"][0]["primitives"][0]["attributes"].update(TEXCOORD_0=1, NORMAL=2, COLOR_0=2)
        self.interpreted("", "-i", self.write("in.gltf", json.dumps(root)), "-o", "out.obj")
        lines = self.read("out.obj").decode().splitlines()
        self.assertLessEqual({"vt 0.25 1", "vt 0 1", "vn 1 0 0", "vn 0 1 0", "v 1 0 0 1 1 1"}, set(lines))
        self.assertEqual(self.interpreted("print(scene.area);", "-i", "out.obj"), ["0.5"])


class Tables(ModuleTest):
    def batch(self, rows):
        self.write("a.pfl", "param width = 1.0; param count = 1; print(width * count);")
        self.write("rows.csv", "name;width;count\n" + rows)
        run = self.pfl("batch", "a.pfl", "--table", "rows.csv", "--format", "none", "--engine", "interp", "-o", "out")
        lines = self.read("out/manifest.csv").decode().splitlines()[1:]
        return [line.split("_")[0] for line in lines], run.stderr

    def test_a_row_of_totals_is_no_item(self):
        for foot in ("Total;5,00;7", "TOTAL:;;7", ";;\nSumme;2,5;7"):
            names, warning = self.batch(f"a;1,5;3\nb;3,5;4\n{foot}\n")
            self.assertEqual(names, ["a", "b"])
            self.assertIn("sums up those above it, so it is left out", warning)

    def test_a_row_that_is_only_called_so_is_one(self):
        self.assertEqual(self.batch("light;1,5;3\ntotal;9;4\n"), (["light", "total"], ""))
        names, warning = self.batch("a;1,5;3\nb;3,5;4\ntotal;9;7\n")
        self.assertEqual(names, ["a", "b", "total"])
        self.assertIn("line 4: the row `total` has a sum", warning)

    def test_nor_does_a_script_get_the_totals(self):
        self.write("a.csv", "kind,height\noak,21.5\nelm,3\nTotal,24.5\n")
        run = self.pfl("run", self.write("a.pfl", 'print(len(read_csv("a.csv")));'), "--engine", "interp")
        self.assertEqual(run.stdout, "2\n")
        self.assertIn("a.csv, line 4: the row `Total`", run.stderr)

    def test_what_cannot_be_seen_stays_out_of_the_names_of_files(self):
        self.assertEqual(self.batch('a\u00a0b;1;1\n"c\nd";1;1\n')[0], ["a-b", "c-d"])

    def test_what_json_lacks_is_named(self):
        for text, cause in {'{"a": [1,\n]}': "1:9: invalid JSON: a comma follows the last item",
                            '// mine\n{"a": "//"}': "1:1: invalid JSON: JSON has no comments",
                            '{"#": -Infinity}': "1:8: invalid JSON: JSON has no NaN or Infinity",
                            "{'a': 1}": "1:2: invalid JSON: a string needs double quotes",
                            "```json\n{}\n```": "1:1: invalid JSON: this is a fence of Markdown"}.items():
            self.assertIn(cause, self.pfl("inspect", self.write("a.gltf", text), status=1).stderr)


class German(ModuleTest):
    def test_nothing_changes(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True)
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env={**os.environ, **german}), b",\n")
        self.write("in.obj", CORNERS + "f 1 2 3\n")
        self.write("a.csv", "x\n1234.5\n")
        self.write("a.pfl", """param by = 1.0; struct Row { x: float; } let rows: [Row] = read_csv("a.csv");
                               scene.children[0].translate(vec3(by));
                               print("{rows[0].x * scene.area:.2f} {upper("ä")}");""")
        made = []
        for setting in ({"LC_ALL": "C"}, german):
            self.launch["env"].update(setting)
            for kind in ("gltf", "obj", "svg"):
                self.assertEqual(self.pfl("run", "a.pfl", "-i", "in.obj", "--set", "by=0.25", "-o", f"out/a.{kind}",
                                          "--report", "out/a.csv").stdout, "925.88 Ä\n")
            made.append(self.files("out"))
        self.assertEqual(*made)
        self.assertEqual(Terminal(self, **german).enter('print("{1234.5 + 1} größer");'), ["1235.5 größer"])
