"""No neighbour rule is broken. The checks look at pixels, places and names, and know nothing of sockets or poses."""
import itertools
import json
import random
from collections import Counter

from harness import ROOT, ProgramTest

# Each tile is 4 by 4 pixels. Its sockets are the two middle pixels of each edge, so matching sockets are equal pixels.
PIXELS = """
import std.tiling;
fn drawn(name: string, edges: [int]) -> Tile {
  let places = [1, 2, 7, 11, 14, 13, 8, 4];
  let picture = image(4, 4, |uv| color(edges[places.index_of(int(uv.y * 4) * 4 + int(uv.x * 4)) ?? 0], 0, 0));
  let sockets = (0..4).map(|side| "c{edges[2 * side]}/c{edges[2 * side + 1]}").join(" ");
  return Tile(name, sockets, turns = true, mirrors = true, image = picture);
}
let tiles = [drawn("a", [0, 0, 0, 0, 0, 0, 0, 0]), drawn("b", [1, 2, 0, 0, 2, 1, 0, 0]), drawn("c", [1, 2, 2,
  1, 0, 0, 0, 0]),
             drawn("d", [1, 2, 0, 1, 1, 2, 0, 0]), drawn("e", [0, 1, 2, 2, 0, 0, 1, 2]), drawn("f", [2, 2, 2,
               2, 1, 0, 0, 0])];
for run in 0..40 {
  let plan = TilePlan(tiles, 9, 7, border = "c0", wrap_x = run % 2 == 1, wrap_z = run % 4 >= 2);
  let picture = plan.solve().pictured();
  print((0..28).map(|y| (0..36).map(|x| int(picture.pixel(x, y).r))));
}
"""

# Pipes that meet the faces of their cells off centre. Each end has a marker, which must meet exactly one other.
PIPES = """
import std.tiling;
fn pipe(name: string, sockets: string, ends: [vec3]) -> Tile {
  let marker = box(0.25, 0.25, 0.25).moved(vec3(-0.125));
  return Tile(name, sockets, turns = true, mirrors = true, pieces = ends.map(|end| piece(marker, Prop, at = end)));
}
let kit = [
  Tile("air", "o o o o o o", 0.2),
  pipe("flat", "p/o o o/p o o o", [vec3(-1, 1, -2), vec3(-1, 1, 2)]),
  pipe("bend", "p/o p/o o o o o", [vec3(-1, 1, -2), vec3(2, 1, -1)]),
  pipe("up", "p/o o o o p/o/o/o o", [vec3(-1, 1, -2), vec3(-1, 2, -1)]),
  pipe("down", "p/o o o o o o/o/p/o", [vec3(-1, 1, -2), vec3(1, 0, 1)]),
];
let site = scene.add(Lot);
site.rotate(vec3(90, 0, 0));
for _ in 0..20 {
  let built = site.add_tiles(TilePlan(kit, 5, 4, 3, border = "o o o o o o").solve(), vec3(4, 2, 4));
  let ends = (select end: Prop in built).map(|end| center(end.bounds));
  print(ends.map(|end| [round(end.x), round(end.y), round(end.z)]));
}
"""


class Tiling(ProgramTest):
    def test_the_pixels_of_turned_and_mirrored_tiles_meet(self):
        pictures = [json.loads(line) for line in self.printed(PIXELS)]
        self.assertEqual(len({str(rows) for rows in pictures}), 40)
        for run, rows in enumerate(pictures):
            for lines, wraps in (rows, run % 2), (list(zip(*rows)), run % 4 >= 2):
                for line in (line for i, line in enumerate(lines) if i % 4 in (1, 2)):
                    self.assertEqual(line[3:-1:4], line[4::4])
                    self.assertEqual((line[0], line[-1]), (line[-1], line[0]) if wraps else (0, 0))

    def test_the_pieces_of_a_kit_meet_under_a_tilted_parent_and_share_meshes(self):
        lines = self.printed(PIPES, "-o", "pipes.glb")
        self.assertEqual(len(lines), 20)
        for line in lines:
            ends = Counter(map(tuple, json.loads(line)))
            self.assertGreater(len(ends), 10)
            self.assertEqual(set(ends.values()), {2})
        self.assertLessEqual(len(self.glb_json("pipes.glb")["meshes"]), 8)

    def test_the_search_agrees_with_trying_everything(self):
        draw = random.Random(1)
        cells = list(itertools.product(range(3), repeat=2))
        every_pair = list(itertools.product(range(4), range(4), range(2)))
        puzzles = [set(draw.sample(every_pair, 11)) for _ in range(120)]
        answers = self.printed(f"""
            import std.tiling;
            for text in {json.dumps([" ".join("%d%d%d" % pair for pair in sorted(pairs)) for pairs in puzzles])} {{
              let pairs = text.split(" ").map(|p| TilePair(p[0], p[1], if p[2] == "0" {{
                TileSide.East }} else {{ TileSide.South }}));
              let outcome = TilePlan((0..4).map(|i| Tile("{{i}}")), 3, 3, allowed = pairs, wrap_x = true,
                wrap_z = true).try_solve();
              if let map = outcome.map {{ print(map.table()); }}
              if let contradiction = outcome.contradiction {{ print(contradiction.is_certain); }}
            }}""")
        self.assertEqual(len(answers), len(puzzles))
        self.assertTrue(20 < answers.count("true") < 100)

        def fits(rows, pairs):
            return all((rows[z][x], rows[z][(x + 1) % 3], 0) in pairs and (rows[z][x], rows[(z + 1) % 3][x], 1) in pairs
                       for x, z in cells)

        for pairs, answer in zip(puzzles, answers):
            if answer.startswith("["):
                self.assertTrue(fits([list(map(int, row)) for row in json.loads(answer)], pairs))
            else:
                rows = [row for row in itertools.product(range(4), repeat=3)
                        if all((row[x - 1], row[x], 0) in pairs for x in range(3))]
                self.assertEqual(answer, "true")
                self.assertFalse(any(fits(choice, pairs) for choice in itertools.product(rows, repeat=3)))

    def test_the_town_is_the_same_on_both_engines(self):
        for engine in "jit", "interp":
            run = self.pfl("run", ROOT / "examples/walled_town.pfl", "--set", "size=13", "--engine", engine, "-o",
                           f"{engine}.glb")
            self.assertEqual(run.stderr, "")
        self.assertEqual(self.read("jit.glb"), self.read("interp.glb"))
