"""Configuring stops if ANTLR's generator does not fit its runtime. Each case spoils what the build's own one writes."""
import shlex
import tempfile
import unittest
from pathlib import Path

from build_folder import CMAKE, ROOT, run, setting


class Generators(unittest.TestCase):
    def complaint(self, script):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.25)\nproject(probe CXX)\n"
                                                   f'include("{ROOT}/compiler/syntax/antlr/find.cmake")\n')
            generator = folder / "antlr4"
            generator.write_text(f"#!/bin/sh\nreal={shlex.quote(setting('PFL_ANTLR'))}\n"
                                 f"made={shlex.quote(scratch)}/build/CMakeFiles/antlr_probe\n{script}\n")
            generator.chmod(0o755)
            runtime = [f"-D{name}={setting(name)}" for name in ("PFL_ANTLR_INCLUDE", "PFL_ANTLR_RUNTIME")]
            done = run(CMAKE, "-S", folder, "-B", folder / "build", f"-DPFL_ANTLR={generator}", *runtime, status=1)
            return " ".join(done.stderr.split())

    def test_one_that_needs_other_headers(self):
        said = self.complaint('"$real" "$@" && sed -i s/antlr4-runtime.h/other.h/ "$made"/*.h')
        self.assertRegex(said, r"do not fit together: a small parser does not build.*which is ANTLR 4\.\d+")

    def test_one_that_writes_its_tables_in_another_format(self):
        # The first number of a table is its format: 3, and 4 since ANTLR 4.10.
        said = self.complaint('"$real" "$@" && sed -i -E "s/^(\\s*)(0x3, 0x608b,|4,0,2,)/\\10x9, 0, /" "$made"/*.cpp')
        self.assertIn("do not fit together: a small parser does not run", said)

    def test_one_that_does_not_start(self):
        self.assertRegex(self.complaint("echo 'java: not found' >&2; exit 127"), "does not write C.*java: not found")


if __name__ == "__main__":
    unittest.main()
