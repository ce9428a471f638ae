"""`--frames`: names, order, failure, and the absence of flicker."""
import json

from harness import ProgramTest, gltf_with
from pictures import Picture

# A stain that spreads along a row of posts. The first is wholly covered from the second frame on.
SPREADING = """
import std.noise;
for i in 0..6 { scene.add(Prop, box(1, 1, 0.1), name = "post {i}", at = vec3(1.5 * i, 0, 0)); }
let reach = over_time(FIRST, LAST);
scene.paint(|p| Paint(color("#204010") * (1 + perlin(p.position * 9)), cover = int(p.position.x < reach)));
"""


class SequencesTest(ProgramTest):
    def test_frames_print_in_order_and_a_plain_run_is_the_last(self):
        script = 'print("{moment().frame}/{moment().frames} {over_time(10, 20)} {over_time([0, 8, 0])}");'
        self.assertEqual(self.printed(script, "--frames", 5),
                         ["0/5 10 0", "1/5 12.5 4", "2/5 15 8", "3/5 17.5 4", "4/5 20 0"])
        self.assertEqual(self.printed(script), ["0/1 20 0"])
        self.assertEqual(self.printed(script, "--frames", 1), ["0/1 20 0"])

    def test_every_output_is_numbered(self):
        self.printed('scene.add(Prop, box(1, 1, 1)); blank_grid(2, 2).save("mask.png");',
                     "--frames", 2, "-o", "out/a#b_##.gltf", "-o", "#.png", "--size", "8x8")
        self.assertEqual(sorted(self.files(".")),
                         ["0.png", "1.png", "mask_0000.png", "mask_0001.png", "out/a#b_00.bin", "out/a#b_00.gltf",
                          "out/a#b_01.bin", "out/a#b_01.gltf", "script.pfl"])

    def test_each_frame_starts_from_the_input_and_saves_its_attributes(self):
        self.printed("scene.add(Building, box(1, 1, 1));", "-o", "in.glb")
        self.printed("for b: Building in scene { b.age += over_time(10, 30); b.translate(vec3(rand(), 0, 0)); }",
                     "-i", "in.glb", "--frames", 3, "-o", "#.glb")
        nodes = [self.glb_json(f"{frame}.glb")["nodes"][0] for frame in range(3)]
        self.assertEqual([node["extras"]["pfl"]["attributes"]["std.Object.age"] for node in nodes], [10, 20, 30])
        self.assertEqual(len({json.dumps(node["translation"]) for node in nodes}), 1)

    def test_only_the_last_frame_warns_that_a_filter_matched_nothing(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        self.write("lift.pfl", "pub filter lift(t: Object, count: float) { for o: Object in t where count > 0 { "
                               "o.translate(vec3(1)); } }")
        for counts, warnings in ("0, 1", 0), ("0, 0", 1):
            run = self.pfl("apply", "in.gltf", "--use", "lift.pfl", "-f", f"lift(over_time({counts}))",
                           "--scale", 1, "--frames", 3, "-o", "out.glb")
            self.assertEqual(run.stderr.count("`lift` matched nothing"), warnings)

    def test_a_failed_frame_leaves_every_file_as_it_was(self):
        self.write("0.glb", "old")
        script = self.write("script.pfl", "scene.add(Prop, box(1, 1, 1)); assert(moment().frame != 2);")
        run = self.pfl("run", script, "--frames", 4, "-o", "#.glb", status=1)
        self.assertIn("stopped at frame 2", run.stderr)
        self.assertEqual((sorted(self.files(".")), self.read("0.glb")), (["0.glb", "script.pfl"], b"old"))

    def test_bad_counts_are_refused(self):
        for count in ("0", "-1", "1.5", "100001"):
            self.assertIn("--frames", self.pfl("run", self.write("s.pfl", ""), "--frames", count, status=2).stderr)

    def test_the_camera_stays_while_the_scene_grows(self):
        self.printed("scene.add(Prop, box(1, over_time(1, 9), 1));",
                     "--frames", 3, "-o", "#.png", "--pass", "depth", "--size", "16x16")
        cameras = [json.loads(self.read(f"{frame}.png.json"))["camera"]["position"] for frame in range(3)]
        for camera in cameras:
            self.assertEqual([round(x, 6) for x in camera], [round(x, 6) for x in cameras[2]])

    def first_post(self, first, last, frames):
        """Its pixels in each frame. The budget is so small that it would get fewer texels as more is painted."""
        self.printed(SPREADING.replace("FIRST", str(first)).replace("LAST", str(last)), "--frames", frames,
                     "-o", "#.png", "--texture-budget", 0.004, "--size", "32x32", "--sun", "0,30",
                     "--from", "0.5,0.5,0.8", "--at", "0.5,0.5,0")
        return [Picture(self.read(f"{frame}.png")).pixels for frame in range(frames)]

    def test_paint_that_stays_does_not_flicker(self):
        def difference(a, b):
            return max(abs(x - y) for p, q in zip(a, b) for x, y in zip(p, q))

        for first, last in ((1.2, 9), (9, 1.2)):
            frames = self.first_post(first, last, 3)
            self.assertLessEqual(max(difference(frames[0], other) for other in frames), 1)
        self.assertGreater(difference(self.first_post(1.2, 1.2, 1)[0], frames[2]), 4)
