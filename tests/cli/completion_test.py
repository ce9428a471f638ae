"""`pfl completion`: what it offers, and that Tab puts it on the line in each shell."""
import os
import pty
import re
import select
import subprocess

from harness import PFL, ProgramTest

# What is typed before Tab, and the words that the line then has.
LINES = {
    "insp": ["inspect"],
    "run --wat": ["run", "--watch"],
    "run --engine i": ["run", "--engine", "interp"],
    "run --engine=i": ["run", "--engine=interp"],
    "run to": ["run", "town.pfl"],
    "run town.pfl -i to": ["run", "town.pfl", "-i", "town.glb"],
    "run town.pfl --input=to": ["run", "town.pfl", "--input=town.glb"],
    "run town.pfl --set a=1 --set hei": ["run", "town.pfl", "--set", "a=1", "--set", "height="],
    "inspect my": ["inspect", "my room.OBJ"],
    "inspect sub/d": ["inspect", "sub/deep.gltf"],
    "apply town.glb -f vandal": ["apply", "town.glb", "-f", "vandalize"],
    "apply town.glb --use 'town.pfl' -f negl": ["apply", "town.glb", "--use", "town.pfl", "-f", "neglect"],
}


class Completion(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("town.pfl", "## In metres. At most 9.\nparam height = 3;\npub filter neglect(t: Object) {}\n"
                   "filter negligible(t: Object) {}")
        for name in "town.glb", "town.txt", "my room.OBJ", "sub/deep.gltf":
            self.write(name, "")

    def answer(self, *words):
        return self.pfl("completion", "bash", "--", *words).stdout.splitlines()

    def choices(self, *words):
        return [line.split("\t")[0] for line in self.answer(*words)[1:]]

    def test_it_offers_all_that_help_lists(self):
        commands = re.findall(r"^  ([a-z]+) ", self.pfl("--help").stdout, re.M)
        self.assertEqual(self.choices(""), commands)
        for command in commands:
            listed = re.findall(r"^  (?:-\w,)?(--[\w-]+)", self.pfl(command, "--help").stdout, re.M)
            self.assertEqual(sorted(self.choices(command, "--")), sorted(listed))

    def test_values(self):
        self.assertEqual(self.choices("run", "--merge", ""), ["auto", "always", "never"])
        self.assertEqual(self.choices("render", "--pass", "c"), ["color", "classes", "class-mask"])
        self.assertEqual(self.choices("completion", ""), ["bash", "zsh", "fish"])
        self.assertEqual(self.choices("apply", "--use", "std.noi"), ["std.noise"])
        self.assertIn("old", self.choices("apply", "--use=std.adjectives", "-f", ""))
        self.assertEqual(self.answer("run", "town.pfl", "--set", ""), ["words", "height=\tIn metres"])
        self.assertEqual(self.answer("run", "-o", ""), ["files glb gltf obj svg png csv geojson"])
        self.assertEqual(self.answer("run", "--masks", ""), ["folders"])
        self.assertNotIn("--seed", self.choices("run", "--seed", "1", "--se"))
        for words in ("run", "--seed", ""), ("nonsense", ""), ("run", "missing.pfl", "--set", ""):
            self.assertEqual(self.answer(*words), ["words"])

    def type_in(self, shell, setup):
        """Each line is completed in a terminal, and then turned into a command that shows its words."""
        (self.folder / ".bin").mkdir()
        (self.folder / ".bin/pfl").symlink_to(PFL)
        environment = {**self.launch["env"], "PATH": f"{self.folder}/.bin:{os.environ['PATH']}", "TERM": "dumb",
                       "HOME": str(self.cache), "PS1": "ready> ", "INPUTRC": os.devnull}
        terminal, its_end = pty.openpty()
        process = subprocess.Popen(["setsid", "--ctty", *shell], stdin=its_end, stdout=its_end, stderr=its_end,
                                   cwd=self.folder, env=environment)
        os.close(its_end)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.addCleanup(os.close, terminal)

        def answer_to(keys):
            os.write(terminal, keys.encode())
            seen = ""
            while not re.search(r"<END>.*ready> ", seen, re.S):
                self.assertTrue(select.select([terminal], [], [], 60)[0], seen)
                seen += os.read(terminal, 4096).decode(errors="replace")
            return re.findall(r"<([^<>%]*)>", seen[:seen.rindex("<END>")].rsplit("\n", 1)[-1])

        answer_to(f"{setup}; printf '<%s>' END\n")
        for typed, words in LINES.items():
            self.assertEqual(answer_to(f"pfl {typed}\t END\x01printf '<%s>' \n"), ["pfl", *words])

    def test_bash(self):
        self.type_in(["bash", "--norc", "--noprofile"], "source <(pfl completion bash)")

    def test_zsh(self):
        self.type_in(["zsh", "-f"], "bindkey -e; autoload compinit; compinit -uD; source <(pfl completion zsh)")

    def test_fish(self):
        script = f"set PATH {os.path.dirname(PFL)} $PATH; pfl completion fish | source; "
        script += "for line in $argv; echo (complete -C \"pfl $line\" | string split -f1 \\t); end"
        self.launch["env"]["HOME"] = str(self.cache)
        run = subprocess.run(["fish", "--no-config", "-c", script, *LINES], capture_output=True, timeout=60,
                             **self.launch)
        self.assertEqual((run.stdout.splitlines(), run.stderr), ([words[-1] for words in LINES.values()], ""))
