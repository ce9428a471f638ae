"""What a whole process costs."""
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Mapping, NamedTuple, Optional, Sequence


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    mib: float


def measure(command: Sequence[object], runs: int = 1, folder: Optional[Path] = None,
            environment: Optional[Mapping[str, str]] = None) -> Cost:
    """The least of each figure over so many runs. It ends the benchmark if the command fails."""
    words = list(map(str, command))
    costs = []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status != 0:
            sys.exit(f"failed: {' '.join(words)}")
        costs.append(Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return Cost(*map(min, zip(*costs)))


def seconds_for_count(pfl: str, script: Path, count: int, runs: int) -> float:
    """The least processor time of a script whose param `count` is set to that."""
    return measure([pfl, "run", script, "--set", f"count={count}"], runs).processor_seconds
