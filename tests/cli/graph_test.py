"""`pfl graph`, and the text that each edit of a graph gives."""
import re
import subprocess
from xml.etree import ElementTree

from harness import ROOT, ProgramTest
from page import ViewTest

NEGLECT = """
filter neglect(target: Object, oldest: float = 80 in 0..=200) {
  let spare = "<b>&\\\\N\\"]";
  for b: Building in target { b.age = rand(0, oldest); }
  for s: Wall | Roof in target where s.age > 10 { moss(s, amount = s.age / 200); }
}
neglect(scene);
"""


class Drawing(ProgramTest):
    def test_the_svg_has_the_blocks_the_wires_and_the_warnings(self):
        self.pfl("graph", self.write("neglect.pfl", NEGLECT), "-o", "neglect.svg")
        groups = list(ElementTree.fromstring(self.read("neglect.svg")).iterfind(".//{*}g"))
        texts = {
            group.findtext("{*}title"): [text.text for text in group.iterfind("{*}text")]
            for group in groups if group.get("class") == "node"
        }
        wires = {(*(texts[name][0]
                    for name in re.findall(r"g0b\d+", group.findtext("{*}title"))), group.find("{*}path").get("stroke"))
                 for group in groups if group.get("class") == "edge"}
        number, thing, truth = "#4cc38a", "#f0923c", "#ec5f7d"
        self.assertLessEqual(
            {("neglect", "rand", number), ("rand", "set .age", number), ("for each", "set .age", thing),
             (">", "for each", truth), (".age", "/", number), ("/", "moss", number)}, wires)
        spare = next(lines for lines in texts.values() if lines[0] == "value")
        self.assertIn('is = "<b>&\\\\N\\"]"', spare)
        self.assertIn("`spare`", spare[-1])

    def test_graphviz_reads_the_graph_of_each_standard_filter_and_example(self):
        modules = sorted(f"std.{path.stem}" for path in (ROOT / "stdlib/prelude").glob("*.pfl")
                         if "\npub filter " in path.read_text())
        for subject in [
                "age", *modules, *(ROOT / "examples" / name for name in ("house.pfl", "office.pfl", "winter_town.pfl"))
        ]:
            read = subprocess.run(["dot", "-Tplain"], input=self.pfl("graph", subject).stdout, capture_output=True,
                                  encoding="utf-8")
            self.assertEqual((read.returncode, read.stderr), (0, ""), subject)
            self.assertIn("\nedge ", read.stdout)

    def test_mistakes(self):
        self.assertIn("did you mean `neglect`",
                      self.pfl("graph", self.write("a.pfl", NEGLECT), "-f", "neglet", status=1).stderr)
        self.assertIn("b.pfl:1:7: error", self.pfl("graph", self.write("b.pfl", "print(x);"), status=1).stderr)
        self.launch["env"]["PATH"] = ""
        self.assertIn("install Graphviz", self.pfl("graph", "a.pfl", "-o", "a.svg", status=1).stderr)


