"""`pfl lsp`, as an editor sees it. In a text, ‸ is the cursor."""
import json
import random
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

from harness import PFL, ROOT, ProgramTest
from lsp_client import CURSOR, Client, Refused, edited, position_of, text_in

POT = """## A thing to plant in.
pub struct Pot {
  ## In metres.
  height: float = 1;
  tag: string = "";
}
pub enum Side { Left, Right }
pub class Urn : Prop { ashes: int = 0; }
## Makes it taller.
pub fn raise(pot: Pot, by: float = 1, side: Side = Side.Left) -> Pot {
  return Pot(height = pot.height + by, tag = "{side}");
}
"""


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


class ServerTest(ProgramTest):
    capabilities = None

    def setUp(self):
        super().setUp()
        self.client = Client(PFL, cwd=self.folder, env=self.launch["env"])
        self.addCleanup(self.client.close)
        self.write("pot.pfl", POT)
        self.main = self.uri("main.pfl")
        self.offered = self.client.start(self.folder.as_uri(), self.capabilities)

    def uri(self, name):
        return (self.folder / name).as_uri()

    def text_of(self, uri):
        return self.client.texts[uri] if uri in self.client.texts else path_of(uri).read_bytes().decode()

    def ask(self, method, text, uri=None, **more):
        return self.client.ask("textDocument/" + method, {**self.client.open(uri or self.main, text), **more})

    def problems(self, uri):
        return [(text_in(self.text_of(uri), one["range"]), one["message"]) for one in self.client.diagnostics(uri)]

    def problems_in(self, text, uri=None):
        self.client.open(uri or self.main, text)
        return self.problems(uri or self.main)

    def line_at(self, location):
        return self.text_of(location["uri"]).splitlines()[location["range"]["start"]["line"]].strip()


class Diagnostics(ServerTest):
    def test_they_follow_each_edit(self):
        self.assertEqual(self.problems_in('let größe = 1;\nprint(["🌳🌳": grösse]);'),
                         [("grösse", "unknown name `grösse`\nhint: did you mean `größe`?")])
        self.client.replace(self.main, '"🌳🌳": grösse', '"🌳{größe}"')
        self.assertEqual(self.problems(self.main), [])
        self.client.replace(self.main, "größe}", "größe.y}")
        self.assertEqual(self.problems(self.main), [("y", "`int` has no field `y`")])

    def test_they_are_those_of_pfl_check(self):
        text = "fn f(a: int) -> int { return a / 2; }\nprint([1].fold(|a| a.b), nope(|x| x), Wal);\nf(b = 1);"
        printed = self.pfl("check", self.write("copy.pfl", text), status=1).stderr
        self.assertEqual([message.split("\n")[0] for _, message in self.problems_in(text)],
                         re.findall(r"^copy.pfl:.* error: (.*)", printed, re.M))

    def test_a_syntax_error_hides_no_error_elsewhere_and_adds_none(self):
        found = self.problems_in("fn a() -> int { return 1 + ; }\nfn b() -> int { return a() + nope; }\nprint(b());")
        self.assertEqual([marked for marked, _ in found], [";", "nope"])
        found = self.problems_in("fn a() {\n  let x = 1;\n\nfn b() { a(); }\nb();\n")
        self.assertEqual([message.split("\n")[0] for _, message in found], ["this `{` is never closed"])

    def test_quick_fixes(self):
        for text, fixed in [
            ("let größe = 1; print(grö‸sse);", ["let größe = 1; print(größe);"]),
            ("scene.spawn(Bir‸ch());\r\n", ["import std.plants;\r\nscene.spawn(Birch());\r\n"]),
            ("print(1)‸\nprint(2);", ["print(1);\nprint(2);"]),
            ("retrun ‸x;", []),
            ("print(p‸ow(1, 2));", []),
        ]:
            place = self.client.open(self.main, text)
            span = {"start": place["position"], "end": place["position"]}
            actions = self.client.ask("textDocument/codeAction", {**place, "range": span})
            self.assertEqual([edited(self.text_of(self.main), one["edit"]["changes"][self.main]) for one in actions],
                             fixed)

    def test_tests_are_checked(self):
        self.assertEqual([marked for marked, _ in self.problems_in('test "it" { print(nope); }')], ["nope"])

    def test_warnings_and_notes(self):
        self.client.open(self.main, "let idle = 1;")
        self.assertEqual([(one["severity"], one["tags"]) for one in self.client.diagnostics(self.main)], [(2, [1])])
        self.client.open(self.main, "const A = 1;\nconst A = 2;")
        note = self.client.diagnostics(self.main)[0]["relatedInformation"][0]
        self.assertEqual(self.line_at(note["location"]), "const A = 1;")

    def test_a_file_sees_the_unsaved_buffers_that_it_imports(self):
        pot = self.uri("pot.pfl")
        self.write("between.pfl", 'import "pot.pfl";\npub fn tall() -> float { return Pot().height; }')
        self.assertEqual(self.problems_in('import "pot.pfl";\nimport "between.pfl";\nprint([Pot().tag: tall()]);'), [])
        self.client.open(pot, POT.replace("tag", "label"))
        self.assertEqual([marked for marked, _ in self.problems(self.main)], ["tag"])
        self.client.open(pot, POT.replace("height", "size"))
        self.assertEqual([(marked, message.split("\n")[0]) for marked, message in self.problems(self.main)],
                         [('import "between.pfl"', "between.pfl:2: `Pot` has no field `height`")])
        self.client.tell("textDocument/didClose", {"textDocument": {"uri": pot}})
        self.assertEqual(self.problems(self.main), [])
        del self.client.versions[pot]
        self.assertEqual(self.client.diagnostics(pot), [])

    def test_an_import_that_appears_on_the_disk(self):
        self.assertEqual([marked for marked, _ in self.problems_in('import "new.pfl";\nprint(N);')],
                         ['import "new.pfl"'])
        self.write("new.pfl", "pub const N = 1;")
        self.client.tell("workspace/didChangeWatchedFiles", {"changes": [{"uri": self.uri("new.pfl"), "type": 1}]})
        self.assertEqual(self.problems(self.main), [])

    def test_a_constant_that_fails(self):
        self.assertEqual(self.problems_in("const ITEMS = [1];\nconst N = ITEMS[3];\nprint(N);"), [])
        self.assertEqual([marked for marked, _ in self.problems(self.main)], ["ITEMS[3]"])

    def test_a_constant_that_never_ends(self):
        text = "fn spin() -> int { while true {} }\nconst N = spin();\nprint(‸N);"
        self.assertIn("const N: int", self.ask("hover", text)["contents"]["value"])
        self.assertEqual(self.problems(self.main), [])
        late = self.client.diagnostics(self.main)
        self.assertEqual([(one["severity"], one["message"].split("\n")[0]) for one in late],
                         [(2, "the constants are not computed after 2 seconds")])
        self.assertIn("const N: int", self.ask("hover", text)["contents"]["value"])

    def test_a_constant_that_needs_too_much_memory(self):
        self.assertEqual(self.problems_in('const TEXT = "12345678".repeat(70_000_000);\nprint(len(TEXT));'), [])
        late = self.client.diagnostics(self.main)
        self.assertEqual([(one["severity"], one["message"].split("\n")[0]) for one in late],
                         [(2, "the constants need more than 512 MiB")])


