#!/usr/bin/env python3
"""motion_test.py PFL: saves animations, and plays them in a headless Blender."""
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import bpy
except ImportError:
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "HOME": home, "XDG_CONFIG_HOME": home, "TMPDIR": home,
                       "PFL": os.path.abspath(sys.argv[1]), "PATH": os.defpath}
        command = [shutil.which("blender"), "--background", "--factory-startup", "-noaudio", "--python-exit-code", "1"]
        done = subprocess.run([*command, "--python", os.path.abspath(__file__)], env=environment, cwd=home,
                              stdout=subprocess.DEVNULL)
    sys.exit(done.returncode)

import numpy

numpy.bool = bool  # Blender 3.4's importer predates numpy 1.24.


def save(script, *options, name="out.glb"):
    Path("script.pfl").write_text("import std.motion;\n" + script)
    subprocess.run([os.environ["PFL"], "run", "script.pfl", "-o", name, *options], check=True)


def load(name="out.glb"):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=name)
    # The importer starts only the first of several animations.
    for holder in (*bpy.data.objects, *bpy.data.shape_keys):
        if (data := holder.animation_data) and not data.action:
            data.action = data.nla_tracks[0].strips[0].action


def objects_at(seconds, name):
    """The vertices of each mesh whose name starts so, in glTF's axes."""
    frame = seconds * bpy.context.scene.render.fps
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [
        each.evaluated_get(graph) for each in bpy.data.objects if each.type == "MESH" and each.name.startswith(name)
    ]
    return [numpy.array([each.matrix_world @ vertex.co for vertex in each.data.vertices])[:, (0, 2, 1)] * (1, 1, -1)
            for each in shown]


def at(seconds, name=""):
    return numpy.concatenate(objects_at(seconds, name))


