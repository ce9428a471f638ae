"""Reads the triangles of a .glb whose nodes are at most translated, with no help from the program."""
import json
import struct
from collections import namedtuple

import numpy as np

SavedMesh = namedtuple("SavedMesh", "name points normals triangles")
COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}


def saved_meshes(data):
    length = struct.unpack_from("<I", data, 12)[0]
    file, binary = json.loads(data[20:20 + length]), data[28 + length:]

    def triples(index):
        accessor = file["accessors"][index]
        view = file["bufferViews"][accessor["bufferView"]]
        count = accessor["count"] * (1 if accessor["type"] == "SCALAR" else 3)
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(binary, COMPONENTS[accessor["componentType"]], count, start).reshape(-1, 3)

    parents = {child: index for index, node in enumerate(file["nodes"]) for child in node.get("children", [])}

    def place(index):
        own = np.array(file["nodes"][index].get("translation", [0, 0, 0]), float)
        return own + place(parents[index]) if index in parents else own

    return [SavedMesh(node["name"], triples(part["attributes"]["POSITION"]) + place(index),
                      triples(part["attributes"]["NORMAL"]) if "NORMAL" in part["attributes"] else None,
                      triples(part["indices"]).astype(np.int64))
            for index, node in enumerate(file["nodes"]) if "mesh" in node
            for part in file["meshes"][node["mesh"]]["primitives"]]


def face_vectors(mesh):
    """Each triangle's normal times its area."""
    a, b, c = mesh.points[mesh.triangles.T]
    return np.cross(b - a, c - a) / 2
