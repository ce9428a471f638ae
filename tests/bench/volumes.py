#!/usr/bin/env python3
"""volumes.py PFL: the processor time of whole runs that make and save volumes and masonry, as the least of three."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CASES = [["caves.pfl"], ["caves.pfl", "--set", "cell=0.125"], ["planet.pfl"], ["clouds.pfl"], ["masonry.pfl"]]


def cost(command: list[str]) -> tuple[float, int]:
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for script, *options in CASES:
            command = [sys.argv[1], "run", str(EXAMPLES / script), *options, "-o", f"{folder}/out.glb"]
            seconds, memory = min(cost(command) for _ in range(3))
            print(f"{' '.join([script, *options])}: {seconds:.2f} s, {memory} MiB")


if __name__ == "__main__":
    main()