def untag(name):
    """Makes the file look like another program's."""
    data = Path(name).read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    root = json.loads(data[20:end])
    for holder in (root["asset"], *root["nodes"], *root.get("animations", [])):
        holder.pop("extras", None)
    text = json.dumps(root).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + data[end:]
    Path(name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


class Playing(unittest.TestCase):
    def assert_near(self, got, wanted):
        numpy.testing.assert_allclose(got, wanted, atol=2e-3)

    def assert_box(self, points, low, high):
        self.assert_near((points.min(0), points.max(0)), (low, high))

    def assert_bends_from_the_root(self, name, height):
        frames = numpy.array([at(seconds, name) for seconds in numpy.arange(0, 12, 0.5)])
        travel = numpy.linalg.norm(frames.max(0) - frames.min(0), axis=1)
        level = frames[0][:, 1] / height
        self.assertLess(travel[level < 0.01].max(), 0.001 * height)
        self.assertGreater(travel[level > 0.8].mean(), 0.03 * height)
        self.assertGreater(travel[level > 0.8].mean(), 2 * travel[(level > 0.1) & (level < 0.5)].mean())
        self.assert_near(at(12, name), frames[0])
        self.assertLess(abs(at(11.97, name) - frames[0]).max(), 0.02 * height)

    def test_wind_bends_a_generated_tree_that_is_painted_afterwards(self):
        save(
            """import std.plants;
                let tree = scene.spawn(Birch(4, detail = 0.1));
                wind(scene, 1);
                for trunk: Trunk in tree { trunk.paint(|p| Paint(color(p.position.y / 4, 0, 0)), density = 4); }""",
            "--prune")
        load()
        self.assert_bends_from_the_root("Trunk", 4)

    def test_wind_bends_the_tree_of_an_untagged_file_in_centimetres(self):
        save("""let outline = [vec2(20, 0), vec2(20, 200), vec2(150, 210), vec2(120, 450), vec2(0, 600)];
                scene.add(Prop, lathe(outline, 6), name = "oak_tree").rotate(vec3(0, 70, 0));
                scene.add(Prop, box(100, 100, 100), name = "crate", at = vec3(400, 0, 0));
                freeze(scene);""", name="in.glb")
        untag("in.glb")
        save("wind(scene, 1);", "-i", "in.glb", "--scale", "0.01")
        load()
        self.assert_bends_from_the_root("oak_tree", 600)
        self.assert_near(at(3, "crate"), at(0, "crate"))

    def test_a_plant_grows_branch_after_branch(self):
        save("""lsystem Fork() { steps 0; width 0.02; axiom F [+(90) F] F [-(90) F]; }
                scene.spawn(Fork());
                grow(scene, 6);""")
        load()
        self.assert_box(at(0), (0, 0, 0), (0, 0, 0))
        # How far it reaches to the left, up and to the right. The front takes 5 s for the longest way of 3 m.
        for seconds, reach in (1.25, (0, 0.75, 0)), (2.5, (0.5, 1.5, 0)), (4.17, (1, 2, 0.5)), (6, (1, 2, 1)):
            points = at(seconds)
            numpy.testing.assert_allclose((-points[:, 0].min(), points[:, 1].max(), points[:, 0].max()), reach,
                                          atol=0.08)

    def test_flakes_fall_and_stop_at_the_roof_and_the_ground(self):
        save("""scene.add(Ground, rect(8, 8));
                scene.add(Building, box(4, 3, 8));
                snowfall(scene, 1, flakes = 30, drift = vec2(0), size = 0.02);""")
        load()
        flakes = numpy.array([objects_at(seconds, "Snowflake") for seconds in numpy.arange(0, 12.01, 0.125)])
        places, is_seen = flakes.mean(2), numpy.ptp(flakes, axis=2).max(2) > 1e-4
        x, y, z = places[is_seen].T
        self.assertFalse(((x > 0.05) & (x < 3.95) & (z > 0.05) & (z < 7.95) & (y < 2.95)).any())
        self.assertGreater(y.min(), -0.03)
        self.assertTrue((abs(y - 3) < 0.01).sum() > 30 and (abs(y) < 0.02).sum() > 30)
        rises = numpy.diff(places[:, :, 1], axis=0)[is_seen[1:] & is_seen[:-1]]
        self.assertTrue(rises.max() < 0.01 and rises.mean() < -0.03)
        self.assert_near(flakes[-1], flakes[0])

    def test_motion_adds_to_the_inputs_own_and_follows_the_moves_of_a_later_run(self):
        save("""let lift = scene.add(Prop, box(1, 1, 1), name = "lift");
                lift.animate(|t| Pose(vec3(0, t, 0)), 2, repeat = false);""", name="in.glb")
        untag("in.glb")
        save(
            """let lift = scene.children[0];
                lift.animate(|t| Pose(vec3(0, 0, t), vec3(0, 45 * t, 0)), 2, pivot = vec3(2, 0, 0), repeat = false);
                lift.bend(|p| vec3(0, p.y, 0), |t| t / 2, 2, repeat = false);""", "-i", "in.glb", "--scale", "2",
            name="a.glb")
        load("a.glb")
        self.assert_box(at(0), (0, 0, 0), (1, 1, 1))
        self.assert_box(at(2), (1, 2, 1), (2, 4, 2))
        save(
            """scene.children[0].translate(vec3(20, 0, 0));
                scene.bend(|p| vec3(0, p.y, 0), |t| -t / 4, 2, repeat = false);""", "-i", "a.glb", "--scale", "2",
            "--prune")
        load()
        self.assert_box(at(2), (11, 2, 1), (12, 3.5, 2))

    def test_the_inputs_own_morphs_still_play_on_a_mesh_that_bends(self):
        save("scene.add(Prop, box(1, 1, 1)).bend(|p| vec3(p.x, 0, 0), |t| t, 2, repeat = false);", name="in.glb")
        untag("in.glb")
        save("scene.bend(|p| vec3(0, p.y, 0), |t| t, 2, repeat = false);", "-i", "in.glb")
        load()
        self.assert_box(at(2), (0, 0, 0), (3, 1, 1))


assert unittest.main(argv=["motion_test"], exit=False).result.wasSuccessful()
