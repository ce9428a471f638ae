"""What `pfl view` answers, and to whom. tests/viewer has the page itself."""
import json
import subprocess
from pathlib import Path

from harness import PFL, gltf_with
from page import Page, ViewTest

BOX = """
param size: float = 1 in 0..=9;
param work: int = 0;
var n = 0.0;
for i in 0..work { n += sin(i); }
scene.add(Crate, box(size, 1, 1), "box {n}");
"""
DOWN = {"direction": [0, -1, 0]}


class Access(ViewTest):
    def test_it_answers_only_its_own_page(self):
        page = self.view(self.write("box.pfl", BOX))
        own = f"127.0.0.1:{page.port}"
        self.assertEqual(page.ask(page.root, Origin=f"http://{own}")[0], 200)
        self.assertEqual(page.ask(page.root, Host=f"localhost:{page.port}")[0], 200)
        for path in "/", "/scene.glb", page.root[:-2] + "x/", page.root[:-1] + "0/":
            self.assertEqual(page.ask(path)[0], 403, path)
        for headers in ({"Host": f"other.test:{page.port}"}, {"Host": "127.0.0.1:1"}, {"Host": f"{own}.other.test"},
                        {"Origin": "http://other.test"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
            self.assertEqual(
                [page.ask(page.root + "display", **headers)[0],
                 page.ask(page.root + "undo", "{}", **headers)[0]], [403, 403], headers)
        self.assertNotEqual(self.view("box.pfl").root, page.root)

    def test_it_listens_on_loopback_and_names_a_port_that_is_taken(self):
        page = self.view(self.write("box.pfl", BOX))
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        self.assertEqual([row[1] for row in sockets if row[3] == "0A" and row[1].endswith(f":{page.port:04X}")],
                         [f"0100007F:{page.port:04X}"])
        self.assertIn("already in use", self.pfl("view", "box.pfl", "--no-open", "--port", page.port, status=1).stderr)
        self.assertIn("no such file", self.pfl("view", "gone.glb", "--no-open", status=1).stderr)

    def test_it_serves_and_writes_no_other_file(self):
        self.write("private.pfl", "filter hidden(target: Object) {}")
        page = self.view(self.write("box.pfl", BOX))
        page.settled()
        for name in "private.pfl", "box.pfl", "../private.pfl", "%2e%2e/work/private.pfl", str(self.folder /
                                                                                               "private.pfl"):
            self.assertEqual(page.ask(page.root + name)[0], 404, name)
        self.assertEqual(page.ask(page.root + "graph?file=private.pfl&routine=hidden")[0], 400)
        for name in "../out.glb", str(self.folder / "out.glb"), ".hidden.glb", "notes.txt", "", "box.pfl":
            self.assertIn("error", page.post("save", name=name), name)
        self.assertEqual(page.post("save", name="private.pfl"), {"is_in_the_way": True})
        self.assertEqual(sorted(path.name for path in self.folder.parent.rglob("*.*") if path.parent != self.cache),
                         ["box.pfl", "private.pfl"])

    def test_requests_that_make_no_sense_are_refused(self):
        page = self.view(self.write("box.pfl", BOX))
        page.settled()
        for name in "wishes", "edit", "object", "class", "save":
            for body in "", "[]", "{}", '{"origin": [0, 0, 0], "direction": [0, 0, 0], "seed": 1}':
                self.assertEqual(page.ask(page.root + name, body)[0], 400, (name, body))
        self.assertEqual(page.ask(page.root + "wishes", " " * 2**20)[0], 400)
        self.assertEqual(page.ask(page.root + "wishes", " " * (2**20 + 1)),
                         (413, b"the request is too large: the limit is 1 MiB\n"))
        self.assertEqual(page.ask(page.root + "tile.glb?tile=0,0,0")[0], 400)


class Running(ViewTest):
    def test_a_newer_run_cancels_an_older_one(self):
        page = self.view(self.write("box.pfl", BOX), "--set", "work=1000000000000")
        page.wait_for(lambda display: display["task"] == "running")
        display = page.wish(settings={"size": "4"})
        self.assertEqual((display["scene"], display["messages"]), (1, []))
        self.assertEqual(page.post("object", origin=[3.5, 5, 0.5], **DOWN)["size"], [4, 1, 1])

    def test_the_first_view_is_that_of_the_scenes_camera_or_inside_a_room(self):
        page = self.view(self.write("room.pfl", "import std.rooms; furnish(scene.add_room(Kitchen, floor_of(5, 4)));"))
        page.settled()
        self.assertTrue(all(0 < place < end for place, end in zip(page.get("first_view")["from"], [5, 2.7, 4])))
        self.write("room.pfl", BOX + "scene.add_camera(vec3(1, 2, 9), towards = vec3(0)); print(2);")
        page.wait_for(lambda display: display["printed"] == "2\n" and not display["is_busy"])
        self.assertEqual([round(place, 6) for place in page.get("first_view")["from"]], [1, 2, 9])

    def test_imports_and_the_input_are_watched(self):
        self.write("lib.pfl", "pub const WORD = 1;")
        self.write("in.gltf", gltf_with([("Chair", 0)]))
        page = self.view(self.write("main.pfl", 'import "lib.pfl"; print("{WORD} {scene.children[0].name}");'), "-i",
                         "in.gltf")
        page.wait_for(lambda display: display["printed"] == "1 Chair\n")
        self.write("lib.pfl", "pub const WORD = 2;")
        page.wait_for(lambda display: display["printed"] == "2 Chair\n")
        self.write("in.gltf", "{")
        page.wait_for(lambda display: "in.gltf" in str(display["messages"]))
        self.write("in.gltf", gltf_with([("Table", 0)]))
        page.wait_for(lambda display: display["printed"] == "2 Table\n" and not display["messages"])

    def test_a_draft_comes_before_the_scene_that_a_run_would_save(self):
        script = "scene.add(Wall, box(9, 9, 1)); moss(scene, 1);"
        page = self.view(self.write("wall.pfl", script))
        display = page.settled()
        self.assertEqual((display["scene"], display["is_draft"]), (2, False))
        self.assertLess(len(page.get("before.glb")), len(page.get("scene.glb")) / 10)
        page.post("save", name="saved.glb")
        self.printed(script, "-o", "run.glb")
        self.assertEqual(self.read("saved.glb"), self.read("run.glb"))

    def test_a_correction_keeps_the_rest_of_the_map(self):
        self.write("in.gltf", gltf_with([("Thing", 0), ("Other", 3)]))
        self.write("my.csv", "name;class;age;note\nOther;;1,5;\nOther;Table;2,500;=mine\n")
        page = self.view("in.gltf", "--map", "my.csv", "--scale", 1)
        page.settled()
        thing = page.post("object", origin=[0.2, 5, 0.7], **DOWN)
        self.assertIn("did you mean `Sofa`", page.post("class", id=thing["id"], **{"class": "Settee"})["hint"])
        for name in "Crate", "Sofa":
            page.settled(page.post("class", id=thing["id"], **{"class": name})["revision"])
            self.assertEqual(page.post("object", id=thing["id"])["class"], name)
        self.assertEqual(self.read("my.csv").count(b"\n"), 4)
        self.assertIn(b"'=mine", self.read("my.csv"))
        self.assertEqual(
            self.printed('for o: Sofa | Table in scene { print("{o.class_name} {o.age}"); }', "-i", "in.gltf", "--map",
                         "my.csv", "--scale", 1), ["Sofa 0", "Table 2.5"])

    def test_the_root_cannot_be_given_a_class(self):
        page = self.view(self.write("in.gltf", gltf_with([("Thing", 0)])))
        page.settled()
        self.assertIn("only an object of the input", page.post("class", id="scene", **{"class": "Sofa"})["error"])
        self.assertFalse((self.folder / "in.map.csv").exists())

    def test_an_import_in_a_comment_does_not_serve_the_stack(self):
        page = self.view(self.write("box.pfl", BOX + "# import std.motion;\n"))
        page.settled()
        display = page.wish(stack=[{"name": "freeze", "module": "std.motion", "arguments": {}, "ids": []}])
        self.assertEqual((display["scene"], display["messages"]), (2, []))

    def test_only_a_value_that_is_cut_ends_in_dots(self):
        page = self.view(self.write("note.pfl", f"""class Memo : Prop {{ long: string = ""; short: string = ""; }}
            scene.add(Memo, box(1, 1, 1));
            for memo: Memo in scene {{ memo.long = "{'é' * 201}"; memo.short = "{'é' * 200}"; }}"""))
        page.settled()
        attributes = page.post("object", origin=[0.5, 5, 0.5], **DOWN)["attributes"]
        self.assertEqual({one["name"]: one["value"] for one in attributes},
                         {"long": "é" * 200 + "…", "short": "é" * 200})

    def test_a_tile_is_the_same_on_return_and_as_pfl_tiles_makes_it(self):
        self.write(
            "world.pfl",
            "let t = world_tile(); scene.add(Ground, box(t.size, rand(1, 9), t.size), at = vec3(t.x, 0, t.z) * t.size);"
        )
        page = self.view("world.pfl")
        self.assertEqual(page.settled()["tile_size"], 512)
        first = page.get("tile.glb", tile="-2,5,0")
        self.assertEqual(len({page.get("tile.glb", tile=f"{x},0,0") for x in range(9)}), 9)
        self.assertEqual(page.get("tile.glb", tile="-2,5,0"), first)
        self.write("shown.glb", first)
        self.pfl("tiles", "world.pfl", "--range", "-2,5,-2,5", "-o", "out")
        self.assertEqual(
            json.loads(self.pfl("diff", "shown.glb", "out/tiles/-2/5/level0.glb", "--json").stdout)["changes"], [])

    def test_the_repl_shows_each_change_and_each_undo(self):
        with subprocess.Popen([PFL, "repl"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **self.launch) as repl:

            def enter(line):
                print(line, file=repl.stdin, flush=True)

            enter(":view --no-open")
            page = Page(repl.stdout.readline())
            for revision, (line, name) in enumerate([('scene.add(Crate, box(1, 1, 1), "low");', "low"),
                                                     ('scene.add(Crate, box(1, 2, 1), "high");', "high"),
                                                     (":undo", "low")], 2):
                enter(line)
                page.wait_for(lambda display: display["scene"] == revision)
                self.assertEqual(page.post("object", origin=[0.5, 5, 0.5], **DOWN)["name"], name)
            repl.stdin.close()
        self.assertEqual(repl.returncode, 0)
