"""The workloads of `make bench`. Each writes its files for a size, 1 or 10, and gives the arguments of its run."""
import json
import math
from pathlib import Path
from typing import Callable

from measuring import measure


class Desk:
    """A folder in which the program is run."""

    def __init__(self, pfl: Path, folder: Path) -> None:
        self.pfl, self.folder = pfl, folder

    def script(self, text: str, *options: str) -> list[str]:
        (self.folder / "script.pfl").write_text(text)
        return ["run", "script.pfl", "--max-memory", "16000", *options]

    def scene(self, name: str, text: str, *options: str) -> str:
        measure([self.pfl, *self.script(text, "-o", name, *options)], folder=self.folder)
        return name


def startup(desk: Desk, size: int) -> list[str]:
    return desk.script("".join(f"print({number} + 1);\n" for number in range(size)))


def mandelbrot(desk: Desk, size: int) -> list[str]:
    return desk.script(f"const SIDE = {round(1500 * math.sqrt(size))};" + """
        fn escape_time(re: float, im: float) -> int {
          var a = 0.0;
          var b = 0.0;
          for turn in 0..250 {
            if a * a + b * b > 4 { return turn; }
            let real = a * a - b * b + re;
            b = 2 * a * b + im;
            a = real;
          }
          return 250;
        }
        var sum = 0;
        for j in 0..SIDE { for i in 0..SIDE { sum += escape_time(3 * i / SIDE - 2, 3 * j / SIDE - 1.5); } }
        print(sum);""")


def interpreter(desk: Desk, size: int) -> list[str]:
    return [*mandelbrot(desk, size), "--engine", "interp"]


def plant(desk: Desk, size: int) -> list[str]:
    """Figure 1.24f of The Algorithmic Beauty of Plants."""
    return desk.script(f"lsystem Bush() {{ steps 11; axiom {'X' * size}; X -> F-[[X]+X]+F[+FX]-X; F -> FF; }}"
                       "print(len(Bush().word()));", "--max-symbols", "300000000")


def tree(desk: Desk, size: int) -> list[str]:
    return desk.script(f"lsystem Fork() {{ steps 20; axiom {'A(2, 0.3)' * size};"
                       "A(reach, girth) -> F(reach, girth) [+(25) A(reach * 0.75, girth * 0.7)]"
                       "[-(35) A(reach * 0.6, girth * 0.5)]; } print(len(Fork().word()));")


def facades(desk: Desk, size: int) -> list[str]:
    return desk.script(f"const TOWERS = {500 * size};" + """
        grammar Tower() {
          Plot -> extrude(40) comp(faces) { top: Roof | side: Side };
          Side -> split(y) { { ~4: Storey }* };
          Storey -> split(x) { { ~4: Tile }* };
          Tile -> split(x) { ~1: Wall | 2: Opening | ~1: Wall };
          Opening -> split(y) { 1: Wall | 2: Window | ~1: Wall };
        }
        for n in 0..TOWERS { scene.spawn(Tower(), on = rect(40, 40), at = vec3(0, 0, 50 * n)); }
        print(len(select piece: Roof | Wall | Window in scene));""", "--max-objects", "20000000")


def noise(desk: Desk, size: int) -> list[str]:
    side = round(4096 * math.sqrt(size))
    return desk.script(f"import std.noise; print(grid({side}, {side}, |at| abs(fbm(8 * at, octaves = 6))).mean());")


def jitter(desk: Desk, size: int) -> list[str]:
    stools = desk.scene("stools.glb", f"let seat = box(1, 1, 1); for n in 0..{100_000 * size}" + """ {
        scene.add(Object, seat, name = "stool_{n}", at = 2 * vec3(n % 500, 0, div(n, 500))); }""")
    return desk.script("for one: Object in scene where one.has_mesh { one.rotate(vec3(0, rand(-8, 8), 0)); }",
                       "-i", stools, "-o", "out.glb")


def houses(count: int) -> str:
    return f"import std.buildings; for n in 0..{count}" + """ {
        scene.spawn(DutchHouse(), on = rect(7, 12), at = vec3(12 * (n % 10), 0, 25 * div(n, 10))); }"""


def baking(desk: Desk, size: int) -> list[str]:
    """One house, and ten with ten times the texels."""
    return ["apply", desk.scene("houses.glb", houses(size)), "-f", "age(years = 60)", "--texture-budget", str(8 * size),
            "--max-memory", "16000", "-o", "out.glb"]


def classification(desk: Desk, size: int) -> list[str]:
    """Ten houses with no names, classes or materials."""
    path = desk.folder / desk.scene("houses.obj", houses(10 * size), "--merge", "never")
    # Line by line, as the peak memory of a child is never below that of this process.
    with path.open() as named, (desk.folder / "nameless.obj").open("w") as nameless:
        nameless.writelines(f"o m{number}\n" if line.startswith("o ") else line
                            for number, line in enumerate(named) if not line.startswith(("mtllib", "usemtl")))
    return ["inspect", "nameless.obj"]


def layout(desk: Desk, size: int) -> list[str]:
    """Twenty rooms, furnished and after a party."""
    return desk.script(f"import std.rooms; const ROOMS = {20 * size};" + """
        let kinds: [Class<Room>] = [LivingRoom, Kitchen, Office, Bedroom];
        for n in 0..ROOMS {
          let room = scene.add_room(kinds[n % 4], floor_of(6, 5));
          room.translate(vec3(8 * (n % 20), 0, 8 * div(n, 20)));
        }
        furnish(scene);
        party(scene);""", "-o", "out.glb")


def rendering(desk: Desk, size: int) -> list[str]:
    """Ten houses at 1280 x 720, and ten times the pixels."""
    width, height = (round(side * math.sqrt(size)) for side in (1280, 720))
    return ["render", desk.scene("houses.glb", houses(10)), "--size", f"{width}x{height}", "-o", "out.png"]


def cities(desk: Desk, size: int) -> list[str]:
    """Buildings with facades and roofs on 400 outlines, no two alike."""
    def outline(number: int) -> dict[str, object]:
        x, y, width, depth = 40 * (number % 60), 40 * (number // 60), 12 + number * 0.618 % 18, 10 + number * 0.414 % 9
        corners = [[x + east, y + north]
                   for east, north in ((0, 0), (width, 0), (width, depth), (8, depth), (8, 28), (0, 28), (0, 0))]
        return {"type": "Feature", "properties": {"building": "yes", "building:levels": 2 + number % 5},
                "geometry": {"type": "Polygon", "coordinates": [corners]}}

    outlines = {"type": "FeatureCollection", "features": [outline(number) for number in range(400 * size)]}
    (desk.folder / "town.geojson").write_text(json.dumps(outlines))
    return ["apply", "town.geojson", "--crs", "local", "-f", "develop", "--max-memory", "16000", "-o", "out.glb"]


WORKLOADS: dict[str, Callable[[Desk, int], list[str]]] = {
    workload.__name__: workload
    for workload in (startup, mandelbrot, interpreter, plant, tree, facades, noise, jitter, baking, classification,
                     layout, rendering, cities)
}