class Editing(ViewTest):
    def setUp(self):
        super().setUp()
        self.page = self.view(self.write("f.pfl", ""))

    def edit(self, kind, to, text="", source=" "):
        ports = {key: dict(zip(("block", "name"), port.split(" ", 1))) for key, port in (("to", to), ("from", source))}
        return self.page.post("edit", kind=kind, text=text, routine="f",
                              version=self.page.get("graph", routine="f")["version"], **ports)

    def check(self, cases):
        """Each is a body, an edit, and the body after it or the words of a refusal. Spaces do not count."""
        for body, edit, wanted in cases:
            with self.subTest(body=body, edit=edit):
                self.write("f.pfl", f"filter f(t: Object, k: float = 1) {{ {body} }}\n")
                refusal = self.edit(*edit).get("error")
                after = self.read("f.pfl").decode().split("{", 1)[1].rsplit("}", 1)[0].split()
                if refusal:
                    self.assertIn(wanted, refusal)
                self.assertEqual(after, (body if refusal else wanted).split())

    def test_constants(self):
        self.check([
            ("moss(t);", ("set", "0 amount", "0.2"), "moss(t, amount = 0.2);"),
            ("t.moss();", ("set", "0 amount", "0.2"), "t.moss(amount = 0.2);"),
            ("moss(t, by_age = true,);", ("set", "0 amount", "1"), "moss(t, by_age = true, amount = 1);"),
            ("moss(t, amount = (1), by_age = true);", ("set", "0 amount"), "moss(t, by_age = true);"),
            ("t.moss(amount = 1, by_age = true);", ("set", "0 amount"), "t.moss(by_age = true);"),
            ("moss(t, 1, true);", ("set", "0 amount"), "moss(t, 0.5, true);"),
            ("print(k * 2);", ("set", "0/value b", "1 + 2"), "print(k * (1 + 2));"),
            ("print(k - 2);", ("set", "0/value b", "3 * 2 # why"), "print(k - 3 * 2);"),
            ("moss(t);", ("set", "0 amount", "1); t.remove("), "closes nothing"),
            ("for w: Wall in t {}", ("set", "0 where", "w.age > 1"), "for w: Wall in t where w.age > 1 {}"),
            ("for w: Wall in t where (true) {}", ("set", "0 where"), "for w: Wall in t {}"),
        ])

    def test_wires(self):
        def wire(source, to):
            return "connect", to, "", source

        self.check([
            ("moss(t);", wire("start k", "0 amount"), "moss(t, amount = k);"),
            ("print(2 * 1); let value = k + 1;", wire("1 value", "0/value b"), "print(2 * (k + 1));"),
            ("let own = k + 1; moss(t);", wire("0 own", "1 amount"), "let own = k + 1; moss(t, amount = own);"),
            ("moss(t, rand()); rust(t);", wire("0/amount value", "1 amount"),
             "let value = rand(); moss(t, value); rust(t, amount = value);"),
            ("t.add(Prop); moss(t);", wire("0 value", "1 target"), "let value = t.add(Prop); moss(value);"),
            ("moss(t, k / 2);", wire("start k", "0 amount"), "let value = k / 2; moss(t, k);"),
            ("moss(t, sqrt(k / 2));", wire("0/amount/x value", "0 amount"), "moss(t, k / 2);"),
            ("for w: Wall in t where w.age > 1 { moss(w); }", wire("0/where/a value", "0.body.0 amount"),
             "for w: Wall in t where w.age > 1 { moss(w, amount = w.age); }"),
            ("for w: Wall in t {} moss(t);", wire("0 w", "1 target"), "`w` is not known there"),
            ("moss(t); rust(t, rand());", wire("1/amount value", "0 amount"), "not known there"),
            ("let value = k + 1;", wire("0 value", "0 b"), "cannot feed itself"),
            ("moss(t, amount = k / 2);", ("disconnect", "0 amount"), "let value = k / 2; moss(t);"),
            ("for w: Wall in t where w.age > 1 {}", ("disconnect", "0 where"),
             "for w: Wall in t { let value = w.age > 1; }"),
            ("moss(t); rust(t);", wire("start body", "1 order"), "rust(t); moss(t);"),
            ("moss(t); rust(t);", wire("1 next", "0 order"), "rust(t); moss(t);"),
            ("if k > 1 {} moss(t)", wire("0 else", "1 order"), "if k > 1 {} else { moss(t); }"),
            ("let a = 1; print(a);", wire("1 next", "0 order"), "no longer be known"),
            ("for w: Wall in t { moss(t); }", wire("0.body.0 next", "0 order"), "cannot follow itself"),
        ])

    def test_blocks_and_fields(self):
        self.check([
            ("moss(t)", ("add_block", "start body", "call:rust:0"), "moss(t); rust(t);"),
            ("for w: Wall in t {}", ("add_block", "0 body", "set:age"), "for w: Wall in t { w.age = 0; }"),
            ("if k > 1 {} else if k > 0 {}", ("add_block", "0 else", "value"),
             "if k > 1 {} else { if k > 0 {} let value = 1.0; }"),
            ("", ("add_block", "start body", "call:nothing:0"), "no block"),
            ("for w: Wall in t { t.paint(|p| Paint(color(w.age, 0, 0))); }", ("write", "0 name", "v"),
             "for v: Wall in t { t.paint(|p| Paint(color(v.age, 0, 0))); }"),
            ("for w: Wall in t { print(k); }", ("write", "0 name", "k"), "there already"),
            ("print(k);", ("write", "start parameter k", "m: int = 2"), "print(m);"),
            ("print(k);", ("write", "start parameter k"), "in use"),
            ("let a = rand(); moss(t, amount = a); print(a + 1);", ("remove", "0 "), "moss(t); print(0 + 1);"),
            ("moss(t, sqrt(k / 2));", ("remove", "0/amount/x "), "moss(t, sqrt(0));"),
        ])

    def test_comments_stay_with_what_they_are_about(self):
        self.check([
            ("moss(t, # a, (b)\n);", ("set", "0 amount", "1"), "moss(t, amount = 1 # a, (b)\n);"),
            ("moss(t, # a, b\n amount = 1 # c\n);", ("set", "0 amount"), "moss(t # a, b\n # c\n);"),
            ("for w: Wall in t where true # a\n{}", ("set", "0 where"), "for w: Wall in t # a\n{}"),
            ("\n# one\nmoss(t); # 1\n# two\nrust(t); # 2\n", ("connect", "1 order", "", "start body"),
             "# two\nrust(t); # 2\n# one\nmoss(t); # 1"),
        ])

    def test_no_other_code_comes_to_mean_something_else(self):
        self.check([
            ("let b = 5; print([1].map(|x| x + b));", ("write", "0 name", "x"), "there already"),
            ("let b = 1; moss(t, amount = b);", ("write", "0 name", "amount"),
             "let amount = 1; moss(t, amount = amount);"),
            ("if true { print(k); let k = 7; }", ("connect", "0.then.1 order", "", "0 then"), "there already"),
            ("print(k > 3 and [1][3] > 0);", ("disconnect", "0/value b"), "only under a condition"),
            ("if k > 1 {} else if k + 1 > 5 {}", ("disconnect", "0.else.0 condition"), "only under a condition"),
        ])

    def test_all_other_text_stays_as_it_was_saved(self):
        text = "\ufeff# Café\r\nfilter f(t:Object) {\r\n\tmoss(t) ; # green\r\n}\r\n"
        self.write("f.pfl", text)
        self.edit("add_block", "0 next", "call:rust:0")
        self.assertEqual(self.read("f.pfl").decode(), text.replace("green\r\n", "green\r\n\trust(t);\r\n"))
        self.page.post("undo")
        self.assertEqual(self.read("f.pfl").decode(), text)

    def test_an_edit_never_overwrites_what_an_editor_has_saved(self):
        self.write("f.pfl", "filter f(t: Object) { moss(t); }")
        self.edit("set", "0 amount", "1")
        seen = self.page.get("graph", routine="f")["version"]
        self.write("f.pfl", "filter f(t: Object) { rust(t); }")
        self.assertIn("changed meanwhile",
                      self.page.post("edit", kind="remove", to={"block": "0"}, routine="f", version=seen)["error"])
        self.assertIn("nothing to undo", self.page.post("undo")["error"])
        self.assertIn(b"rust(t);", self.read("f.pfl"))
