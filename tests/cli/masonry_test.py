"""Masonry as it is saved, looked at from in front of a wall."""
import numpy as np
from harness import ROOT, ProgramTest
from models import Model
from saved_meshes import face_vectors, saved_meshes

# The front, at z = 0.3, has a window and a doorway with reveals.
WALL = """
import std.masonry;
param which: int = 0;
fn overlapping(face: MasonryFace, unit: vec2) -> [MasonryCell] {
  return rubble_bond(face, unit * 1.3).filter(|cell| cell.key % 3 == 0) + ashlar(face, unit * 2);
}
let wall = scene.add(Wall);
for b in [vec4(0, 0, 0.6, 2.4), vec4(0.6, 0, 0.8, 0.7), vec4(0.6, 1.6, 0.8, 0.8), vec4(1.4, 0, 0.7, 2.4),
          vec4(2.1, 1.8, 0.7, 0.6), vec4(2.8, 0, 0.6, 2.4)] {
  wall.add(Wall, box(b.z, b.w, 0.3).moved(vec3(b.x, b.y, 0)));
}
let styles = [brickwork(), brickwork(flemish_bond), brickwork(english_bond), ashlar_work(), rubble_work(),
              brickwork(overlapping)];
wall.masonry(styles[which]);
"""


def samples(left, right, bottom, top):
    return np.random.default_rng(1).uniform((left, bottom), (right, top), (1500, 2))


def within(points, left, right, bottom, top):
    return ((points > (left, bottom)) & (points < (right, top))).all(axis=1)


def layers(meshes, points, beyond):
    """How many triangles that face +z, and reach beyond that z, lie over each point."""
    count = np.zeros(len(points), int)
    for mesh in meshes:
        corners = mesh.points[mesh.triangles]
        corners = corners[(face_vectors(mesh)[:, 2] > 1e-9) & (corners[:, :, 2].max(axis=1) > beyond)]
        inside = True
        for i in range(3):
            a, b = corners[:, i, None, :2], corners[:, (i + 1) % 3, None, :2]
            inside &= np.cross(b - a, points - a) > 0
        count += inside.sum(axis=0)
    return count


class Laid(ProgramTest):
    def test_stones_cover_the_face_once_and_leave_its_openings_free(self):
        points = samples(0, 3.4, 0, 2.4)
        is_open = within(points, 0.6, 1.4, 0.7, 1.6) | within(points, 2.1, 2.8, 0, 1.8)
        for which in range(6):
            with self.subTest(which):
                self.pfl("run", self.write("wall.pfl", WALL), "--set", f"which={which}", "-o", "wall.glb")
                meshes = [mesh for mesh in saved_meshes(self.read("wall.glb")) if mesh.name != "Wall"]
                self.assertLessEqual({"quoin", "sill", "lintel", "coping", "field"}, {mesh.name for mesh in meshes})
                stones = layers([mesh for mesh in meshes if mesh.name != "mortar"], points, 0.301)
                self.assertEqual(stones.max(), 1)
                self.assertGreater(stones[~is_open].mean(), 0.78)
                self.assertEqual(layers(meshes, points[is_open], -1).max(), 0)
                self.assertEqual(layers([m for m in meshes if m.name == "mortar"], points[~is_open], 0.301).min(), 1)
        first = self.read("wall.glb")
        self.pfl("run", "wall.pfl", "--set", "which=5", "--engine", "interp", "--threads", 3, "-o", "wall.glb")
        self.assertTrue(first == self.read("wall.glb"))

    def test_a_nameless_house_keeps_its_windows_and_its_door(self):
        model = Model()
        model.house()
        model.save(self)
        self.pfl("run", self.write("face.pfl", "import std.masonry; masonry(scene, ashlar_work());"), "-i", "scene.obj",
                 "--scale", 1, "-o", "house.glb")
        stones = [
            mesh for mesh in saved_meshes(self.read("house.glb")) if mesh.name in ("field", "jamb", "quoin", "sill")
        ]
        self.assertGreater(layers(stones, samples(0, 8, 2.7, 3.3), 6).mean(), 0.9)
        for opening in [(1, 2.1, 0.9, 2.3), (3.45, 4.55, 3.5, 4.9), (3.5, 4.5, 0, 2.1)]:
            self.assertEqual(layers(stones, samples(*opening), 6).max(), 0)

    def test_the_example_runs(self):
        self.assertEqual(self.pfl("run", ROOT / "examples/masonry.pfl").stderr, "")
