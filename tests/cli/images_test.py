"""Images from and to files."""
from harness import ProgramTest
from pictures import BLUE_WEBP, GREY_JPEG, Picture, png


class Images(ProgramTest):
    def test_it_reads_jpeg_and_webp(self):
        self.write("a.jpg", GREY_JPEG)
        self.write("a.webp", BLUE_WEBP)
        self.assertEqual(self.printed('print(["a.jpg", "a.webp"].map(|name| read_image(name).mean().hex()));'),
                         ['["#646464", "#0000ff"]'])

    def test_a_grid_keeps_sixteen_bits(self):
        self.printed('blank_grid(2, 1, 12345 / 65535).save("out/grid.png");')
        self.assertEqual(Picture(self.read("out/grid.png")).pixels, [(12345,), (12345,)])
        self.assertEqual(self.printed('print(round(read_grid("out/grid.png").mean() * 65535));'), ["12345"])

    def test_every_code_survives_reading_and_saving(self):
        self.write("a.png", png([[(code, 255 - code, 7, code) for code in range(256)]]))
        self.printed('read_image("a.png").save("b.png"); read_image("a.png", false).save("c.png", false);')
        self.assertEqual(self.read("b.png"), self.read("c.png"))
        self.assertEqual(self.printed('print(read_image("b.png").pixel(200, 0).hex());'), ["#c83707c8"])

    def test_a_failed_run_saves_nothing(self):
        self.write("a.png", "old")
        script = self.write("s.pfl", 'blank_grid(1, 1).save("a.png"); blank_grid(1, 1).save("b.png"); fail("no");')
        self.pfl("run", script, status=1)
        self.assertEqual(self.read("a.png"), b"old")
        self.assertFalse((self.folder / "b.png").exists())

    def test_a_script_cannot_save_over_the_picture_of_the_run(self):
        script = self.write("s.pfl", 'scene.add(Prop, box(1, 1, 1)); blank_grid(1, 1).save("./a.png");')
        self.assertIn("two outputs", self.pfl("run", script, "-o", "a.png", "--size", "8x8", status=1).stderr)

    def test_a_file_that_is_cut_short_is_named(self):
        self.write("a.png", png([[(1, 2, 3, 4)] * 9] * 9)[:50])
        script = self.write("s.pfl", 'print(read_image("a.png").width);')
        self.assertIn("a.png is damaged", self.pfl("run", script, status=1).stderr)

    def test_a_colour_table_may_be_curves_and_must_be_whole(self):
        script = self.write("s.pfl", 'print(color("#f80").graded(read_color_table("a.cube")).hex());')
        self.write("a.cube", "# A note\r\nLUT_1D_SIZE 2\r\nDOMAIN_MAX 1 1 2\r\n0 0 1\r\n0.2\t1 0")
        self.assertEqual(self.pfl("run", script).stdout, "#3388ff\n")
        self.write("a.cube", "LUT_3D_SIZE 2\n0 0 0\n")
        self.assertIn("has 1 row, but its size needs 8", self.pfl("run", script, status=1).stderr)
