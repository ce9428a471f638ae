"""Small glTF levels made of boxes, and a look at what a run has done to one."""
import itertools
import json
import struct
from typing import Any, Optional, Sequence

from harness import ProgramTest
from pictures import data_uri

Node = dict[str, Any]
FACES = (0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3)
MATERIALS = ("plain", "lambert5")


def box(name: str, x: float = 0, z: float = 0, material: str = "plain", **more: Any) -> Node:
    """A cube of one unit."""
    return {"name": name, "mesh": MATERIALS.index(material), "translation": [x, 0, z], **more}


def empty(name: str, *children: Node, **more: Any) -> Node:
    return {"name": name, **({"children": list(children)} if children else {}), **more}


def level(*tops: Node) -> str:
    nodes: list[Node] = []

    def add(node: Node) -> int:
        children = {"children": [add(child) for child in node["children"]]} if "children" in node else {}
        nodes.append({**node, **children})
        return len(nodes) - 1

    roots = [add(top) for top in tops]
    data = struct.pack("<24f36H", *itertools.chain(*itertools.product((0, 1), repeat=3)), *FACES)
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": roots}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": index}]}
                   for index in range(len(MATERIALS))],
        "materials": [{"name": name, "pbrMetallicRoughness": {"roughnessFactor": 0.5}} for name in MATERIALS],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3",
                       "min": [0, 0, 0], "max": [1, 1, 1]},
                      {"bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 72}],
        "buffers": [{"byteLength": len(data), "uri": data_uri(data)}],
    })


class LevelTest(ProgramTest):
    """Works on `in.gltf`, and saves `out.glb`."""

    def give(self, *tops: Node) -> None:
        self.write("in.gltf", level(*tops))

    def run_script(self, script: str, *args: str, status: int = 0) -> Any:
        return self.pfl("run", self.write("script.pfl", script), "-i", "in.gltf", "--scale", "1", "-o", "out.glb",
                        *args, status=status)

    def inspect(self, *args: str) -> dict[str, Node]:
        """The file's own objects, by name."""
        report = json.loads(self.pfl("inspect", "in.gltf", "--scale", "1", "--json", *args).stdout)
        return {one["name"]: one for one in report["objects"] if one["kind"] == "node"}

    def saved(self) -> dict[str, Node]:
        """The nodes that are still in the scene, by name."""
        file = self.glb_json("out.glb")
        found = list(file["scenes"][0].get("nodes", []))
        for index in found:
            found += file["nodes"][index].get("children", [])
        return {file["nodes"][index].get("name", ""): file["nodes"][index] for index in found}

    def changed(self) -> set[str]:
        """The names of the input's nodes that are gone, or differ in any way."""
        saved = self.saved()
        return {node["name"] for node in json.loads(self.read("in.gltf"))["nodes"] if saved.get(node["name"]) != node}

    def assert_at(self, name: str, point: Sequence[float], message: Optional[str] = None) -> None:
        for found, wanted in zip(self.saved()[name].get("translation", (0, 0, 0)), point):
            self.assertAlmostEqual(found, wanted, places=5, msg=message or name)
