"""The build that is tested. CMAKE and PFL_BUILD name the tool and the folder."""
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CMAKE, BUILD = os.environ["CMAKE"], Path(os.environ["PFL_BUILD"])


def setting(name):
    return re.search(rf"(?m)^{name}:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]


def run(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done
