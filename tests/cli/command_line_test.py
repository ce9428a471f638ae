"""Arguments, exit statuses, and what a failure leaves behind."""
import json
import signal
import subprocess

from harness import PFL, ProgramTest, gltf_with, size_limit


class Usage(ProgramTest):
    def test_a_wrong_command_line_exits_with_2_and_says_why(self):
        for args, words in {
            "": "no command is given",
            "aply x.glb": "did you mean `apply`?",
            "x.pfl": "did you mean `pfl run x.pfl`?",
            "run": "script is required",
            "run a.pfl b.pfl": "does not take `b.pfl`",
            "run a.pfl --sead 1": "did you mean `--seed`?",
            "run a.pfl --seed one": "--seed takes a whole number",
            "run a.pfl --threads 0": "from 1 to",
            "run a.pfl --max-memory -5": "not `-5`",
            "run a.pfl --max-seconds nan": "a number above 0",
            "run a.pfl --scale 0": "a number above 0",
            "run a.pfl --engine gpu": "jit or interp",
            "run a.pfl --set floors": "NAME=VALUE",
            "apply a.glb": "-o is required",
        }.items():
            with self.subTest(args):
                self.assertIn(words, self.pfl(*args.split(), status=2).stderr)

    def test_help_and_version(self):
        self.assertIn("--max-depth", self.pfl("apply", "--help").stdout)
        self.assertRegex(self.pfl("--version").stdout, r"^pfl \d+\.\d+\.\d+\n$")

    def test_check_and_dump_run_nothing(self):
        self.write("good.pfl", 'print("r" + "an");')
        self.write("bad.pfl", "let n = 1;\nprint(m);")
        self.assertEqual(self.pfl("check", "good.pfl").stdout, "")
        self.assertEqual(self.pfl("check", "good.pfl", "bad.pfl", status=1).stderr,
                         "bad.pfl:2:7: error: unknown name `m`\n 2 | print(m);\n   |       ^\n")
        for stage, mark in (("ast", "call\n  print"), ("ir", "call_native @print"), ("llvm", "define internal")):
            dump = self.pfl("run", "good.pfl", "--dump", stage, "-o", "out.glb").stdout
            self.assertIn(mark, dump)
            self.assertNotIn("ran", dump.splitlines())
        self.assertFalse((self.folder / "out.glb").exists())

    def test_json(self):
        self.write("a.pfl", 'print("é\\n");\nassert(false);')
        self.assertEqual(json.loads(self.pfl("run", "a.pfl", "--json", status=1).stdout), {
            "version": 1, "ok": False, "output": "é\n\n",
            "messages": [{"severity": "error", "message": "assertion failed", "hint": "", "notes": [],
                          "file": "a.pfl", "line": 2, "column": 1}]})

    def test_apply_sets_the_exported_params_of_a_used_file(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        self.write("lib.pfl", "pub param n = 1; param own = 2; pub filter show(_target: Object) { print(n + own); }")
        call = ("apply", "in.gltf", "--use", "lib.pfl", "-f", "show", "-o", "x.glb", "--set")
        self.assertEqual(self.pfl(*call, "n=40").stdout, "42\n")
        self.assertIn("no param `own`", self.pfl(*call, "own=3", status=1).stderr)

    def test_a_scene_is_no_script(self):
        self.assertIn("is a scene, not a script", self.pfl("run", self.write("a.glb", "glTF"), status=1).stderr)

    def test_a_mistake_in_a_filter_call(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        self.write("lib.pfl", "filter secret(_target: Object) {}")
        for call, words in {"jiter": "did you mean `jitter`?", "jitter(angel = 2)": "did you mean `angle`?",
                            "jitter(amount = 2)": "from 0 to 1, but is 2", "jitter(": "never closed",
                            "1 + 2": "expected the name of a filter", "secret": "private to lib.pfl",
                            "": "expected a value"}.items():
            with self.subTest(call):
                message = self.pfl("apply", "in.gltf", "--use", "lib.pfl", "-f", call, "-o", "x.glb", status=1).stderr
                self.assertRegex(message, r"^-f:1:\d+: error: ")
                self.assertIn(words, message)


class ScriptFiles(ProgramTest):
    def test_a_byte_order_mark_and_other_line_endings_change_nothing(self):
        script = '# A note.\nlet a = "x";\nprint(a);\nprint([a][1]);\n'
        clean = self.pfl("run", self.write("a.pfl", script), status=1)
        for saved in ("\ufeff" + script, script.replace("\n", "\r\n"), script.replace("\n", "\r")):
            run = self.pfl("run", self.write("a.pfl", saved), status=1)
            self.assertEqual((run.stdout, run.stderr), ("x\n", clean.stderr))

    def test_imports_and_data_are_found_beside_the_file_that_names_them(self):
        self.write("my lib/sizes.json", "[1, 2]")
        self.write("my lib/größe.pfl", 'pub fn sizes() -> [int] { return read_json("sizes.json"); }')
        self.write("scripts/a.pfl", 'import "../my lib/größe.pfl"; print(sizes());')
        self.assertEqual(self.pfl("run", "scripts/a.pfl").stdout, "[1, 2]\n")

    def test_text_from_a_file_cannot_drive_the_terminal(self):
        self.write("in.gltf", gltf_with([("\x1b[2J", 0)]))
        self.write("a.pfl", "fail(scene.children[0].name);")
        self.assertNotIn("\x1b", self.pfl("run", "a.pfl", "-i", "in.gltf", status=1).stderr)


class Failures(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("in.gltf", gltf_with([("a", 0)]))
        self.write("out.glb", "precious")
        self.write("big.pfl", "scene.add(Prop, sphere(1, 200)); print(1);")

    def tearDown(self):
        self.assertEqual(self.read("out.glb"), b"precious")
        self.assertEqual([path.name for path in self.folder.iterdir() if path.suffix == ".tmp"], [])

    def test_of_the_script(self):
        self.write("a.pfl", "scene.remove(); assert(false);")
        self.pfl("run", "a.pfl", "-i", "in.gltf", "-o", "out.glb", status=1)

    def test_of_the_input(self):
        self.write("cut.gltf", self.read("in.gltf")[:-20])
        for name in ("cut.gltf", "absent.glb"):
            self.assertIn(name, self.pfl("apply", name, "-o", "out.glb", status=1).stderr)

    def test_of_the_format_before_any_work(self):
        run = self.pfl("run", "big.pfl", "-o", "out.fbx", status=2)
        self.assertEqual(run.stdout, "")
        self.assertIn("out.fbx", run.stderr)

    def test_of_a_disk_that_takes_no_more(self):
        run = self.pfl("run", "big.pfl", "-o", "out.glb", status=1, preexec_fn=size_limit(1000))
        self.assertIn("cannot write out.glb", run.stderr)

    def test_of_standard_output(self):
        with open("/dev/full", "w") as full:
            self.assertIn("standard output", self.pfl("run", "big.pfl", "-o", "out.glb", status=1, stdout=full).stderr)

    def endless(self, engine):
        self.write("a.pfl", 'print("x".repeat(100000));\nwhile true { print("more"); }')
        process = subprocess.Popen([PFL, "run", "a.pfl", "--engine", engine, "-o", "out.glb"],
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, **self.launch)
        process.stdout.readline()
        return process

    def test_by_ctrl_c(self):
        for engine in ("jit", "interp"):
            with self.endless(engine) as process:
                process.send_signal(signal.SIGINT)
                self.assertIn("a.pfl:2:1: error: interrupted", process.communicate(timeout=60)[1])
            self.assertEqual(process.returncode, 1)

    def test_by_the_time_limit_inside_a_builtin(self):
        self.write("a.pfl", 'print("a".repeat(3000000).matches("*" + "a".repeat(1000000) + "b"));')
        self.assertIn("--max-seconds", self.pfl("run", "a.pfl", "--max-seconds", 1, "-o", "out.glb", status=1).stderr)

    def test_by_a_closed_pipe(self):
        with self.endless("jit") as process:
            process.stdout.close()
            self.assertEqual(process.wait(timeout=60), 1)
