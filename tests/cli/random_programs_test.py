"""Random programs that copy, share and change nested values give what a model in Python gives, on both engines.

This is what tests the copying on write, the reference counts and the passes. PFL_PROGRAMS sets how many are tried.
"""
import copy
import os
import random

from harness import ProgramTest

PRELUDE = """
struct Box { n: int; s: string; xs: [int]; }
fn grown(xs: [int], n: int) -> [int] { var ys = xs; ys.push(n); return ys; }
fn stamp(var b: Box, xs: [int]) -> int { b.xs += xs.slice(0, 1); b.n += 1; return b.n; }
fn maybe(s: string, keep: bool) -> string? { if keep { return s; } return none; }
"""
PARTS = {"Box": (("n", "int"), ("s", "string"), ("xs", "[int]"))}
ITEMS = {"[int]": "int", "[[int]]": "[int]", "[Box]": "Box", "[string: [int]]": "[int]"}
TYPES = ["int", "string", "Box", *ITEMS]


def show(value):
    if isinstance(value, list):
        return "[" + ", ".join(map(show, value)) + "]"
    if isinstance(value, dict) and "n" in value:
        return "Box(" + ", ".join(f"{name} = {show(part)}" for name, part in value.items()) + ")"
    if isinstance(value, dict):
        return "[" + ", ".join(f"{show(key)}: {show(part)}" for key, part in value.items()) + "]"
    return f'"{value}"' if isinstance(value, str) else str(value)


class Break(Exception):
    pass


