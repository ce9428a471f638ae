#!/usr/bin/env python3
"""check_city.py PFL SHARED: `develop` builds all of Helsinki with open courtyards, and the same far from the origin."""
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from check_corpus import validate

OUTLINES = 449
SURVEY = """
develop(scene);
for lot: Lot in scene {
  let yards = lot.footprint.map(|part| part.holes.map(|hole| enclosed_by(hole))).flattened().flattened();
  let roofs = (select r: Roof in lot).map(|r| r.footprint).flattened();
  let covered = roofs.overlap(yards).area();
  let walls = select w: Wall in lot;
  let counts = [len(select b: Building in lot), len(roofs), len(walls), len(select f: Facade in lot),
    len(select w: Window in lot)];
  let corners = (select w: Window | Roof in lot).map(|o| "{o.bounds.min.x},{o.bounds.min.y},{o.bounds.max.z}");
  print("[\\"{lot.feature_id}\\", {counts}, {yards.area()}, {covered}, [{corners.join(",")}]]");
}
"""
Row = tuple[str, list[int], float, float, list[float]]


def surveyed(pfl: str, scratch: Path, source: Path, *options: str) -> list[Row]:
    (scratch / "survey.pfl").write_text(SURVEY)
    run = subprocess.run([pfl, "run", scratch / "survey.pfl", "-i", source, *options], check=True,
                         stdout=subprocess.PIPE)
    return [json.loads(line) for line in run.stdout.splitlines()]


def in_metres(coordinates: list[Any], northing: float) -> list[Any]:
    if isinstance(coordinates[0], list):
        return [in_metres(part, northing) for part in coordinates]
    east = (coordinates[0] - 24.94) * 111_320 * math.cos(math.radians(60.17))
    return [500_000 + round(east, 3), northing + round((coordinates[1] - 60.17) * 111_400, 3)]


def moved_copy(source: Path, scratch: Path, northing: float) -> Path:
    collection = json.loads(source.read_text(encoding="utf-8"))
    collection.pop("crs", None)
    for feature in collection["features"]:
        feature["geometry"]["coordinates"] = in_metres(feature["geometry"]["coordinates"], northing)
    (scratch / "moved.geojson").write_text(json.dumps(collection))
    return scratch / "moved.geojson"


def faults(pfl: str, gis: Path, scratch: Path) -> Iterator[str]:
    source = gis / "helsinki_buildings.geojson"
    rows = surveyed(pfl, scratch, source)
    if len(rows) != OUTLINES or not any(yards for _, _, yards, _, _ in rows):
        yield f"{len(rows)} outlines were read, of {OUTLINES} with some courtyards"
    for name, (buildings, roofs, _, facades, _), yards, covered, _ in rows:
        # Walls are straightened by a few centimetres.
        if buildings != 1 or roofs == 0 or facades == 0 or covered > 0.02 * yards:
            yield (f"{name} has {buildings} buildings, {roofs} roofs, {facades} facades "
                   f"and {covered} m² of roof over its yards")
    with_windows = sum(counts[3] > 0 and counts[4] > 0 for _, counts, _, _, _ in rows)
    print(f"{len(rows)} buildings, of which {with_windows} have windows")
    # The others are canopies, or are too small for one, or lie within another outline.
    if with_windows < 0.9 * OUTLINES:
        yield "too few have windows"

    near, far = (surveyed(pfl, scratch, moved_copy(source, scratch, northing), "--crs", "EPSG:32635")
                 for northing in (2_000, 5_000_000))
    for one, other in zip(near, far, strict=True):
        if one[1] != other[1] or any(abs(a - b) > 0.001 for a, b in zip(one[4], other[4])):
            yield f"{one[0]} differs at a northing of 5,000,000"

    city = scratch / "city.glb"
    subprocess.run([pfl, "apply", source, "--layer", gis / "helsinki_roads.geojson", "-f", "develop",
                    "-f", "age(years = 40)", "-o", city], check=True)
    yield from map(str, validate({city})[str(city)][:5])


def main(pfl: str, shared: Path) -> int:
    with tempfile.TemporaryDirectory(prefix="pfl-city-") as scratch:
        found = list(faults(pfl, shared / "corpus/gis", Path(scratch)))
    print(*found or ["passed"], sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
