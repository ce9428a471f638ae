#!/usr/bin/env python3
"""Runs each fuzzer for so much processor time, and exits with 1 if one met a fault. docs/testing.md says what to do then."""
import argparse
import math
import os
import re
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from seeds import write_seeds

TARGETS = ["source", "gltf", "obj", "geojson", "table", "module", "lsp"]
SANITIZERS = {
    # The ANTLR runtime is not instrumented, so its containers would look overflowed.
    "ASAN_OPTIONS": "detect_container_overflow=0:allocator_may_return_null=1:quarantine_size_mb=32:malloc_context_size=6",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(options: argparse.Namespace, target: str) -> bool:
    work = options.build / "fuzzing" / target
    corpus, findings, log = work / "corpus", work / "findings", work / "log"
    write_seeds(target, corpus, options.pfl.resolve())
    findings.mkdir(exist_ok=True)
    log.write_bytes(b"")
    environment = {**os.environ, **SANITIZERS, "PFL_FUZZ_TARGET": target, "PFL_FUZZ_FINDINGS": str(findings)}
    start = children_seconds()
    # A crash ends a fuzzer, so it is started again for the rest of its time.
    while (left := options.seconds - (children_seconds() - start)) > 0:
        with log.open("ab") as output:
            subprocess.run([options.build / "tests/fuzz/fuzzer", corpus, f"-max_total_time={math.ceil(left)}",
                            "-max_len=8192", "-timeout=30", "-rss_limit_mb=3072", "-report_slow_units=100",
                            "-entropic_scale_per_exec_time=1", "-print_final_stats=1", f"-artifact_prefix={findings}/"],
                           env=environment, stdout=output, stderr=output, check=False)
        if "INITED" not in log.read_text(errors="replace").rpartition("INFO: Seed:")[2]:
            break
    text = log.read_text(errors="replace")
    tried = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", text)))
    edges = max(map(int, re.findall(r" cov: (\d+)", text)), default=0)
    found = len(list(findings.iterdir()))
    print(f"{target}: {tried} inputs in {children_seconds() - start:.0f} s reached {edges} edges; {found} kept in {findings}",
          flush=True)
    return found == 0 and edges > 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pfl", type=Path, help="the program, which makes some of the seeds")
    parser.add_argument("build", type=Path, help="a folder that was built with PFL_FUZZ")
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_intermixed_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {min(unknown)}")
    with ProcessPoolExecutor(options.jobs) as pool:
        passes = list(pool.map(partial(fuzz, options), options.targets))
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
