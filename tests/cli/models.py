"""Small scenes in the styles that artists export, written as OBJ. Lengths are metres until `save` scales them."""
import math

COLORS = {"cream": (0.8, 0.75, 0.6), "red": (0.4, 0.08, 0.05), "dark": (0.02, 0.025, 0.04), "brown": (0.25, 0.12, 0.05),
          "green": (0.1, 0.35, 0.06), "grey": (0.4, 0.4, 0.4), "white": (0.9, 0.9, 0.9)}


class Model:
    def __init__(self):
        self.faces = []
        self.node, self.origin = "mesh", (0, 0, 0)

    def face(self, color, *points):
        self.faces.append((self.node, color, [tuple(a + b for a, b in zip(p, self.origin)) for p in points]))

    def box(self, color, low, size):
        (x, y, z), (X, Y, Z) = low, (a + b for a, b in zip(low, size))
        for side in [((x, y, Z), (X, y, Z), (X, Y, Z), (x, Y, Z)), ((X, y, z), (x, y, z), (x, Y, z), (X, Y, z)),
                     ((X, y, Z), (X, y, z), (X, Y, z), (X, Y, Z)), ((x, y, z), (x, y, Z), (x, Y, Z), (x, Y, z)),
                     ((x, Y, Z), (X, Y, Z), (X, Y, z), (x, Y, z)), ((x, y, z), (X, y, z), (X, y, Z), (x, y, Z))]:
            self.face(color, *side)

    def house(self):
        """8 by 6 m, with a gabled roof, a chimney, a door and five windows."""
        self.box("cream", (0, 0, 0), (8, 5.6, 6))
        self.face("cream", (0, 5.6, 0), (0, 5.6, 6), (0, 8, 3))
        self.face("cream", (8, 5.6, 6), (8, 5.6, 0), (8, 8, 3))
        self.face("red", (-0.4, 5.3, 6.4), (8.4, 5.3, 6.4), (8.4, 8.02, 3), (-0.4, 8.02, 3))
        self.face("red", (8.4, 5.3, -0.4), (-0.4, 5.3, -0.4), (-0.4, 8.02, 3), (8.4, 8.02, 3))
        self.box("grey", (5, 6.5, 1.5), (0.6, 2.2, 0.6))
        self.box("brown", (3.5, 0, 5.95), (1, 2.1, 0.1))
        for x, y in [(1, 0.9), (5.9, 0.9), (1, 3.5), (3.45, 3.5), (5.9, 3.5)]:
            self.face("dark", (x, y, 6.02), (x + 1.1, y, 6.02), (x + 1.1, y + 1.4, 6.02), (x, y + 1.4, 6.02))
            self.box("white", (x - 0.1, y - 0.08, 5.98), (1.3, 0.08, 0.15))

    def room(self):
        """5 by 4 m inside, with a floor and three walls, and open above."""
        self.box("brown", (-0.2, -0.1, -0.2), (5.4, 0.1, 4.2))
        self.box("cream", (-0.19, 0, -0.2), (5.38, 2.7, 0.2))
        for x in (-0.2, 5):
            self.box("cream", (x, 0, 0.001), (0.2, 2.7, 4))

    def legs(self, x, z, width, depth, height):
        for dx in (0.02, width - 0.07):
            for dz in (0.02, depth - 0.07):
                self.box("grey", (x + dx, 0, z + dz), (0.05, height, 0.05))

    def table(self, x, z):
        self.legs(x, z, 1.6, 0.9, 0.71)
        self.box("white", (x, 0.71, z), (1.6, 0.04, 0.9))

    def chair(self, x, z):
        self.legs(x, z, 0.45, 0.45, 0.42)
        self.box("red", (x, 0.42, z), (0.45, 0.04, 0.45))
        self.box("red", (x + 0.01, 0.46, z + 0.4), (0.43, 0.45, 0.04))

    def lawn(self):
        self.face("green", (-30, -0.01, -30), (-30, -0.01, 30), (40, -0.01, 30), (40, -0.01, -30))

    def save(self, test, scale=1, turn=0, names=None, node_of=lambda node, color: node):
        """As scene.obj and scene.mtl in the test's folder. Materials have no meaning but what `names` gives."""
        names = {color: (names or {}).get(color, f"m{number}") for number, color in enumerate(COLORS)}
        cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        lines, last = ["mtllib scene.mtl"], None
        for node, color, points in sorted(self.faces, key=lambda face: node_of(*face[:2])):
            if last != node_of(node, color):
                last = node_of(node, color)
                lines.append(f"o {last}")
            for x, y, z in points:
                lines.append(f"v {scale * (x * cos + z * sin)} {scale * y} {scale * (z * cos - x * sin)}")
            lines += [f"usemtl {names[color]}", "f " + " ".join(str(i - len(points)) for i in range(len(points)))]
        library = "".join(f"newmtl {names[color]}\nKd {r} {g} {b}\n" for color, (r, g, b) in COLORS.items())
        test.write("scene.mtl", library)
        return test.write("scene.obj", "\n".join(lines) + "\n")
