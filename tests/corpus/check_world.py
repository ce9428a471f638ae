#!/usr/bin/env python3
"""check_world.py PFL: the endless world is the same under mpirun, is valid glTF, and loads in loaders.gl."""
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from check_corpus import validate

HERE = Path(__file__).resolve().parent
SCRIPT = HERE.parents[1] / "examples/endless.pfl"
TILES = [(x, z) for x in range(-2, 1) for z in range(-1, 1)]
# The ranks talk to nobody, and a build machine may have few cores and only the user root.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "4"]


def files_of(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def faults(pfl: str, scratch: Path) -> Iterator[str]:
    alone, shared = scratch / "alone", scratch / "shared"
    command = [pfl, "tiles", str(SCRIPT), "--range", "-2,-1,0,0", "--json", "-o"]
    subprocess.run([*command, str(alone)], check=True, stdout=subprocess.DEVNULL)
    ranks = subprocess.run([*MPIRUN, *command, str(shared)], check=True, stdout=subprocess.PIPE, text=True).stdout
    made = sorted(json.loads(line)["tiles"]["made"] for line in ranks.splitlines())
    if made != [1, 1, 2, 2]:
        yield f"the four ranks made {made} tiles"
    subprocess.run([*command, str(shared), "--join"], check=True, stdout=subprocess.DEVNULL)
    if files_of(alone) != files_of(shared):
        yield "one process and four wrote different files"

    walk = subprocess.run(["node", HERE / "walk_tileset.js", alone / "tileset.json"], check=True,
                          stdout=subprocess.PIPE)
    triangles = {content["name"]: content["triangles"] for content in json.loads(walk.stdout)}
    for x, z in TILES:
        counts = [triangles.get(f"tiles/{x}/{z}/level{level}.glb", 0) for level in range(3)]
        if not counts[0] >= counts[1] > counts[2] > 0:
            yield f"the levels of tile {x},{z} load with {counts} triangles"
    for path, errors in validate(set(alone.glob("tiles/0/*/*.glb"))).items():
        yield from (f"{path}: {error}" for error in errors[:3])


def main(pfl: str) -> int:
    with tempfile.TemporaryDirectory(prefix="pfl-world-") as scratch:
        found = list(faults(pfl, Path(scratch)))
    print(*found or [f"{len(TILES)} tiles passed"], sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1]))
