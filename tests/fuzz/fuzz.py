#!/usr/bin/env python3
"""Runs each fuzzer for so much processor time, and exits with 1 if one met a fault. See docs/testing.md."""
import argparse
import math
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Iterator

from seeds import write_seeds

TARGETS = ["source", "gltf", "obj", "geojson", "table", "module", "lsp"]
# libFuzzer starts by running every input that it is given, which for all the scripts takes seven minutes.
SAMPLE_SIZES = {"source": 150, "table": 300, "lsp": 300}
ROUND_SECONDS = 150
SANITIZERS = {
    # The ANTLR runtime is not instrumented, so its containers would look overflowed.
    "ASAN_OPTIONS": "detect_container_overflow=0:allocator_may_return_null=1:"
                    "quarantine_size_mb=32:malloc_context_size=6",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def sample_of(corpus: Path, count: int) -> Iterator[Path]:
    """A folder with some of the inputs. What is added to it joins the corpus."""
    inputs = list(corpus.iterdir())
    with tempfile.TemporaryDirectory() as folder:
        for path in random.sample(inputs, min(count, len(inputs))):
            shutil.copy(path, folder)
        yield Path(folder)
        shutil.copytree(folder, corpus, dirs_exist_ok=True)


def fuzz(options: argparse.Namespace, target: str) -> bool:
    work = options.build / "fuzzing" / target
    corpus, findings, log = work / "corpus", work / "findings", work / "log"
    write_seeds(target, corpus, options.pfl.resolve())
    findings.mkdir(exist_ok=True)
    log.write_bytes(b"")
    environment = {**os.environ, **SANITIZERS, "PFL_FUZZ_TARGET": target, "PFL_FUZZ_FINDINGS": str(findings)}
    start = children_seconds()
    # A crash ends a round, and the next takes up the rest of the time.
    while (left := options.seconds - (children_seconds() - start)) > 0:
        with log.open("ab") as output, sample_of(corpus, SAMPLE_SIZES.get(target, 2000)) as sample:
            subprocess.run([options.build / "tests/fuzz/fuzzer", sample, "-max_len=8192", "-timeout=30",
                            f"-max_total_time={min(math.ceil(left) + 5, ROUND_SECONDS)}", "-rss_limit_mb=3072",
                            "-report_slow_units=100", "-entropic_scale_per_exec_time=1", "-print_final_stats=1",
                            f"-artifact_prefix={findings}/"],
                           env=environment, stdout=output, stderr=output, check=False)
        if "INITED" not in log.read_text(errors="replace").rpartition("INFO: Seed:")[2]:
            break
    text = log.read_text(errors="replace")
    tried = sum(map(int, re.findall(r"number_of_executed_units: (\d+)", text)))
    edges = max(map(int, re.findall(r" cov: (\d+)", text)), default=0)
    found = len(list(findings.iterdir()))
    seconds = children_seconds() - start
    print(f"{target}: {tried} inputs in {seconds:.0f} s, up to {edges} edges; {found} kept in {findings}", flush=True)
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