class Completion(ServerTest):
    def items(self, text):
        items = self.ask("completion", text)["items"]
        return {item["label"]: item for item in sorted(items, key=lambda item: item["sortText"])}

    def check(self, cases, lead='import "pot.pfl";\n'):
        """Each case has a text, what must be offered, and what must not."""
        for text, wanted, unwanted in cases:
            with self.subTest(text):
                labels = {label.replace(" = ", "=") for label in self.items(lead + text)}
                self.assertEqual(set(wanted.split()) - labels, set())
                self.assertEqual(set(unwanted.split()) & labels, set())

    def test_names_in_scope(self):
        self.check([
            ("fn f(a: int) { let b = 1; if true { let c = 2; } ‸ let d = 3; }",
             "a b f raise Pot Side Wall sqrt jitter PI scene let return", "c d struct import _offers"),
            ("let outer = 1;\nfn f() { print(‸", "f true", "outer let"),
            ("‸", "fn class lsystem let import print test", "break tropism"),
            ("pub ‸", "fn struct const", "let print"),
            ("let ‸", "", "print let"),
            ("adjective worn = ‸", "jitter", "target"),
            ("fn f(a: int, ‸", "", "print float true"),
            ("print([1, ‸", "PI true", "let"),
            ("for x ‸", "in", "print"),
            ("if true {} el‸", "else", ""),
            ("let index = 1; print(in‸);", "index", ""),
            ("let größe = 1; print(\"🌳\", grö‸", "größe", ""),
            ("fn f() { let x = 1; const K = 2; const L = ‸ }", "K", "x"),
            ('test "it" { let mine = 1; ‸ }', "mine", ""),
        ])

    def test_nothing_in_comments_strings_and_numbers(self):
        for text in ("# pri‸", "print(1); ## a.‸\n", 'print("pri‸");', 'print("a.‸', "print(12‸);", 'print("{{‸}}");'):
            self.assertEqual(self.items(text), {}, text)

    def test_a_dot_opens_no_menu_in_a_number_or_a_range(self):
        dot = {"context": {"triggerKind": 2, "triggerCharacter": "."}}
        for text, opens in (("print(1.‸", False), ("for i in 0..‸", False), ("let v2 = 1; v2.‸", True)):
            self.assertEqual(bool(self.ask("completion", text, **dot)), opens, text)

    def test_members_by_type(self):
        self.check([
            ("let p = Pot(); p.‸", "height tag raise", "sqrt position ashes let Pot"),
            ("for u: Urn in scene { u.‸ }", "ashes age position name jitter remove", "height len"),
            ("for u: Urn | Wall in scene { u.‸ }", "age position", "ashes"),
            ("print([1, 2].‸);", "len map push", "upper"),
            ("scene.position.‸", "x y z length", "w"),
            ("print(Side.‸", "Left Right", "print"),
            ("let p = Pot(); p.he‸ight = 2;", "height", ""),
            ("let p = Pot(); p.ra‸(2);", "raise", ""),
            ("let twice = |x: int| 2 * x; let n = 3; n.‸", "twice abs", "len"),
            ("nope.‸", "", "print len"),
        ])

    def test_half_written_code(self):
        self.check([(text, "height raise", "sqrt") for text in (
            "fn f(p: Pot) {\n  p.‸\n  print(1);\n}",
            "fn f(p: Pot) {\n  p.‸\n\nfn g() {}",
            "fn f(p: Pot) {\n  if p.‸\n  let x = 1;\n}",
            "fn f(p: Pot) {\n  let x = 1\n  let y = ;\n  print(max(1, [p.‸\n}",
            "fn f(p: Pot) {\n  for i in 0..round(p.‸\n}",
            "fn broken( {\nfn f(p: Pot) { match 1 { 1 => p.‸ } }",
            "[Pot()].map(|p| p.‸",
            "[Pot()].filter(|p| { return p.‸ });",
            "let p = Pot(); nope(|x| p.‸);",
            "let p = Pot(); print(\"é {p.‸} {p}\");",
            "let p = Pot(); print(\"# {p.‸",
            "let p = Pot(); print(\"{max(1, p.‸\");\nprint(2);",
            "let p = Pot(); print(\"a {\"b {p.‸}\"}\");",
        )])

    def test_arguments(self):
        self.check([
            ("raise(Pot(), ‸", "by= side= PI", "pot="),
            ("Pot().raise(side = Side.Left, ‸);", "by=", "side= pot= PI"),
            ("Pot().raise(1, ‸);", "Side.Left side=", "by="),
            ("Pot().raise(side = ‸", "Side.Right", "by="),
            ("Pot(‸)", "height= tag=", ""),
            ("scene.jitter(‸)", "angle=", ""),
        ])
        self.assertEqual(list(self.items('import "pot.pfl";\nlet s = Side.Left; match s { ‸ }'))[:2],
                         ["Side.Left", "Side.Right"])

    def test_types_and_classes(self):
        self.check([
            ("fn f<T>(x: ‸", "T float vec3 Pot Side Wall", "sqrt PI raise"),
            ("for x: ‸", "Urn Chair", "sqrt"),
            ("class Vase : Urn { ‸ }", "ashes age usual_size", "sqrt"),
            ("struct S { a: [‸ }", "int", "sqrt"),
        ])

    def test_imports(self):
        self.write("lib/trees.pfl", "")
        self.check([
            ("import ‸", "std.noise", "print"),
            ("import std.‸", "noise plants", "lists"),
            ('import "‸', "pot.pfl lib/", "print"),
            ('import "lib/‸";', "trees.pfl", "pot.pfl"),
            ('import "pot.pfl" as p;\np.‸', "raise Pot Urn", "print"),
            ('import "pot.pfl" as p;\nlet x: p.‸', "Pot", "raise"),
            ('import "pot.pfl" as p;\np.Pot().‸', "height", ""),
        ], lead="")

    def test_a_name_of_another_module_brings_its_import(self):
        text = "# Title\n\nprint(1);\nscene.spawn(Bir‸());\n"
        item = self.items(text)["Birch"]
        result = edited(text.replace(CURSOR, ""), [item["textEdit"], *item["additionalTextEdits"]])
        self.assertEqual(result, "# Title\n\nimport std.plants;\nprint(1);\nscene.spawn(Birch());\n")
        self.assertEqual(self.problems_in(result), [])

    def test_productions(self):
        self.check([
            ("grammar G() { Lot -> ‸ Mass -> nil; }", "extrude split comp Wall nil set", "sqrt let"),
            ("grammar G() {\n  Lot -> extrude(3) ‸\n  Mass -> nil;\n}", "Mass Lot extrude", "sqrt"),
            ("grammar G(h: float) { attribute tint = 1; A(w) -> extrude(‸", "h w tint scope sqrt", ""),
            ("grammar G() { A : scope.‸ -> nil; }", "size", "upper"),
            ("grammar G() { A -> split(‸", "x y z", "sqrt"),
            ("grammar G() { A -> split(x) { 1: B | ~1: ‸ }; B -> nil; }", "B extrude", "sqrt"),
            ("grammar G() { A -> comp(faces) { ‸ }; }", "top front", "sqrt"),
            ("grammar G() { A -> Urn(‸); }", "ashes= age=", ""),
            ("grammar G() { attribute tint = 1; A -> set(‸); }", "tint=", "sqrt"),
            ("grammar G() { ‸ }", "axiom attribute priority", "tropism let extrude"),
            ("lsystem L() { ‸ }", "axiom tropism interpret", "attribute let"),
            ("lsystem L() { axiom Bud; Bud -> F ‸", "Bud F + L nil", "sqrt extrude"),
            ("lsystem L(n: int) { axiom A(1); A(t) -> F(‸) A(t); }", "t n turtle", ""),
            ("lsystem L() { axiom A; A : turtle.‸ -> F; }", "position heading", ""),
        ])

    def test_docs_come_on_request_and_the_word_is_replaced(self):
        text = "print(\"🌳\", sq‸x(4));"
        item = self.items(text)["sqrt"]
        self.assertIn("-> float", item["detail"])
        self.assertEqual(text_in(self.text_of(self.main), item["textEdit"]["insert"]), "sq")
        self.assertEqual(text_in(self.text_of(self.main), item["textEdit"]["replace"]), "sqx")
        bare = self.items('import "pot.pfl";\n‸')["raise"]
        self.assertNotIn("documentation", bare)
        self.assertEqual(self.client.ask("completionItem/resolve", bare)["documentation"]["value"], "Makes it taller.")


