#!/usr/bin/env python3
"""life.py PFL: Life with a script's own rule on one thread, against life.cpp at -O2. Processor time, least of five."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import measure

SCRIPT = """
import std.automata;
param side: int = 0;
param steps: int = 0;
let start = blank_grid(side, side).evolved(|c| int((c.x * c.x * 31 + c.y * c.y * c.y * 17 + c.x * c.y * 7)
  % 1009 < 400));
let rule = |cell: Cell| int(cell.neighbours == 3 or (cell.state == 1 and cell.neighbours == 2));
print(round(start.evolved(rule, steps, wrap = true).mean() * side * side));
"""
CASES = [(1024, 500), (64, 100_000)]


def timed(command: list[str]) -> tuple[float, str]:
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return measure(command, runs=5).processor_seconds, printed.strip()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        script, peer = Path(folder) / "life.pfl", f"{folder}/life"
        script.write_text(SCRIPT)
        subprocess.run([os.environ.get("CXX", "c++"), "-O2",
                        Path(__file__).with_suffix(".cpp"), "-o", peer], check=True)
        for side, steps in CASES:
            ours, alive = timed([sys.argv[1], "run", str(script), "--threads", "1", "--set", f"side={side}",
                                 "--set", f"steps={steps}"])
            theirs, expected = timed([peer, str(side), str(steps)])
            if alive != expected:
                sys.exit(f"PFL ends with {alive} live cells, but C++ with {expected}")
            print(f"{side} x {side}, {steps} steps: PFL {ours:.2f} s, C++ {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
