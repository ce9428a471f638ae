"""Automata against a plain model of them, and caves against a flood fill."""
import itertools
import json

from harness import ProgramTest

ROWS = """
import std.automata;
fn show(cells: Grid) { print((0..cells.height).map(|y| (0..cells.width).map(|x| int(cells.pixel(x, y))))); }
"""


def stepped(rows, offsets, outside, step):
    height, width = len(rows), len(rows[0])

    def at(x, y):
        return rows[y % height][x % width] if outside is None or (0 <= x < width and 0 <= y < height) else outside

    def rule(x, y):
        around = [at(x + dx, y + dy) for dx, dy in offsets]
        return (rows[y][x] + 2 * sum(map(bool, around)) + 3 * sum(around) + 5 * around.count(2) + at(x - 4, y + 1)
                + x * y + step) % 7

    return [[rule(x, y) for x in range(width)] for y in range(height)]


class Automata(ProgramTest):
    def test_each_field_neighbourhood_and_border_matches_the_model(self):
        printed = iter(
            map(
                json.loads,
                self.printed(ROWS + """
            let rule = |c: Cell| (c.state + 2 * c.neighbours + 3 * c.sum + 5 * c.count(2) + c.beside(-4, 1) +
              c.x * c.y + c.step) % 7;
            for size in [[1, 1], [2, 3], [19, 15], [261, 2]] {
              let start = random_cells(size[0], size[1], 0.7, 7);
              show(start);
              for around in [moore(), von_neumann(), moore(3), von_neumann(2), [vec2(5, -2)]] {
                show(start.evolved(rule, 2, around, wrap = true));
                show(start.evolved(rule, 2, around, outside = 2));
              }
            }""")))
        square = [offset for offset in itertools.product(range(-3, 4), repeat=2) if offset != (0, 0)]
        shapes = [[(x, y) for x, y in square if measure((abs(x), abs(y))) <= radius]
                  for measure, radius in [(max, 1), (sum, 1), (max, 3), (sum, 2)]] + [[(5, -2)]]
        for _ in range(4):
            start = next(printed)
            for offsets, outside in itertools.product(shapes, (None, 2)):
                self.assertEqual(next(printed), stepped(stepped(start, offsets, outside, 0), offsets, outside, 1))

    def test_a_rule_that_draws_does_not_depend_on_the_threads(self):
        script = """import std.automata;
            blank_grid(200, 200).evolved(|cell| int(chance(0.1 + 0.1 * cell.count(1))), 3).save("cells.png");"""
        files = []
        for options in ("--threads", 1), ("--threads", 3), ("--engine", "interp"):
            self.printed(script, *options)
            files.append(self.read("cells.png"))
        self.assertEqual(len(set(files)), 1)
        self.assertGreater(len(files[0]), 4000)

    def test_caves_are_connected_and_enclosed(self):
        caves = self.printed(
            ROWS + "for i in 0..=30 { show(cave_map(41, 27, rock = 0.4 + 0.6 * (i / 30) ^ 3, smallest = i % 4)); }")
        self.assertEqual(len(caves), 31)
        for rows in map(json.loads, caves):
            self.assertEqual({*rows[0], *rows[-1], *(row[0] for row in rows), *(row[-1] for row in rows)}, {1})
            unseen = {(x, y) for y, row in enumerate(rows) for x, state in enumerate(row) if state == 0}
            reached = [unseen.pop()]
            for x, y in reached:
                found = unseen & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
                unseen -= found
                reached += found
            self.assertEqual(unseen, set())
