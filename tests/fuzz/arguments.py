#!/usr/bin/env python3
"""Runs the reference's examples with each of their numbers made awkward in turn, and prints those that meet a fault."""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

from seeds import reference_examples

NUMBER = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![\w.])(?<!\.\.=)(\d+(?:\.\d+)?(?:e-?\d+)?)(?!\w)')
AWKWARD = ["(0.0 / 0.0)", "1e300", "1e-300", "9223372036854775807", "(-9223372036854775807 - 1)"]
LIMITS = ["--engine", "interp", "--threads", "1", "--max-seconds", "2", "--max-memory", "256",
          "--texture-budget", "0.01"]


def variants(script: str) -> Iterator[str]:
    for number in NUMBER.finditer(script):
        if number[1]:
            yield from (script[:number.start()] + other + script[number.end():] for other in AWKWARD)


def fault_of(pfl: Path, script: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.pfl").write_text(script, encoding="utf-8")
        try:
            done = subprocess.run([pfl, "run", "a.pfl", "-o", "a.glb", *LIMITS], cwd=folder, capture_output=True,
                                  stdin=subprocess.DEVNULL, errors="replace", timeout=20)
        except subprocess.TimeoutExpired:
            return "it does not stop"
    if done.returncode not in (0, 1):
        return f"status {done.returncode}"
    # The last is the message of a run that had to be cut off, as it did not look at the clock.
    found = re.search(r".*(internal error|the system has no more).*|^pfl: error: .*--max-seconds.*", done.stderr, re.M)
    return found[0] if found else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pfl", type=Path)
    parser.add_argument("--matching", default="", help="a pattern that an example must hold")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    scripts = [one for example in reference_examples() if re.search(options.matching, example)
               for one in variants(example)]
    faults = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for script, fault in zip(scripts, pool.map(lambda one: fault_of(options.pfl.resolve(), one), scripts)):
            if fault:
                print(f"{fault}: {script}", flush=True)
                faults += 1
    print(f"arguments: {len(scripts)} scripts, {faults} faults")
    return 1 if faults or not scripts else 0


if __name__ == "__main__":
    sys.exit(main())
