#!/usr/bin/env python3
"""batches.py PFL: party rooms without and with pictures, and whether memory grows as a batch goes on.

Exits 1 if one misses its limit.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "examples/party_room.pfl"


def batch(pfl: str, count: int, *options: str) -> tuple[float, float]:
    """Seconds for each item, and the median memory of the last quarter of the time over that of the second."""
    with tempfile.TemporaryDirectory() as folder:
        start, samples = time.perf_counter(), []
        with subprocess.Popen([pfl, "batch", SCRIPT, "--seeds", f"1..={count}", "-o", folder, "--json", *options],
                              stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                pages = int(Path(f"/proc/{run.pid}/statm").read_text().split()[1])
                samples.append(pages * os.sysconf("SC_PAGE_SIZE") / 2**20)
                time.sleep(0.02)
        each = (time.perf_counter() - start) / count
    if run.returncode != 0:
        sys.exit("the batch failed")
    quarter = len(samples) // 4
    early, late = statistics.median(samples[quarter:2 * quarter]), statistics.median(samples[-quarter:])
    print(f"{count} {' '.join(options)}: {each:.3f} s each; {early:.0f} MiB early, {late:.0f} late, "
          f"{max(samples):.0f} at most")
    return each, late / early


def main(pfl: str) -> int:
    batch(pfl, 4)
    each, growth = batch(pfl, 1000)
    pair, _ = batch(pfl, 20, "--coco")
    batch(pfl, 20, "--coco", "--quality", "best")
    return 0 if each <= 0.1 and growth <= 1.1 and pair < 1 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
