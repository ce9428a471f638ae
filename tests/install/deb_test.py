"""The program as the .deb holds it, unpacked far from the sources. `cmake --install` gives the same files."""
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from build_folder import BUILD, ROOT, run, setting


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's dpkg-dev")
class Deb(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        run(setting("CMAKE_CPACK_COMMAND"), "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder,
            "-D", "CPACK_COMPONENTS_ALL=program", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none")
        cls.deb, = cls.folder.glob("pfl_*.deb")
        run("dpkg-deb", "--extract", cls.deb, cls.folder / "root")
        cls.usr = cls.folder / "root/usr"

    def pfl(self, *args):
        return run(self.usr / "bin/pfl", *args, cwd=self.folder, env={"PFL_CACHE": ""}).stdout

    def test_it_ages_saves_and_draws_a_scene(self):
        scene = shutil.copy(ROOT / "tests/cli/data/release-0.1.0/house.glb", self.folder)
        self.pfl("apply", scene, "-f", "age(years = 60)", "--density", 4, "-o", "old.glb", "-o", "old.png",
                 "--size", "32x24")
        self.assertIn(b'"baked":true', (self.folder / "old.glb").read_bytes())
        self.assertEqual((self.folder / "old.png").read_bytes()[:4], b"\x89PNG")

    def test_the_program_looks_for_no_library_in_the_build(self):
        self.assertNotRegex(run("readelf", "--dynamic", self.usr / "bin/pfl").stdout, "RPATH|RUNPATH")

    def test_it_asks_for_the_package_of_each_library_that_the_program_names(self):
        asked = re.findall(r"[^\s,]+", run("dpkg-deb", "--field", self.deb, "Depends", "Recommends").stdout)
        held = {os.path.basename(path) for package in asked if package.startswith(("lib", "zlib"))
                for path in run("dpkg-query", "--listfiles", package).stdout.split()}
        program = (self.usr / "bin/pfl").read_bytes()
        named = {name.decode() for name in re.findall(rb"lib[\w+-]+\.so\.\w+(?=\0)", program)}
        self.assertIn("libembree3.so.3", named)
        self.assertEqual(named - held, set())
        self.assertIn("graphviz", asked)

    def test_the_manual_page_has_every_option_and_variable(self):
        shown = run("groff", "-man", "-Tascii", "-P-cbou", "-ww", "-rLL=400n", self.usr / "share/man/man1/pfl.1")
        self.assertEqual(shown.stderr, "")
        sections = dict(re.findall(r"(?ms)^   pfl (\w+)\n(.*?)(?=^ {0,3}\S)", shown.stdout))
        commands = re.findall(r"(?m)^  (\w+)  ", self.pfl("--help"))
        self.assertEqual(list(sections), commands)
        for command in commands:
            for option in set(re.findall(r"(?m)^  (?:-\w,)?(--[-\w]+)", self.pfl(command, "--help"))) - {"--help"}:
                self.assertRegex(sections[command], rf"(?m)^ +(-\w, )?{option}\b")
        self.assertIn("as 'jitter(angle = 8)'", sections["apply"])
        for source in (*ROOT.glob("compiler/**/*.cpp"), *ROOT.glob("runtime/**/*.cpp")):
            for variable in re.findall(r'getenv\("(PFL_\w+)"', source.read_text(encoding="utf-8")):
                self.assertIn(variable, shown.stdout)

    def test_completions_lie_where_debians_shells_look(self):
        for shell, path in (("bash", "bash-completion/completions/pfl"), ("zsh", "zsh/vendor-completions/_pfl"),
                            ("fish", "fish/vendor_completions.d/pfl.fish")):
            self.assertEqual((self.usr / "share" / path).read_text(), self.pfl("completion", shell))

    def test_the_licences_come_along(self):
        licences = self.usr / "share/doc/pfl/licences"
        for name, words in {"WordNet": "Princeton", "Roboto": "Google", "KaushanScript": "OPEN FONT LICENSE",
                            "LLVM": "LLVM Exceptions", "ANTLR": "ANTLR", "Apache-2.0": "Version 2.0"}.items():
            self.assertIn(words, (licences / f"{name}.txt").read_text(encoding="utf-8"))
        page = (licences / "viewer-page.txt").read_text(encoding="utf-8")
        direct = json.loads((ROOT / "compiler/viewer/web/package.json").read_text())["dependencies"]
        for package in {*direct, "d3-zoom"} - {"esbuild"}:
            self.assertRegex(page, rf"==== {package} \S+ ====\n\n[^=]*Permission")


if __name__ == "__main__":
    unittest.main()
