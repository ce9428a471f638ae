#!/usr/bin/env python3
"""compiling.py PFL: the time to compile a call of the library with an empty cache, again, and from another script."""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CALLS = ["jitter(scene);", "age(scene);", "furnish(scene);", "war_zone(scene);"]
OTHER_CODE = "class Throne : Chair { height: float = 2; } print(scene.add(Throne).height);"


def compile_phase(program: str, folder: Path, script: str) -> str:
    path = folder / "script.pfl"
    path.write_text(script)
    run = subprocess.run([program, "run", path, "--profile", "--json"], capture_output=True, check=True,
                         env={**os.environ, "PFL_CACHE": str(folder / "cache")})
    profile = json.loads(run.stdout)["profile"]
    return f"{profile['phases']['compile'] * 1000:5.0f} ms for {profile['functions']['compiled_imported']:3}"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("The first run, the second, and another script; each with the imported functions that it compiled")
    for call in CALLS:
        # The call is compiled, but never made.
        script = f"if rand() > 2 {{ {call} }}"
        with tempfile.TemporaryDirectory() as folder:
            times = [compile_phase(sys.argv[1], Path(folder), text) for text in (script, script, OTHER_CODE + script)]
        print(", ".join(times), call)


if __name__ == "__main__":
    main()
