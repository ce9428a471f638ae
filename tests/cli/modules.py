"""Builds modules with the program, and reads and writes them by the format in docs/modules.md alone."""
import json
import struct
import zlib

from harness import ProgramTest
from pictures import png

MAGIC = b"\x89PFLM\r\n\x1a"
RED, GREEN, BLUE = (png([[pixel] * 2] * 2) for pixel in [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)])


def sealed(manifest, content, version=1, manifest_size=None):
    text = manifest if isinstance(manifest, bytes) else json.dumps(manifest).encode()
    header = struct.pack("<IQQ", version, 32 + len(text) + len(content), manifest_size or len(text))
    start = MAGIC + header + text + content
    return start + struct.pack("<I", zlib.crc32(start))


def handmade(contents, manifest_size=None, format=1, **members):
    """A module as a stranger can make one, without the checks of `pfl build`. The first file is the main one."""
    data = {path: one if isinstance(one, bytes) else one.encode() for path, one in contents.items()}
    manifest = {"name": "made", "version": "1.0.0", "pfl": "0.1.0", "main": next(iter(data)), "requires": [],
                "files": [{"paths": [path], "size": len(one)} for path, one in data.items()], **members}
    return sealed(manifest, b"".join(data.values()), format, manifest_size)


def manifest_of(module):
    return json.loads(module[28:28 + struct.unpack_from("<Q", module, 20)[0]])


class ModuleTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.launch["env"].pop("PFL_PATH", None)

    def write_all(self, contents):
        for name, content in contents.items():
            self.write(name, content)

    def build(self, source, output="lib.pflm", *args, status=0):
        return self.pfl("build", self.write("src/lib.pfl", source), "-o", output, *args, status=status)

    def packed(self, name="lib.pflm"):
        return sorted(file["paths"][0] for file in manifest_of(self.read(name))["files"])

    def interpreted(self, script, *args):
        return self.printed(script, "--engine", "interp", *args)

    def failure(self, script, *args):
        return self.pfl("run", self.write("script.pfl", script), "--engine", "interp", *args, status=1).stderr
