#!/usr/bin/python3
"""Runs `party` and `litter` on scenes of SHARED/corpus/scenes, and judges what they add or move from triangles alone.

Each such object must be within 1 cm of a support, must not overhang so that it would fall, and must not be more than
1 cm inside anything. A moved object is excused for a kind of fault that it had in the input. Needs python3-numpy.
"""
import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from placement.bodies import changed_bodies, pieces_of
from placement.faults import Judge
from scoring.gltf import Gltf, ScoringError

SCENES = ["assembled_diner/diner.glb", "living_room/living_room.glb", "office_desk/scene.gltf",
          "office_diorama/office_diorama.glb", "assembled_street/street.glb"]
FILTERS = ["party", "litter"]


@dataclass(frozen=True)
class Run:
    pfl: Path
    scene: Path
    filters: list[str]
    seed: int


def judge_change(before: Gltf, after: Gltf) -> tuple[int, list[str]]:
    """How many bodies were added or moved, and their faults."""
    scale = after.json["asset"].get("extras", {}).get("pfl", {}).get("scale", 1)
    judge, old_judge = Judge(pieces_of(after, scale)), Judge(pieces_of(before, scale))
    bodies = changed_bodies(before, after)
    findings = []
    for body in bodies:
        faults = judge.faults(body)
        if faults and all(node in old_judge.pieces for node in body.nodes):
            excused = {fault.kind for fault in old_judge.faults(body)}
            faults = [fault for fault in faults if fault.kind not in excused]
        piece = judge.pieces[body.nodes[0]]
        place = ", ".join(f"{value:.3f}" for value in (piece.low + piece.high) / 2)
        findings += [f"{body.name} at ({place}) {fault.kind}: {fault.detail}" for fault in faults]
    return len(bodies), findings


def judge_run(run: Run) -> tuple[int, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "after.glb"
        calls = [word for call in run.filters for word in ("-f", call)]
        options = ["--seed", str(run.seed), "--threads", "1", "-o", str(output)]
        result = subprocess.run([run.pfl, "apply", run.scene, *calls, *options], capture_output=True, text=True)
        if result.returncode != 0:
            raise ScoringError(f"pfl failed on {run.scene} with seed {run.seed}:\n{result.stderr}")
        count, findings = judge_change(Gltf(run.scene), Gltf(output))
    return count, [f"{run.scene.parent.name}, seed {run.seed}: {finding}" for finding in findings]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pfl", type=Path, metavar="PFL")
    parser.add_argument("shared", type=Path, metavar="SHARED")
    parser.add_argument("--seeds", type=int, default=3, metavar="N", help="how many seeds to run")
    parser.add_argument("--first-seed", type=int, default=1, metavar="N")
    parser.add_argument("--only", default="", metavar="SCENE", help="run the scenes whose path has this text")
    parser.add_argument("--filter", action="append", metavar="CALL",
                        help="instead of `party` and then `litter`; may be repeated")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, metavar="N")
    arguments = parser.parse_args()
    if arguments.seeds < 1 or arguments.jobs < 1:
        parser.error("--seeds and --jobs must be at least 1")
    if not any(arguments.only in scene for scene in SCENES):
        parser.error(f"no scene has '{arguments.only}' in its path")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    scenes = [arguments.shared / "corpus/scenes" / scene for scene in SCENES if arguments.only in scene]
    runs = [Run(arguments.pfl.resolve(), scene, arguments.filter or FILTERS, arguments.first_seed + index)
            for index in range(arguments.seeds) for scene in scenes]
    counts = dict.fromkeys(scenes, 0)
    faults = 0
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for run, (count, findings) in zip(runs, pool.map(judge_run, runs)):
            counts[run.scene] += count
            faults += len(findings)
            for finding in findings:
                print(finding, flush=True)
    print(f"{faults} faults among {sum(counts.values())} objects over {arguments.seeds} seeds: "
          + ", ".join(f"{count} in {scene.parent.name}" for scene, count in counts.items()))
    if not all(counts.values()):
        print("error: a scene got nothing to judge", file=sys.stderr)
    return int(faults > 0 or not all(counts.values()))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ScoringError, OSError) as error:
        sys.exit(f"error: {error}")
