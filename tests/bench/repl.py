#!/usr/bin/env python3
"""repl.py PFL: how long entries take to answer, and the memory of a session over 3,000 redefinitions."""
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

SET_UP = ["var xs = [1.0]", "fn f(x: float) -> float { return x; }",
          "for i in 0..1000 { scene.add(Prop, box(1, 1, 1)); }"]
ENTRIES = ["%d + 1", "xs.push(f(%d))", "xs.map(|x| x * %d).sum()", "fn g(x: float) -> float { return f(x) + %d; }",
           "scene.add(Chair, box(1, 1, %d + 1))",
           "for p: Prop in scene where chance(0.5) { p.rotate(vec3(0, %d, 0)); }",
           "jitter(scene.add(Crate, box(1, 1, 1)), angle = %d)"]


class Repl:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program, "repl", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        text=True)

    def milliseconds(self, entry: str) -> float:
        start = time.perf_counter()
        print(entry, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if '"ok":true' not in answer:
            sys.exit(f"{entry}: {answer}")
        return 1000 * (time.perf_counter() - start)

    def mebibytes(self) -> float:
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    repl = Repl(sys.argv[1])
    for entry in SET_UP:
        repl.milliseconds(entry)
    for entry in ENTRIES:
        times = [repl.milliseconds(entry % i) for i in range(21)]
        print(f"{statistics.median(times):6.1f} ms, the first {times[0]:6.1f} ms: {entry % 1}")
    for count in range(1, 3001):
        repl.milliseconds(f"fn f(x: float) -> float {{ return x * {count}; }}")
        repl.milliseconds("g(1)")
        if count in (100, 1000, 2000, 3000):
            print(f"{repl.mebibytes():.1f} MiB after {count} redefinitions, each with a call")


if __name__ == "__main__":
    main()
