"""The meshes of a scene in metres, and which of them a run has added or moved."""
import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from placement.triangles import box_of, islands
from scoring.gltf import Floats, Gltf, Integers

# By the hash of a mesh, as most are in every run.
KNOWN_ISLANDS: dict[bytes, list[Integers]] = {}


class Model:
    """A mesh in its own frame."""

    def __init__(self, corners: Floats) -> None:
        self.corners = corners

    @cached_property
    def islands(self) -> list[Integers]:
        key = hashlib.sha1(self.corners.tobytes()).digest()
        if key not in KNOWN_ISLANDS:
            KNOWN_ISLANDS[key] = islands(self.corners)
        return KNOWN_ISLANDS[key]


class Piece:
    """A model as one node shows it."""

    def __init__(self, name: str, model: Model, world: Floats) -> None:
        self.name = name
        self.model = model
        corners = (model.corners.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3]).reshape(-1, 3, 3)
        self.corners: Floats = corners if np.linalg.det(world[:3, :3]) > 0 else corners[:, ::-1]
        self.lows, self.highs = box_of(self.corners)
        self.low: Floats = self.lows.min(axis=0)
        self.high: Floats = self.highs.max(axis=0)

    def within(self, low: Floats, high: Floats) -> Floats:
        """The triangles that may reach into a box."""
        found: Floats = self.corners[((self.lows <= high) & (self.highs >= low)).all(axis=1)]
        return found

    @cached_property
    def island_boxes(self) -> tuple[Floats, Floats]:
        order = np.concatenate(self.model.islands)
        starts = np.cumsum([0] + [len(island) for island in self.model.islands[:-1]])
        return np.minimum.reduceat(self.lows[order], starts), np.maximum.reduceat(self.highs[order], starts)


@dataclass(frozen=True)
class Body:
    """The nodes that were added or moved as one. `kind` is the saved class, and is empty for what was only moved."""
    name: str
    kind: str
    nodes: list[int]


def pieces_of(gltf: Gltf, scale: float) -> dict[int, Piece]:
    models = [Model(np.concatenate([gltf.corners(part) for part in mesh["primitives"]]))
              for mesh in gltf.json.get("meshes", [])]
    to_metres = np.diag([scale, scale, scale, 1])
    nodes = gltf.json["nodes"]
    return {index: Piece(f"{nodes[index].get('name', 'node')} #{index}", models[nodes[index]["mesh"]],
                         to_metres @ world)
            for index, world in gltf.placed_nodes() if "mesh" in nodes[index]}


def changed_bodies(before: Gltf, after: Gltf) -> list[Body]:
    """A run keeps the indices of the nodes that there were, so those with a higher one are new."""
    nodes = after.json["nodes"]
    old_worlds = dict(before.placed_nodes())
    parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
    bodies: dict[object, Body] = {}
    for index, world in after.placed_nodes():
        if "mesh" not in nodes[index] or (index in old_worlds and np.allclose(world, old_worlds[index], 0, 1e-9)):
            continue
        top = index
        while top not in old_worlds and top in parents and parents[top] not in old_worlds:
            top = parents[top]
        saved = nodes[top].get("extras", {}).get("pfl", {})
        is_added = index not in old_worlds and saved.get("derived", False)
        key: object = top
        if index in old_worlds:
            key = tuple(np.round(world @ np.linalg.inv(old_worlds[index]), 5).flat)
        name = f"{'' if is_added else 'moved '}{nodes[top].get('name', 'node')} #{top}"
        bodies.setdefault(key, Body(name, saved.get("class", "") if is_added else "", [])).nodes.append(index)
    return list(bodies.values())
