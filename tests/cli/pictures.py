"""Reads and writes PNG files, and makes small glTF scenes, with nothing but the standard library."""
import base64
import json
import struct
import zlib
from collections.abc import Sequence
from typing import Any

Pixel = tuple[int, ...]
SIGNATURE = b"\x89PNG\r\n\x1a\n"
BLUE_WEBP = base64.b64decode("UklGRhwAAABXRUJQVlA4TA8AAAAvAUAAAAcQ0f/+ByKi/wEA")
GREY_JPEG = base64.b64decode(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAMCAgICAgMCAgIDAwMDBAYEBAQEBAgGBgUGCQgKCgkICQkKDA8MCgsOCwkJDRENDg8QEBEQCgwSEx"
    "IQEw8QEBD/wAALCAABAAEBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAB//EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8ANH//2Q==")


class Picture:
    """A PNG file whose rows are each filtered against the row above."""

    def __init__(self, data: bytes) -> None:
        assert data.startswith(SIGNATURE)
        chunks: dict[bytes, bytes] = {}
        at = len(SIGNATURE)
        while at < len(data):
            end = at + 8 + int.from_bytes(data[at:at + 4], "big")
            assert zlib.crc32(data[at + 4:end]) == int.from_bytes(data[end:end + 4], "big")
            chunks[data[at + 4:at + 8]] = data[at + 8:end]
            at = end + 4
        self.width, self.height, self.bits, kind = struct.unpack_from(">IIBB", chunks[b"IHDR"])
        layout = ">" + ("B" if self.bits == 8 else "H") * {0: 1, 2: 3}[kind]
        length = self.width * struct.calcsize(layout)
        rows = zlib.decompress(chunks[b"IDAT"])
        row = bytes(length)
        self.pixels: list[Pixel] = []
        for start in range(0, len(rows), length + 1):
            assert rows[start] == 2
            row = bytes((a + b) % 256 for a, b in zip(row, rows[start + 1:start + 1 + length]))
            self.pixels.extend(struct.iter_unpack(layout, row))

    def at(self, across: float, down: float) -> Pixel:
        """Both from 0 to 1."""
        return self.pixels[int(down * self.height) * self.width + int(across * self.width)]

    def brightness(self, across: float, down: float) -> float:
        return sum(self.at(across, down)) / 3


def chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def encoded(rows: Sequence[Sequence[Pixel]], bits: int, color_type: int) -> bytes:
    data = b"".join(b"\0" + b"".join(part.to_bytes(bits // 8, "big") for pixel in row for part in pixel)
                    for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), bits, color_type, 0, 0, 0)
    return SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


def png(rows: Sequence[Sequence[Pixel]]) -> bytes:
    """Of RGBA pixels."""
    return encoded(rows, 8, 6)


def grey_png(rows: Sequence[Sequence[int]], bits: int) -> bytes:
    return encoded([[(level,) for level in row] for row in rows], bits, 0)


def data_uri(data: bytes) -> str:
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def poster(material: dict[str, Any], image: bytes = b"", **members: Any) -> str:
    """A square from -1 to 1 that faces +z, and fills the picture of the orthographic camera `flat`.

    Its first texture coordinates show an image upright, and its second mirror it."""
    corners = [(0, 1), (1, 1), (1, 0), (0, 1), (1, 0), (0, 0)]
    numbers = [x for u, v in corners for x in (2 * u - 1, 1 - 2 * v, 0, u, v, 1 - u, v)]
    textures = {"textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728}],
                "images": [{"uri": data_uri(image), "mimeType": "image/png"}]}
    vertices = {"bufferView": 0, "componentType": 5126, "count": 6}
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "poster", "mesh": 0}, {"name": "flat", "camera": 0, "translation": [0, 0, 3]}],
        "cameras": [{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.1, "zfar": 50}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "material": 0}]}],
        "materials": [material],
        "accessors": [{**vertices, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
                      {**vertices, "type": "VEC2", "byteOffset": 12}, {**vertices, "type": "VEC2", "byteOffset": 20}],
        "bufferViews": [{"buffer": 0, "byteLength": 168, "byteStride": 28}],
        "buffers": [{"byteLength": 168, "uri": data_uri(struct.pack("<42f", *numbers))}],
        **(textures if image else {}), **members,
    })
