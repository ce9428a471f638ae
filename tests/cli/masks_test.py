"""Masks in map files, and progress on a terminal."""
import os
import pty
import subprocess

from harness import PFL, ProgramTest
from level import LevelTest, box
from pictures import png

BLACK, WHITE, RED = (0, 0, 0, 255), (255, 255, 255, 255), (255, 0, 0, 255)
ASK = """filter ask(target: Object) {
  for o: Object in target where o.has_mesh { print("{o.mask_at(o.position + vec3(0.5, 1, 0.5)):.1f}"); }
}
ask(scene);
"""
PAINTED = """let colors = [color(0, 1, 0), color(1, 0, 0), color(1, 0, 0), color(0, 1, 0)];
let corners = [vec3(0), vec3(4, 0, 0), vec3(4, 0, 4), vec3(0, 0, 4)];
scene.add(Floor, mesh(corners, [[3, 2, 1, 0]], uvs = corners.map(|p| p.xz / 4), colors = colors), name = "floor");
"""


class Masks(LevelTest):
    def setUp(self) -> None:
        super().setUp()
        self.give(box("a"), box("b", 8))
        self.write("maps/east.png", png([[BLACK, BLACK, WHITE, WHITE]]))
        self.write("maps/red.png", png([[RED]]))

    def masked(self, name: str, mask: str, script: str, status: int = 0) -> str:
        rows = self.write("maps/map.csv", f"name,filter,mask\n*,{name},{mask}\n")
        run = self.run_script(script, "--map", rows, status=status)
        return " ".join(run.stdout.split()) + str(run.stderr)

    def test_an_image_from_above_covers_the_objects(self) -> None:
        for mask, expected in (("top:east.png", "0.0 1.0"), ("not top:east.png", "1.0 0.0"), ("top:red.png", "0.3 0.3"),
                               ("top:red.png.r", "1.0 1.0"), ("vertex", "1.0 1.0")):
            self.assertEqual(self.masked("ask", mask, ASK), expected, mask)

    def test_vertex_colours_and_images_on_the_uvs(self) -> None:
        self.pfl("run", self.write("painted.pfl", PAINTED), "-o", "in.gltf")
        script = """filter ask(target: Object) {
          for f: Floor in target { for x in [0.0, 3.0] { print("{f.mask_at(vec3(x + 0.5, 1, 2)):.3f}"); } }
        }
        ask(scene);"""
        for mask, expected in (("vertex.r", "0.125 0.875"), ("Vertex.G", "0.875 0.125"), ("east.png", "0.000 1.000")):
            self.assertEqual(self.masked("ask", mask, script), expected, mask)

    def test_an_image_does_not_bleed_across_its_edge(self) -> None:
        self.pfl("run", self.write("painted.pfl", PAINTED), "-o", "in.gltf")
        script = "filter ask(target: Object) { for f: Floor in target { print(f.mask_at(vec3(0.01, 0, 2))); } }"
        self.assertEqual(self.masked("ask", "east.png", script + "ask(scene);"), "0")

    def test_only_a_mask_from_above_fits_a_baked_file(self) -> None:
        paint = "scene.paint(|p| Paint(color(1, 0, 0), cover = p.position.x / 8));"
        self.pfl("run", self.write("painted.pfl", PAINTED + paint), "-o", "in.gltf", "--density", "8")
        for mask, warns in (("vertex", True), ("east.png", True), ("top:east.png", False)):
            self.assertEqual("an earlier bake" in self.masked("ask", mask, ASK), warns, mask)

    def test_a_filter_that_does_not_ask_takes_the_mean_as_a_strength(self) -> None:
        self.masked("jitter", "top:east.png", "jitter(scene);")
        self.assertEqual(self.changed(), {"b"})

    def test_a_mistake_names_its_row(self) -> None:
        self.write("maps/text.png", "no picture")
        for mask, message in (("west.png", "there is no file maps/west.png"), ("vertex.q", "`q` is no channel"),
                              ("text.png", "no PNG, JPEG or WebP")):
            printed = self.masked("ask", mask, ASK, status=1)
            self.assertIn("row 2: in `mask`", printed)
            self.assertIn(message, printed)


class Progress(ProgramTest):
    def shown(self, script: str, *args: str) -> str:
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        self.launch["env"]["TERM"] = "xterm"
        subprocess.run([PFL, "run", self.write("script.pfl", script), *args], stderr=terminal,
                       stdout=subprocess.DEVNULL, timeout=60, check=False, **self.launch)
        os.write(terminal, b"end")
        text = b""
        while not text.endswith(b"end"):
            text += os.read(reader, 1 << 16)
        return text.decode()

    def test_a_terminal_shows_long_work_and_is_left_clean(self) -> None:
        shown = self.shown("while true {}", "--max-seconds", "3")
        self.assertRegex(shown, r"\r\x1b\[Krunning, \d+ s")
        self.assertRegex(shown, r" s\r\x1b\[K[^\r]*error")

    def test_a_pipe_shows_none(self) -> None:
        run = self.pfl("run", self.write("script.pfl", "while true {}"), "--max-seconds", "1.5", status=1)
        self.assertNotIn("running", run.stderr)
