#!/usr/bin/env python3
"""check_formatting.py PFL SHARED: formats a copy of the shared cases, and runs those that this has changed."""
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def main(pfl: str, shared: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        cases = Path(scratch) / "cases"
        shutil.copytree(Path(shared) / "cases", cases, copy_function=shutil.copyfile)
        for folder in [cases, *filter(Path.is_dir, cases.rglob("*"))]:
            folder.chmod(0o755)
        (Path(scratch) / "corpus").symlink_to((Path(shared) / "corpus").resolve())
        report = json.loads(subprocess.run([pfl, "fmt", "--json", cases], stdout=subprocess.PIPE, check=False).stdout)
        for message in report["messages"]:
            # Only a case about an error may be refused.
            if "file" not in message or "# error:" not in Path(message["file"]).read_text(encoding="utf-8"):
                print(f"not formatted: {message}")
                return 1
        # The cases beside a library that has changed are run too.
        changed = {path.parent.parent if path.parent.name == "lib" else path for path in map(Path, report["changed"])}
        print(f"formatting changed {len(report['changed'])} of {len(list(cases.rglob('*.pfl')))} files", flush=True)
        runner = Path(shared) / "tools/run_cases.py"
        return subprocess.run([runner, pfl, *sorted(changed or {cases})], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
