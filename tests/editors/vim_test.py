#!/usr/bin/env python3
"""The Vim files in headless Neovim. PFL names the program."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EDITORS = ROOT / "grammar/editors"
# The kinds of samples.txt, by the group that a colour scheme knows.
KINDS = {"Keyword": "keyword", "Include": "keyword", "Label": "arrow", "Boolean": "constant", "Number": "number",
         "Operator": "operator", "Function": "function", "Type": "type", "Tag": "symbol", "Comment": "comment",
         "SpecialComment": "doc", "String": "string", "SpecialChar": "escape", "Error": "error", "Special": "format"}
LINKS = dict(re.findall(r"link (\w+) (\w+)", (EDITORS / "vim/syntax/pfl.vim").read_text()))
GROUPS = """map(range(1, line('$')), {_, row -> map(range(strchars(getline(row))),
            {_, i -> synIDattr(synID(row, byteidx(getline(row), i) + 1, 1), 'name')})})""".replace("\n", "")


def in_vim(text, expression, *commands):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "my script.pfl").write_text(text, encoding="utf-8")
        steps = [*commands, f"call writefile([json_encode([{expression}, v:errmsg])], 'answer')", "quitall!"]
        programs = f"{Path(os.environ['PFL']).resolve().parent}:{os.environ['PATH']}"
        subprocess.run(["nvim", "--headless", "--clean", "-n", "--cmd", "let &runtimepath .= ',' . $PLUGIN",
                        "my script.pfl", *(f"+{step}" for step in steps)], cwd=folder, check=True, timeout=120,
                       capture_output=True, stdin=subprocess.DEVNULL,
                       env={"HOME": folder, "PLUGIN": EDITORS / "vim", "PATH": programs, "LANG": "C.UTF-8"})
        answer, error = json.loads(Path(folder, "answer").read_text(encoding="utf-8"))
    assert not error, error
    return answer


def kinds_of(lines):
    return [[KINDS.get(LINKS.get(group), "plain") for group in row] for row in in_vim("\n".join(lines), GROUPS)]


class Vim(unittest.TestCase):
    def test_the_samples_have_their_colours(self):
        lines = (EDITORS / "samples.txt").read_text(encoding="utf-8").splitlines()
        rows = iter(kinds_of([line for line in lines if not line.startswith("=")]))
        for line in lines:
            if not line.startswith("="):
                code, kinds, end = line, next(rows), 0
                continue
            for claim in line[2:].split("  "):
                kind, text = claim.split(":", 1)
                found = re.compile(rf"\b{text}\b" if re.fullmatch(r"\w+", text) else re.escape(text)).search(code, end)
                end = found.end()
                with self.subTest(claim, code=code):
                    self.assertEqual(set(kinds[found.start():end]), {kind})

    def test_the_keywords_are_those_of_the_grammar(self):
        rules = re.sub(r"(?m)^\s*//.*", "", (ROOT / "grammar/Pfl.g4").read_text(encoding="utf-8"))
        words = sorted(set(re.findall(r"'([a-z]{2,})'", rules)))
        also_names = set(re.findall(r"\w+", re.search(r"(?m)^name\n[^;]*", rules)[0].lower()))
        kinds = kinds_of([word + " ;" for word in words])
        coloured = {word for word, row in zip(words, kinds) if row[0] in ("keyword", "constant")}
        self.assertGreater(len(coloured), 20)
        self.assertEqual(coloured, set(words) - also_names)

    def test_nothing_is_left_open_after_a_real_script(self):
        names = ["classic_plants.pfl", "terrace.pfl", "four_houses.pfl", "ivy.pfl"]
        text = "".join((ROOT / "examples" / name).read_text(encoding="utf-8") for name in names) + "\nx\n"
        self.assertEqual(in_vim(text, "[&filetype, synstack(line('$'), 1)]"), ["pfl", []])

    def test_typing_is_indented_and_doc_comments_go_on(self):
        typed = r'execute "normal i## One\rtwo\r\<C-U>fn f() { # (\rprint(\"#{{\");\rif true {\rf();\r}\r}"'
        self.assertEqual(in_vim("", "getline(1, '$')", typed),
                         ["## One", "## two", "fn f() { # (", '  print("#{{");', "  if true {", "    f();", "  }", "}"])

    def test_make_lists_the_errors(self):
        places = "map(getqflist(), {_, e -> [bufname(e.bufnr), e.lnum, e.col, e.text]})"
        self.assertEqual(in_vim("\nprint(nope);\n", places, "silent make"),
                         [["my script.pfl", 2, 7, "unknown name `nope`"]])


if __name__ == "__main__":
    unittest.main()
