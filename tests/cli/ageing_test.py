"""`age` and its sub-filters, judged by pictures of what they have saved."""
import json
from collections.abc import Sequence

from level import LevelTest, Node, box, empty
from pictures import Picture, Pixel

SIDE = 96
ALONE = """param name: string = "";
for o: Object in scene where o.has_mesh and o.name != name { o.remove(); }
"""
HUT = """let white = Material(color("#ddd"), name = "stone");
for at in [vec3(0), vec3(0, 0, 1.9)] { scene.add(Wall, box(2, 2, 0.1), at = at, material = white); }
for at in [vec3(0), vec3(1.9, 0, 0)] { scene.add(Wall, box(0.1, 2, 2), at = at, material = white); }
scene.add(Roof, box(2, 0.1, 2), at = vec3(0, 2, 0), material = white);
scene.add(Floor, box(2, 0.02, 2), material = white);
scene.add(Prop, box(0.5, 0.5, 0.5), name = "indoors", at = vec3(0.7, 0.02, 0.7), material = white);
scene.add(Prop, box(0.5, 0.5, 0.5), name = "outdoors", at = vec3(3, 0, 0), material = white);
scene.add(Prop, box(0.5, 0.5, 0.5), name = "glass", at = vec3(4, 0, 0), material = Material(name = "glass"));
scene.add(Bush, box(0.5, 0.5, 0.5), name = "bush", at = vec3(5, 0, 0), material = white);
"""


def wall(name: str, x: float = 0, z: float = 0) -> Node:
    return box(name, x, z, scale=[2, 2, 0.2])


def marks(picture: Sequence[Pixel], plain: Sequence[Pixel]) -> set[int]:
    """The pixels that differ clearly."""
    return {i for i, (a, b) in enumerate(zip(picture, plain)) if max(abs(x - y) for x, y in zip(a, b)) > 24}


def green(picture: Sequence[Pixel]) -> set[int]:
    return {i for i, (r, g, b) in enumerate(picture) if g > r and g > b + 20}


class AgeingTest(LevelTest):
    def apply(self, call: str, *args: str, to: str = "out.glb") -> str:
        self.pfl("apply", "in.gltf", "--scale", "1", "-f", call, "-o", to, *args)
        return to

    def look(self, file: str, name: str) -> list[Pixel]:
        """At one object by itself."""
        self.pfl("run", self.write("alone.pfl", ALONE), "-i", file, "--scale", "1", "--set", f"name={name}",
                 "-o", "look.png", "--size", f"{SIDE}x{SIDE}", "--view", "15,15")
        return Picture(self.read("look.png")).pixels


class Years(AgeingTest):
    def test_zero_changes_nothing(self) -> None:
        self.give(wall("wall"))
        self.pfl("apply", "in.gltf", "--scale", "1", "-o", "copy.glb")
        self.apply("age", "-f", "age(years = 0)", "-f", "moss(amount = 0)", "-f", "rust(amount = 0)")
        self.assertEqual(self.read("out.glb"), self.read("copy.glb"))

    def test_sixty_keep_the_marks_of_thirty(self) -> None:
        self.give(wall("wall"))
        new = self.look("in.gltf", "wall")
        thirty, sixty = (marks(self.look(self.apply(f"age(years = {years})"), "wall"), new) for years in (30, 60))
        self.assertGreater(len(thirty), 50)
        self.assertGreater(len(thirty & sixty), 0.97 * len(thirty))
        self.assertGreater(len(sixty), 1.3 * len(thirty))

    def test_without_them_each_object_has_its_own_age(self) -> None:
        self.give(wall("wall_old"), wall("wall_new", 5))
        self.run_script('for w: Wall in scene where w.name == "wall_old" { w.age = 80; }'
                        'age(scene); assert(scene.age == 0);')
        self.assertEqual(self.changed(), {"wall_old"})
        self.assertNotEqual(self.saved()["wall_old"]["mesh"], self.saved()["wall_new"]["mesh"])

    def test_they_cannot_be_negative(self) -> None:
        self.give(wall("wall"))
        self.assertIn("`years` must be 0 or more", self.run_script("age(scene, -1);", status=1).stderr)


