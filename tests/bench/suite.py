#!/usr/bin/env python3
"""Times each workload at its usual size and at ten times that, and prints the table of docs/performance.md."""
import argparse
import os
import tempfile
from pathlib import Path

from measuring import Cost, measure
from workloads import WORKLOADS, Desk

HEADINGS = ["Workload", "Time", "Memory", "Empty cache", "Gain from the second core", "Ten times the size",
            "Its memory"]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def figures(name: str, desk: Desk, is_quick: bool) -> list[str]:
    environment = {**os.environ, "PFL_CACHE": str(desk.folder / "cache")}

    def cost(arguments: list[str], threads: int, runs: int) -> Cost:
        return measure([desk.pfl, *arguments, "--threads", threads], runs, desk.folder, environment)

    arguments = WORKLOADS[name](desk, 1)
    first = cost(arguments, 2, 1)
    runs = 7 if first.seconds < 1 else 2
    two, one = cost(arguments, 2, runs), cost(arguments, 1, runs)
    row = [f"`{name}`", duration(two.seconds), f"{two.mib:,.0f} MiB", duration(first.seconds),
           f"{one.seconds / two.seconds:.2f}"]
    if is_quick:
        return [*row, "", ""]
    large = cost(WORKLOADS[name](desk, 10), 2, 2 if two.seconds < 0.5 else 1)
    return [*row, f"{duration(large.seconds)}, {large.seconds / two.seconds:.1f} times", f"{large.mib:,.0f} MiB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pfl", type=Path)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS), help=", ".join(WORKLOADS))
    parser.add_argument("--quick", action="store_true", help="leave out the large sizes")
    options = parser.parse_intermixed_args()
    if unknown := set(options.workloads) - set(WORKLOADS):
        parser.error(f"there is no workload {min(unknown)}")
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    for name in options.workloads:
        with tempfile.TemporaryDirectory() as folder:
            row = figures(name, Desk(options.pfl.resolve(), Path(folder)), options.quick)
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
