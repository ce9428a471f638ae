"""The manual says what the program does."""
import re
from collections import Counter

from harness import ROOT, ProgramTest

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def without_blocks(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def links(page):
    """Each link and picture as its file and its anchor, but for those that lead to the web."""
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", without_blocks(page)))
    parts = (target.partition("#") for target in targets if "://" not in target)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.M)
    slugs = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{slug}-{repeat}" if repeat else slug for slug, count in slugs.items() for repeat in range(count)}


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
        scripts = [script for page in MANUAL if page.stem != "tutorial"
                   for script in re.findall(r"^```pfl\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)]
        self.assertGreater(len(scripts), 10)
        for script in scripts:
            with self.subTest(script):
                run = self.pfl("run", self.write("page.pfl", script))
                self.assertEqual((run.stdout.splitlines(), run.stderr), (re.findall(r"# → (.*)", script), ""))

    def test_each_link_leads_to_a_file_and_a_heading_that_exist(self):
        found = [(page, *link) for page in MANUAL for link in links(page)]
        self.assertGreater(sum(1 for _, _, anchor in found if anchor), 100)
        self.assertEqual([f"{page.name}: {file.name}#{anchor}" for page, file, anchor in found
                          if not file.exists() or (anchor and anchor not in anchors(file))], [])

    def test_the_readme_leads_to_each_page_and_each_picture_is_shown(self):
        self.assertEqual(set(MANUAL[1:]) - {file for file, _ in links(MANUAL[0])}, set())
        shown = {file for page in MANUAL for file, _ in links(page)}
        self.assertEqual(set((ROOT / "docs/pictures").iterdir()) - shown, set())

    def test_each_option_on_a_command_line_is_one_of_that_command(self):
        used = {(command, option) for page in MANUAL
                for command, rest in re.findall(r"(?:^ *|[$/`] ?)pfl ([a-z]+) ([^`\n|;&]*)",
                                                page.read_text(encoding="utf-8"), re.M)
                for option in re.findall(r"(?<=[ \[])--?[a-z][a-z-]*", " " + re.sub("'.*?'", "", rest))}
        self.assertGreater(len(used), 40)
        offered = {name: re.findall(r"--?[a-z][a-z-]*", self.pfl(name, "--help").stdout) for name in dict(used)}
        self.assertEqual([(command, option) for command, option in used if option not in offered[command]], [])

    def test_each_option_of_the_program_is_in_the_manual(self):
        commands = re.findall(r"^  ([a-z]+) ", self.pfl("--help").stdout, re.M)
        self.assertIn("apply", commands)
        # A long name that has a short one is left to the help.
        options = {option for command in commands
                   for option in re.findall(r"^  (-[a-z-]+)", self.pfl(command, "--help").stdout, re.M)}
        text = "".join(page.read_text(encoding="utf-8") for page in MANUAL)
        self.assertEqual(options - set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text)), set())

    def test_each_example_compiles_without_a_warning(self):
        examples = sorted((ROOT / "examples").glob("*.pfl"))
        self.assertGreater(len(examples), 40)
        self.assertEqual(self.pfl("check", *examples).stderr, "")
