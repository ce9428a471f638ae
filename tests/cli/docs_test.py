"""The manual says what the program does."""
import re

from harness import ROOT, ProgramTest


class Docs(ProgramTest):
    def test_the_reference_is_current(self):
        self.assertEqual(self.pfl("doc").stdout, (ROOT / "docs/library.md").read_text(encoding="utf-8"),
                         "run: build/pfl doc > docs/library.md")

    def test_each_script_runs_and_prints_what_its_arrows_say(self):
        pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        scripts = [script for page in pages
                   for script in re.findall(r"^```pfl\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)]
        self.assertGreater(len(scripts), 10)
        for script in scripts:
            with self.subTest(script):
                run = self.pfl("run", self.write("page.pfl", script))
                self.assertEqual((run.stdout.splitlines(), run.stderr), (re.findall(r"# → (.*)", script), ""))
