"""Runs one program on both engines, and judges what they did."""
from __future__ import annotations

import enum
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from generator import FIRST_LINE, Program

# Far beyond what a generated program needs, even on a busy machine or under a sanitizer.
MOST_SECONDS = 120


class Outcome(enum.Enum):
    FINISHED = "finished"
    # With the same run-time error on both engines.
    STOPPED = "stopped"
    DIFFERED = "differed"
    # By a signal, with an internal error, or by never ending.
    CRASHED = "crashed"
    # The checker did, which is a fault of the generator or of the checker.
    REFUSED = "refused"

    @property
    def is_fault(self) -> bool:
        return self not in (Outcome.FINISHED, Outcome.STOPPED)


class Run(NamedTuple):
    """`status` is None if it did not end, and `scene` if it saved none."""

    status: int | None
    output: bytes
    messages: bytes
    scene: bytes | None


class Verdict(NamedTuple):
    outcome: Outcome
    reason: str
    printed_lines: int


def run_on(engine: str, pfl: Path, seed: int, folder: Path) -> Run:
    scene = folder / "scene.glb"
    scene.unlink(missing_ok=True)
    command = [str(pfl), "run", "program.pfl", "--engine", engine, "--seed", str(seed), "--threads", "1",
               "-o", scene.name]
    # The programs share a cache, so code that is found under a wrong key shows as a difference too.
    environment = {**os.environ, "PFL_CACHE": str(folder / "cache")}
    try:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        return Run(None, b"", b"did not end", None)
    return Run(done.returncode, done.stdout, done.stderr, scene.read_bytes() if scene.exists() else None)


def first_message(run: Run) -> str:
    return run.messages.decode(errors="replace").partition("\n")[0]


def judge(jit: Run, interp: Run) -> tuple[Outcome, str]:
    for engine, run in (("jit", jit), ("interp", interp)):
        if run.status not in (0, 1) or b"internal error" in run.messages:
            return Outcome.CRASHED, f"{engine}, status {run.status}: {first_message(run)}"
    if differing := [name for name, a, b in zip(Run._fields, jit, interp) if a != b]:
        return Outcome.DIFFERED, "in " + ", ".join(differing)
    if not jit.output.startswith(FIRST_LINE.encode()):
        return Outcome.REFUSED, first_message(jit)
    return (Outcome.STOPPED, first_message(jit)) if jit.status else (Outcome.FINISHED, "")


def compare_engines(pfl: Path, program: Program, folder: Path) -> Verdict:
    (folder / "program.pfl").write_text(program.text, encoding="utf-8")
    jit, interp = (run_on(engine, pfl, program.seed, folder) for engine in ("jit", "interp"))
    return Verdict(*judge(jit, interp), interp.output.count(b"\n"))
