#!/usr/bin/env python3
"""formatting.py PFL: formats all of stdlib/ as one text, as it is and without its indentation."""
import re
import subprocess
import sys
import time
from pathlib import Path

STDLIB = Path(__file__).resolve().parents[2] / "stdlib"


def main(pfl):
    tidy = b"".join(path.read_bytes() for path in sorted(STDLIB.rglob("*.pfl")))
    for name, text in ("as it is", tidy), ("unindented", re.sub(rb"(?m)^ +", b"", tidy)):
        times = []
        for _ in range(5):
            start = time.perf_counter()
            subprocess.run([pfl, "fmt", "-"], input=text, stdout=subprocess.DEVNULL, check=True)
            times.append(time.perf_counter() - start)
        print(f"{name}: {len(text.splitlines())} lines in {min(times):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
