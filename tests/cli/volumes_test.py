"""Volumes, planets and clouds, as they are saved."""
import math

import numpy as np
from harness import ROOT, ProgramTest
from saved_meshes import face_vectors, saved_meshes

FIELDS = """
import std.noise;
import std.volumes;
fn add(name: string, cell: float, field: fn(vec3) -> float) {
  scene.add(Rock, isosurface(Bounds(vec3(-2), vec3(2)), cell, field), name = name);
}
add("ball", 0.1, |p| sphere_distance(p, 1.5));
add("ring", 0.1, |p| torus_distance(p, 1.2, 0.4));
add("full", 1, |_| -1);
add("half", 0.5, |p| p.y);
add("white", 0.2, |p| white(p * 100));
add("drawn", 0.2, |_| rand(-1, 1));
add("zeros", 0.25, |p| round(1.4 * white(p * 100)));
add("chequers", 0.5, |p| (round(2 * p.x) + round(2 * p.y) + round(2 * p.z)) % 2 - 0.5);
add("extremes", 0.25, |p| if white(p * 100) > 0 { 1e300 * (1e300 + p.x) } else { -1e-40 });
"""


def volume(mesh):
    return (face_vectors(mesh) * mesh.points[mesh.triangles[:, 0]]).sum() / 3


def handles(mesh):
    return 1 - (len(mesh.points) - len(mesh.triangles) / 2) / 2


class Closed(ProgramTest):
    def meshes(self, script, *args):
        self.assertEqual(self.pfl("run", script, "-o", "out.glb", *args).stderr, "")
        return saved_meshes(self.read("out.glb"))

    def assert_closed(self, mesh):
        count = len(mesh.points)
        self.assertEqual(len(np.unique(mesh.points, axis=0)), count, "vertices coincide")
        starts, ends, thirds = (np.roll(mesh.triangles, -i, axis=1).ravel() for i in range(3))
        edges = starts * count + ends
        order = np.argsort(edges)
        self.assertTrue((np.diff(edges[order]) > 0).all(), "an edge runs the same way in two triangles")
        self.assertTrue((edges[order] == np.sort(ends * count + starts)).all(), "an edge has one triangle")
        # Stepping from triangle to triangle round a vertex must reach all that it has.
        step, fan = order[np.searchsorted(edges[order], starts * count + thirds)], np.arange(len(edges))
        for _ in range(6):
            fan, step = np.minimum(fan, fan[step]), step[step]
        self.assertEqual(len(np.unique(fan)), count, "sheets touch at a vertex")
        self.assertGreater(np.linalg.norm(face_vectors(mesh), axis=1).min(), 0)
        self.assertGreater(volume(mesh), 0)
        np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-5)

    def test_any_function_gives_a_closed_manifold(self):
        meshes = {mesh.name: mesh for mesh in self.meshes(self.write("fields.pfl", FIELDS))}
        self.assertEqual(len(meshes), 9)
        for name, mesh in meshes.items():
            with self.subTest(name):
                self.assert_closed(mesh)
                self.assertLessEqual(abs(mesh.points).max(), 2)
        for name, wanted in {"ball": 4.5 * math.pi, "ring": 0.384 * math.pi ** 2, "full": 64, "half": 32}.items():
            self.assertAlmostEqual(volume(meshes[name]) / wanted, 1, delta=0.015)
        self.assertEqual([handles(meshes[name]) for name in ("ball", "ring")], [0, 1])
        np.testing.assert_allclose(meshes["ball"].normals, meshes["ball"].points / 1.5, atol=0.005)

        first = self.read("out.glb")
        self.meshes("fields.pfl", "--engine", "interp", "--threads", 3)
        self.assertTrue(first == self.read("out.glb"))

    def test_the_caves_are_closed_and_have_tunnels(self):
        (crag,) = self.meshes(ROOT / "examples/caves.pfl", "--set", "cell=0.8")
        self.assert_closed(crag)
        self.assertGreater(handles(crag), 1)

    def test_planets_are_closed_and_even(self):
        meshes = self.meshes(ROOT / "examples/planet.pfl", "--set", "divisions=16")
        self.assertEqual([mesh.name for mesh in meshes], ["Ground", "sea", "Cloud", "Ground"])
        for mesh in meshes:
            self.assert_closed(mesh)
            self.assertEqual(handles(mesh), 0)
        land, sea = meshes[:2]
        areas = np.linalg.norm(face_vectors(sea), axis=1)
        self.assertLess(areas.max() / areas.min(), 1.25)
        radii = np.linalg.norm(land.points, axis=1)
        self.assertAlmostEqual((radii < 10).mean(), 0.58, delta=0.06)
        self.assertGreater(radii[abs(land.points[:, 1]) > 0.99 * radii].min(), 10, "the poles have no ice")
