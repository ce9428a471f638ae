#!/usr/bin/env python3
"""run_scripts.py PFL PATH...: runs test scripts on both engines.

A line `# --- TITLE` starts a script of its own, so one file can hold many. Comments say all that must happen:
  # expect: TEXT    the next line of output
  # error: TEXT     an error at this line, with TEXT in its message, hint or notes; ` … ` separates several such parts
  # warning: TEXT   likewise
  # fails: TEXT     an error in another file, or in none
  # warns: TEXT     likewise
  # args: ARGS      more arguments
A script runs in a copy of data/, which holds what it may import and read.
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

DIRECTIVE = re.compile(r"# (expect|error|warning|fails|warns|args): ?(.*)$")
NAME = "script.pfl"
CACHE = os.environ.get("PFL_TEST_CACHE", "")
PLACELESS = {"fails": "error", "warns": "warning"}


def sections(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each is padded with empty lines, so that its line numbers are those of the file."""
    lines = path.read_text(encoding="utf-8").split("\n")
    starts = [i for i, line in enumerate(lines) if line.startswith("# --- ")] or [0]
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        yield f"{path}:{start + 1}: {lines[start].lstrip('#- ')}", [""] * start + lines[start:end]


def fits(message: dict[str, Any], kind: str, line: int, parts: str) -> bool:
    notes = [f"{note['message']} at line {note.get('line')}" for note in message["notes"]]
    text = "\n".join([message["message"], message["hint"], *notes])
    place = message["line"] if message.get("file") == NAME else None
    severity, wanted = (PLACELESS[kind], None) if kind in PLACELESS else (kind, line)
    return (message["severity"] == severity and place == wanted
            and all(part in text for part in parts.split(" … ")))


def faults(pfl: Path, lines: list[str], engine: str, folder: Path) -> Iterator[str]:
    directives = [(match[1], number, match[2]) for number, line in enumerate(lines, 1)
                  if (match := DIRECTIVE.search(line))]
    if all(kind == "args" for kind, _, _ in directives):
        yield "the script expects nothing"
    args = [word for kind, _, text in directives if kind == "args" for word in shlex.split(text)]
    (folder / NAME).write_text("\n".join(lines), encoding="utf-8")
    run = subprocess.run([pfl, "run", NAME, "--json", "--engine", engine, *args], cwd=folder, capture_output=True,
                         encoding="utf-8", timeout=120, env={**os.environ, "PFL_CACHE": CACHE})
    if run.returncode not in (0, 1) or run.stderr:
        yield f"exit status {run.returncode}: {run.stderr}"
        return
    report = json.loads(run.stdout)
    expected = [text for kind, _, text in directives if kind == "expect"]
    if report["output"].splitlines() != expected:
        yield f"printed {report['output'].splitlines()}, not {expected}"
    if run.returncode != any(kind in ("error", "fails") for kind, _, _ in directives):
        yield f"exit status {run.returncode}"
    messages = report["messages"]
    for directive in directives:
        if directive[0] in ("expect", "args"):
            continue
        if found := next((message for message in messages if fits(message, *directive)), None):
            messages.remove(found)
        else:
            yield f"no message for {directive}"
    yield from (f"unexpected: {message}" for message in messages)


def main(pfl: str, *paths: str) -> int:
    files = [file for path in map(Path, paths) for file in (sorted(path.glob("*.pfl")) if path.is_dir() else [path])]
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(Path(__file__).parent / "data", Path(scratch) / "data"))
        for title, lines in (section for file in files for section in sections(file)):
            found = [f"{title} ({engine}): {fault}" for engine in ("jit", "interp")
                     for fault in faults(Path(pfl).resolve(), lines, engine, folder)]
            print(*found, sep="\n", end="\n" if found else "")
            passed, failed = passed + (not found), failed + bool(found)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