class Writer:
    """Each method gives PFL text, and a function that does the same to a dict of variables. No list is ever empty."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = []

    def places(self):
        """Each is a type, its text, and the keys that lead to it."""
        pending = [(kind, name, (name,)) for name, kind in self.variables]
        for kind, text, keys in pending:
            pending += [(part, f"{text}.{name}", (*keys, name)) for name, part in PARTS.get(kind, ())]
            if kind in ITEMS:
                key = "a" if ":" in kind else 0
                pending.append((ITEMS[kind], f"{text}[{show(key)}]", (*keys, key)))
        return pending

    def place(self, kind):
        _, text, keys = self.random.choice([place for place in self.places() if place[0] == kind])

        def holder(values):
            for key in keys[:-1]:
                values = values[key]
            return values
        return text, holder, keys[-1]

    def literal(self, kind, part):
        if kind in ("int", "string"):
            value = self.random.randrange(9) if kind == "int" else self.random.choice("pqr")
            return show(value), lambda _: value
        if kind == "Box":
            texts, parts = zip(*(part(inner) for _, inner in PARTS[kind]))
            return f"Box({', '.join(texts)})", lambda v: {name: f(v) for (name, _), f in zip(PARTS[kind], parts)}
        (a, f), (b, g) = part(ITEMS[kind]), part(ITEMS[kind])
        if ":" in kind:
            return f'["a": {a}, "b": {b}]', lambda v: {"a": f(v), "b": g(v)}
        return f"[{a}, {b}]", lambda v: [f(v), g(v)]

    def constant(self, kind):
        return self.literal(kind, self.constant)

    def condition(self, depth):
        (a, f), (b, g) = self.value("int", depth), self.value("int", depth)
        if self.random.random() < 0.7:
            return f"{a} < {b}", lambda v: f(v) < g(v)
        c, h = self.condition(depth - 1)
        return f"({a} == {b} or not {c})", lambda v: f(v) == g(v) or not h(v)

    def value(self, kind, depth=2):
        choice = self.random.randrange(7) if depth > 0 else 0
        if choice < 2:
            text, holder, key = self.place(kind)
            return text, lambda v: copy.deepcopy(holder(v)[key])
        if choice == 2:
            return self.literal(kind, lambda inner: self.value(inner, depth - 1))
        if choice == 3:
            (c, h), (a, f), (b, g) = self.condition(depth - 1), self.value(kind, depth - 1), self.value(kind, 0)
            return f"(if {c} {{ {a} }} else {{ {b} }})", lambda v: f(v) if h(v) else g(v)
        if choice == 4:
            a, f = self.value(kind, 0)
            return f"(|| {a})()", f
        return self.computed(kind, depth - 1)

    def computed(self, kind, depth):
        a, f = self.value(kind, depth)
        if kind == "int":
            (box, holder, key), (b, g) = self.place("Box"), self.value("[int]", 0)

            def stamp(v):
                first, xs, changed = f(v), g(v), holder(v)[key]
                changed["xs"].append(xs[0])
                changed["n"] += 1
                return (first + changed["n"]) % 9
            return f"(({a} + {box}.stamp({b})) % 9)", stamp
        if kind == "string":
            c, h = self.condition(depth)

            def unless(v):
                text = f(v)
                return (text if h(v) else "z") + "!"
            return f'((maybe({a}, {c}) ?? "z") + "!")', unless
        if kind == "[int]":
            b, g = self.value("int", depth)
            return f"grown({a}, {b})", lambda v: f(v) + [g(v)]
        return a, f

    def change(self):
        kind = self.random.choice(TYPES)
        text, holder, key = self.place(kind)
        pushes = kind in ("[int]", "[[int]]", "[Box]") and self.random.random() < 0.5
        appends = kind in ("string", "[int]") and self.random.random() < 0.5
        a, f = self.value(ITEMS[kind] if pushes else kind)

        def run(v):
            given = f(v)
            holder(v)[key] = holder(v)[key] + [given] if pushes else holder(v)[key] + given if appends else given
        return f"{text}.push({a});" if pushes else f"{text} {'+=' if appends else '='} {a};", run

    def declare(self, kind, made):
        name, (a, f) = f"v{len(self.variables)}", made
        self.variables.append((name, kind))
        return f"var {name} = {a};", lambda v: v.update({name: f(v)})

    def statement(self, depth, in_loop):
        choice = self.random.randrange(8 if depth > 0 else 5)
        if choice < 4:
            return self.change()
        if choice == 4:
            kind = self.random.choice(TYPES)
            return self.declare(kind, self.value(kind))
        if choice == 5:
            a, f = self.block(depth - 1, True)

            def loop(v):
                try:
                    for _ in range(2):
                        f(v)
                except Break:
                    pass
            return f"for i in 0..2 {{ {a} }}", loop
        c, h = self.condition(1)
        if choice == 6 and in_loop:
            def leave(v):
                if h(v):
                    raise Break
            return f"if {c} {{ break; }}", leave
        (a, f), (b, g) = self.block(depth - 1, in_loop), self.block(depth - 1, in_loop)
        return f"if {c} {{ {a} }} else {{ {b} }}", lambda v: f(v) if h(v) else g(v)

    def block(self, depth, in_loop, count=3):
        before = len(self.variables)
        texts, steps = zip(*[self.statement(depth, in_loop) for _ in range(count)])
        del self.variables[before:]
        return "\n".join(texts), lambda v: [step(v) for step in steps]

    def program(self):
        texts, steps = zip(*[self.declare(kind, self.constant(kind)) for kind in TYPES], self.block(2, False, 8))
        values = {}
        for step in steps:
            step(values)
        shown = [name for name, _ in self.variables if self.random.random() < 0.7]
        text = "\n".join([PRELUDE, *texts, *(f"print([{name}]);" for name in shown)])
        return text, [show([values[name]]) for name in shown]


class RandomPrograms(ProgramTest):
    def test_agree_with_the_model(self):
        for seed in range(int(os.environ.get("PFL_PROGRAMS", 30))):
            text, expected = Writer(seed).program()
            for engine in ("jit", "interp"):
                self.assertEqual(self.printed(text, "--engine", engine), expected, f"seed {seed}, {engine}:\n{text}")
