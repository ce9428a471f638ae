#!/usr/bin/env python3
"""clang_tidy.py BUILD [FILE]...: runs clang-tidy on the tracked C++ files, or on those given.

A pass is remembered by a hash of the file, the project's headers that it includes, its flags, the configuration and
the tool's version. Headers are checked with the sources that include them, and by themselves if none does.
"""
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sources import ROOT, includes, is_cpp, tracked_files

# Clang 19 finds a deprecated call inside GCC 12's own std::stable_sort. The build still warns of the project's.
TOOL = ["clang-tidy-19", "--quiet", "--extra-arg=-Wno-unknown-warning-option",
        "--extra-arg=-Wno-deprecated-declarations"]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pfl-clang-tidy"


@functools.cache
def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def project_folders(command: str) -> list[Path]:
    """The folders of the project, with those of generated code, in which a compile command looks for headers."""
    words = shlex.split(command.replace(" -isystem ", " -I"))
    folders = [Path(word[2:]).resolve() for word in words if word.startswith("-I")]
    return [ROOT, *(folder for folder in folders if ROOT in folder.parents)]


def with_headers(source: Path, command: str) -> list[Path]:
    folders = project_folders(command)
    found = [source]
    for path in found:
        for _, name in includes(read(path)):
            candidates = (folder / name for folder in (path.parent, *folders))
            header = next((candidate.resolve() for candidate in candidates if candidate.is_file()), None)
            if header and header not in found:
                found.append(header)
    return found


def cache_entry(source: Path, command: str, version: str) -> Path:
    configs = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    paths = [*with_headers(source, command), *filter(Path.is_file, configs)]
    parts = [*TOOL, version, command, *(f"{path}\0{read(path)}" for path in paths)]
    # Leaving out the clone's own path lets another clone use the result.
    return CACHE / hashlib.sha256("\0".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def passes(build: Path, source: Path, entry: Path) -> bool:
    run = subprocess.run([*TOOL, "-p", str(build), str(source)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                         text=True, errors="replace")
    if run.returncode == 0:
        entry.touch()
    else:
        print(f"{source.relative_to(ROOT)} fails:\n{run.stdout}", flush=True)
    return run.returncode == 0


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    build, *chosen = (Path(argument).resolve() for argument in arguments)
    database = json.loads(read(build / "compile_commands.json"))
    commands: dict[Path, str] = {Path(item["file"]).resolve(): item["command"] for item in database}
    files = chosen or [ROOT / name for name in tracked_files() if is_cpp(name)]
    covered = {header for path in files if path.suffix == ".cpp"
               for header in with_headers(path, commands.get(path, ""))[1:]}
    banner = subprocess.run([TOOL[0], "--version"], check=True, stdout=subprocess.PIPE, text=True).stdout
    version = "".join(line for line in banner.splitlines() if "version" in line)
    entries = {path: cache_entry(path, commands.get(path, ""), version) for path in files if path not in covered}

    # The largest go first, so that no core is left alone with one at the end.
    stale = sorted((path for path in entries if not entries[path].exists()), key=lambda path: -len(read(path)))
    print(f"clang-tidy: {len(stale)} files to check, {len(entries) - len(stale)} passed before", flush=True)
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda path: passes(build, path, entries[path]), stale))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
