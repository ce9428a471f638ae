"""L-systems against a plain model of them, and their promises about chance and growth."""
import random

from harness import ProgramTest

WILD = """
lsystem Wild(n: float) {
  steps n;  width 0.01;  sides 4;
  axiom A(1);
  A(l) -> F(l * rand(0.5, 1)) [+(rand(20, 50)) A(0.6 * l)] /(rand(0, 360)) A(0.9 * l) : 2;
  A(l) : turtle.position.y > 1 -> F(l) L [&(30) A(0.5 * l)] A(0.9 * l) : 1;
  L : chance(0.3) -> %;
  interpret { L -> [&(rand(30, 90)) F(rand(0.2, 1))]; }
}
param n: float = 1;
let plant = scene.spawn(Wild(n));
print("{plant.area} {plant.size.x} {plant.size.y} {plant.size.z}");
"""


def branch_end(word, place):
    """The place of the `]` that closes the branch, or the end of the word."""
    depth = 0
    while place < len(word) and (depth > 0 or word[place] != "]"):
        depth += {"[": 1, "]": -1}.get(word[place], 0)
        place += 1
    return place


def has_left(word, place, pattern, ignored):
    path = [""]
    for symbol in word[:place]:
        if symbol == "[":
            path.append(path[-1])
        elif symbol == "]":
            path.pop()
        elif symbol not in ignored:
            path[-1] += symbol
    return path[-1].endswith(pattern)


def has_right(word, place, pattern, ignored):
    for wanted in pattern:
        place += 1
        if wanted == "]":
            place = branch_end(word, place)
        while place < len(word) and (word[place] in ignored or (word[place] == "[" and wanted != "[")):
            place = (branch_end(word, place + 1) if word[place] == "[" else place) + 1
        if word[place:place + 1] != wanted:
            return False
    return True


def rewritten(word, productions, ignored):
    while "%" in word:
        cut = word.index("%")
        word = word[:cut] + word[branch_end(word, cut):]
    return "".join(
        next((successor for left, own, right, successor in productions
              if own == symbol and has_left(word, place, left, ignored) and has_right(word, place, right, ignored)),
             symbol) for place, symbol in enumerate(word))


def random_word(draws, length, symbols):
    return "".join(f"[{random_word(draws, length - 1, symbols)}]" if draws.random() < 0.3 else draws.choice(symbols)
                   for _ in range(draws.randint(0, length)))


class AgainstAModel(ProgramTest):
    def test_random_contexts_branches_and_cuts(self):
        draws = random.Random(4)
        script, expected, changed_count = "", [], 0
        for number in range(150):
            ignored = draws.choice(["", "+", "+C"])
            word = axiom = "A" + random_word(draws, 5, "ABC+") + "B"
            productions = [("".join(draws.choices("AB", k=draws.randint(0, 2))), draws.choice("ABC+"),
                            random_word(draws, 2, "AB"), random_word(draws, 3, "AAABBBCC++%")) for _ in range(5)]
            for _ in range(4):
                word = rewritten(word, productions, ignored)
            expected.append(f"={word}")
            changed_count += word != axiom
            rules = "".join(f"{left and left + ' < '}{own}{right and ' > ' + right} -> {successor or 'nil'}; "
                            for left, own, right, successor in productions)
            script += (f"lsystem L{number}() {{ steps 4; axiom {axiom}; {ignored and f'ignore {ignored};'} {rules}}}\n"
                       f'print("={{L{number}().word()}}");\n')
        self.assertGreater(changed_count, 75)
        self.assertEqual(self.printed(script), expected)


class Growth(ProgramTest):
    def test_the_same_bytes_on_both_engines_and_any_threads(self):
        self.write("wild.pfl", WILD)
        made = set()
        for engine, threads in (("jit", 1), ("jit", 4), ("interp", 4)):
            self.pfl("run", "wild.pfl", "--set", "n=12.5", "--engine", engine, "--threads", threads, "-o", "out.glb")
            made.add(self.read("out.glb"))
        self.pfl("run", "wild.pfl", "--set", "n=12.5", "--seed", 1, "-o", "out.glb")
        self.assertEqual(len(made), 1)
        self.assertNotIn(self.read("out.glb"), made)

    def test_there_is_no_jump_at_a_whole_step(self):
        def measures(steps):
            return [float(number) for number in self.printed(WILD, "--set", f"n={steps}")[0].split()]

        for step in (3, 5, 6):
            whole = measures(step)
            for near in (step - 0.0001, step + 0.0001):
                for measure, expected in zip(measures(near), whole):
                    self.assertAlmostEqual(measure, expected, delta=0.02 * expected + 0.01, msg=near)
        self.assertGreater(measures(6)[0], 1.2 * measures(4)[0])
