"""Adjectives on the command line and in maps."""
from harness import ProgramTest

LOOKS = """filter lift(target: Object, amount: float = 0.5 in 0..=1) {
  for prop: Prop in target { prop.translate(vec3(0, amount, 0)); }
}
pub adjective raised = lift(1);"""


class Adjectives(ProgramTest):
    def setUp(self):
        super().setUp()
        script = 'for name in ["a", "b", "c"] { scene.add(Prop, box(0.1, 0.1, 0.1), name = name); }'
        self.pfl("run", self.write("make.pfl", script), "-o", "in.glb")

    def test_a_map_gives_one_a_strength(self):
        self.write("map.csv", "name,filter,strength\nb,raised,0.5\nc,raised,0\n")
        self.pfl("apply", "in.glb", "--use", self.write("looks.pfl", LOOKS), "-f", "raised", "--map", "map.csv",
                 "-o", "out.glb")
        question = self.write("ask.pfl", "print(scene.children.map(|prop| prop.position.y));")
        self.assertEqual(self.pfl("run", question, "-i", "out.glb").stdout, "[1, 0.5, 0]\n")

    def test_the_standard_ones_come_with_their_module(self):
        self.assertIn("it needs `--use std.adjectives`",
                      self.pfl("apply", "in.glb", "-f", "old", "-o", "out.glb", status=1).stderr)
        self.pfl("apply", "in.glb", "--use", "std.adjectives", "-f", "old", "-o", "out.glb")
        question = self.write("ask.pfl", "print(scene.children[0].age);")
        self.assertEqual(self.pfl("run", question, "-i", "out.glb").stdout, "50\n")

    def test_the_reference_shows_them_as_declared(self):
        self.assertIn("| `adjective old = age(years = 50)`<br>", self.pfl("doc").stdout)
