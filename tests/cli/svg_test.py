"""Drawings: what `-o x.svg` shows."""
import re
from xml.etree import ElementTree

from harness import ProgramTest

SVG = "{http://www.w3.org/2000/svg}"
HOOK = "lsystem Hook() { steps 0; width 0.1; axiom F(2)-F; }\n"


def points(path):
    return [(float(x), float(y)) for x, y in re.findall(r"[ML](\S+) ([^MLZ]+)", path.get("d"))]


class Svg(ProgramTest):
    def draw(self, script, *args):
        self.printed(script, "-o", "out.svg", *args)
        return ElementTree.fromstring(self.read("out.svg"))

    def paths(self, script):
        return list(self.draw(script).iter(SVG + "path"))

    def test_a_curve_is_one_black_stroke_in_metres(self):
        [group] = self.draw(HOOK + "scene.spawn(Hook());")
        [path] = group.iter(SVG + "path")
        self.assertEqual((group.get("stroke"), group.get("fill")), ("#000000", "none"))
        self.assertEqual((path.get("d"), path.get("stroke-width")), ("M0 0L0 -2L1 -2", "0.1"))

    def test_it_is_seen_from_the_side_on_which_it_is_flat(self):
        for turn in ["0, 90, 0", "-90, 0, 0", "0, 30, 0", "-50, 20, 0"]:
            with self.subTest(turn):
                [path] = self.paths(HOOK + f"scene.spawn(Hook()).rotate(vec3({turn}));")
                self.assertEqual(points(path), [(0, 0), (0, -2), (1, -2)])

    def test_widths_follow_the_scale_and_stay_visible(self):
        [scaled] = self.paths(HOOK + "scene.spawn(Hook()).scale(3);")
        self.assertEqual(scaled.get("stroke-width"), "0.3")
        [thin] = self.paths("scene.add(Prop, lines([[vec3(0), vec3(98, 0, 0)]], 1e-9));")
        self.assertEqual(thin.get("stroke-width"), "0.05")

    def test_a_taper_narrows_in_steps(self):
        paths = self.paths("lsystem Spike() { steps 0; width 0.8; axiom F(4, 0); } scene.spawn(Spike());")
        self.assertEqual([(path.get("stroke-width"), points(path)[0][1]) for path in paths],
                         [("0.1", -3), ("0.3", -2), ("0.5", -1), ("0.7", 0)])

    def test_a_mesh_is_its_outline_and_the_nearest_comes_last(self):
        near, far = reversed(self.draw("""
            scene.add(Prop, box(1, 1, 0.1), at = vec3(0, 0, 0.2), material = Material(color("#ff000080")));
            scene.add(Prop, box(3, 2, 0.1), material = Material(color("#00f")));"""))
        self.assertEqual((far.get("fill"), near.get("fill"), near.get("fill-opacity")), ("#0000ff", "#ff0000", "0.502"))
        self.assertCountEqual(points(far.find(SVG + "path")), [(0, 0), (3, 0), (3, -2), (0, -2)])

    def test_names_stay_text(self):
        [group] = self.draw('scene.add(Prop, rect(1, 1), name = "</title><script>&\\"苔");')
        self.assertEqual(group.find(SVG + "title").text, '</title><script>&"苔')

    def test_nothing_and_the_very_large_and_small_are_valid(self):
        self.assertEqual(len(self.draw("")), 0)
        for size in [1e-12, 1e12]:
            [path] = self.paths(f"scene.add(Prop, rect({size:.0e}, {size:.0e}));")
            self.assertAlmostEqual(max(x for x, _ in points(path)) / size, 1)

    def test_what_is_beyond_all_measure_is_refused(self):
        for change in "translate(vec3(1e300, 0, 0))", "scale(1e30)":
            script = self.write("a.pfl", f'scene.add(Prop, lines([[vec3(0), vec3(1)]], 1e18), name = "far").{change};')
            self.assertIn("`far` is too large or too far away", self.pfl("run", script, "-o", "a.svg", status=1).stderr)