class Reading(ServerTest):
    def hover(self, text):
        found = self.ask("hover", 'import "pot.pfl";\n' + text)
        return found and found["contents"]["value"]

    def test_hover(self):
        for text, *parts in [
            ("Pot().ra‸ise(", "fn raise(pot: Pot, by: float = 1, side: Side = Side.Left) -> Pot", "Makes it taller."),
            ("print(\"🌳 {Pot().hei‸ght}\");", "Pot.height: float = 1", "In metres."),
            ("let p: P‸ot = Pot();", "struct Pot {", "A thing to plant in."),
            ("let xs = [1.5]; print(x‸s);", "let xs: [float]"),
            ("[1].map(|n| n‸ + 1);", "n: int"),
            ("print(\"a\".up‸per());", "fn upper(text: string) -> string", "In capitals.", "gives"),
            ("print(scene.posi‸tion);", "var Object.position: vec3"),
            ("print(U‸rn);", "class Urn : Prop", "ashes: int = 0", "age: float = 0;  # from Object"),
            ("print(Obj‸ect);", "Anything in a scene."),
            ("## See [the page](a.md), [x](y).\nconst ‸K = 1;", "See the page, [x](y)."),
            ("print(sce‸ne);", "scene: Object"),
            ("param n: int = 3 in 1..=9; print(‸n);", "param n: int = 3 in 1..=9"),
            ("lsystem L() { axiom A; A -> F‸+A; }", "Turns left."),
            ("lsystem L() { axiom ‸A; A -> F+A; }", "A -> F+A"),
            ("grammar G() { A -> ext‸rude(3); }", "fn extrude("),
        ]:
            with self.subTest(text):
                found = self.hover(text)
                for part in parts:
                    self.assertIn(part, found)
        for text in ("# pri‸nt", "print(\"sce‸ne\");", "print(no‸pe);", "print(1);  ‸  "):
            self.assertIsNone(self.hover(text), text)

    def active_parameter(self, text):
        found = self.ask("signatureHelp", 'import "pot.pfl";\n' + text)
        if not found:
            return None
        signature = found["signatures"][found["activeSignature"]]
        start, end = signature["parameters"][found["activeParameter"]]["label"]
        return signature["label"].encode("utf-16-le")[2 * start:2 * end].decode("utf-16-le").split(":")[0]

    def test_signatures(self):
        for text, parameter in [
            ("raise(‸", "pot"), ("raise(Pot(), ‸", "by"), ("Pot().raise(‸);", "by"), ("raise(Pot(‸), 1);", "height"),
            ("raise(Pot(1, \"a,b\"), [1, 2][0], ‸", "side"), ("Pot().raise(side = ‸", "side"),
            ("raise(Pot(), 12‸", "by"),
            ("Pot().raise(by = 1, ‸", "side"), ("print(\"{raise(Pot(), ‸)}\");", "by"), ("raise(Pot())‸;", None),
            ("fn f(ä: string = \"🌳\", b: int = 1) {} f(\"\", ‸", "b"), ("let g = |a: int, b: bool| a; g(1, ‸", "bool"),
            ("fn f(g: fn(int, int), n: int) {} f(|a, b| print(a), ‸", "n"), ("[1].map(|x| { ‸ });", None),
            ("fn lift(scope: Scope, by: float) {} grammar G() { A -> lift(‸", "by"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.active_parameter(text), parameter)

    def definitions(self, text, uri=None):
        return [self.line_at(place) for place in self.ask("definition", text, uri)]

    def test_definitions(self):
        for text, *lines in [
            ("let x = 1;\nlet x = 2;\nprint(‸x);", "let x = 2;"),
            ("fn f(a: int) {}\nfn f(a: string) {}\n\"\".‸f(", "fn f(a: string) {}"),
            ("Pot(‸height = 2);", "height: float = 1;"),
            ("print(Side.Ri‸ght);", "pub enum Side { Left, Right }"),
            ("grammar G() {\nA -> ‸B;\nB : true -> nil;\nB -> nil;\n}", "B : true -> nil;", "B -> nil;"),
            ("print(scene.a‸ge);", "age: float = 0;"),
            ("print(sq‸rt(2));",),
        ]:
            with self.subTest(text):
                self.assertEqual(self.definitions('import "pot.pfl";\n' + text), lines)
        self.assertEqual(self.definitions('import "po‸t.pfl";'), ["## A thing to plant in."])

    def test_the_library_opens_as_a_read_only_copy_that_can_be_explored(self):
        [place] = self.ask("definition", "import std.plants;\nscene.spawn(Bir‸ch());")
        self.assertRegex(self.line_at(place), r"^pub lsystem Birch\(")
        self.assertEqual(path_of(place["uri"]).stat().st_mode & 0o222, 0)
        text = self.text_of(place["uri"])
        inside = text.replace(") : Tree {", ") : ‸Tree {", 1)
        self.assertRegex(self.definitions(inside, place["uri"])[0], r"^pub class Tree\b")
        with self.assertRaisesRegex(Refused, "read-only"):
            self.ask("prepareRename", inside, place["uri"])
        self.assertEqual([note for note in self.client.notes if note["params"].get("uri") == place["uri"]], [])

    def test_a_built_module_opens_as_copies_too(self):
        self.write("src/town.pfl", 'import "parts/pot.pfl";\n## Plants it.\npub fn plant() -> Pot { return Pot(); }\n')
        self.write("src/parts/pot.pfl", POT)
        self.pfl("build", "src/town.pfl", "-o", "town.pflm")
        shutil.rmtree(self.folder / "src")
        self.assertIn("town", [item["label"] for item in self.ask("completion", "import ‸")["items"]])
        for lead in ('import "town.pflm";', "import town;"):
            text = lead + "print(pl‸ant());"
            self.assertIn("Plants it.", self.ask("hover", text)["contents"]["value"])
            with self.assertRaisesRegex(Refused, "built module"):
                self.ask("prepareRename", text)
            [place] = self.ask("definition", text)
            self.assertEqual(path_of(place["uri"]).parts[-2:], ("town.pflm", "town.pfl"))
        inside = self.text_of(place["uri"]).replace("-> Pot", "-> ‸Pot")
        self.assertEqual(self.definitions(inside, place["uri"]), ["pub struct Pot {"])
        self.write("town.pflm", self.read("town.pflm")[:-9])
        self.assertEqual([marked for marked, _ in self.problems_in('import "town.pflm";')], ['import "town.pflm"'])

    def test_symbols(self):
        text = POT + "grammar G() { attribute tint = 1; Lot -> nil; }\nfn half(x: \nlet last = 1;\ntest \"it\" {}"
        outline = self.ask("documentSymbol", text)
        self.assertEqual([(one["name"], [child["name"] for child in one.get("children", [])]) for one in outline][:6],
                         [("Pot", ["height", "tag"]), ("Side", ["Left", "Right"]), ("Urn", ["ashes"]), ("raise", []),
                          ("G", ["tint", "Lot"]), ("half", [])])
        self.assertEqual([one["name"] for one in outline[6:]], ["last", 'test "it"'])
        self.assertEqual(text_in(text, outline[1]["range"]), "pub enum Side { Left, Right }")
        self.write("deep/er/más.pfl", "fn raise_roof() {}")
        self.client.open(self.main, "fn unsaved_raiser() {}")
        found = self.client.ask("workspace/symbol", {"query": "RAIS"})
        self.assertEqual({one["name"]: one["location"]["uri"] for one in found},
                         {"raise": self.uri("pot.pfl"), "raise_roof": self.uri("deep/er/más.pfl"),
                          "unsaved_raiser": self.main})

    def test_semantic_tokens(self):
        text = 'const É = 1;\r\nfn f(w: Wall) { print("🌳{w.age} {É}"); w.\r\n}\r\nlsystem L() { axiom AA; A -> F; }'
        data, legend = self.ask("semanticTokens/full", text)["data"], self.offered["semanticTokensProvider"]["legend"]
        line, column, tokens = 0, 0, []
        for down, along, length, kind, bits in zip(*[iter(data)] * 5):
            line, column = line + down, along + (0 if down else column)
            span = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
            marks = [name for i, name in enumerate(legend["tokenModifiers"]) if bits >> i & 1]
            tokens.append(" ".join([text_in(text, span), legend["tokenTypes"][kind], *marks]))
        self.assertEqual(tokens, [
            "É variable declaration readonly", "f function declaration", "w parameter declaration",
            "Wall class defaultLibrary", "print function defaultLibrary", "w parameter", "age property defaultLibrary",
            "É variable readonly", "w parameter", "L function declaration", "A macro", "A macro",
            "A macro declaration"])

    def test_formatting(self):
        options = {"options": {"tabSize": 2, "insertSpaces": True}}
        text = '\ufefffn  größe( ){\r\nprint( "🌳"+"a" ) ;  # é\r\n}'
        self.assertEqual(edited(text, self.ask("formatting", text, **options)),
                         '\ufefffn größe() {\r\n  print("🌳" + "a");  # é\r\n}\r\n')
        self.assertEqual(self.ask("formatting", "print(1);\n", **options), [])
        self.assertIsNone(self.ask("formatting", "print( 1", **options))


class Renaming(ServerTest):
    def renamed(self, text, name):
        changes = self.ask("rename", text, newName=name)["changes"]
        return {path_of(uri).name: edited(self.text_of(uri), edits) for uri, edits in changes.items()}

    def test_within_a_file(self):
        """§ marks what must change, and ¶ what has the same spelling and must not."""
        for text in [
            'let ‸§ = 1; if true { let ¶ = § + 1; print(¶); } print("🌳{§:.2} ¶"); # ¶',
            "fn f(§: int) -> int { var y = ‸§; y = §; return y; } print(f(§ = 1));",
            "var § = 1; ‸§ = 2; § += 1; print([1].map(|x| x + §));",
            "fn ‸§(a: int) -> int { return a; } fn ¶(a: string) {} print(1.§(), [1].map(§)); ¶(\"\");",
            "struct S { ‸§: int; } struct T { ¶: int; } print(S(§ = 1).§, T(1).¶);",
            "struct ‸§ { a: int; } fn f(s: [§]) -> §? { return §(1); }",
            "class A { ‸§: int = 1; } class B : A { § = 2; } grammar G() { X -> B(§ = 3); } print(scene.add(B).§);",
            "class A { §: int = 1; } class B { ‸§: int = 1; } for x: A | B in scene { print(x.§); }",
            "enum E { ‸§, Z } fn op(s: Scope, e: E) {} grammar G() { X -> op(§); } print(E.§);",
            "fn f<‸§>(x: §, c: Class<§>) -> [§] { let y: § = x; return [y]; } fn g<¶>(x: ¶) {}",
            "class § {} grammar G() { X -> ‸§; § -> extrude(1); } for x: § in scene {}",
            "grammar G() { attribute ‸§ = 1.0; X -> set(§ = 2) extrude(§); }",
            "lsystem L() { ignore §; axiom F§; ‸§ -> F[+§]§; § < B -> B; } lsystem M() { axiom ¶; ¶ -> F; }",
            "lsystem L() { axiom A(1); A(‸§) : § > 0 -> F(§) A(§ - 1) : §; }",
            "filter ‸§(t: Object) {} adjective worn = §; scene.§();",
            "filter f(‸§: Object) { §.material.roughness = §.material.roughness * 2; }",
            "filter f(t: Object, ‸§: float = 1) { for o: Object in t { o.age += §; } }",
            'import "pot.pfl" as ‸§; let p: §.Pot = §.Pot(); print(§.Side.Left);',
            'const ‸§ = 1; test "it" { print(§); }',
            "fn f(‸§: int) {\n  print(§.\n  let y = § +\n}",
        ]:
            with self.subTest(text):
                before = text.replace("§", "Old").replace("¶", "Old")
                after = text.replace(CURSOR, "").replace("§", "Größe").replace("¶", "Old")
                self.assertEqual(self.renamed(before, "Größe"), {"main.pfl": after})

    def test_across_files(self):
        other = '\timport "../pot.pfl" as p;\r\nprint("🌳", p.Pot().height);\r\n'
        self.write("sub dir/ö%.pfl", other)
        self.write("unrelated.pfl", "struct Pot { height: int; }")
        text = 'import "pot.pfl";\nprint(Pot(‸height = 2));'
        self.assertEqual(self.renamed(text, "h"), {"main.pfl": 'import "pot.pfl";\nprint(Pot(h = 2));',
                                                   "pot.pfl": POT.replace("height", "h"),
                                                   "ö%.pfl": other.replace("height", "h")})
        for with_declaration, count in ((True, 5), (False, 4)):
            places = self.ask("references", text, context={"includeDeclaration": with_declaration})
            self.assertEqual([text_in(self.text_of(one["uri"]), one["range"]) for one in places], ["height"] * count)
        self.assertEqual(len(self.ask("documentHighlight", "let ‸a = 1; let b = a; let a = b; print(a);")), 2)

    def test_references_to_the_library(self):
        self.write("other.pfl", "print(sqrt(3));")
        places = self.ask("references", "print(‸sqrt(2));", context={"includeDeclaration": True})
        self.assertEqual(sorted(map(self.line_at, places)), ["print(sqrt(2));", "print(sqrt(3));"])

    def test_refusals(self):
        self.write("user.pfl",
                   'import "pot.pfl";\nfn lift(p: Pot, a: float, b: Side) {}\nprint(Pot().raise(1, Side.Left));')
        for text, name, reason in [
            ("‸print(1);", "say", "library"),
            ("for w: ‸Wall in scene {}", "Mur", "library"),
            ("grammar G() { A -> Wall; ‸Wall -> nil; }", "Mur", "library"),
            ("lsystem L() { axiom F; ‸F -> FF; }", "X", "turtle"),
            ("lsystem L() { axiom A; ‸A -> AA; }", "F", "meaning of its own"),
            ("lsystem L() { axiom AX; ‸A -> AA; }", "X", "something else"),
            ("print(‸1);", "x", "no name"),
            ("let ‸a = 1; print(a);", "while", "cannot be a name"),
            ("let ‸a = 1; print(a);", "a b", "cannot be a name"),
            ("let ‸a = 1; print(a);", "", "cannot be a name"),
            ("let ‸a = 1; let b = 2; print(a, b);", "b", "something else"),
            ("const K = 1; fn f(‸a: int) -> int { return a + K; }", "K", "something else"),
            ("let ‸a = scene; print(a, scene);", "scene", "something else"),
            ("fn ‸root(x: float) -> float { return x; } print(sqrt(2.0));", "sqrt", "something else"),
            ("const ‸A = 1; const B = 2;", "B", "declared twice"),
            ('import "pot.pfl";\nPot().‸raise();', "lift", "user.pfl:3"),
        ]:
            with self.subTest(text), self.assertRaisesRegex(Refused, reason):
                self.ask("rename", text, newName=name)
        self.assertEqual(self.ask("prepareRename", 'let é = 1; print("🌳", é‸);')["range"]["start"]["character"], 23)
        with self.assertRaisesRegex(Refused, "library"):
            self.ask("prepareRename", "‸print(1);")


class PlainEditor(ServerTest):
    capabilities = {"workspace": {"workspaceEdit": {"documentChanges": True},
                                  "didChangeWatchedFiles": {"dynamicRegistration": True}}}

    def test_it_gets_only_what_it_understands(self):
        self.assertIs(self.offered["renameProvider"], True)
        self.client.wait_for(lambda note: note.get("method") == "client/registerCapability")
        self.assertEqual(self.ask("hover", "let ‸a = 1;")["contents"], {"kind": "plaintext", "value": "let a: int"})
        self.assertEqual([one.get("containerName") for one in self.ask("documentSymbol", "enum E { A }")], [None, "E"])
        self.assertEqual(self.ask("signatureHelp", "fn f(a: int) {} f(‸")["signatures"][0]["parameters"],
                         [{"label": "a: int"}])
        changes = self.ask("rename", 'import "pot.pfl";\nprint(‸Urn);', newName="Jar")["documentChanges"]
        self.assertEqual([one["textDocument"]["version"] for one in changes], [self.client.versions[self.main], None])


class Protocol(ServerTest):
    def test_kinds_of_text_and_uri(self):
        for uri in ("untitled:Untitled-1", self.uri("é %41 🌳.pfl"), self.uri("a+b.pfl").replace("///", "//localhost/")):
            for lead in ("", "\ufeff", "# a\r\n", "# a\r"):
                text = lead + 'print("🌳" + nope); import "pot.pfl"; print(Pot‸());'
                with self.subTest(uri=uri, lead=lead):
                    self.assertEqual([marked for marked, _ in self.problems_in(text, uri)], ["nope"])
                    self.assertEqual(text_in(self.text_of(uri), self.ask("hover", text, uri)["range"]), "Pot")

    def test_random_edits_keep_the_text_in_step_and_nothing_fails(self):
        draw = random.Random(7)
        parts = ["🌳", "é", "\r\n", "\n", '"', "{", "}", "(", ")", ".", ";", "->", "|", " x", "fn ", ""]
        for name in ("four_houses", "classic_plants", "cafe"):
            self.client.open(self.main, (ROOT / f"examples/{name}.pfl").read_text(encoding="utf-8"))
            for _ in range(12):
                text = self.client.texts[self.main]
                start = draw.choice([i for i in range(len(text) - 9) if "\r" not in text[i - 1:i + 9]])
                self.client.change(self.main, start, start + draw.randrange(9), draw.choice(parts))
                place = {"textDocument": {"uri": self.main}, "position": position_of(text, start)}
                for method in ("completion", "signatureHelp", "hover", "documentSymbol", "semanticTokens/full"):
                    self.client.ask("textDocument/" + method, place)
            step_by_step = self.client.ask("textDocument/semanticTokens/full", place)
            self.assertEqual(step_by_step, self.ask("semanticTokens/full", self.client.texts[self.main]))
        self.assertEqual([note for note in self.client.notes if note["method"] == "window/logMessage"], [])

    def code_of(self, *request):
        with self.assertRaises(Refused) as caught:
            self.client.ask(*request)
        return caught.exception.code

    def test_bad_messages_get_errors_and_change_nothing(self):
        place = self.client.open(self.main, "let ‸a = 1;")
        for body, code in ((b"{", -32700), (b"", -32700), (b"[" * 100000, -32700), (b"[1]", -32600),
                           (b'{"method":3}', -32600),
                           (b'{"id":{},"method":"shutdown"}', -32600)):
            self.client.write(Client.framed(body))
            self.assertEqual(self.client.wait_for(lambda note: "error" in note)["error"]["code"], code, body[:20])
        self.client.write(b"noise\r\n\r\nContent-Length: -5\r\n\r\nContent-Length: 99999999999999999999\r\n\r\n")
        self.client.tell("$/unknown")
        self.client.tell("textDocument/didChange",
                         {"textDocument": {"uri": self.main}, "contentChanges": [{"text": ""}, 3]})
        self.client.tell("textDocument/didOpen", [])
        self.assertEqual(self.code_of("no/such"), -32601)
        self.assertEqual(self.code_of("initialize", {}), -32600)
        self.assertEqual(self.code_of("textDocument/hover", None), -32602)
        self.assertEqual(self.code_of("textDocument/hover", {**place, "position": {"line": "1"}}), -32602)
        self.assertIsNone(self.client.ask("textDocument/hover",
                                          {**place, "textDocument": {"uri": "file:///closed.pfl"}}))
        for line, character in ((9, 0), (0, 2 ** 40), (-1, -1)):
            for method in ("hover", "completion", "signatureHelp", "definition"):
                self.client.ask("textDocument/" + method, {**place, "position": {"line": line, "character": character}})
        self.assertIn("let a: int", self.client.ask("textDocument/hover", place)["contents"]["value"])

    def test_broken_characters_keep_their_width(self):
        self.client.open(self.main, 'print("\ud83c", nope);')
        self.assertEqual(self.client.diagnostics(self.main)[0]["range"]["start"], {"line": 0, "character": 11})

    def test_messages_in_pieces_with_more_headers_and_cancelled(self):
        body = json.dumps({"jsonrpc": "2.0", "id": "é", "method": "workspace/symbol",
                           "params": {"query": "urn"}}).encode()
        head = b"content-length:%d\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n" % len(body)
        for byte in head + body:
            self.client.write(bytes([byte]))
        self.assertEqual(self.client.wait_for(lambda note: note.get("id") == "é")["result"][0]["name"], "Urn")
        self.client.write(Client.framed(body) + Client.framed({"method": "$/cancelRequest", "params": {"id": "é"}}))
        self.assertEqual(self.client.wait_for(lambda note: note.get("id") == "é")["error"]["code"], -32800)

    def test_the_life_cycle(self):
        self.assertIsNone(self.client.ask("shutdown"))
        self.assertEqual(self.code_of("workspace/symbol", {"query": ""}), -32600)
        self.client.tell("exit")
        self.assertEqual(self.client.process.wait(60), 0)
        self.client = Client(PFL)
        self.addCleanup(self.client.close)
        self.assertEqual(self.code_of("workspace/symbol", {"query": ""}), -32002)
        self.client.tell("exit")
        self.assertEqual(self.client.process.wait(60), 1)
        self.assertIn("without `shutdown`", self.pfl("lsp", input="", status=1).stderr)
