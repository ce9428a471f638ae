"""A share of the programs of tests/differential agree on both engines, and the comparison notices when they do not."""
import re
import subprocess
import sys

from harness import PFL, ROOT, ProgramTest

TOOL = ROOT / "tests/differential"
sys.path.insert(0, str(TOOL))
from generator import KINDS, generate  # noqa: E402

LSYSTEM_SEED = 3


class Differential(ProgramTest):
    def compare(self, program, seeds, status):
        command = [sys.executable, "-B", TOOL / "compare.py", program, "--seeds", str(seeds), "--keep", "kept"]
        run = subprocess.run(command, capture_output=True, **self.launch)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout

    def wrapper(self, engine, then, before=""):
        """Stands for the program, and spoils the runs of the engines that match."""
        path = self.folder / self.write("wrapper", f"""#!/bin/sh
            {before}
            "{PFL}" "$@"
            status=$?
            case "$*" in *"--engine "{engine}*) {then};; esac
            exit $status""")
        path.chmod(0o755)
        return path

    def test_the_engines_agree(self):
        report = self.compare(PFL, "0..60", status=0)
        self.assertFalse((self.folder / "kept").exists())
        programs, finished = map(int, re.search(r"^all +(\d+) +(\d+)", report, re.MULTILINE).groups())
        self.assertEqual(programs, 60)
        self.assertGreater(finished, 50)
        for kind in KINDS:
            self.assertRegex(report, rf"(?m)^{kind.__name__} +[1-9]")

    def test_each_kind_of_fault_is_reported_and_kept(self):
        text = generate(LSYSTEM_SEED).text
        for engine, then, before, expected in [
            ("jit", "echo more", "", "differed: in output\n"),
            ("interp", "echo more >&2", "", "differed: in messages\n"),
            ("jit", "status=1", "", "differed: in status\n"),
            ("jit", "printf x >> scene.glb", "", "differed: in scene\n"),
            ("interp", "kill -KILL $$", "", "crashed: interp, status -9"),
            ("", "echo internal error >&2; status=1", "", "crashed: jit, status 1"),
            ("", ":", "echo 'let n: int = 0.5;' > program.pfl", "refused: "),
        ]:
            with self.subTest(expected):
                report = self.compare(self.wrapper(engine, then, before), LSYSTEM_SEED, status=1)
                self.assertIn(expected, report)
                self.assertIn(text, report)
                kept = self.folder / f"kept/{LSYSTEM_SEED}.pfl"
                self.assertEqual(kept.read_text(encoding="utf-8"), text)
                kept.unlink()

    def test_the_closures_of_pictures_and_paint_are_vectorised(self):
        for seed in (2, 7, 18):
            program = generate(seed)
            with self.subTest(program.kind):
                code = self.pfl("run", self.write("script.pfl", program.text), "--dump", "llvm").stdout
                self.assertRegex(code, r"define .*\.batch")
