"""Runs the program, named by $PFL, in a scratch folder. Its code cache is $PFL_TEST_CACHE, or else in that folder."""
import json
import os
import resource
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from pictures import data_uri

PFL = os.path.abspath(os.environ["PFL"])
ROOT = Path(__file__).resolve().parents[2]


def gltf_with(nodes):
    """A file of top-level nodes that all show one triangle."""
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": [{"name": name, "mesh": 0, "translation": [x, 0, 0]} for name, x in nodes],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [0, 0, 0], "max": [1, 0, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": data_uri(struct.pack("<9f", 0, 0, 0, 0, 0, 1, 1, 0, 0))}],
    })


def size_limit(size):
    """As the `preexec_fn` of a run, it stands for a disk that takes no larger file."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class ProgramTest(unittest.TestCase):
    starts_with_empty_cache = False

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder, self.cache = Path(scratch.name) / "work", Path(scratch.name) / "cache"
        self.folder.mkdir()
        shared = None if self.starts_with_empty_cache else os.environ.get("PFL_TEST_CACHE")
        environment = {**os.environ, "PFL_CACHE": shared or str(self.cache)}
        self.launch = {"cwd": self.folder, "env": environment, "encoding": "utf-8"}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self, folder):
        """The bytes of each file below it, by its path from there."""
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def glb_json(self, name):
        data = self.read(name)
        return json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])

    def glb_scene(self, name):
        """All of the file but its list of the runs that made it."""
        data, root = self.read(name), self.glb_json(name)
        tags = root["asset"].pop("extras", {}).get("pfl", {})
        tags.pop("made", None)
        return root, {"version": 1, **tags}, data[20 + struct.unpack_from("<I", data, 12)[0]:]

    def pfl(self, *args, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        run = subprocess.run([PFL, *map(str, args)], stderr=subprocess.PIPE, timeout=120, **self.launch, **options)
        self.assertEqual(run.returncode, status, run.stderr or run.stdout)
        return run

    def printed(self, script, *args):
        return self.pfl("run", self.write("script.pfl", script), *args).stdout.splitlines()

    def printed_without_warnings(self, script, *args):
        run = self.pfl("run", self.write("script.pfl", script), *args)
        self.assertEqual(run.stderr, "")
        return run.stdout.splitlines()

    def applied(self, *args):
        """The bytes that `pfl apply` makes of `in.glb`. It leaves them as `out.glb`."""
        self.pfl("apply", "in.glb", "-o", "out.glb", *args)
        return self.read("out.glb")
