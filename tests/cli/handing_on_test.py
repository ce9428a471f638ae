"""What a batch or a session hands on is whole, or says what it lacks."""
import shlex

from harness import ProgramTest, gltf_with


class ExportTest(ProgramTest):
    def test_the_script_runs_by_its_first_line(self):
        self.write("greeting.pfl", 'pub fn greet() { print("hello"); }')
        self.pfl("build", "greeting.pfl", "-o", "my modules/greeting.pflm")
        self.write("in.gltf", gltf_with([("tile", 0)]))
        options = ["-i", "in.gltf", "--scale", "2", "--module-path", "my modules"]
        entries = "import greeting;\ngreet();\nprint(scene.size.x);\n:export out.pfl\n"
        session = self.pfl("repl", *options, "--engine", "interp", input=entries)
        self.assertEqual((session.stdout, session.stderr), ("hello\n2\n", ""))
        words = shlex.split(self.read("out.pfl").decode().splitlines()[0])
        self.assertEqual(words, ["#", "pfl", "run", "out.pfl", *options])
        self.assertEqual(self.pfl(*words[2:], "--engine", "interp").stdout, session.stdout)

    def test_the_docs_of_a_module_on_the_path_are_found(self):
        self.write("greeting.pfl", '## Says hello.\npub fn greet() { print("hello"); }')
        self.pfl("build", "greeting.pfl", "-o", "modules/greeting.pflm")
        session = self.pfl("repl", "--module-path", "modules", input="import greeting;\n:doc greet\n")
        self.assertIn("Says hello.", session.stdout)


class SavedFilesTest(ProgramTest):
    def warnings_of_saving(self, *paths):
        script = "".join(f'save(image(2, 2, |_p| color(1, 0, 0)), "{path}");' for path in paths)
        return self.pfl("batch", self.write("script.pfl", script), "-o", "out", "--engine", "interp").stderr

    def test_a_file_that_takes_the_place_of_another_is_told(self):
        self.assertIn("the saved file b/x.png replaces a/x.png", self.warnings_of_saving("a/x.png", "b/x.png"))

    def test_saving_one_file_twice_is_no_loss(self):
        self.assertEqual(self.warnings_of_saving("a/x.png", "./a/x.png", "b/y.png"), "")
