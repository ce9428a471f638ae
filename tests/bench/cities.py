#!/usr/bin/env python3
"""cities.py PFL SHARED: Helsinki, 2,000 and 20,000 parcels, a whole town, and the memory of 16 and of 64 tiles.

Each is the least of two runs, of which the first may have to compile. Exits 1 if one misses its limit.
"""
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import measure

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ZONES = """zone,front,side,rear,max_height,front_plane,side_plane,coverage,far
R1,5,2,7,9,,4,40%,0.8
R2,3,1.5,6,16,9,,50%,1.6
C1,0,0,3,30,15,,80%,4
"""


def cost(*command: str | Path, runs: int = 2, clear: Path | None = None) -> tuple[float, float]:
    """Seconds and MiB."""
    costs = []
    for _ in range(runs):
        if clear:
            shutil.rmtree(clear, ignore_errors=True)
        seconds, _, mib = measure(command)
        costs.append((seconds, mib))
    return min(costs)


def write_parcels(folder: Path, count: int) -> None:
    """Blocks of two rows of ten skewed lots, with a road along each row."""
    draw = random.Random(1)
    lots, roads = [], []
    for block in range(count // 20):
        x0, y0 = block % 30 * 220, block // 30 * 76
        roads.append({"type": "LineString", "coordinates": [[x0 - 10, y0 - 6], [x0 + 210, y0 - 6]]})
        roads.append({"type": "LineString", "coordinates": [[x0 - 10, y0 - 6], [x0 - 10, y0 + 70]]})
        for front, back in ((y0, y0 + 32), (y0 + 64, y0 + 32)):
            cuts = [[[x0 + 20 * i + draw.uniform(-3, 3), y] for y in (front, back)] for i in range(11)]
            for left, right in zip(cuts, cuts[1:]):
                lots.append({
                    "type": "Feature",
                    "id": len(lots),
                    "properties": {
                        "zone": draw.choice(["R1", "R2", "C1"])
                    },
                    "geometry": {
                        "type": "Polygon",
                        "coordinates": [[left[0], right[0], right[1], left[1], left[0]]]
                    }
                })
    (folder / "lots.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": lots}))
    (folder / "roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": roads}))


def show(title: str, seconds: float, mib: float) -> tuple[float, float]:
    print(f"{title}: {seconds:.1f} s, {mib:.0f} MiB", flush=True)
    return seconds, mib


def main(pfl: str, shared: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        develop = [
            pfl, "apply", shared / "corpus/gis/helsinki_buildings.geojson", "-o", folder / "out.glb", "-f", "develop"
        ]
        helsinki = show("Helsinki", *cost(*develop))
        show("Helsinki, aged", *cost(*develop, "-f", "age(years = 40)"))
        (folder / "zones.csv").write_text(ZONES)
        parcels = []
        for count in (2_000, 20_000):
            write_parcels(folder, count)
            outputs = [word for name in ("out.glb", "out.csv", "out.geojson") for word in ("-o", folder / name)]
            parcels.append(show(f"{count} parcels", *cost(
                pfl, "apply", folder / "lots.geojson", "--layer", folder / "roads.geojson", "--crs", "local",
                "-f", f'envelope(read_csv("{folder}/zones.csv"))', *outputs)))
        show("winter_town.pfl", *cost(pfl, "run", EXAMPLES / "winter_town.pfl", "-o", folder / "out.glb"))
        world = folder / "world"
        tiles = [
            show(
                f"{(2 * half) ** 2} tiles",
                *cost(pfl, "tiles", EXAMPLES / "endless.pfl", "-o", world, "--range",
                      f"{-half},{-half},{half - 1},{half - 1}", runs=runs, clear=world))
            for half, runs in ((2, 2), (4, 1))
        ]
    limits_hold = (helsinki[0] < 10 and helsinki[1] < 1024 and parcels[1][0] < min(30, 15 * parcels[0][0])
                   and parcels[1][1] < 2048 and tiles[1][1] < 1.5 * tiles[0][1])
    return 0 if limits_hold else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
