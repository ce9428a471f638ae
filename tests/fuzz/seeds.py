"""The inputs that each fuzzer starts from: those in seeds/ and found/, the project's scripts, and what PFL saves."""
import base64
import json
import re
import shutil
import struct
import subprocess
from pathlib import Path
from typing import Iterator

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
HUT = ROOT / "tests/scripts/data/hut.gltf"
LONGEST_SCRIPT = 2500


def reference_examples() -> Iterator[str]:
    for example in re.findall(r"\| `([^`]*)` → `", (ROOT / "docs/library.md").read_text(encoding="utf-8")):
        code = example.replace("\\|", "|")
        yield code if code.endswith((";", "}")) else f"print({code});"


def scripts() -> Iterator[str]:
    for path in sorted(ROOT.glob("tests/scripts/*/*.pfl")):
        for section in re.split(r"^# --- .*", path.read_text(encoding="utf-8"), flags=re.M):
            yield re.sub(r" *# (expect|error|warning|fails|warns|args):.*", "", section)
    for path in sorted(ROOT.glob("docs/*.md")):
        yield from re.findall(r"^```pfl\n(.*?)^```", path.read_text(encoding="utf-8"), re.M | re.S)
    yield from reference_examples()


def as_text(glb: bytes) -> str:
    """In a .glb, any change of length would spoil the header."""
    length, = struct.unpack_from("<I", glb, 12)
    root = json.loads(glb[20:20 + length])
    root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(glb[28 + length:]).decode()
    return json.dumps(root, separators=(",", ":"))


def write_seeds(target: str, folder: Path, pfl: Path) -> None:
    def make(*arguments: object) -> None:
        subprocess.run([pfl, *map(str, arguments)], cwd=folder, check=True, stdout=subprocess.DEVNULL)

    folder.mkdir(parents=True, exist_ok=True)
    for path in [*HERE.glob(f"seeds/{target}/*"), *HERE.glob(f"found/{target}/*")]:
        shutil.copy(path, folder)
    if target == "source":
        for number, script in enumerate(scripts()):
            if 0 < len(script.strip()) <= LONGEST_SCRIPT:
                (folder / f"{number}.pfl").write_text(script.strip() + "\n", encoding="utf-8")
    elif target == "gltf":
        shutil.copy(HUT, folder)
        make("run", HERE / "seeds/made/block.pfl", "--merge", "always", "-o", "merged.glb")
        (folder / "merged.gltf").write_text(as_text((folder / "merged.glb").read_bytes()), encoding="utf-8")
    elif target == "table":
        for name in ("written.csv", "written.json"):
            make("inspect", HUT, "--write-map", name)
        rows = (folder / "written.csv").read_text(encoding="utf-8-sig")
        (folder / "corrected.csv").write_text(rows.replace("Wall", "Roof"), encoding="utf-16")
    elif target == "module":
        make("build", HERE / "seeds/made/library.pfl", "-o", "sample.pflm")
