"""Follows the tutorial: saves each file that it names, types each command, and compares what they say."""
import os
import re
import subprocess

from harness import PFL, ROOT, ProgramTest
from terminal import PROMPT, replay

BLOCK = re.compile(r"(?:(to the end of )?`([\w.]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.M | re.S)


class TutorialTest(ProgramTest):
    def run_commands(self, block):
        environment = {**self.launch["env"], "PATH": os.path.dirname(PFL) + os.pathsep + os.environ["PATH"]}
        commands = re.findall(r"^\$ (.*\n)", block, re.M)
        run = subprocess.run(["sh", "-ec", "".join(commands)], cwd=self.folder, env=environment, encoding="utf-8",
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600)
        expected = re.sub(r"^\$ .*\n", "", block, flags=re.M)
        self.assertRegex(run.stdout, r"(?s)\A" + ".*".join(map(re.escape, expected.split("…"))) + r"\Z")
        self.assertEqual(run.returncode, int("error:" in expected))

    def test_each_step_works_as_it_is_shown(self):
        for appends, name, language, block in BLOCK.findall((ROOT / "docs/tutorial.md").read_text(encoding="utf-8")):
            if language != "console":
                self.write(name, (self.read(name).decode() + "\n" if appends else "") + block)
            elif block.startswith(PROMPT):
                replay(self, block)
            else:
                self.run_commands(block)
        self.assertNotEqual(self.read("after.png"), self.read("before.png"))
        self.assertEqual(self.read("friend/after.glb"), self.read("after.glb"))
