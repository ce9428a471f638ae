"""Each rule of check_layers.py can fail."""
import unittest

from check_layers import TOP_FOLDERS, folder_faults, include_faults, read_layers, twice_defined

LAYERS = read_layers("set(PFL_LAYERS\n  runtime/base  # lowest (first)\n  runtime/io\n  compiler/jit\n)")


class CheckLayersTest(unittest.TestCase):
    def assert_fault(self, texts: dict[str, str], start: str) -> None:
        faults = list(include_faults(LAYERS, texts))
        self.assertEqual([fault[:len(start)] for fault in faults], [start])

    def test_lower_layers_and_own_libraries_pass(self) -> None:
        text = '#include "runtime/io/a.h"\n#include "compiler/jit/a.h"\n#include <llvm/IR/Module.h>'
        self.assertEqual(list(include_faults(LAYERS, {"compiler/jit/a.cpp": text})), [])

    def test_higher_layer(self) -> None:
        self.assert_fault({"runtime/base/a.h": '\n#include "runtime/io/b.h"'}, "runtime/base/a.h:2: runtime/base may")

    def test_relative_path(self) -> None:
        self.assert_fault({"runtime/base/a.h": '#include "../io/b.h"'}, "runtime/base/a.h:1: name")

    def test_unlisted_layer(self) -> None:
        self.assert_fault({"runtime/extra/a.h": ""}, "runtime/extra/a.h: runtime/extra is not in")

    def test_library_of_another_layer(self) -> None:
        for header in ("llvm/IR/Module.h", "geos_c.h", "antlr4-runtime.h", "PflParser.h", "CLI/CLI.hpp"):
            self.assert_fault({"runtime/io/a.cpp": f"#include <{header}>"}, f"runtime/io/a.cpp:1: {header} brings in")

    def test_library_that_leaks_through_a_header(self) -> None:
        texts = {"runtime/io/a.h": "#include <simdjson.h>", "compiler/jit/b.cpp": '#include "runtime/io/a.h"'}
        self.assert_fault(texts, "compiler/jit/b.cpp:1: runtime/io/a.h brings in simdjson")

    def test_two_types_of_one_name(self) -> None:
        public = "namespace pfl {\nenum class A : int { B };\n}"
        local = "namespace pfl {\nnamespace {\nstruct A {};\n}  // namespace\n}"
        self.assertEqual(list(twice_defined({"a.h": public, "b.cpp": local, "c.h": public.replace("pfl", "x")})), [])
        self.assertEqual(list(twice_defined({"a.h": public, "b.h": "namespace pfl {\nstruct A {};\n}"})),
                         ["b.h: pfl::A is defined in a.h too"])

    def test_top_level_folders(self) -> None:
        names = [f"{folder}/a" for folder in sorted(TOP_FOLDERS)]
        self.assertEqual(list(folder_faults([*names, ".ci/run", "Makefile"])), [])
        self.assertEqual([fault.split(":")[0] for fault in folder_faults([*names[1:], "x/a"])], ["x/", "compiler/"])
