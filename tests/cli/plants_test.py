"""The examples of L-systems."""
from harness import ROOT, ProgramTest


class Examples(ProgramTest):
    def ask(self, example, question):
        script = (ROOT / "examples" / example).read_text("utf-8") + question
        return " ".join(self.printed_without_warnings(script)).split()

    def test_the_classic_plants_are_about_equally_tall(self):
        heights = self.ask("classic_plants.pfl", "for p in scene.children { print(p.size.y); }")
        self.assertEqual([round(float(height)) for height in heights[:6]], [2] * 6)
        self.assertEqual(len(set(heights[6:9])), 3)

    def test_the_curves_are_flat_but_for_the_cube(self):
        self.assertEqual(self.ask("curves.pfl", "for c in scene.children { print(round(c.size.z)); }"), list("00001"))

    def test_each_age_is_larger_than_the_last(self):
        areas = [float(area) for area in self.ask("growth.pfl", "for p in scene.children { print(p.area); }")]
        self.assertEqual((len(areas), areas), (8, sorted(set(areas))))

    def test_the_hedges_fill_their_shapes(self):
        sizes = self.ask("hedge.pfl", 'for h in scene.children { print("{h.size.x} {h.size.y}"); }')
        for size, wanted in zip(sizes, [2.8, 0.8, 1.1, 1.8, 1, 1], strict=True):
            self.assertAlmostEqual(float(size), wanted, delta=0.15)

    def test_the_ivy_climbs_past_the_windows(self):
        top, gap = self.ask("ivy.pfl", """for stems: Trunk in scene {
            print("{stems.bounds.max.y} {stems.distance_to(stems.nearest(Window) ?? scene)}"); }""")
        self.assertGreater(float(top), 4.5)
        self.assertGreater(float(gap), 0.05)

    def test_the_garden_is_the_same_on_any_number_of_threads(self):
        for threads in (1, 4):
            run = self.pfl("run", ROOT / "examples/garden.pfl", "--threads", threads, "-o", f"{threads}.glb")
            self.assertEqual(run.stderr, "")
        self.assertTrue(self.read("1.glb") == self.read("4.glb"))
