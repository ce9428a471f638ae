#!/usr/bin/python3
"""Plants faults in small scenes, and checks that check_placement.py finds them and nothing else."""
import json
import tempfile
import unittest
from pathlib import Path

import numpy as np

from check_placement import judge_change
from scoring.gltf import Floats, Gltf, Json

Point = tuple[float, float, float]
# The quads of a box, of corners whose bits are x, y and z. The first is its bottom.
QUADS = [(0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6), (0, 4, 6, 2), (1, 3, 7, 5)]


def box(low: Point, size: Point) -> Floats:
    points = np.array([[bits >> axis & 1 for axis in range(3)] for bits in range(8)], np.float64) * size + low
    corners: Floats = points[[[quad[0], quad[k], quad[k + 1]] for quad in QUADS for k in (1, 2)]]
    return corners


def can(x: float, y: float, z: float) -> Floats:
    return box((x - 0.03, y, z - 0.03), (0.06, 0.12, 0.06))


FLOOR = box((-5, -0.1, -5), (10, 0.1, 10))
TABLE = box((0, 0.7, 0), (1, 0.05, 1))
ROOM = box((-5, 0, -5), (10, 3, 10))[:, ::-1]


def write_scene(path: Path, nodes: list[tuple[Floats, Json]], scale: float) -> Gltf:
    meshes = [(corners / scale).astype("<f4") for corners, _ in nodes]
    path.with_suffix(".bin").write_bytes(b"".join(mesh.tobytes() for mesh in meshes))
    path.write_text(json.dumps({
        "asset": {"extras": {"pfl": {"scale": scale}}},
        "buffers": [{"uri": path.with_suffix(".bin").name}],
        "bufferViews": [{"buffer": 0, "byteOffset": sum(mesh.nbytes for mesh in meshes[:i])}
                        for i in range(len(meshes))],
        "accessors": [{"bufferView": i, "componentType": 5126, "type": "VEC3", "count": 3 * len(mesh)}
                      for i, mesh in enumerate(meshes)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}}]} for i in range(len(meshes))],
        "nodes": [{"mesh": i, **node} for i, (_, node) in enumerate(nodes)],
        "scenes": [{"nodes": list(range(len(nodes)))}]}))
    return Gltf(path)


def findings(old: list[Floats], new: list[Floats], kind: str = "Can", move: Point = (0, 0, 0), scale: float = 1) -> str:
    """The faults of the new meshes, and of the last old one if it is moved."""
    before: list[tuple[Floats, Json]] = [(corners, {}) for corners in old]
    added = {"extras": {"pfl": {"class": f"std.{kind}", "derived": True}}}
    after = before[:-1] + [(old[-1], {"translation": move})] + [(corners, added) for corners in new]
    with tempfile.TemporaryDirectory() as folder:
        count, found = judge_change(write_scene(Path(folder, "before.gltf"), before, scale),
                                    write_scene(Path(folder, "after.gltf"), after, scale))
    assert count == len(new) + any(move)
    return "\n".join(found)


class PlantedFaults(unittest.TestCase):
    def test_a_centimetre_is_the_limit_in_any_units(self) -> None:
        for scale in (1, 0.01, 25):
            for height in (0, 0.009, -0.009):
                self.assertEqual(findings([TABLE], [can(0.5, 0.75 + height, 0.5)], scale=scale), "")
            self.assertIn("floats", findings([TABLE], [can(0.5, 0.762, 0.5)], scale=scale))
            self.assertIn("cuts more than", findings([TABLE], [can(0.5, 0.738, 0.5)], scale=scale))

    def test_overhang(self) -> None:
        self.assertEqual(findings([TABLE], [can(0.99, 0.75, 0.5)]), "")
        self.assertIn("falls", findings([TABLE], [can(1.02, 0.75, 0.5)]))

    def test_a_plank_rests_on_slats_that_none_of_its_corners_touch(self) -> None:
        slats = [box((x, 0, -1), (0.05, 0.4, 2)) for x in (0.2, 0.7)]
        plank = box((0, 0.4, 0), (1, 0.03, 0.1))
        self.assertEqual(findings(slats, [plank]), "")
        self.assertIn("falls", findings(slats[:1], [plank]))

    def test_a_sheet_through_it(self) -> None:
        sheet = box((0, 0, -1), (1, 2, 2))[8:10]
        self.assertIn("cuts more than", findings([FLOOR, sheet], [can(0.01, 0, 0)]))
        self.assertEqual(findings([FLOOR, sheet], [can(0.025, 0, 0)]), "")

    def test_new_ones_in_each_other(self) -> None:
        self.assertIn("intersects", findings([FLOOR], [can(0, 0, 0), can(0.03, 0.001, 0.01)]))
        self.assertIn("intersects", findings([FLOOR], [can(0, 0, 0), can(0, 0, 0)]))
        self.assertEqual(findings([FLOOR], [can(0, 0, 0), can(0.06, 0, 0), can(0, 0.12, 0)]), "")

    def test_wholly_inside_a_closed_or_an_open_solid(self) -> None:
        crate = box((-0.3, 0, -0.3), (0.6, 0.6, 0.6))
        for solid in (crate, crate[2:]):
            self.assertIn("is inside", findings([FLOOR, solid], [can(0, 0.001, 0)]))
            self.assertIn("is inside", findings([np.concatenate([ROOM, solid])], [can(0, 0.001, 0)]))
        self.assertIn("encloses", findings([FLOOR, can(0, 0.1, 0)], [crate]))

    def test_a_room_and_a_basin_are_no_solids(self) -> None:
        counter, basin = box((-1, 0, -1), (2, 1, 2)), box((-0.3, 0.7, -0.3), (0.6, 0.3, 0.6))[:, ::-1]
        sink = np.concatenate([counter[:2], counter[4:], basin[:2], basin[4:]])
        self.assertEqual(findings([ROOM, sink], [can(3, 0, 3), can(0, 0.7, 0)]), "")

    def test_only_some_things_hang(self) -> None:
        self.assertEqual(findings([ROOM], [can(0, 2.875, 0)], "Balloon"), "")
        self.assertIn("floats", findings([ROOM], [can(0, 2.86, 0)], "Balloon"))
        self.assertIn("floats", findings([ROOM], [can(0, 2.875, 0)]))

    def test_flakes_beyond_the_table(self) -> None:
        flakes = [box((x, 0.75, 0.5), (0.01, 0.001, 0.01)) for x in (0.5, 0.6, 0.7, 0.8, 1.1)]
        self.assertEqual(findings([TABLE], [np.concatenate(flakes[:4])]), "")
        self.assertIn("1 of its 5 flakes", findings([TABLE], [np.concatenate(flakes)]))

    def test_a_moved_chair_answers_only_for_new_faults(self) -> None:
        chair, hovering = (box((1.2, y, 0.3), (0.4, 0.9, 0.4)) for y in (0, 0.03))
        self.assertEqual(findings([FLOOR, TABLE, chair], [], move=(0.2, 0, 0)), "")
        self.assertIn("cuts more than", findings([FLOOR, TABLE, chair], [], move=(-0.3, 0, 0)))
        self.assertIn("floats", findings([FLOOR, TABLE, chair], [], move=(0, 0.02, 0)))
        self.assertEqual(findings([FLOOR, TABLE, hovering], [], move=(0.2, 0, 0)), "")


if __name__ == "__main__":
    unittest.main()
