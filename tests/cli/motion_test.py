"""How motion is saved, and shown at a time. tests/blender/motion_test.py plays the files."""
import json
import math
import struct

from harness import ProgramTest, gltf_with
from pictures import data_uri

HOP = "|t| Pose(vec3(0, sin(90 * t) ^ 2, 0), vec3(0, 90 * t, 0))"


class Motion(ProgramTest):
    def save(self, script, *options, name="out.glb"):
        self.printed("import std.motion;\n" + script, "-o", name, *options)
        return self.glb_json(name)

    def moving(self, file):
        return {(file["nodes"][channel["target"]["node"]].get("name"), channel["target"]["path"])
                for animation in file.get("animations", []) for channel in animation["channels"]}

    def test_a_plain_motion_needs_no_further_node_and_a_removed_object_has_none(self):
        file = self.save(
            f"""for name in ["kept", "gone"] {{ scene.add(Prop, box(1, 1, 1), name = name).animate({HOP}, 4); }}
                             scene.children[1].remove();""")
        self.assertEqual(len(file["nodes"]), 1)
        self.assertEqual(self.moving(file), {("kept", "translation"), ("kept", "rotation")})

    def test_a_later_run_sees_the_same_objects_and_adds_to_the_same_loop(self):
        self.save(f'scene.add(Prop, box(1, 1, 1), at = vec3(3, 0, 0)).animate({HOP}, 4, pivot = vec3(1));',
                  name="a.glb")
        self.assertEqual(self.printed('for o: Object in scene { print("{o} {o.position:.3f}"); }', "-i", "a.glb")[1:],
                         ['Prop "Prop" vec3(3.000, 0.000, 0.000)'])
        file = self.save(f"scene.add(Prop, box(1, 1, 1)).animate({HOP}, 11);", "-i", "a.glb", "--prune")
        (animation,) = file["animations"]
        self.assertEqual([file["accessors"][sampler["input"]]["max"] for sampler in animation["samplers"]], [[12]] * 4)
        self.assertNotIn("animations", self.save("scene.children[0].remove(); freeze(scene);", "-i", "a.glb"))

    def test_a_generated_object_that_moves_is_not_merged(self):
        row = "grammar Row() { A -> split(x) { { 1: Prop }* }; } scene.spawn(Row(), on = box(9, 1, 1));"
        move = f"let all = select p: Prop in scene; all[3].animate({HOP}); all[5].bend(|p| p, |t| sin(45 * t));"
        self.printed(row, "-o", "merged.glb", "--merge", "always")
        for file in self.save(row + move, "--merge", "always"), self.save(move, "-i", "merged.glb", "--prune"):
            self.assertEqual(len(file["nodes"]), 3)
            self.assertEqual({path for _, path in self.moving(file)}, {"translation", "rotation", "weights"})
            self.assertEqual(self.printed("print(len(select p: Prop in scene));", "-i", "out.glb"), ["9"])

    def test_copies_of_a_plant_and_particles_share_their_meshes(self):
        file = self.save("""let pole = cylinder(0.1, 4, 4);
                            for i in 0..5 { scene.add(Tree, pole, at = vec3(i, 0, 0)).rotate(vec3(0, 50 * i, 0)); }
                            wind(scene);
                            snowfall(scene, 1, flakes = 7);""", "--prune")
        primitives = [primitive for mesh in file["meshes"] for primitive in mesh["primitives"]]
        self.assertEqual(len({primitive["attributes"]["POSITION"] for primitive in primitives}), 2)
        # Wind has five morphs, and each may be needed forwards and backwards.
        targets = {target["POSITION"] for primitive in primitives for target in primitive.get("targets", [])}
        self.assertIn(len(targets), range(2, 11))
        classes = [node["extras"]["pfl"]["class"] for node in file["nodes"] if "mesh" in node]
        self.assertEqual(classes, ["std.Tree"] * 5 + ["std.Snowflake"] * 7)

    def test_both_engines_save_the_same_bytes(self):
        script = ("import std.plants; scene.spawn(Daisy(flowers = 1)); wind(scene); grow(scene);"
                  "snowfall(scene, flakes = 4);")
        self.save(script, "--threads", 1, name="a.glb")
        self.save(script, "--engine", "interp", name="b.glb")
        self.assertEqual(self.read("a.glb"), self.read("b.glb"))

    def test_obj_warns(self):
        script = self.write("hop.pfl", f"import std.motion; scene.add(Prop, box(1, 1, 1)).animate({HOP});")
        self.assertIn("animations", self.pfl("run", script, "-o", "out.obj").stderr)

    def test_a_picture_at_a_time_is_the_same_from_the_script_and_from_its_file(self):
        view = ("--size", "48x32", "--pass", "class-mask", "--from", "1,2,9", "--at", "1,1,0")
        self.save("""let a = scene.add(Prop, box(1, 1, 1));
                     a.animate(|t| Pose(vec3(t, 0, 0)), 2, repeat = false);
                     a.bend(|p| vec3(0, p.y, 0), |t| t, 2, repeat = false);""", "-o", "script.png", "--time", 1, *view)
        self.pfl("render", "out.glb", "-o", "file.png", "--time", 1, *view)
        self.printed("scene.add(Prop, box(1, 2, 1), at = vec3(1, 0, 0));", "-o", "still.glb")
        self.assertIn("no animation", self.pfl("render", "still.glb", "-o", "still.png", "--time", 1, *view).stderr)
        self.pfl("render", "out.glb", "-o", "rest.png", *view)
        self.assertEqual({self.read("script.png"), self.read("file.png")}, {self.read("still.png")})
        self.assertNotEqual(self.read("rest.png"), self.read("still.png"))

    def test_a_turn_between_two_keys_goes_at_an_even_pace(self):
        def turn(degrees):
            return [0, math.sin(math.radians(degrees / 2)), 0, math.cos(math.radians(degrees / 2))]

        def picture(name, root):
            self.pfl("render", self.write(name + ".gltf", json.dumps(root)), "-o", name + ".png", "--time", 1,
                     "--size", "40x40", "--pass", "class-mask", "--from", "0,3,0.1", "--at", "0,0,0", "--scale", 1)
            return self.read(name + ".png")

        def turned(degrees):
            root = json.loads(gltf_with([("a", 0)]))
            root["nodes"][0]["rotation"] = turn(degrees)
            return root

        root = turned(0)
        root["buffers"].append({"byteLength": 40, "uri": data_uri(struct.pack("<10f", 0, 4, *turn(0), *turn(160)))})
        root["bufferViews"].append({"buffer": 1, "byteLength": 40})
        keys = {"bufferView": 1, "componentType": 5126, "count": 2}
        root["accessors"] += [{**keys, "type": "SCALAR", "min": [0], "max": [4]},
                              {**keys, "type": "VEC4", "byteOffset": 8}]
        root["animations"] = [{"samplers": [{"input": 1, "output": 2}],
                               "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}]
        self.assertEqual(picture("moving", root), picture("still", turned(40)))
        self.assertNotEqual(self.read("still.png"), picture("behind", turned(35)))
