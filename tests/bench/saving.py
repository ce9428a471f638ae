#!/usr/bin/env python3
"""saving.py PFL [CASE…]: saves a million terminals, loads them, changes some windows and saves them again."""
import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TOWN = """
param growth: float = 0;
grammar Block(height: float) {
  Start  -> extrude(height) comp(faces) { side: Facade | top: Roof };
  Facade -> split(y) { { ~3: Level }* };
  Level  -> split(x) { { ~3: Bay }* };
  Bay    -> split(x) { ~1: Wall | 1.5: Strip | ~1: Wall };
  Strip  -> split(y) { ~1: Wall | 1.5: Window | ~1: Wall };
}
for i in 0..500 {
  let more = growth * i / 500;
  scene.spawn(Block(30 + more), on = rect(30 + more, 30 - more), at = vec3(40 * (i % 25), 0, 40 * div(i, 25)));
}
"""
COUNT = "print(len(select w: Window in scene));"
EDIT = """
let windows = select w: Window in scene;
for i in 0..50 {
  windows[4001 * i].remove();
  windows[4001 * i + 1].material.roughness = 0.2;
}
"""
CASES = {"equal": [], "different": ["--set", "growth=1"], "nodes": ["--merge", "never"]}


def measure(label: str, pfl: str, script: str, flags: list[str], folder: Path) -> str:
    """Gives what the script printed."""
    (folder / "script.pfl").write_text(script)
    start = time.perf_counter()
    with subprocess.Popen([pfl, "run", "script.pfl", *flags], cwd=folder, stdout=subprocess.PIPE, text=True) as run:
        _, status, usage = os.wait4(run.pid, 0)
        printed, _ = run.communicate()
    if status != 0:
        sys.exit(f"{label} failed")
    print(f"  {label:18}{time.perf_counter() - start:6.2f} s, {usage.ru_utime + usage.ru_stime:6.2f} s of CPU,",
          f"{usage.ru_maxrss / 1024:5.0f} MiB", flush=True)
    return printed


def describe(path: Path) -> str:
    with path.open("rb") as file:
        text = file.read(struct.unpack_from("<I", file.read(20), 12)[0])
    entries = json.loads(text)
    return f"{path.stat().st_size / 1e6:.2f} MB, {len(entries['nodes']):,} nodes, {len(entries['meshes']):,} meshes"


def main(pfl: str, cases: list[str], folder: Path) -> int:
    misses = 0
    for case in cases:
        print(case)
        made = measure("derive", pfl, TOWN + COUNT, CASES[case], folder)
        measure("derive and save", pfl, TOWN, [*CASES[case], "-o", f"{case}.glb"], folder)
        found = measure("load and count", pfl, COUNT, ["-i", f"{case}.glb"], folder)
        measure("load, edit, save", pfl, EDIT, ["-i", f"{case}.glb", "-o", "edited.glb"], folder)
        left = measure("load the edited", pfl, COUNT, ["-i", "edited.glb"], folder)
        print(f"  {int(made):,} windows made, {int(found):,} found, {int(left):,} left after removing 50")
        misses += int(made) != int(found) or int(left) != int(made) - 50
    for case in cases:
        print(f"{case}: {describe(folder / f'{case}.glb')}")
    return 1 if misses else 0


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(CASES):
        sys.exit(f"{__doc__}\nThe cases are {', '.join(CASES)}.")
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(str(Path(sys.argv[1]).resolve()), sys.argv[2:] or list(CASES), Path(scratch)))
