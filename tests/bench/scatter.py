#!/usr/bin/env python3
"""scatter.py PFL: the processor time that 100,000 points add to a run, as the least of five."""
import sys
import tempfile
from pathlib import Path

from measuring import seconds_for_count

SCRIPT = """
param count: int = 0;
let ground = scene.add(Ground, %s);
assert(len(ground.scatter(count = count%s)) == count);
"""
HILLS = "surface(100, 100, |uv| vec3(100 * uv.x, 5 * sin(700 * uv.x) * cos(500 * uv.y), 100 * uv.y))"
CASES = {
    "a plane": ("rect(100, 100)", ""),
    "hills of 20,000 triangles": (HILLS, ""),
    "the same, weighted": (HILLS, ", weight = |s| 0.5 + s.position.x / 200"),
}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "scatter.pfl"
        for name, parts in CASES.items():
            script.write_text(SCRIPT % parts)
            idle, full = (seconds_for_count(sys.argv[1], script, count, runs=5) for count in (0, 100_000))
            print(f"{name}: {full - idle:.3f} s, of a run of {full:.3f} s")


if __name__ == "__main__":
    main()
