#!/usr/bin/env python3
"""modules.py PFL: the processor time to build a library with a large asset, and to use it, as the least of five."""
import os
import sys
import tempfile
from pathlib import Path

from measuring import measure

FILTER = """
pub filter wear_%d(target: Object, amount: float = 0.5 in 0..=1) {
  for part: Object in target where chance(amount) { part.name += "{len(read_csv("rows.csv"))}"; }
}
"""
ASSET_MEGABYTES = 20


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    pfl = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "rows.csv").write_text("a\n1\n")
        (folder / "large.bin").write_bytes(os.urandom(ASSET_MEGABYTES * 10**6))
        (folder / "lib.pfl").write_text('const ABOUT = ModuleInfo("lib", assets = ["large.bin"]);'
                                        + "".join(FILTER % i for i in range(100)))
        for kind in ["pfl", "pflm"]:
            (folder / f"use_{kind}.pfl").write_text(f'import "lib.{kind}"; wear_7(scene, 0);')
        print(f"100 filters and {ASSET_MEGABYTES} MB of assets")
        environment = {**os.environ, "PFL_CACHE": str(folder / "cache")}
        for words in ["build lib.pfl", "inspect lib.pflm", "run use_pfl.pfl", "run use_pflm.pfl"]:
            print(f"pfl {words}: {measure([pfl, *words.split()], 5, folder, environment).processor_seconds:.3f} s")


if __name__ == "__main__":
    main()
