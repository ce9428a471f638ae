#!/usr/bin/env python3
"""Runs random programs on the JIT and on the interpreter, and keeps each on which they differ or that breaks either."""
from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from engines import Outcome, compare_engines
from generator import generate


def seed_range(text: str) -> range:
    found = re.fullmatch(r"(\d+)(?:\.\.(\d+))?", text)
    seeds = range(int(found[1]), int(found[2] or int(found[1]) + 1)) if found else range(0)
    if not seeds:
        raise argparse.ArgumentTypeError(f"`{text}` is neither a seed nor a range of them, such as 0..100")
    return seeds


def program_path(text: str) -> Path:
    found = shutil.which(text)
    if not found:
        raise argparse.ArgumentTypeError(f"`{text}` is not a program")
    return Path(found).absolute()


def print_summary(by_kind: dict[str, Counter[Outcome]], printed_lines: int) -> None:
    total = sum(by_kind.values(), Counter[Outcome]())
    print(f"{'kind':10}{'programs':>10}" + "".join(f"{outcome.value:>10}" for outcome in Outcome))
    for kind, counts in [*sorted(by_kind.items()), ("all", total)]:
        print(f"{kind:10}{sum(counts.values()):10}" + "".join(f"{counts[outcome]:10}" for outcome in Outcome))
    print(f"{total[Outcome.FINISHED] / sum(total.values()):.1%} ran to their end; {printed_lines} lines were compared")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pfl", type=program_path, help="the program, such as build/pfl")
    parser.add_argument("--seeds", type=seed_range, default=range(100), help="N, or FIRST..END (default: 0..100)")
    parser.add_argument("--keep", type=Path, default=Path("build/differential"), metavar="FOLDER",
                        help="where to keep those programs, as SEED.pfl (default: %(default)s)")
    options = parser.parse_args()

    by_kind: defaultdict[str, Counter[Outcome]] = defaultdict(Counter)
    printed_lines = faults = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in options.seeds:
            program = generate(seed)
            verdict = compare_engines(options.pfl, program, Path(folder))
            by_kind[program.kind][verdict.outcome] += 1
            printed_lines += verdict.printed_lines
            if verdict.outcome.is_fault:
                faults += 1
                kept = options.keep / f"{seed}.pfl"
                options.keep.mkdir(parents=True, exist_ok=True)
                kept.write_text(program.text, encoding="utf-8")
                print(f"{kept} with --seed {seed} {verdict.outcome.value}: {verdict.reason}", program.text,
                      sep="\n", flush=True)
    print_summary(by_kind, printed_lines)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
