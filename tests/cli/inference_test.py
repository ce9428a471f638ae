"""Classes, parts, groups and scale, worked out for files that do not say what they hold."""
import json
import random
from collections import Counter

from harness import ProgramTest
from models import Model


def house():
    model = Model()
    model.house()
    return model


def furnished_room():
    model = Model()
    model.room()
    model.table(1.5, 1.2)
    model.chair(1.6, 2.6)
    model.chair(2.5, 2.6)
    model.box("red", (2, 0.75, 1.5), (0.2, 0.25, 0.2))
    return model


class InferenceTest(ProgramTest):
    def objects(self, model, *flags, **style):
        return json.loads(self.pfl("inspect", model.save(self, **style), "--json", *flags).stdout)["objects"]

    def assert_counts(self, objects, **expected):
        counts = Counter(name for item in objects for name in item["ancestry"])
        self.assertEqual({name: counts[name] for name in expected}, expected)

    def test_a_house_in_one_mesh_has_parts_however_it_is_turned(self):
        for turn in (0, 37, 90):
            with self.subTest(turn=turn):
                self.assert_counts(self.objects(house(), turn=turn), Building=1, Wall=4, Roof=1, Window=5, Door=1,
                                   Chimney=1, Room=0, Floor=0)

    def test_faces_that_are_wound_the_wrong_way_still_count(self):
        model = house()
        model.faces = [(node, color, points[::-1] if color == "red" else points) for node, color, points in model.faces]
        self.assert_counts(self.objects(model), Building=1, Roof=1, Ceiling=0)

    def test_a_street_merged_by_material_has_a_building_for_each_house(self):
        model = Model()
        model.lawn()
        for x in (0, 12, 24):
            model.origin = (x, 0, 0)
            model.house()
        scene = model.save(self, node_of=lambda node, color: f"Object_{sum(color.encode())}")
        self.assertEqual(self.printed("""
            for b: Building in scene {
              let walls = select w: Wall in b;
              print("{len(walls)} {len(select w: Window in b)} {len(select r: Roof in b)} {b.size.x:.1f}");
            }
            print(len(select g: Ground in scene));""", "-i", scene), ["4 5 1 8.8"] * 3 + ["1"])

    def test_houses_that_adjoin_are_two_if_each_is_a_node(self):
        model = Model()
        for model.node, model.origin in [("a", (0, 0, 0)), ("b", (8, 0, 0))]:
            model.house()
        self.assert_counts(self.objects(model), Building=2, Roof=2, Window=10)

    def test_a_room_holds_its_furniture(self):
        for turn in (0, 25):
            with self.subTest(turn=turn):
                self.assert_counts(self.objects(furnished_room(), turn=turn), Room=1, Floor=1, Table=1, TableTop=1,
                                   Chair=2, Prop=1, Roof=0, Building=0)
        self.assertEqual(self.printed("for r: Room in scene { for c: Chair in r { print(c.is_inside); } }",
                                      "-i", furnished_room().save(self)), ["true", "true"])

    def test_a_cupboard_is_no_building_and_no_wall(self):
        model = furnished_room()
        model.box("white", (3.6, 0, 0.02), (1.2, 2.2, 0.6))
        walls = [item for item in self.objects(model) if item["class"] == "Wall"]
        self.assertEqual(len(walls), sum(item["class"] == "Wall" for item in self.objects(furnished_room())))
        model = Model()
        model.box("white", (0, 0, 0), (1.2, 2.2, 0.6))
        self.assert_counts(self.objects(model), Building=0, Wall=0, Roof=0)

    def test_a_layer_inside_a_wall_is_hidden(self):
        model = house()
        model.node = "inner"
        model.box("brown", (0.1, 0.1, 0.1), (7.8, 5.4, 0.05))
        [layer] = [item for item in self.objects(model) if item["name"] == "inner"]
        self.assertEqual((layer["class"], layer["exposure"]), ("Framing", "hidden"))

    def test_names_of_materials_outrank_shapes_and_give_substances(self):
        objects = self.objects(house(), names={"red": "roofTiles.003", "cream": "Plaster", "dark": "Windows"})
        for kind, evidence in [("Roof", "name"), ("Window", "name"), ("Wall", "shape")]:
            self.assertEqual({item["evidence"] for item in objects if item["class"] == kind}, {evidence})
        self.assertEqual(self.printed("print(len(select w: Wall in scene where w.is_made_of(Plaster)));",
                                      "-i", "scene.obj"), ["4"])

    def test_each_result_has_a_confidence_and_a_reason(self):
        for item in self.objects(furnished_room()):
            if item["class"] != "Object":
                self.assertTrue(0 < item["confidence"] <= 1 and item["reason"], item)

    def test_scale_is_told_from_windows_and_doors(self):
        height = "for b: Building in scene { print(round(b.size.y)); }"
        for scale in (100, 1 / 0.0254, 0.25):
            with self.subTest(scale=scale):
                run = self.pfl("run", self.write("a.pfl", height), "-i", house().save(self, scale=scale))
                self.assertEqual(run.stdout, "9\n")
                self.assertIn("--scale", run.stderr)
        self.assertEqual(self.pfl("run", "a.pfl", "-i", house().save(self, scale=1.5)).stderr, "")
        self.assertEqual(self.printed(height, "-i", house().save(self, scale=100), "--scale", "0.02"), ["17"])

    def test_scale_is_told_from_named_things_but_not_from_a_nameless_block(self):
        model = Model()
        model.node = "SM_Chair_01"
        model.chair(0, 0)
        height = 'print("{scene.size.y:.2f}");'
        self.assertEqual(self.printed(height, "-i", model.save(self, scale=1000)), ["0.91"])
        model = Model()
        model.box("grey", (0, 0, 0), (0.3, 0.2, 0.25))
        self.assertEqual(self.printed(height, "-i", model.save(self)), ["0.20"])

    def test_results_depend_neither_on_threads_nor_on_the_order_of_faces(self):
        def summary(objects):
            return sorted((item["class"], json.dumps(item["bounds"])) for item in objects)

        model = house()
        first = self.objects(model, "--threads", "1")
        self.assertEqual(self.objects(model, "--threads", "2"), first)
        random.Random(1).shuffle(model.faces)
        self.assertEqual(summary(self.objects(model)), summary(first))

    def test_collapsed_and_coincident_faces_do_no_harm(self):
        model = house()
        model.face("cream", (1, 1, 1), (1, 1, 1), (1, 1, 1))
        model.face("dark", (0, 1, 0), (1, 1, 0), (2, 1, 0))
        model.faces += [(node, color, points[::-1]) for node, color, points in model.faces]
        self.assert_counts(self.objects(model), Building=1, Window=5, Roof=1)

    def test_the_parts_of_a_house_do_not_depend_on_its_neighbour(self):
        def walls(model):
            objects = self.objects(model)
            [home] = [item["id"] for item in objects if item["name"] == "House_A"]
            return {item["id"] for item in objects if item["parent"] == home and item["class"] == "Wall"}

        model = Model()
        model.node = "House_A"
        model.house()
        alone = walls(model)
        model.node, model.origin = "House_B", (8, 0, 0)
        model.house()
        self.assertEqual((len(alone), walls(model)), (4, alone))
        self.assert_counts(self.objects(model), Building=2)

    def test_a_house_that_is_named_after_its_balcony_is_still_a_building(self):
        model = house()
        model.faces = [("TwoStorey_Balcony", color, points) for _, color, points in model.faces]
        self.assert_counts(self.objects(model), Building=1, Balcony=0, Window=5)

    def test_siblings_that_are_named_as_pieces_of_one_thing_are_that_thing(self):
        model = Model()
        for x in (0, 2):
            model.node = f"chair_legs_{x}"
            model.legs(x, 0, 0.45, 0.45, 0.42)
            model.node = f"chair_cushion_{x}"
            model.box("red", (x, 0.42, 0), (0.45, 0.1, 0.45))
        self.assert_counts(self.objects(model), Chair=2, Leg=2, Cushion=2)

    def test_plain_cubes_have_the_classes_of_their_names_and_say_nothing_of_scale(self):
        model = Model()
        for x, model.node in enumerate(["SM_Wall_01", "roofTiles.003", "House01Mesh", "settee", "Tree", "Car"]):
            model.box("grey", (x, 0, 0), (1, 1, 1))
        self.assert_counts(self.objects(model), Wall=1, Roof=1, Building=1, Sofa=1, Tree=1, Car=1)
        self.assertEqual(self.printed("print(scene.size);", "-i", "scene.obj"), ["vec3(6, 1, 1)"])

    def test_a_floor_may_run_on_into_a_terrace(self):
        model = Model()
        model.room()
        model.faces = model.faces[6:]
        model.box("brown", (-0.2, -0.1, -0.2), (5.4, 0.1, 4.9))
        model.box("grey", (-0.2, 2.7, -0.2), (5.4, 0.2, 3))
        self.assert_counts(self.objects(model), Floor=1, Room=1, Ceiling=1, Roof=1, Ground=0)

    def test_a_floor_of_loose_tiles_is_one_floor_however_it_is_turned(self):
        model = Model()
        model.room()
        model.faces = model.faces[6:]
        for x, z in ((i / 2, j / 2) for i in range(10) for j in range(8)):
            color = "white" if (x + z) % 1 else "red"
            model.face(color, (x, 0, z), (x, 0, z + 0.5), (x + 0.5, 0, z + 0.5), (x + 0.5, 0, z))
        self.assert_counts(self.objects(model, turn=45), Floor=1, Room=1)
