"""`--watch`. Each step waits for the line that it expects, so nothing here depends on how fast the machine is."""
import json
import os
import queue
import signal
import subprocess
import threading
import time

from harness import PFL, ProgramTest, gltf_with


class Watch(ProgramTest):
    def start(self, *args):
        self.process = subprocess.Popen([PFL, *args, "--watch", "--engine", "interp"], stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT, start_new_session=True, **self.launch)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.lines = queue.Queue()
        threading.Thread(target=self.read_lines, daemon=True).start()

    def read_lines(self):
        with self.process.stdout as output:
            for line in output:
                self.lines.put(line)
        self.lines.put(None)

    def until(self, text):
        """All up to the end of the first line with that text."""
        seen = ""
        while text not in seen:
            line = self.lines.get(timeout=60)
            self.assertIsNotNone(line, seen)
            seen += line
        return seen

    def next_run(self):
        return self.until("; watching")

    def stop(self):
        """As Ctrl-C does. Gives what has not been read yet."""
        os.killpg(self.process.pid, signal.SIGINT)
        self.assertEqual(self.process.wait(timeout=60), 0)
        return "".join(iter(lambda: self.lines.get(timeout=60), None))

    def test_each_file_that_a_run_reads(self):
        self.write("main.pfl", 'import "lib/a.pfl"; print("{A} {len(scene.children)} {load("m.gltf").size.x}");')
        self.write("m.gltf", gltf_with([("a", 0)]))
        self.write("in.gltf", gltf_with([("a", 0)]))
        self.write("map.csv", "name,class\na,Chair\n")
        self.start("run", "main.pfl", "-i", "in.gltf", "--map", "map.csv", "--scale", "1")
        self.assertIn("cannot read lib/a.pfl", self.next_run())
        for name, text, printed in [
            ("lib/a.pfl", "pub const A = 1;", "1 1 1\n"),
            ("lib/a.pfl", "pub const A = 2;", "2 1 1\n"),
            ("in.gltf", gltf_with([("a", 0), ("b", 2)]), "2 2 1\n"),
            ("m.gltf", gltf_with([("a", 0), ("b", 2)]), "2 2 3\n"),
            ("map.csv", "name,class\na,Table\n", "2 2 3\n"),
            ("main.pfl", 'print("new");', "new\n"),
        ]:
            # As the editors that save by renaming.
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / self.write("saved.tmp", text)).replace(self.folder / name)
            self.assertIn(f"pfl: {name} has changed; running again\n{printed}", self.next_run())
        self.assertEqual(self.stop(), "")

    def test_an_error_leaves_the_last_output(self):
        self.write("main.pfl", 'scene.add(Prop, name = "good");')
        self.start("run", "main.pfl", "-o", "out.glb")
        self.assertRegex(self.next_run(), r"^pfl: done in [\d.]+ s; watching 1 file\n$")
        good = self.read("out.glb")
        (self.folder / "main.pfl").unlink()
        self.assertIn("cannot read main.pfl", self.next_run())
        self.write("main.pfl", 'scene.add(Prop); fail("on purpose");')
        self.assertIn("pfl: failed", self.until("on purpose") + self.next_run())
        self.assertEqual(self.read("out.glb"), good)
        self.write("main.pfl", 'scene.add(Prop, name = "better");')
        self.until("pfl: done")
        self.assertEqual(self.glb_json("out.glb")["nodes"][0]["name"], "better")

    def test_a_change_cancels_the_run_and_so_does_ctrl_c(self):
        endless = 'print("started"); print(" ".repeat(100000)); while true {}'
        self.write("main.pfl", endless)
        self.start("run", "main.pfl", "-o", "out.glb")
        self.until("started")
        self.write("main.pfl", endless.replace("started", "second"))
        self.assertIn("main.pfl has changed; starting again", self.until("second"))
        self.assertEqual(self.stop().strip(), "")
        self.assertEqual(os.listdir(self.folder), ["main.pfl"])

    def test_its_own_output_starts_no_run(self):
        self.write("out.gltf", gltf_with([("a", 0)]))
        self.write("main.pfl", 'scene.instance(Prop, load("./out.gltf"));')
        self.start("run", "main.pfl", "-o", "out.gltf")
        self.assertIn("pfl: done", self.next_run())
        # Long enough for several looks at the files.
        time.sleep(0.4)
        self.write("main.pfl", "")
        self.assertRegex(self.next_run(), "^pfl: main.pfl has changed; running again\n")

    def test_apply_with_json(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        self.write("lib.pfl", "pub filter say(_target: Object) { print(1); }")
        self.start("apply", "in.gltf", "--use", "lib.pfl", "-f", "say", "-o", "out.glb", "--json")
        self.assertEqual(json.loads(self.next_run().splitlines()[0])["output"], "1\n")
        self.write("lib.pfl", "pub filter say(_target: Object) { print(2); }")
        self.assertEqual(json.loads(self.next_run().splitlines()[1])["output"], "2\n")
        self.assertEqual(self.stop(), "")

    def test_the_output_cannot_be_the_input(self):
        run = self.pfl("apply", "a.glb", "-o", "./a.glb", "--watch", status=2)
        self.assertIn("-o cannot name the input", run.stderr)
