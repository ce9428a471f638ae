#!/usr/bin/env python3
"""Checks the top-level folders, the direction of includes between layers, that each library stays in its layer,
and that no two types share a name."""
import re
import sys
from collections.abc import Iterable, Iterator, Mapping

from sources import ROOT, includes, is_cpp, tracked_files

TOP_FOLDERS = {"compiler", "docs", "examples", "grammar", "runtime", "stdlib", "tests"}
LAYERED = ("compiler/", "runtime/")
FRONT_ENDS = ("compiler/repl", "compiler/lsp", "compiler/viewer", "compiler/cli")

# A library's name, how its headers start, and the only layers that may see them.
LIBRARIES = [
    ("GEOS", r"geos[_/.]", ("runtime/geometry",)),
    ("Embree", r"embree\d*/", ("runtime/geometry",)),
    ("stb", r"stb[_/]", ("runtime/image",)),
    ("libdeflate", r"libdeflate\.h", ("runtime/image",)),
    ("libwebp", r"webp/", ("runtime/image",)),
    ("tinygltf", r"tiny_gltf\.h", ("runtime/io",)),
    ("Draco", r"draco/", ("runtime/io",)),
    ("simdjson", r"simdjson[./]", ("runtime/io",)),
    ("meshoptimizer", r"meshoptimizer\.h", ("runtime/io",)),
    ("GeographicLib", r"GeographicLib/", ("runtime/io",)),
    ("PROJ", r"proj\.h", ("runtime/io",)),
    ("ANTLR", r"antlr4|(.*/)?[A-Z]\w*(Lexer|Parser|Visitor|Listener)\.h", ("compiler/syntax",)),
    ("LLVM", r"llvm(-c)?/", ("compiler/jit",)),
    ("CLI11", r"CLI/", ("compiler/cli",)),
    ("libedit", r"histedit\.h|editline/", FRONT_ENDS),
    ("libmicrohttpd", r"microhttpd\.h", ("compiler/viewer",)),
]


def read_layers(cmake: str) -> list[str]:
    match = re.search(r"set\(PFL_LAYERS\s([^)]*)\)", re.sub(r"#.*", "", cmake))
    if not match:
        sys.exit("CMakeLists.txt does not set PFL_LAYERS")
    return match[1].split()


def folder_faults(names: Iterable[str]) -> Iterator[str]:
    found = {name.split("/")[0] for name in names if "/" in name and not name.startswith(".")}
    for folder in sorted(found - TOP_FOLDERS):
        yield f"{folder}/: not one of the top-level folders"
    for folder in sorted(TOP_FOLDERS - found):
        yield f"{folder}/: this top-level folder is missing"


def layer_of(name: str) -> str:
    return "/".join(name.split("/")[:2])


def headers_behind(header: str, included: Mapping[str, list[tuple[int, str]]]) -> list[str]:
    """The header, and all that it brings in through the project's own headers."""
    found = [header]
    for name in found:
        found.extend(inner for _, inner in included.get(name, []) if inner not in found)
    return found


def include_faults(layers: list[str], texts: Mapping[str, str]) -> Iterator[str]:
    included = {name: includes(text) for name, text in texts.items() if name.startswith(LAYERED)}
    for name, headers in included.items():
        layer = layer_of(name)
        if layer not in layers:
            yield f"{name}: {layer} is not in PFL_LAYERS"
            continue
        allowed = layers[:layers.index(layer) + 1]
        for line, header in headers:
            if ".." in header.split("/"):
                yield f"{name}:{line}: name {header} from the top of the project"
            elif header.startswith((*LAYERED, "tests/")) and layer_of(header) not in allowed:
                yield f"{name}:{line}: {layer} may not include {header}, which is not in a layer before it"
            behind = headers_behind(header, included)
            for library, pattern, owners in LIBRARIES:
                if layer not in owners and any(re.match(pattern, inner) for inner in behind):
                    yield f"{name}:{line}: {header} brings in {library}, which belongs only in {', '.join(owners)}"


def twice_defined(texts: Mapping[str, str]) -> Iterator[str]:
    """The linker merges the code of two types of one name without a word."""
    places: dict[str, str] = {}
    for name, text in texts.items():
        public = re.sub(r"^namespace \{$.*?^\}  // namespace$", "", text, flags=re.M | re.S)
        namespace = re.search(r"^namespace (\S+) \{", public, re.M)
        for match in re.finditer(r"^(?:struct|class|enum class) (\w+)(?: final)?(?: :[^;{]*)? \{", public, re.M):
            full_name = f"{namespace[1] if namespace else ''}::{match[1]}"
            if places.setdefault(full_name, name) != name:
                yield f"{name}: {full_name} is defined in {places[full_name]} too"


def main() -> int:
    names = tracked_files()
    layers = read_layers((ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))
    texts = {name: (ROOT / name).read_text(encoding="utf-8") for name in names if is_cpp(name)}
    faults = [*folder_faults(names), *include_faults(layers, texts), *twice_defined(texts)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
