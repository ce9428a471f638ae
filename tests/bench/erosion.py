#!/usr/bin/env python3
"""erosion.py PFL: the time and peak memory of each step from relief to water, as the least of three runs."""
import sys
import tempfile
from pathlib import Path

from measuring import measure

SCRIPT = "import std.terrain;\nparam side: int = 2;\nlet cell = 4096 / side;\nassert(%s.cell > 0);\n"
NOISE = "noise_terrain(side, cell = cell)"
CASES = {
    "noise": NOISE,
    "diamond-square": "diamond_square_terrain(side, cell = cell)",
    "faults": "fault_terrain(side, cell = cell)",
    "Voronoi ridges": "voronoi_terrain(side, cell = cell)",
    "noise, both erosions and water": f"{NOISE}.hydraulic_erosion().thermal_erosion().find_water().land",
}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "land.pfl"
        for name, expression in CASES.items():
            script.write_text(SCRIPT % expression)
            for side in (1024, 2048):
                wall, processor, memory = measure([sys.argv[1], "run", script, "--set", f"side={side}"], runs=3)
                print(f"{name}, {side} a side: {processor:.2f} s of processor time, {wall:.2f} s, {memory:.0f} MiB")


if __name__ == "__main__":
    main()
