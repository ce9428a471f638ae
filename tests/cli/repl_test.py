"""The REPL with piped input."""
import json
import signal
import subprocess
import textwrap

from harness import PFL, ProgramTest, gltf_with

COUNT = "len(select p: Prop in scene)"


class ReplTest(ProgramTest):
    def session(self, entries, *args, status=0):
        return self.pfl("repl", *args, input=textwrap.dedent(entries), status=status)

    def assert_answers(self, entries, *args, status=0):
        """A line that ends in `# → TEXT` must answer with that, on both engines. Gives the messages."""
        expected = [line.split("# → ")[1] for line in entries.splitlines() if "# → " in line]
        entries = "\n".join(line.split("  # → ")[0] for line in entries.splitlines())
        for engine in ("interp", "jit"):
            run = self.session(entries, "--engine", engine, *args, status=status)
            self.assertEqual(run.stdout.splitlines(), expected, run.stderr)
        return run.stderr


class EntriesTest(ReplTest):
    def test_each_expression_is_printed_and_no_prompt(self):
        self.assertEqual(self.assert_answers('''
            1 + 2  # → 3
            let x = 4
            x / 8;  # → 0.5
            "a{x}"  # → "a4"
            print("plain")  # → plain
            if x > 1 { [1.5] } else { [] }  # → [1.5]
            scene.add(Prop, name = "quiet");
            scene.add(Prop, name = "loud")  # → Prop "loud"
            # only a comment
            for i in 0..1 { print(i); }  # → 0
        '''), "")

    def test_entries_span_lines(self):
        self.assert_answers('''
            ## Twice that.
            fn twice(x: int) -> int {
              # a { in a comment, and in a string
              let _ = "}} {{ (";

              return 2 *
                x;
            }
            if twice(1) == 3 { print("no"); }
            else { print("yes"); }  # → yes
            [1, 2]
              .map(twice)  # → [2, 4]
            5  # → 5
            -1  # → -1
        ''')

    def test_files_as_people_save_them(self):
        self.assertEqual(self.pfl("repl", input="\ufefflet größe = 2\r\ngröße").stdout, "2\n")

    def test_an_unfinished_entry_is_reported_at_the_end_or_at_a_command(self):
        run = self.session("fn f() {\n:seed\n[1,\n", status=1)
        self.assertEqual(run.stdout, "0\n")
        self.assertEqual(run.stderr.count("error:"), 2)

    def test_every_kind_of_value_lasts(self):
        self.assert_answers('''
            struct Node { name: string; below: [Node] = []; }
            enum Mood { Calm, Wild }
            let tree = Node("a", [Node("b")]); var table: [Class: [Mood]] = [Wall: [Mood.Wild], Roof: []];
            let maybe: vec2? = vec2(1, 2); let nothing: string? = none; let shape = box(1, 2, 3);
            lsystem Algae() { axiom A; steps 2; A -> AB; B -> A; }
            let word = Algae().word(); let red = Material(color(1, 0, 0));
            let same = word;
            table[Chair] = [Mood.Calm];
            tree.below[0].name  # → "b"
            table  # → [Wall: [Wild], Roof: [], Chair: [Calm]]
            table[Wall]  # → [Wild]
            maybe  # → vec2(1, 2)
            nothing  # → none
            let crate = scene.add(Prop, shape, material = red);
            crate.volume  # → 6
            shape  # → <Shape: 12 triangles, 1 × 2 × 3 m>
            grid(4, 2, |uv| uv.x)  # → <Grid: 4 × 2>
            crate.material.color.r  # → 1
            same  # → ABA
        ''')

    def test_closures_and_generators_last_with_what_they_captured(self):
        self.assert_answers('''
            var k = 2
            let times = |x: int| x * k
            k = 5
            fn adder(n: int) -> fn(int) -> int { return |x| x + n; }
            fn always<T>(value: T) -> fn() -> T { return || value; }
            let both = [times, adder(10), |x: int| times(x) + 1]; let word = always("w"); let five = always([5]);
            fn adder(n: int) -> fn(int) -> int { return |x| x - n; }
            both.map(|f| f(3))  # → [6, 13, 7]
            "{word()} {five()} {adder(1)(3)}"  # → "w [5] 2"
            lsystem Line(n: int) { axiom F; steps n; F -> FF; }
            let lines = [Line(1), Line(3)]
            lsystem Other() { axiom X; }
            "{len(Other().word())} {lines.map(|line| len(line.word()))}"  # → "1 [2, 8]"
            import std.plants
            let fern = LadyFern()
            scene.spawn(fern).area > 0  # → true
            let tint = |p: SurfacePoint| Paint(color(1, 0, 0))
            scene.add(Wall, box(0.1, 0.1, 0.1)).paint(tint)
        ''')

    def test_callers_see_what_is_declared_again(self):
        self.assert_answers('''
            const SIZE = 1
            fn f() -> int { return SIZE; }
            fn g() -> int { return 10 * f(); }
            let later = || g()
            fn f() -> int { return SIZE + 1; }
            g()  # → 20
            const SIZE = 2
            later()  # → 30
            filter inner(t: Object) { print("old"); }
            filter outer(t: Object) { inner(t); }
            filter inner(t: Object, word: string = "new") { print(word); }
            outer(scene)  # → new
            lsystem Twig() { axiom F; }
            fn twig_size() -> int { return len(Twig().word()); }
            lsystem Twig() { axiom FFF; }
            twig_size()  # → 3
            grammar Hut() { Lot -> extrude(1) Building; }
            filter build(t: Object) { print(t.spawn(Hut(), on = rect(1, 1)).size.y); }
            grammar Hut() { Lot -> extrude(4) Building; }
            build(scene)  # → 4
            let twig = Twig()
            lsystem Twig() { axiom FF; }
            twig.word()  # → FF
            lsystem Twig(n: int) { axiom F; }
            twig.word()  # → FFF
            fn one<T>(x: T) -> int { return 1; }
            fn one<U>(x: U) -> int
            { return 2; }
            one(0)  # → 2
        ''')

    def test_a_closure_whose_types_have_changed_is_refused(self):
        for first, held, second, call in (
                ('fn f() -> string { return "a"; }', "|| f()", "fn f() -> int { return 1; }", "g()"),
                ("const K = 2", "[|| K]", "const K = 2.5", "g[0]()"),
                ("fn f(x: int) {}", "f", "fn f(x: int, y: int = 7) {}", "g(1)"),
                ("fn f(x: int, y: int) {}", "f", "fn f(x: int, y: string) {}", "g(1, 2)")):
            run = self.session(f"{first}\nlet g = {held}\n{second}\n{call}\n5", status=1)
            self.assertEqual(run.stdout, "5\n")
            self.assertIn("`g` was made with a function that has changed since", run.stderr)

    def test_overloads_stay_side_by_side(self):
        messages = self.assert_answers('''
            fn size(x: int) -> string { return "int"; }
            fn size(x: string) -> string { return "string"; }
            fn size(x: float) -> string { return "float"; }
            fn size(x: float, y: float) -> string { return "two"; }
            [size(1), size(""), size(1, 2)]  # → ["float", "string", "two"]
            fn both(x: int) -> int { return 1; } fn both(x: float) -> int { return 2; }
            fn both(x: float) -> int { return 3; }
            [both(1), both(0.5)]  # → [1, 3]
        ''')
        self.assertEqual(messages.count("warning"), 1)
        self.assertIn("this replaces the `size` for `int`", messages)

    def test_a_change_that_breaks_a_caller_or_a_value_says_so(self):
        messages = self.assert_answers('''
            struct Point { x: int; }
            fn x_of(p: Point) -> int { return p.x; }
            let p = Point(1)
            struct Point { y: string; }
            p
            fn x_of(p: Point) -> string { return p.y; }
            [1].map(|p| p + 1)  # → [2]
            let p = Point("a")
            x_of(p)  # → "a"
        ''', status=1)
        self.assertRegex(messages, r"entry 2:1:\d+: warning: this no longer compiles")
        self.assertIn("entry 5:1:1: error: `p` was made with a type that has changed since", messages)

    def test_declarations_do_not_see_variables(self):
        self.assertIn("is a top-level variable", self.session("let x = 1\nfn f() { print(x); }", status=1).stderr)

    def test_what_a_module_makes_lasts(self):
        self.write("lib.pfl", """
            struct Secret { n: int; }
            pub class Postbox : Prop { letters: int = 2; }
            pub fn secret() -> Secret { return Secret(4); }
            pub fn times(k: int) -> fn(int) -> int { return |x| x * k; }
        """)
        self.pfl("build", "lib.pfl", "-o", "lib.pflm")
        (self.folder / "lib.pfl").unlink()
        self.assert_answers('''
            import "lib.pflm" as lib
            let s = lib.secret(); let triple = lib.times(3); let b = scene.add(lib.Postbox);
            triple(s.n) + b.letters  # → 14
        ''')

    def test_an_edit_of_an_imported_file_shows_at_once(self):
        self.write("lib.pfl", "pub const N = 1;")
        with subprocess.Popen([PFL, "repl"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **self.launch) as repl:
            print('import "lib.pfl"; N', file=repl.stdin, flush=True)
            self.assertEqual(repl.stdout.readline(), "1\n")
            self.write("lib.pfl", "pub const N = 2;")
            self.assertEqual(repl.communicate("N", timeout=60)[0], "2\n")

    def test_models_of_classes_last(self):
        self.write("mine.gltf", gltf_with([("mine", 0)]))
        self.assert_answers('''
            import std.layout
            scene.use_model(Rug, load("mine.gltf"), resize = false)
            models_for(Rug).map(|model| model.size.x)  # → [1]
        ''')


class UndoingTest(ReplTest):
    def test_an_error_undoes_its_entry_alone(self):
        messages = self.assert_answers(f'''
            var n = 1; let a = scene.add(Prop, box(1, 1, 1));
            n = 2; a.translate(vec3(1)); scene.add(Prop); fn f() {{}} let m = 3; assert(false);
            1 +* 2
            "{{n}} {{a.position}} {{{COUNT}}}"  # → "1 vec3(0, 0, 0) 1"
            m
            f()
        ''', status=1)
        for message in ("assertion failed", "unknown name `m`", "unknown function `f`"):
            self.assertIn(message, messages)

    def test_each_way_to_change_the_scene_is_undone(self):
        changes = ["a.material.roughness = 0.1", 'a.name = "b"', "a.age = 3", "a.remove()",
                   "scene.add_camera(vec3(1), vec3(0))", "scene.add_light(Light(LightKind.Point, 1), vec3(1))",
                   "a.paint(|p| Paint(color(1, 0, 0)))", "a.fracture(3)", "a.set_class(Wall)"]
        entries = "let a = scene.add(Prop, box(0.1, 0.1, 0.1));\n:save before.glb\n"
        self.session(entries + "".join(f"{change};\n:undo\n" for change in changes) + ":save after.glb")
        self.assertEqual(self.read("after.glb"), self.read("before.glb"))

    def test_an_error_takes_no_draws(self):
        self.assertEqual(self.session("rand()\nlet r = rand(); assert(r > 1)\nrand()", status=1).stdout,
                         self.session("rand(); rand()").stdout)

    def test_undo_goes_back_over_changes_and_skips_questions(self):
        messages = self.assert_answers(f'''
            var n = 1
            fn f() -> int {{ return 1; }}
            fn f() -> int {{ return 2; }}
            n += 1; scene.add(Prop);
            [n, f(), {COUNT}]  # → [2, 2, 1]
            :undo
            [n, f(), {COUNT}]  # → [1, 2, 0]
            :undo
            f()  # → 1
            :undo
            :undo
            :undo
        ''', status=1)
        self.assertEqual(messages, "pfl: error: there is nothing to undo\n")

    def test_a_hundred_changes_can_be_undone(self):
        run = self.session("var n = 0\n" + "n += 1\n" * 101 + ":undo\n" * 101 + "n", "--engine", "interp", status=1)
        self.assertEqual((run.stdout, run.stderr.count("nothing to undo")), ("1\n", 1))

    def test_limits_hold_for_each_entry_and_leave_the_next_its_share(self):
        messages = self.assert_answers(f'''
            while true {{}}
            while true {{ scene.add(Prop); }}
            for _ in 0..1000 {{ scene.add(Prop); }}
            {COUNT}  # → 1000
        ''', "--max-seconds", 1, "--max-memory", 8, status=1)
        self.assertIn("--max-seconds", messages)
        self.assertIn("--max-memory", messages)

    def test_an_interrupt_undoes_its_entry_alone(self):
        with subprocess.Popen([PFL, "repl"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              **self.launch) as repl:
            repl.stdin.write('scene.add(Prop); while true { print("busy"); }\n')
            repl.stdin.flush()
            repl.stdout.readline()
            repl.send_signal(signal.SIGINT)
            output, messages = repl.communicate(COUNT, timeout=60)
        self.assertEqual(output.splitlines()[-1], "0")
        self.assertIn("error: interrupted", messages)

    def test_a_failed_entry_saves_no_picture(self):
        self.session('let g = blank_grid(2, 2)\ng.save("no.png"); assert(false)\ng.save("yes.png")', status=1)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["yes.png"])


class CommandsTest(ReplTest):
    def test_type_runs_nothing(self):
        self.assert_answers(f'''
            let xs = [1]
            :type xs.map(|x| x / 2)  # → [float]
            :type scene.add(Chair)  # → Chair
            :ty print(1)  # → it gives no value
            {COUNT}  # → 0
        ''')

    def test_help_is_in_two_columns(self):
        rows = [line for line in self.session(":help\n").stdout.splitlines() if line.startswith("  :")]
        self.assertGreater(len(rows), 10)
        self.assertEqual(len({row.rindex("  ") for row in rows}), 1, rows)

    def test_doc(self):
        run = self.session("## Halves it.\nfn half(x: float) -> float { return x / 2; }\n:doc half\n:doc jitter\n"
                           ":doc upper\n:doc Chair\n:doc jiter", status=1)
        for text in ("half(x: float) -> float", "Halves it.", "jitter(target: Object", "In capitals.", "class Chair"):
            self.assertIn(text, run.stdout)
        self.assertIn("did you mean `jitter`?", run.stderr)

    def test_time_runs_the_entry(self):
        self.assertRegex(self.session(":time let x = 2\nx").stdout,
                         r"\A[\d.]+ ms to run, and [\d.]+ ms to compile\n2\n")

    def test_a_seed_draws_as_it_does_for_a_script(self):
        lines = self.session("rand()\n:seed 7\nrand()\nrand()\n:seed").stdout.splitlines()
        self.assertEqual(lines[1:], self.printed("print(rand()); print(rand());", "--seed", 7) + ["7"])
        self.assertNotEqual(lines[0], lines[1])

    def test_load_finds_what_is_beside_the_script(self):
        self.write("my lib/more.pfl", "pub const N = 3;")
        self.write("my lib/main.pfl", 'import "more.pfl"; fn f() -> int { return N; } let x = f(); x + 1;')
        self.assert_answers('''
            :load my lib/main.pfl
            :load "my lib/main.pfl"
            f() + x + N  # → 9
        ''')

    def test_a_file_that_is_loaded_again_replaces_what_it_declared_and_is_never_exported_over(self):
        self.write("lib.pfl", "fn gone() {} fn kept() {} print(1);")
        with subprocess.Popen([PFL, "repl"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              **self.launch) as repl:
            print(":load lib.pfl", file=repl.stdin, flush=True)
            self.assertEqual(repl.stdout.readline(), "1\n")
            self.write("lib.pfl", "fn kept(x: int) {}")
            output, messages = repl.communicate(":load ./lib.pfl\n:list\n:export lib.pfl", timeout=60)
        self.assertEqual((output, self.read("lib.pfl")), ("fn kept(x: int)\n", b"fn kept(x: int) {}"))
        self.assertIn("would replace lib.pfl", messages)

    def test_open_save_and_render(self):
        self.write("in put.gltf", gltf_with([("chair", 0), ("table", 2)]))
        messages = self.assert_answers('''
            let old = scene.add(Prop); let n = 1
            :open in put.gltf
            for c: Chair in scene { c.name = "seat{n}"; }
            :save out.glb
            :render look.png --size 40x30 --view top
            :undo
            :undo
            old  # → Prop "Prop"
        ''')
        self.assertIn("`old` went with the old scene", messages)
        self.assertEqual([node["name"] for node in self.glb_json("out.glb")["nodes"]], ["seat1", "table"])
        self.assertEqual(self.read("look.png")[16:24], bytes([0, 0, 0, 40, 0, 0, 0, 30]))

    def test_mistakes_are_named_and_change_nothing(self):
        mistakes = {":open none.glb": "none.glb", ":load none.pfl": "none.pfl", ":save x.abc": ".abc",
                    ":save": "missing",
                    ":render --size 0": "--size takes", ":render --sise 4x4": "`--sise`", ":seed x": "whole number",
                    ":lod x": "did you mean `:load`?", ":s": ":save or :seed",
                    ":export scene.glb": ".pfl", ":type let x = 1; x": "one expression", "return": "in a function",
                    'test "t" {}': "pfl test", ":load a.glb": ":open", ":load a.pflm": "import"}
        for entry, message in mistakes.items():
            run = self.session(f"scene.add(Prop);\n{entry}\n{COUNT}", status=1)
            self.assertEqual(run.stdout, "1\n")
            self.assertIn(message, run.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_piped_entries_do_not_run_without_their_scene(self):
        self.session(":save out.glb", "-i", "none.glb", status=1)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_json_gives_an_object_for_each_entry(self):
        answers = [json.loads(line) for line in self.session("1\nx", "--json", status=1).stdout.splitlines()]
        self.assertEqual([(answer["ok"], answer["output"]) for answer in answers], [(True, "1\n"), (False, "")])


class ExportTest(ReplTest):
    def test_the_script_gives_the_same_output_and_scene(self):
        self.write("lib/sizes.pfl", "pub const SIZE = 2;")
        run = self.session('''
            import "lib/sizes.pfl"
            fn side() -> float { return SIZE; }
            filter fill(t: Object) { t.add(Prop, box(side(), 1, 1)); }
            fill(scene)
            "{side()}".len()
            scene.add(Prop); assert(false)
            scene.add(Wall);
            :undo
            fn side(scale: float = 2) -> vec2 { return vec2(scale); }
            filter fill(t: Object) { for p: Prop in t { p.scale(side().x); } }
            fill(scene)
            let x = side()
            let x = x.y + rand()
            x
            if x > 0 { print("positive"); }
            :export out/session.pfl
            :save repl.glb
        ''', "--seed", 3, status=1)
        self.assertTrue(self.read("out/session.pfl").startswith(b"# pfl run out/session.pfl --seed 3\n"))
        again = self.pfl("run", "out/session.pfl", "--seed", 3, "-o", "script.glb")
        self.assertEqual((again.stdout, again.stderr), (run.stdout, ""))
        self.assertEqual(self.glb_scene("script.glb"), self.glb_scene("repl.glb"))

    def test_only_what_is_needed_is_kept(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        run = self.session('''
            fn f() {}
            ## The last.
            fn f() { print(1); }
            let n = 1
            let old = scene.add(Prop)
            :open in.gltf
            scene.add(Wall);
            :export
        ''')
        self.assertEqual(run.stdout, "# pfl run script.pfl -i in.gltf\n\n## The last.\nfn f() { print(1); }\n\n"
                                     "let n = 1;\nscene.add(Wall);\n")
