"""`pfl fmt`: the layout that it gives, that no meaning changes, and how it treats files."""
import json
import os
import random
import re
import shutil
import textwrap
import unittest

from harness import ROOT, ProgramTest

MESSY, TIDY = "let  a=1 ;# one\nprint( a );\n", "let a = 1;  # one\nprint(a);\n"


def lines(text):
    return textwrap.dedent(text).lstrip("\n")


class Layout(ProgramTest):
    def formatted(self, text):
        return self.pfl("fmt", "-", input=text).stdout

    def assert_becomes(self, messy, tidy):
        self.assertEqual(self.formatted(lines(messy)), lines(tidy))
        self.assert_stays(tidy)

    def assert_stays(self, tidy):
        self.assertEqual(self.formatted(lines(tidy)), lines(tidy))

    def test_spacing(self):
        for messy, tidy in {
            "import std . noise as n ;": "import std.noise as n;",
            "let x=- a^- 2*( b-1 )??c [ 0 ] . d ( e=1 ,);": "let x = -a ^ -2 * (b - 1) ?? c[0].d(e = 1,);",
            "let m:[ string :int ] ?=[ : ];": "let m: [string: int]? = [:];",
            "param p:float=1 in - 2 ..= 3;": "param p: float = 1 in -2..=3;",
            "let f=| a:int,b |a<b or not(c);": "let f = |a: int, b| a < b or not (c);",
            "let g=| |{ };": "let g = || {};",
            "fn f < T , U > (k:Class < A|B > ,g:fn ( T )->U ?)->A|B{}":
                "fn f<T, U>(k: Class<A | B>, g: fn(T) -> U?) -> A | B {}",
            "class A:B{c:int=1;}": "class A : B { c: int = 1; }",
            "for w:A|B in scene where w.age>1{w.age+=1;}": "for w: A | B in scene where w.age > 1 { w.age += 1; }",
            "match e{E.A|E.B=>1,_=>{f();}}": "match e { E.A | E.B => 1, _ => { f(); } }",
            'test"t"in"a.glb"{}': 'test "t" in "a.glb" {}',
            'print("a  {1+1}  # b" );': 'print("a  {1+1}  # b");',
            "grammar G():A(b=1){S(n):n>1->[A m . B]split(x){' 0.1:A|{~ 1:B} *}comp(faces){top:A|all:nil}:2;}":
                "grammar G() : A(b = 1) { S(n) : n > 1 -> [ A m.B ] split(x) { '0.1: A | { ~1: B }* } "
                "comp(faces) { top: A | all: nil } : 2; }",
        }.items():
            with self.subTest(messy):
                self.assert_becomes(messy, tidy + "\n")

    def test_a_word_keeps_its_spaces_and_its_braces_are_symbols(self):
        self.assert_becomes("""
            lsystem L(){
            ignore + -;
            A (x)<B>[ C ]:x>1->F   F[-F]{.f . f}m.Tree m . Tree /(x*2)|'$:0.5;
            Open->{ F;
            Close->F };
            }""", """
            lsystem L() {
              ignore + -;
              A(x) < B > [ C ] : x > 1 -> F F[-F]{.f . f}m.Tree m . Tree /(x * 2)|'$ : 0.5;
              Open -> { F;
              Close -> F };
            }
            """)

    def test_arrows_and_comments_are_lined_up_only_if_the_author_has_begun_to(self):
        self.assert_becomes("""
            grammar G() {
              Lot      -> Yard;      # a
              Yard     -> Building;  # b
              A -> B;
              Bay : scope.size.x < 2 -> Wall;

              A -> B; # c
              Longer -> Building; # d
            }""", """
            grammar G() {
              Lot  -> Yard;      # a
              Yard -> Building;  # b
              A    -> B;
              Bay : scope.size.x < 2 -> Wall;

              A -> B;  # c
              Longer -> Building;  # d
            }
            """)

    def test_indentation_and_comments(self):
        self.assert_becomes("""


            ## Doc.
            fn f(a:int,
            b:int)
            { # opening


            \t\tif a==1{return;}
            else if b==1{ print(a);print(b);
            }
            else
            {
            # only this
            }



            for w:Wall in scene
            where w.age>1{
            let all=[1, # first
            # second
            2]
            .map(|x|{
            x*2
            });
            }

            }
            # the end""", """
            ## Doc.
            fn f(a: int,
                b: int) {  # opening
              if a == 1 { return; }
              else if b == 1 {
                print(a);
                print(b);
              } else {
                # only this
              }

              for w: Wall in scene
                  where w.age > 1 {
                let all = [1,  # first
                  # second
                  2]
                  .map(|x| {
                    x * 2
                  });
              }
            }
            # the end
            """)

    def test_a_line_that_is_aligned_moves_with_what_is_above_it(self):
        self.assert_becomes("""
            let  é=f(1,
                     2)+g(3)
                   +4;
            let x=if a{1}
                  else{2};""", """
            let é = f(1,
                      2) + g(3)
                    + 4;
            let x = if a { 1 }
                    else { 2 };
            """)

    def test_settings_and_fields_may_share_a_line(self):
        self.assert_stays("""
            lsystem L() {
              steps 4;  angle 20;
              axiom F;
            }
            enum E {
              A, B,
              C,
            }
            """)

    def test_a_script_on_one_line_comes_out_readable(self):
        numbers = ",".join(map(str, range(100, 150)))
        self.assert_becomes(
            f"const A=[{numbers},];fn f(n:int)->int{{var s=0;for i in 0..n{{s+=i;}}return s;}}let x=f(3);print(x);", """
            const A = [
              100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122,
              123, 124, 125, 126, 127, 128, 129, 130, 131, 132, 133, 134, 135, 136, 137, 138, 139, 140, 141, 142, 143, 144, 145,
              146, 147, 148, 149,
            ];

            fn f(n: int) -> int {
              var s = 0;
              for i in 0..n { s += i; }
              return s;
            }

            let x = f(3);
            print(x);
            """)  # noqa: E501

    def test_where_a_long_line_is_broken(self):
        a, b, c = "a" * 50, "b" * 50, "c" * 50
        for messy, tidy in {
            f"let x={a}*{b}+{c};": f"let x = {a} * {b}\n  + {c};",
            f"f({a},g({b},{c}));": f"f({a},\n  g({b}, {c}));",
            f"if {a}{{{b};}}else{{{c};}}": f"if {a} {{\n  {b};\n}} else {{\n  {c};\n}}",
            f"f({a},if x{{{b}}}else{{{c[:30]}}});": f"f({a},\n  if x {{ {b} }} else {{ {c[:30]} }});",
            f"grammar G(){{A->split(x){{1:{a}|1:{b}|1:{c}}};}}":
                f"grammar G() {{\n  A -> split(x) {{\n    1: {a} | 1: {b}\n    | 1: {c}\n  }};\n}}",
            f"lsystem L(){{axiom {a}+{b}+{c};}}": f"lsystem L() {{\n  axiom {a}+{b}+{c};\n}}",
        }.items():
            with self.subTest(messy):
                self.assert_becomes(messy, tidy + "\n")

    def test_files_without_code(self):
        for messy, tidy in {"": "", " \n\n": "", "\n  # a  ": "# a\n", "#\n\n\n##": "#\n\n##\n"}.items():
            self.assertEqual(self.formatted(messy), tidy)


