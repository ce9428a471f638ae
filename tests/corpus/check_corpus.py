#!/usr/bin/env python3
"""check_corpus.py PFL SHARED: takes every scene in SHARED/corpus through PFL, and exits 1 if any comes to harm.

A copy must keep all that SHARED/tools/gltf_kept.py compares. No output may have an error in the Khronos validator that
its input did not have. Run `npm ci` in this folder first.
"""
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SECONDS = 120
SHOWN_LINES = 8
GLTF_RUNS: list[tuple[str, tuple[str, ...]]] = [
    ("out.glb", ()),
    ("out.gltf", ()),
    ("out.glb", ("-f", "jitter", "--prune")),
]
# All at once and coarsely, since each by itself at full quality would take most of an hour.
WEATHERING = ("age(years = 60)", "vandalize", "scorch", "dusty", "wet", "autumn", "winter")
WEATHERING_OPTIONS = (*(word for call in WEATHERING for word in ("-f", call)), "--texture-budget", "0.25")
# A few files only, as cutting a large scene is slow.
UPHEAVALS = ("ruin(colliders = true)", "war_zone(colliders = true)", "party(colliders = true)")
UPHEAVAL_SCENES = ("quaternius/House_1.glb", "kaykit_city/building_A.gltf", "office_diorama/office_diorama.glb")
HEIGHTMAP = "gis/jacksboro_dem16.png"
LANDSCAPE_OPTIONS = ("--cell-size", "90", "-f", "landscape")
# By the options of a run, the least number of objects of some classes in its output.
LANDSCAPES = {
    LANDSCAPE_OPTIONS: {"std.Ground": 1, "std.Tree": 5000, "std.Conifer": 500},
    (*LANDSCAPE_OPTIONS, "-f", "winter"): {"std.Tree": 5000, "std.Snow": 1},
}
MOTION_OPTIONS = ("--use", str(Path(__file__).absolute().with_name("restless.pfl")), "-f", "restless", "--prune")
MOTION_SCENES = ("tree_lowpoly", "truck_town", "assembled_street")

Errors = list[dict[str, str]]


@dataclass(frozen=True)
class Job:
    source: Path
    options: tuple[str, ...]
    output: Path

    def __str__(self) -> str:
        return shlex.join(["pfl", "apply", str(self.source), *self.options, "-o", self.output.name])


def is_gltf(path: Path) -> bool:
    return path.suffix.lower() in (".gltf", ".glb")


def plan(corpus: Path, scratch: Path) -> list[Job]:
    """Each job has a folder of its own, so that no output can lean on the files of another."""
    files = sorted(corpus.rglob("*"))
    runs = [(path, name, options) for path in files if is_gltf(path) for name, options in GLTF_RUNS]
    runs += [(path, "out.glb", ()) for path in files if path.suffix.lower() == ".obj"]
    runs += [(path, "out.glb", WEATHERING_OPTIONS) for path in files
             if is_gltf(path) and corpus / "scenes" in path.parents]
    runs += [(corpus / "scenes" / name, "out.glb", ("-f", call, "--texture-budget", "0.25"))
             for name in UPHEAVAL_SCENES for call in UPHEAVALS]
    runs += [(corpus / HEIGHTMAP, "out.glb", options) for options in LANDSCAPES]
    runs += [(path, "out.glb", MOTION_OPTIONS) for path in files
             if is_gltf(path) and (corpus / "gltf" in path.parents or path.parent.name in MOTION_SCENES)]
    return [Job(path, options, scratch / str(index) / name) for index, (path, name, options) in enumerate(runs)]


def command_faults(*command: str | Path) -> list[str]:
    name = Path(command[0]).name
    try:
        run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
                             timeout=SECONDS, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    except subprocess.TimeoutExpired:
        return [f"{name} took more than {SECONDS} s"]
    return [f"{name} ended with status {run.returncode}", *run.stdout.splitlines()] if run.returncode else []


def missing_classes(output: Path, wanted: dict[str, int]) -> list[str]:
    with output.open("rb") as file:
        nodes = json.loads(file.read(int.from_bytes(file.read(20)[12:16], "little")))["nodes"]
    found = Counter(node.get("extras", {}).get("pfl", {}).get("class") for node in nodes)
    return [f"it has {found[name]} of {name}, not {least}" for name, least in wanted.items() if found[name] < least]


def run_job(job: Job, pfl: Path, shared: Path) -> list[str]:
    job.output.parent.mkdir()
    faults = command_faults(pfl, "apply", job.source, *job.options, "-o", job.output)
    if not faults and is_gltf(job.source) and not job.options:
        return command_faults(shared / "tools" / "gltf_kept.py", job.source, job.output)
    if not faults and job.options in LANDSCAPES:
        return missing_classes(job.output, LANDSCAPES[job.options])
    return faults


def validate(paths: set[Path]) -> dict[str, Errors]:
    run = subprocess.run(["node", Path(__file__).with_name("validate.js")], input=json.dumps(sorted(map(str, paths))),
                         check=True, stdout=subprocess.PIPE, encoding="utf-8")
    errors: dict[str, Errors] = json.loads(run.stdout)
    return errors


def new_errors(before: Errors, after: Errors) -> list[str]:
    """Errors are matched without their indices, which pruning changes."""
    def kind(error: dict[str, str]) -> tuple[str, str]:
        return error["code"], re.sub(r"/\d+", "/", error["pointer"])

    added = Counter(map(kind, after)) - Counter(map(kind, before))
    return [f"{error['code']} at {error['pointer']}: {error['message']}" for error in after if kind(error) in added]


def main(pfl: Path, shared: Path) -> int:
    if not any(map(is_gltf, (shared / "corpus").rglob("*"))):
        sys.exit(f"{shared / 'corpus'} holds no scenes")
    with tempfile.TemporaryDirectory(prefix="pfl-corpus-") as scratch:
        jobs = plan(shared / "corpus", Path(scratch))
        # A bake uses all cores by itself.
        faults = {job: run_job(job, pfl, shared) for job in jobs if job.options == WEATHERING_OPTIONS}
        others = [job for job in jobs if job not in faults]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            faults.update(zip(others, pool.map(lambda job: run_job(job, pfl, shared), others)))
        written = [job for job in jobs if not faults[job]]
        errors = validate({path for job in written for path in (job.source, job.output) if is_gltf(path)})
    for job in written:
        faults[job] = new_errors(errors.get(str(job.source), []), errors[str(job.output)])

    failed = [job for job in jobs if faults[job]]
    for job in failed:
        print(f"FAIL {job}", *faults[job][:SHOWN_LINES], sep="\n  ")
    print(f"{len(jobs) - len(failed)} of {len(jobs)} runs passed")
    return 1 if failed else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).absolute(), Path(sys.argv[2])))
