#!/usr/bin/env python3
"""addon_test.py PFL: installs the add-on in a headless Blender with settings of its own, and uses it."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import bpy
except ImportError:
    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "tmp").mkdir()
        environment = {**os.environ, "HOME": home, "XDG_CONFIG_HOME": home, "TMPDIR": f"{home}/tmp",
                       "PFL": os.path.abspath(sys.argv[1]), "PATH": os.defpath}
        command = [shutil.which("blender"), "--background", "--factory-startup", "-noaudio", "--python-exit-code", "1"]
        done = subprocess.run([*command, "--python", __file__], env=environment, stdout=subprocess.DEVNULL)
    sys.exit(done.returncode)

ROOT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ["HOME"])
LIBRARY = """
pub filter lift(target: Object, by: float = 1) { for o in target.children { o.translate(vec3(0, by, 0)); } }
pub filter shake(target: Object) { for o in target.children { o.translate(vec3(rand(), 0, 0)); } }
pub filter say(target: Object, text: string) { print("{text} {target.size.y}"); }
pub class Keg : Barrel { litres: int = 0; twin: Object? = none; }
pub filter mark(target: Object) {
  target.children[0].set_class(Keg);
  for k: Keg in target { k.litres = 50; k.twin = k; }
}
pub filter list(target: Object) { for k: Keg in target { print("{k.litres} {k.twin}"); } }
pub filter redden(target: Object) { target.paint(|p| Paint(color(p.position.y / 4, 0, 0)), density = 8); }
"""


def add_cube(name, location):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    bpy.context.object.name = name
    return bpy.context.object


def select(*names):
    for one in bpy.context.view_layer.objects:
        one.select_set(one.name in names)


def state():
    objects = {one.name: (one.matrix_world.copy(), one.visible_get(), one.hide_render, one.select_get())
               for one in bpy.data.objects}
    return objects, [kind.keys() for kind in (bpy.data.meshes, bpy.data.materials, bpy.data.collections)]


class AddOn(unittest.TestCase):
    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.preferences = bpy.context.preferences.addons["pfl_blender"].preferences
        self.preferences.program = os.environ["PFL"]
        table, cup = add_cube("table", (2, 0, 0)), add_cube("cup", (0, 0, 1))
        cup.parent = table
        add_cube("bystander", (9, 0, 0))
        select("table")
        folder = HOME / "my wörk; $HOME"
        folder.mkdir(exist_ok=True)
        (folder / "my filters.pfl").write_text(LIBRARY)
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "room.blend"))
        bpy.ops.pfl.edit_list(which="uses")
        bpy.context.scene.pfl_settings.uses[0].text = "//my filters.pfl"

    def tearDown(self):
        self.assertEqual(list((HOME / "tmp").glob("pfl-*")), [])

    def apply(self, *calls):
        bpy.context.scene.pfl_settings.calls.clear()
        for call in calls:
            bpy.context.scene.pfl_settings.calls.add().text = call
        self.assertEqual(bpy.ops.pfl.apply("EXEC_DEFAULT", True), {"FINISHED"})
        bpy.context.view_layer.update()
        return {one.name.split(".")[0]: one for one in bpy.context.selected_objects}

    def assert_fails(self, message, *calls):
        before = state()
        with self.assertRaises(RuntimeError):
            self.apply(*calls)
        self.assertIn(message, bpy.context.window_manager.pfl_messages)
        self.assertEqual(state(), before)

    def test_the_selection_and_its_children_are_filtered_in_a_copy(self):
        made = self.apply("lift(by = 3)", "lift")
        self.assertEqual({name: tuple(one.matrix_world.translation) for name, one in made.items()},
                         {"table": (2, 0, 4), "cup": (2, 0, 5)})
        self.assertEqual(set(bpy.data.collections["PFL"].objects), set(made.values()))
        self.assertEqual([(one.visible_get(), one.hide_render) for one in map(bpy.data.objects.get, made)],
                         [(False, True)] * 2)
        self.assertEqual(tuple(bpy.data.objects["table"].location), (2, 0, 0))
        self.assertTrue(bpy.data.objects["bystander"].visible_get())

    def test_a_child_keeps_its_place_and_the_shape_that_its_modifiers_give(self):
        bpy.data.objects["cup"].modifiers.new("row", "ARRAY").count = 3
        bpy.context.scene.pfl_settings.hides_originals = False
        select("cup")
        [cup] = self.apply("lift").values()
        self.assertEqual((tuple(cup.matrix_world.translation), cup.dimensions.x), ((2, 0, 2), 3))
        self.assertTrue(bpy.data.objects["cup"].visible_get())

    def test_lights_are_left_alone(self):
        bpy.ops.object.light_add(type="AREA")
        light = bpy.context.object
        self.assert_fails("the selection has no mesh", "lift")
        select("table", light.name)
        self.assertEqual(set(self.apply("lift")), {"table", "cup"})
        self.assertTrue(light.visible_get() and not light.hide_render)

    def test_one_undo_takes_it_back(self):
        bpy.ops.ed.undo_push()
        before = state()
        self.apply("lift")
        self.assertNotEqual(state(), before)
        bpy.ops.ed.undo()
        self.assertEqual(state(), before)

    def test_the_seed_chooses_the_draws(self):
        places = []
        bpy.context.scene.pfl_settings.hides_originals = False
        for seed in (1, -2, 1):
            select("table")
            bpy.context.scene.pfl_settings.seed = seed
            places.append(self.apply("shake")["table"].location.x)
        self.assertEqual(places[0], places[2])
        self.assertNotEqual(places[0], places[1])

    def test_paint_arrives_as_packed_images(self):
        nodes = self.apply("redden")["cup"].active_material.node_tree.nodes
        images = [node.image for node in nodes if node.type == "TEX_IMAGE"]
        self.assertTrue(images and all(image.packed_file and image.size[0] > 0 for image in images))

    def test_classes_and_attributes_last_to_the_next_run_but_links_do_not(self):
        self.apply("mark")
        self.apply("list")
        self.assertEqual(bpy.context.window_manager.pfl_messages, "50 none")

    def test_the_scene_keeps_its_own_properties(self):
        bpy.context.scene["favourite"] = bpy.data.objects["bystander"]
        self.apply("lift")
        self.assertEqual(bpy.context.scene["favourite"], bpy.data.objects["bystander"])

    def test_text_stays_text_and_units_are_metres(self):
        bpy.context.scene.unit_settings.scale_length = 0.5
        self.apply('say("$(touch x) `é` 100%s \'; -o")')
        self.assertEqual(bpy.context.window_manager.pfl_messages, "$(touch x) `é` 100%s '; -o 1")

    def test_a_failure_is_worded_by_pfl_and_changes_nothing(self):
        self.assert_fails("did you mean `lift`?", "lfit")
        self.assert_fails("error: ", "--help")
        self.assert_fails("add a filter first", " ")
        bpy.context.scene.pfl_settings.uses[0].text = "//gone.pfl"
        self.assert_fails("gone.pfl", "lift")
        self.preferences.program = str(HOME / "nothing")
        self.assert_fails("set its path in the add-on's preferences", "lift")

    def test_a_program_that_dies_or_writes_junk_changes_nothing(self):
        fake = HOME / "fake"
        self.preferences.program = str(fake)
        # The last gives the child points that are not there, so that the import fails half way.
        tearing = """LC_ALL=C sed -E 's/("POSITION" *: *)0/\\19/' "$2" > "${3#--output=}" """
        for script, message in (("kill -9 $$", "status -9"), ('echo junk > "${3#--output=}"', "not a .glb"),
                                (tearing, "IndexError")):
            fake.write_text(f"#!/bin/sh\n{script}\n")
            fake.chmod(0o700)
            self.assert_fails(message, "lift")

    def test_it_needs_a_selection_in_object_mode(self):
        self.assertTrue(bpy.ops.pfl.apply.poll())
        bpy.ops.object.mode_set(mode="EDIT")
        self.assertFalse(bpy.ops.pfl.apply.poll())
        bpy.ops.object.mode_set(mode="OBJECT")
        select()
        self.assertFalse(bpy.ops.pfl.apply.poll())


bpy.ops.preferences.addon_install(filepath=str(ROOT / "examples/blender/pfl_blender.py"))
bpy.ops.preferences.addon_enable(module="pfl_blender")
passed = unittest.main(argv=["addon_test"], exit=False).result.wasSuccessful()
bpy.ops.preferences.addon_disable(module="pfl_blender")
assert passed and not hasattr(bpy.types.Scene, "pfl_settings")