class Meaning(ProgramTest):
    def trees(self, folder):
        """One run for all: the scripts that test syntax errors add nothing."""
        scripts = sorted(path.relative_to(self.folder / folder) for path in (self.folder / folder).rglob("*.pfl"))
        self.launch["cwd"] = self.folder / folder
        report = json.loads(self.pfl("check", "--dump", "ast", "--json", *scripts, status=1).stdout)
        self.launch["cwd"] = self.folder
        # A type is shown as it is written.
        return [(len(line) - len(line.lstrip()), line.replace(" ", "")) for line in report["output"].splitlines()]

    def test_every_script_of_the_project_keeps_its_tree_and_its_comments(self):
        for copy in "before", "after":
            for folder in "stdlib", "examples", "tests":
                shutil.copytree(ROOT / folder, self.folder / copy / folder,
                                ignore=lambda at, names: [name for name in names if name == "node_modules" or (
                                    not name.endswith(".pfl") and not os.path.isdir(os.path.join(at, name)))])
        # Without its indentation, each file has work to be done on it.
        for path in (self.folder / "after").rglob("*.pfl"):
            path.write_bytes(re.sub(rb"(?m)^ +", b"", path.read_bytes()))
        changed = json.loads(self.pfl("fmt", "after", "--json", status=1).stdout)["changed"]
        self.assertGreater(len(changed), 200)
        self.assertEqual(json.loads(self.pfl("fmt", "after", "--check", "--json", status=1).stdout)["changed"], [])
        before, after = self.trees("before"), self.trees("after")
        self.assertGreater(len(before), 100_000)
        self.assertTrue(before == after)
        for name in changed:
            old, new = self.read(name.replace("after", "before", 1)), self.read(name)
            self.assertEqual(re.sub(rb"\s", b"", old), re.sub(rb"\s", b"", new), name)

    def test_any_layout_settles(self):
        draws = random.Random(7)
        gaps = [" "] * 12 + ["\n", "\n\n\n", "\t", "   ", "\n      ", " # note\n", "\n# note\n"]
        for path in sorted((ROOT / "examples").glob("*.pfl")):
            code = re.sub(r"(?m)^ *#.*|  #.*", "", path.read_text(encoding="utf-8"))
            for name, gap in ("mixed", lambda: draws.choice(gaps)), ("flat", lambda: " "):
                self.write(f"{name}/{path.name}", re.sub(r'("(?:[^"{\n]|\{[^}\n]*\})*")|\s+',
                                                         lambda found: found[1] or gap(), code))
        self.pfl("fmt", ".")
        self.pfl("fmt", ".", "--check")
        widths = [len(line) for path in (self.folder / "flat").iterdir() for line in path.read_text().splitlines()]
        self.assertLessEqual(max(widths), 140)


