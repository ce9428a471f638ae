#!/usr/bin/env python3
"""furnishing.py PFL: the processor time of `furnish` for the first room of a run, and for each of ten more."""
import sys
import tempfile
from pathlib import Path

from measuring import seconds_for_count

SCRIPT = """
import std.rooms;
param count: int = 0;
for i in 0..11 {
  let room = scene.add_room(%s, floor_of(%s, %s), at = vec3(40 * i, 0, 0));
  if i < count { furnish(room); }
}
"""
ROOMS = [("LivingRoom", 5.5, 4.5), ("Bedroom", 4, 3.5), ("Kitchen", 3.8, 3.2), ("Office", 5, 4), ("Office", 9, 7.5),
         ("Office", 30, 20)]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder) / "furnishing.pfl"
        for room in ROOMS:
            script.write_text(SCRIPT % room)
            idle, one, eleven = (seconds_for_count(sys.argv[1], script, count, runs=3) for count in (0, 1, 11))
            print(f"{room}: {one - idle:.3f} s for the first, and then {(eleven - one) / 10:.3f} s each")


if __name__ == "__main__":
    main()
