"""The manual says what the program does."""
import re

from harness import ROOT, ProgramTest


class Docs(ProgramTest):
    def test_the_reference_is_current(self):
        self.assertEqual(self.pfl("doc").stdout, (ROOT / "docs/library.md").read_text(encoding="utf-8"),
                         "run: build/pfl doc > docs/library.md")

    def test_the_sample_of_inspect_is_what_it_prints(self):
        page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
        sample = re.findall(r"^    (.*)", page.split("## Inspect")[1].split("\n## ")[0], re.M)
        printed = ""
        for command in (line for line in sample if line.startswith("$ pfl ")):
            printed += self.pfl(*(ROOT / word if "/" in word else word for word in command.split()[2:])).stdout
        shown = [line.split() for line in sample if not line.startswith("$")]
        self.assertGreater(len(shown), 2)
        for words in shown:
            self.assertIn(words, [line.split() for line in printed.splitlines()])

    def test_each_script_runs_and_prints_what_its_arrows_say(self):
        # The tutorial's scripts build on each other, and have a test of their own.
        pages = [ROOT / "README.md", *(page for page in (ROOT / "docs").glob("*.md") if page.stem != "tutorial")]
        scripts = [script for page in pages
                   for script in re.findall(r"^```pfl\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)]
        self.assertGreater(len(scripts), 10)
        for script in scripts:
            with self.subTest(script):
                run = self.pfl("run", self.write("page.pfl", script))
                self.assertEqual((run.stdout.splitlines(), run.stderr), (re.findall(r"# → (.*)", script), ""))
