"""The installed package: a host is built against it alone. CMAKE and PFL_BUILD name the tool and the build folder."""
import json
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "install"))

from build_folder import BUILD, CMAKE, ROOT, run  # noqa: E402


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        run(CMAKE, "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved prefix")
        cls.source = shutil.copytree(ROOT / "examples/host", cls.folder / "source")
        page = (ROOT / "docs/embedding.md").read_text(encoding="utf-8")
        (cls.source / "manual.cpp").write_text(re.search(r"(?s)```cpp\n(.*?)```", page)[1])
        shutil.copy(ROOT / "tests/cli/data/release-0.1.0/host.cpp", cls.source / "frozen.cpp")
        with (cls.source / "CMakeLists.txt").open("a") as lists:
            lists.write("add_executable(my_tool manual.cpp)\n" + re.search(r"(?s)```cmake\n(.*?)```", page)[1])
            lists.write("add_executable(frozen frozen.cpp)\ntarget_link_libraries(frozen PRIVATE pfl::pfl)\n")
        linker = ["-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold"] if shutil.which("mold") else []
        run(CMAKE, "-S", cls.source, "-B", cls.folder / "build", f"-DCMAKE_PREFIX_PATH={cls.prefix}",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wconversion -Wno-sign-conversion "
            "-Wpedantic -Werror", *linker)
        run(CMAKE, "--build", cls.folder / "build")
        cls.host = cls.folder / "build/host"

    def script(self, text):
        path = self.folder / "script.pfl"
        path.write_text("param trees: int = 0;\n" + text)
        return path

    def test_threads_give_the_bytes_of_one_thread(self):
        alone, together = (run(self.host, self.source / "island.pfl", self.folder / str(n), n) for n in (1, 4))
        self.assertEqual(alone.stdout, together.stdout)
        self.assertRegex(alone.stdout, r"(?s)^island1.glb: \d+ triangles, 20 trees\n.*timber: 200\n$")
        files = [[(self.folder / f"{n}/island{i}.glb").read_bytes() for i in range(1, 5)] for n in (1, 4)]
        self.assertEqual(files[0], files[1])
        self.assertEqual(len(set(files[0])), 4)
        inspected = run(self.prefix / "bin/pfl", "inspect", self.folder / "4/island2.glb", "--json")
        self.assertEqual([one["class"] for one in json.loads(inspected.stdout)["objects"]].count("Tree"), 40)

    def test_the_program_of_the_manual_runs(self):
        self.assertEqual(run(self.folder / "build/my_tool", cwd=self.folder).stdout, "2\n3\n")
        self.assertTrue((self.folder / "dry.glb").is_file())

    def test_a_host_of_the_first_release_still_works(self):
        self.assertEqual(run(self.folder / "build/frozen").stdout, "dinghy\nBoat 3 1 1 1\nscript.pfl:2:7 0\n")

    def test_progress_is_shown_and_runs_are_cancelled(self):
        done = run(self.host, self.script("while trees > 0 {}"), self.folder / "never", 2, 0.3, status=1)
        self.assertIn("island 1: running\n", done.stderr)
        self.assertTrue(done.stderr.endswith("cancelled\n"))
        self.assertFalse((self.folder / "never").exists())

    def test_what_a_block_throws_has_its_place(self):
        done = run(self.host, self.script("print(ground(-trees).area);"), self.folder / "never", 1, status=1)
        self.assertIn("script.pfl:2:7: error: `ground` failed: the size must be above 0", done.stderr)

    def test_blocks_are_documented(self):
        row = "| `ground(size: float, rings: int = 32) -> Shape` | A round piece"
        self.assertIn(row, run(self.host, "--doc").stdout)

    def test_a_host_gets_one_header_and_none_of_our_flags(self):
        self.assertEqual([path.name for path in (self.prefix / "include").rglob("*.*")], ["pfl.h"])
        self.assertNotRegex((self.prefix / "include/pfl/pfl.h").read_text(), r'#include ("|<.*[./])')
        entry = json.loads((self.folder / "build/compile_commands.json").read_text())[0]
        self.assertNotRegex(entry["command"], " -D| -Wshadow| -f|llvm")
        for path in self.prefix.rglob("*.cmake"):
            for folder in (ROOT, BUILD.resolve()):
                self.assertNotIn(str(folder), path.read_text())


if __name__ == "__main__":
    unittest.main()