class Files(ProgramTest):
    def test_check_names_the_files_and_changes_nothing(self):
        for name in "a.pfl", "sub/ü c.pfl", ".git/d.pfl", "e.txt":
            self.write(name, MESSY)
        self.write("b.pfl", TIDY)
        self.assertEqual(self.pfl("fmt", "--check", ".", "a.pfl", status=1).stdout, "a.pfl\nsub/ü c.pfl\n")
        self.assertEqual(self.read("a.pfl").decode(), MESSY)
        untouched = (self.folder / "b.pfl").stat()
        self.assertEqual(self.pfl("fmt", ".").stdout, "")
        self.assertEqual([self.read(name).decode() for name in ("a.pfl", "sub/ü c.pfl", ".git/d.pfl", "e.txt")],
                         [TIDY, TIDY, MESSY, MESSY])
        now = (self.folder / "b.pfl").stat()
        self.assertEqual((now.st_ino, now.st_mtime_ns), (untouched.st_ino, untouched.st_mtime_ns))
        self.pfl("fmt", "--check", ".")

    def test_a_file_with_an_error_is_left_and_the_others_are_done(self):
        self.write("a.pfl", "let  a = ;\n")
        self.write("b.pfl", MESSY)
        self.write("c.pfl", b"print( '\xff' );")
        run = self.pfl("fmt", "a.pfl", "missing.pfl", "b.pfl", "c.pfl", status=1)
        for message in "a.pfl:1:10: error: expected a value", "cannot read missing.pfl", "not valid UTF-8":
            self.assertIn(message, run.stderr)
        self.assertEqual([self.read(name) for name in ("a.pfl", "b.pfl")], [b"let  a = ;\n", TIDY.encode()])

    def test_line_ends_and_the_byte_order_mark_stay(self):
        for mark, end in ("\ufeff", "\r\n"), ("", "\r\n"), ("\ufeff", "\n"), ("", "\r"):
            self.pfl("fmt", self.write("a.pfl", mark + MESSY.replace("\n", end)))
            self.assertEqual(self.read("a.pfl").decode(), mark + TIDY.replace("\n", end))

    def test_permissions_and_links_stay(self):
        real = self.folder / self.write("real/a.pfl", MESSY)
        real.chmod(0o750)
        (self.folder / "link.pfl").symlink_to("real/a.pfl")
        (self.folder / "real/loop").symlink_to("..")
        self.assertEqual(json.loads(self.pfl("fmt", ".", "--json").stdout)["changed"], ["link.pfl"])
        self.assertEqual((real.read_text(), real.stat().st_mode & 0o777), (TIDY, 0o750))
        self.assertTrue((self.folder / "link.pfl").is_symlink())

    @unittest.skipIf(os.geteuid() == 0, "nothing is read-only for root")
    def test_a_read_only_file_is_refused(self):
        (self.folder / self.write("a.pfl", MESSY)).chmod(0o444)
        self.assertIn("cannot write a.pfl: it is read-only", self.pfl("fmt", "a.pfl", status=1).stderr)

    def test_standard_input(self):
        self.assertEqual(self.pfl("fmt", "-", "--check", input=MESSY, status=1).stdout, "<stdin>\n")
        self.assertEqual(self.pfl("fmt", "-", "--check", input=TIDY).stdout, "")
        run = self.pfl("fmt", "-", input="let = 1;", status=1)
        self.assertEqual((run.stdout, run.stderr[:19]), ("", "<stdin>:1:5: error:"))

    def test_a_module_is_not_taken_for_a_script(self):
        self.pfl("build", self.write("lib.pfl", "pub const N = 1;"), "-o", "lib.pflm")
        for command in ("fmt", "test"):
            self.assertIn("is a built module", self.pfl(command, "lib.pflm", status=1).stderr)

    def test_nothing_to_format(self):
        self.assertIn("there is no .pfl file in .", self.pfl("fmt", ".", status=1).stderr)
        self.pfl("fmt", status=2)
        self.pfl("fmt", "-", "a.pfl", status=2)
