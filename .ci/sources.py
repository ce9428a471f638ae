"""The project's tracked files, and what its C++ files include."""
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def tracked_files() -> list[str]:
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    return [name for name in listing.stdout.split("\0") if (ROOT / name).is_file()]


def is_cpp(name: str) -> bool:
    return name.endswith((".cpp", ".h"))


def includes(text: str) -> list[tuple[int, str]]:
    """Each included name, after the number of its line."""
    matches = (INCLUDE.match(line) for line in text.split("\n"))
    return [(number, match[1]) for number, match in enumerate(matches, 1) if match]
