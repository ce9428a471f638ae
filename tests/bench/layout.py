#!/usr/bin/env python3
"""layout.py PFL: the processor time that placing adds to a run, for ten times as many things each time."""
import sys
import tempfile
from pathlib import Path

from measuring import seconds_for_count

SCRIPT = """
import std.layout;
param count: int = 0;
let side = 2 + %s * sqrt(count);
let floor = scene.add(Floor, rect(side, side));
assert(len(floor.place(%s, count)) == count);
"""
CASES = {"Can": (0.3, (1000, 10_000, 100_000)), "Chair": (2, (100, 1000, 10_000))}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "layout.pfl"
        for kind, (spacing, counts) in CASES.items():
            script.write_text(SCRIPT % (spacing, kind))
            idle, *full = (seconds_for_count(sys.argv[1], script, count, runs=5) for count in (0, *counts))
            for count, time in zip(counts, full):
                print(f"{count} of {kind}: {time - idle:.3f} s, of a run of {time:.3f} s")


if __name__ == "__main__":
    main()
