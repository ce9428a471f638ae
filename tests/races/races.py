#!/usr/bin/env python3
"""races.py PFL [JOB]...: runs each part that uses threads under the thread sanitizer, and prints its reports."""
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# A run that is cut off by a signal does not wait for its threads.
OPTIONS = f"report_thread_leaks=0:suppressions={ROOT}/tests/races/suppressions.txt"
SMALL = "--size 96x64"
COARSE = "--texture-budget 0.1"
# In order, as some read what earlier ones save. The cache starts empty, so the JIT's threads are covered too.
COMMANDS = {
    "grammar": "run {examples}/house.pfl --set has_trees=false -o house.obj " + COARSE,
    "inference": "inspect house.obj",
    "baking": "apply house.obj -f age -f vandalize -f winter -o old.glb " + COARSE,
    "rendering": "render old.glb -o old.png " + SMALL,
    "passes": "render old.glb --pass classes -o classes.png " + SMALL,
    "layout": "run {examples}/party_room.pfl -o room.glb -o room.png " + SMALL,
    "fracture": "apply house.obj -f ruin -o ruin.glb " + COARSE,
    "plants": "run {examples}/hedge.pfl --merge always -o hedge.glb",
    "new-nodes": "run {root}/tests/races/many_nodes.pfl -o many.glb",
    "old-nodes": "apply many.glb -f jitter -o moved.glb",
    "terrain": "run {examples}/erosion.pfl -o land.glb",
    "volumes": "run {examples}/clouds.pfl -o clouds.glb",
    "towns": "apply {root}/tests/fuzz/seeds/geojson/metres.geojson --crs local -f develop -o town.glb -o town.csv",
    "batch": "batch {examples}/party_room.pfl --seeds 1..=4 --coco -o rooms " + SMALL,
}
# These talk to a program that stays, or stop one.
SUITES = ["lsp", "view", "tiles", "testing"]


def main(pfl: str, *chosen: str) -> int:
    program = os.path.abspath(pfl)
    if b"__tsan_init" not in Path(program).read_bytes():
        sys.exit(f"{pfl} was not built with -DPFL_SANITIZE=thread")
    jobs = {name: [program, *(word.format(root=ROOT, examples=ROOT / "examples") for word in shlex.split(command))]
            for name, command in COMMANDS.items()}
    jobs |= {name: [sys.executable, "-B", "-m", "unittest", "discover", "-s", str(ROOT / "tests/cli"), "-p",
                    f"{name}_test.py"] for name in SUITES}
    is_clean = True
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen or jobs:
            environment = {**os.environ, "PFL": program, "PFL_CACHE": f"{folder}/cache",
                           "PFL_TEST_CACHE": f"{folder}/cache",
                           "TSAN_OPTIONS": f"log_path={folder}/race.{name}:{OPTIONS}"}
            done = subprocess.run(jobs[name], cwd=folder, env=environment, capture_output=True, text=True)
            reports = "".join(path.read_text(errors="replace") for path in Path(folder).glob(f"race.{name}.*"))
            print(f"{name}: status {done.returncode}, {reports.count('SUMMARY:')} reports", flush=True)
            if reports or done.returncode:
                print(reports or done.stderr, flush=True)
                is_clean = False
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
