#!/usr/bin/env python3
"""terrain.py PFL: the time and memory to generate, erode, texture and save a terrain, and how they grow with its cells.

Exits 1 if 1024 x 1024 takes 10 s or 1 GiB, or if four times the cells take more than five times the processor time.
"""
import sys
import tempfile
from pathlib import Path

from measuring import Cost, measure

SCRIPT = """
import std.terrain;
param samples: int = 64;
param plants: int = 0;
let land = noise_terrain(samples, cell = 8).hydraulic_erosion().thermal_erosion();
scene.add_landscape(land.find_water(), Climate(tree_line = 450, snow_line = 700), most = plants);
"""


def cost(pfl: str, script: Path, samples: int, plants: int = 0) -> Cost:
    """The least of two runs, of which the first may have to compile."""
    command = [pfl, "run", str(script), "--set", f"samples={samples}", "--set", f"plants={plants}",
               "-o", str(script.with_suffix(".glb"))]
    least = measure(command, runs=2)
    print(
        f"{samples} x {samples}, {plants} plants: {least.seconds:.1f} s, {least.processor_seconds:.1f} s of processor "
        f"time, {least.mib:.0f} MiB")
    return least


def main(pfl: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "terrain.pfl"
        script.write_text(SCRIPT)
        small, usual, large = (cost(pfl, script, samples) for samples in (512, 1024, 2048))
        cost(pfl, script, 1024, 30_000)
    growths = [usual.processor_seconds / small.processor_seconds, large.processor_seconds / usual.processor_seconds]
    print("four times the cells cost {:.1f} and {:.1f} times as much".format(*growths))
    return 0 if usual.seconds < 10 and usual.mib < 1024 and max(growths) <= 5 else 1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1]))
