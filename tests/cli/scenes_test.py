"""What scripts leave in files, and find there again."""
from harness import ROOT, ProgramTest, gltf_with

CLASSES = """
enum Flag { Up, Down }
struct Letter { to: string; grams: float; }
class Mailbox : Prop {
  full: bool = false; serial: int = 0; reach: float = 0; flag: Flag = Flag.Down; letters: [Letter] = [];
  tint: color = color(0, 0, 0); notes: [string: vec2?] = [:]; house: Building?; kind: Class = Object;
}
"""
TAG = CLASSES + """
let house = scene.add(Building, box(8, 6, 8), name = "house");
house.age = 80;
let mail = house.add(Mailbox, box(1, 1, 1), name = "mail");
mail.full = true;
mail.serial = 9007199254740993;
mail.reach = 1 / 0;
mail.flag = Flag.Up;
mail.letters.push(Letter("Zoë \\"Z\\"", 0.1 + 0.2));
mail.tint = color(0.25, 0.5, 1);
mail.notes = ["$node": vec2(1, 2), "b": none];
mail.house = house;
mail.kind = Desk;
for o: Object in scene where o.name == "seat" { o.set_class(Chair).age = 3; }
"""
SHOW = CLASSES + """
for m: Mailbox in scene {
  print("{m.age} {m.full} {m.serial} {m.reach} {m.flag} {m.letters} {m.tint} {m.notes} {m.house} {m.kind}");
}
for c: Chair in scene { print("{c.name} {c.age}"); }
"""
SHOWN = ['80 true 9007199254740993 inf Up [Letter(to = "Zoë \\"Z\\"", grams = 0.30000000000000004)] '
         'color(0.25, 0.5, 1, 1) ["$node": vec2(1, 2), "b": none] Building "house" Desk', "seat 3"]


class SavedClasses(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("in.gltf", gltf_with([("seat", 0), ("other", 1)]))

    def test_survive_a_save_and_a_load(self):
        for name in ("tagged.glb", "tagged.gltf"):
            self.printed(TAG, "-i", "in.gltf", "-o", name)
            self.assertEqual(self.printed(SHOW, "-i", name), SHOWN)

    def test_survive_a_script_that_does_not_know_them(self):
        self.printed(TAG, "-i", "in.gltf", "-o", "a.glb")
        stranger = "for p: Prop in scene { print(p); p.age = 80; } scene.children[1].remove();"
        self.assertEqual(self.printed(stranger, "-i", "a.glb", "-o", "a.glb", "--prune"), ['Mailbox "mail"'])
        self.assertEqual(self.printed(SHOW, "-i", "a.glb"), SHOWN)

    def test_a_link_to_a_removed_object_is_gone_after_loading(self):
        plan = "class Plan { walls: [Wall] = []; }"
        self.printed(plan + "scene.add(Plan).walls = [scene.add(Wall), scene.add(Wall)]; scene.children[1].remove();",
                     "-o", "a.glb")
        self.assertEqual(self.printed(plan + "for p: Plan in scene { print(len(p.walls)); }", "-i", "a.glb"), ["1"])

    def test_come_along_with_an_asset(self):
        self.printed(TAG, "-i", "in.gltf", "-o", "a.glb")
        self.assertEqual(self.printed('scene.instance(Object, load("a.glb"));' + SHOW), SHOWN)

    def test_a_value_of_another_type_is_refused(self):
        self.printed(TAG, "-o", "a.glb")
        self.write("new.pfl", 'class Mailbox { full: string = ""; } for m: Mailbox in scene { print(m.full); }')
        self.assertIn('the saved attribute `full` of Mailbox "mail": expected `string`, but found true',
                      self.pfl("run", "new.pfl", "-i", "a.glb", status=1).stderr)


class Examples(ProgramTest):
    def test_mess_up_moves_each_chair_differently_and_nothing_else(self):
        self.write("in.gltf", gltf_with([("chair_A", 0), ("table", 2), ("chair_A", 4), ("SM_Chair_02", 6)]))
        self.pfl("apply", "in.gltf", "-o", "before.glb")
        self.pfl("apply", "in.gltf", "--use", ROOT / "examples/tidy.pfl", "-f", "mess_up(angle = 8)", "-o", "after.glb")
        before, after = self.glb_scene("before.glb")[0], self.glb_scene("after.glb")[0]
        old_nodes, new_nodes = before.pop("nodes"), after.pop("nodes")
        self.assertEqual((before, old_nodes.pop(1)), (after, new_nodes.pop(1)))
        self.assertEqual(len({node["rotation"][1] for node in new_nodes}), 3)
        self.assertEqual(len({node["translation"][2] for node in new_nodes}), 3)
        for old, new in zip(old_nodes, new_nodes):
            self.assertLessEqual(abs(new["rotation"][1]), 0.0698)  # The sine of half of 8 degrees.
            self.assertLessEqual(abs(new["translation"][0] - old["translation"][0]), 0.15)
            self.assertEqual(new["translation"][1], 0)

    def test_the_cafe_saves_each_shape_once_with_its_camera_and_light(self):
        self.assertEqual(self.pfl("run", ROOT / "examples/cafe.pfl", "--set", "rows=5", "-o", "cafe.glb").stderr, "")
        cafe = self.glb_json("cafe.glb")
        self.assertEqual(sum(node.get("name") == "chair" for node in cafe["nodes"]), 60)
        self.assertEqual(len({mesh["primitives"][0]["attributes"]["POSITION"] for mesh in cafe["meshes"]}), 7)
        self.assertEqual(len(cafe["cameras"]), 1)
        self.assertEqual(cafe["extensions"]["KHR_lights_punctual"]["lights"][0]["type"], "directional")

    def test_a_filter_with_no_amount_changes_nothing(self):
        self.write("in.gltf", gltf_with([("a", 0.1), ("b", 2)]))
        self.pfl("apply", "in.gltf", "-o", "copy.glb")
        self.pfl("apply", "in.gltf", "-f", "jitter(amount = 0)", "-o", "same.glb")
        self.assertEqual(self.read("same.glb"), self.read("copy.glb"))
