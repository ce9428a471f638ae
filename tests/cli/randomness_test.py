"""The promises about random draws."""
import random

from harness import ROOT, ProgramTest, gltf_with

ROLL = 'filter roll(target: Object) { for o: Object in target { print("{o.name} {o.position.x} {rand()}"); } }\n'
NODES = [("chair", 1), ("chair", 2), ("chair", 3), ("table", 4), ("lamp", 5), ("", 6), ("", 7)]


class SameBytes(ProgramTest):
    def outputs(self, *args):
        made = set()
        for engine, threads in (("jit", 1), ("jit", 4), ("interp", 1), ("interp", 4)):
            self.pfl(*args, "--engine", engine, "--threads", threads, "-o", "out.glb")
            made.add(self.read("out.glb"))
        return made

    def test_on_both_engines_and_with_any_threads(self):
        making = ("run", ROOT / "examples/cafe.pfl", "--seed")
        first, second = self.outputs(*making, 1), self.outputs(*making, 2)
        self.assertEqual((len(first), len(second), len(first | second)), (1, 1, 2))

        self.write("cafe.glb", first.pop())
        filtering = ("apply", "cafe.glb", "--use", ROOT / "examples/tidy.pfl", "-f", "mess_up", "-f", "jitter")
        changed = self.outputs(*filtering)
        self.assertEqual(len(changed), 1)
        self.assertNotIn(self.read("cafe.glb"), changed)


class OtherDrawsStay(ProgramTest):
    def draws(self, script, nodes=NODES):
        return set(self.printed(script, "-i", self.write("in.gltf", gltf_with(nodes))))

    def test_when_the_script_is_reformatted(self):
        spread_out = "# A note.\n\n" + ROLL.replace("{ ", "{\n  ") + "\n\nscene\n.roll();"
        self.assertEqual(self.draws(spread_out), self.draws(ROLL + "roll(scene);"))

    def test_when_another_filter_is_called(self):
        other = "filter other(target: Object) { for o: Object in target { o.age = rand(); } target.age = rand(); }\n"
        alone = self.draws(ROLL + "roll(scene); print(rand());")
        self.assertEqual(len(alone), len(NODES) + 2)
        self.assertEqual(self.draws(other + ROLL + "other(scene); roll(scene); other(scene); print(rand());"), alone)
        self.assertEqual(self.draws(other + ROLL.replace("{ print", "{ other(o); print")
                                    + "roll(scene); print(rand());"), alone)

    def test_when_an_argument_changes(self):
        script = ROLL.replace("Object)", "Object, _n: int)") + "roll(scene, N);"
        self.assertEqual(self.draws(script.replace("N", "1")), self.draws(script.replace("N", "2")))

    def test_when_the_file_gains_loses_and_shuffles_objects(self):
        before = self.draws(ROLL + "roll(scene);")
        self.assertEqual(len({line.split()[-1] for line in before}), len(NODES) + 1)
        edited = [("rug", 9), *(node for node in NODES if node[0] != "table")]
        random.Random(1).shuffle(edited)
        after = self.draws(ROLL + "roll(scene);", edited)
        self.assertEqual(sorted(line.split()[0] for line in before ^ after), ["rug", "table"])

    def test_when_the_script_adds_and_removes_objects(self):
        cans = 'for i in 0..3 { scene.add(Prop, name = "can", at = vec3(i)); }\n'
        edits = 'scene.add(Prop, name = "cup"); for o: Object in scene where o.name == "lamp" { o.remove(); }\n'
        before = self.draws(ROLL + cans + "roll(scene);")
        after = self.draws(ROLL + edits + cans + "roll(scene);")
        self.assertEqual(sorted(line.split()[0] for line in before ^ after), ["cup", "lamp"])

    def test_when_a_filter_is_called_on_one_more_object(self):
        script = ROLL + 'for name in NAMES { let o = scene.add(Prop, name = name); roll(o);\n' \
                        '  for p: Prop in o { print("{name} {rand()}"); } }'
        before, after = (self.draws(script.replace("NAMES", names)) for names in ('["a", "b"]', '["z", "a", "b"]'))
        self.assertEqual([line.split()[0] for line in before ^ after], ["z", "z"])

    def test_when_a_chance_is_raised(self):
        script = 'for i in 0..200 { scene.add(Prop, name = "{i}"); }\n' \
                 'for p: Prop in scene where chance(P) { print("{p.name} {rand()}"); }'
        few, many = (set(self.printed(script.replace("(P)", p))) for p in ("(0.2)", "(0.6)"))
        self.assertTrue(set() < few < many)
