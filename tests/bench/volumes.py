#!/usr/bin/env python3
"""volumes.py PFL: the processor time of whole runs that make and save volumes and masonry, as the least of three."""
import sys
import tempfile
from pathlib import Path

from measuring import measure

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CASES = [["caves.pfl"], ["caves.pfl", "--set", "cell=0.125"], ["planet.pfl"], ["clouds.pfl"], ["masonry.pfl"]]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for script, *options in CASES:
            command = [sys.argv[1], "run", str(EXAMPLES / script), *options, "-o", f"{folder}/out.glb"]
            _, seconds, memory = measure(command, runs=3)
            print(f"{' '.join([script, *options])}: {seconds:.2f} s, {memory:.0f} MiB")


if __name__ == "__main__":
    main()
