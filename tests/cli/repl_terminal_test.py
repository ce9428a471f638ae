"""The REPL through a pseudo-terminal, read as a screen would show it."""
import re
import textwrap

from harness import ROOT, ProgramTest
from terminal import CTRL_A, CTRL_C, ENTER, LEFT, MORE, PROMPT, TAB, UP, Terminal, replay


class TerminalTest(ProgramTest):
    def test_the_sample_in_the_manual(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        sample = re.search(r"^    pfl> .*?\n\n", (ROOT / "docs/repl.md").read_text(encoding="utf-8"), re.M | re.S)[0]
        replay(self, textwrap.dedent(sample).strip())

    def test_values_show_with_their_types_and_errors_do_not_fail_the_session(self):
        terminal = Terminal(self)
        self.assertEqual(terminal.enter("1 / 2"), ["0.5  : float"])
        self.assertIn("unknown name `oops`", terminal.enter("oops")[0])
        self.assertEqual(terminal.leave(), 0)

    def test_editing_knows_characters(self):
        terminal = Terminal(self)
        self.assertEqual(terminal.enter('"Zoë树"' + LEFT * 3 + "x" + CTRL_A + '"a" + '), ['"aZoxë树"  : string'])

    def test_an_open_bracket_asks_for_more_and_ctrl_c_drops_it(self):
        terminal = Terminal(self)
        terminal.press("fn f() -> int {" + ENTER, until=MORE)
        terminal.press("return 7;" + ENTER, until=MORE)
        terminal.enter("}")
        terminal.press("[f()," + ENTER, until=MORE)
        terminal.press("1", until="1")
        terminal.press(CTRL_C, until=PROMPT)
        self.assertEqual(terminal.enter("f()"), ["7  : int"])

    def test_pasted_lines_keep_their_tabs_and_their_else(self):
        terminal = Terminal(self)
        terminal.press('if false {\r\tprint(1);\r}\relse {\r\tprint(6 * 7);\r}\r', until="42")

    def test_history_holds_whole_entries_and_lasts(self):
        terminal = Terminal(self)
        terminal.press('["é",' + ENTER, until=MORE)
        terminal.enter('"b"]')
        terminal.leave()
        Terminal(self).press(UP + ENTER, until='["é", "b"]')

    def test_ctrl_c_undoes_the_running_entry_alone(self):
        terminal = Terminal(self)
        terminal.enter("var n = 1; scene.add(Prop);")
        terminal.press("n = 2; scene.add(Prop); print(6 * 7); while true {}" + ENTER, until="42")
        self.assertIn("interrupted", terminal.press(CTRL_C, until=PROMPT))
        self.assertEqual(terminal.enter("[n, len(select p: Prop in scene)]"), ["[1, 1]  : [int]"])

    def test_completion_of_names_classes_attributes_commands_and_files(self):
        self.write("scripts/long name.pfl", "const LOADED = 5;")
        terminal = Terminal(self)
        terminal.enter("class Postbox : Prop { letter_count: int = 3; }")
        terminal.enter("let my_box = scene.add(Postb" + TAB + ");")
        self.assertEqual(terminal.enter("my_b" + TAB + ".lett" + TAB), ["3  : int"])
        self.assertEqual(terminal.enter("Armch" + TAB), ["Armchair  : Class<Armchair>"])
        self.assertEqual(terminal.enter(":ty" + TAB + " smoothst" + TAB + "(0, 1, 2)"), ["float"])
        terminal.enter(":load scr" + TAB + TAB)
        self.assertEqual(terminal.enter("LOA" + TAB), ["5  : int"])
        self.assertRegex(terminal.press("my_box.is_" + TAB, until=PROMPT), r"(?s)is_a .*is_removed")

    def test_long_values_are_broken_and_cut_short(self):
        terminal = Terminal(self)
        lines = terminal.enter("(0..10000).map(|i| i)")
        self.assertTrue(lines[1].startswith("  0, 1, 2,"))
        self.assertRegex(lines[-2], r"… and \d+ more")
        self.assertLess(len(lines), 30)
        self.assertLessEqual(max(map(len, lines)), 60)
        self.assertIn("  roughness = 1,", terminal.enter("Material(roughness = 1)"))
