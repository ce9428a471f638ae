#!/usr/bin/env python3
"""editing.py PFL: how long `pfl lsp` takes with a file of 2,000 lines, by the clock and in processor time."""
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cli"))
from lsp_client import Client, position_of  # noqa: E402

EDITED = "fn edited(wall: Wall) -> float {\n  return wall.age;\n}\n"


def long_script() -> str:
    """The library's grammars of buildings and its L-systems of plants, as a user's file: dense, and with imports."""
    files = sorted((ROOT / "stdlib/buildings").glob("*.pfl")) + sorted((ROOT / "stdlib/plants").glob("*.pfl"))
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    middle = text.index("\n\n", len(text) // 2) + 2
    return re.sub(r"^import std\.(plants|buildings);\n", "", text[:middle] + "pub " + EDITED + text[middle:],
                  flags=re.M)


def measure(client: Client, work: Callable[[], object]) -> tuple[float, float]:
    def processor_time() -> float:
        return time.clock_gettime(~client.process.pid << 3 | 2)

    start, used = time.perf_counter(), processor_time()
    work()
    return 1000 * (time.perf_counter() - start), 1000 * (processor_time() - used)


def report(what: str, times: list[tuple[float, float]]) -> None:
    clock, processor = zip(*times)
    print(f"{what:28} {statistics.median(clock):6.1f} ms, at worst {max(clock):6.1f};",
          f"processor {statistics.median(processor):6.1f}")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    text = long_script()
    print(f"{text.count(chr(10))} lines, {len(text)} characters")
    with tempfile.TemporaryDirectory() as folder:
        uri = (Path(folder) / "long.pfl").as_uri()
        opens = []
        for attempt in range(5):
            client = Client(sys.argv[1])
            client.start(Path(folder).as_uri())
            opens.append(measure(client, lambda: (client.open(uri, text), client.diagnostics(uri))))
            if attempt < 4:
                client.close()
        report("first errors after opening", opens)

        def edit(old: str, new: str, wanted: int) -> None:
            client.replace(uri, old, new)
            errors = [one["message"] for one in client.diagnostics(uri) if one["severity"] == 1]
            assert len(errors) == wanted, errors

        for what, new in (("a type error", "wall.agee;"), ("a syntax error", "wall.;")):
            times = []
            for _ in range(10):
                times.append(measure(client, lambda: edit("return wall.age;", "return " + new, 1)))
                edit("return " + new, "return wall.age;", 0)
            report(what, times)
        place = {"textDocument": {"uri": uri}, "position": position_of(text, text.index("return wall.age;") + 12)}
        for method in ("completion", "signatureHelp", "hover", "semanticTokens/full"):
            report(method, [measure(client, lambda: client.ask("textDocument/" + method, place)) for _ in range(10)])
        client.close()


if __name__ == "__main__":
    main()