class Marks(AgeingTest):
    def test_two_instances_of_a_mesh_differ(self) -> None:
        self.give(wall("wall_a"), wall("wall_b", z=9))
        self.assertEqual(marks(self.look("in.gltf", "wall_a"), self.look("in.gltf", "wall_b")), set())
        aged = self.apply("age(years = 60)")
        self.assertGreater(len(marks(self.look(aged, "wall_a"), self.look(aged, "wall_b"))), 200)

    def test_they_outlast_a_shuffle_and_the_loss_of_a_neighbour(self) -> None:
        houses = [empty(f"house_{name}", wall(f"wall_{name}", x)) for name, x in (("a", 0), ("b", 20), ("c", 40))]
        self.give(*houses)
        whole = self.apply("age(years = 60)", to="whole.glb")
        self.give(houses[2], houses[0])
        rest = self.apply("age(years = 60)")
        for name in ("wall_a", "wall_c"):
            self.assertEqual(marks(self.look(whole, name), self.look(rest, name)), set())

    def test_they_are_the_same_for_a_wall_by_itself(self) -> None:
        self.give(wall("wall"))
        whole = self.look(self.apply("moss(amount = 0.8)"), "wall")
        self.run_script("for w: Wall in scene { moss(w, amount = 0.8); }")
        self.assertEqual(self.look("out.glb", "wall"), whole)

    def test_they_depend_on_the_seed_but_not_on_threads_or_engine(self) -> None:
        self.give(box("wall", scale=[0.5, 0.4, 0.1]), box("steel_pipe", 0.1, 0.1, scale=[0.1, 0.4, 0.1]))
        first = self.read(self.apply("age(years = 90)", "--threads", "1"))
        self.assertEqual(self.read(self.apply("age(years = 90)", "--threads", "3")), first)
        self.assertEqual(self.read(self.apply("age(years = 90)", "--engine", "interp")), first)
        self.assertNotEqual(self.read(self.apply("age(years = 90)", "--seed", "5")), first)


class Limits(AgeingTest):
    def test_a_locked_wall_stays_while_its_neighbour_gets_double_moss(self) -> None:
        self.give(wall("wall_locked"), wall("wall_open", 2))
        rows = self.write("map.csv", "name,lock,filter,strength\nwall_locked,yes,,\nwall_open,,moss,2\n")
        single, double = (self.look(self.apply(f"moss(amount = {amount})"), "wall_open") for amount in (0.4, 0.8))
        directed = self.look(self.apply("moss(amount = 0.4)", "--map", rows), "wall_open")
        self.assertEqual(self.changed(), {"wall_open"})
        self.assertEqual(marks(directed, double), set())
        self.assertGreater(len(green(directed)), 1.5 * len(green(single)) + 20)

    def test_a_strength_for_moss_holds_within_age(self) -> None:
        self.give(wall("wall"))
        rows = self.write("map.csv", "name,filter,strength\nwall,moss,0\n")
        self.assertGreater(len(green(self.look(self.apply("age(years = 100)"), "wall"))), 50)
        self.assertEqual(green(self.look(self.apply("age(years = 100)", "--map", rows), "wall")), set())

    def test_no_moss_grows_on_glass_on_plants_or_indoors(self) -> None:
        self.pfl("run", self.write("hut.pfl", HUT + "moss(scene, amount = 1);"), "-o", "hut.glb")
        self.assertGreater(len(green(self.look("hut.glb", "outdoors"))), 200)
        for name in ("indoors", "glass", "bush"):
            self.assertEqual(green(self.look("hut.glb", name)), set(), name)

    def test_a_room_without_a_ceiling_only_grows_dingy(self) -> None:
        room = 'scene.add(Room).add(Floor, box(1, 0.1, 1), name = "floor", material = Material(color("#ddd")));'
        self.pfl("run", self.write("new.pfl", room), "-o", "new.glb")
        self.pfl("apply", "new.glb", "-f", "age(years = 100)", "-o", "old.glb")
        old = self.look("old.glb", "floor")
        self.assertGreater(len(marks(old, self.look("new.glb", "floor"))), 200)
        self.assertEqual(green(old), set())

    def test_colliders_names_and_hierarchy_stay(self) -> None:
        self.give(empty("house", wall("wall"), wall("wall-colonly")), box("tree", 5))
        self.apply("age(years = 60)")
        self.assertEqual(self.changed() - {"house"}, {"wall"})
        for before in json.loads(self.read("in.gltf"))["nodes"]:
            after = self.saved()[before["name"]]
            for member in ("children", "translation", "scale"):
                self.assertEqual(after.get(member), before.get(member))
