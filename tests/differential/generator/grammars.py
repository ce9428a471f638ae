"""Scripts that derive a split grammar. A symbol names only later ones, so each derivation ends."""
from __future__ import annotations

from collections.abc import Callable

from .productions import Productions
from .scope import Scope, Variable
from .statements import Lines, Statements, braced
from .types import BOOL, FLOAT, INT, STRING, VEC3

SHAPE = (Variable("scope.size", VEC3), Variable("scope.position", VEC3), Variable("scope.area", FLOAT),
         Variable("scope.is_solid", BOOL), Variable("split.index", INT), Variable("split.count", INT),
         Variable("comp.index", INT))
LOTS = ("rect(7, 5)", "rect(4.5, 6)", "polygon([vec2(0), vec2(7, 1), vec2(5, 6), vec2(1, 4)])")
CLASSES = ("Wall", "Window", "Door", "Prop")


class Grammar(Productions):
    def __init__(self, statements: Statements) -> None:
        super().__init__(statements)
        # Each with whether its shape is a solid or a face, as most operations take only one of those.
        self.symbols = [(self.symbol(name), self.world.chance(0.5)) for name in ("Part", "Piece")]
        self.attributes = [Variable(self.world.name("t"), self.parameter_type())
                           for _ in range(self.random.randint(1, 2))]
        self.hands_over = self.world.chance(0.15)

    def one_of(self, *writers: Callable[[], str]) -> str:
        return self.random.choice(writers)()

    def operation(self, scope: Scope) -> str:
        """One that leaves a solid a solid, and a face a face."""
        within, exact = self.expressions.within, self.expressions.exact
        attribute = self.random.choice(self.attributes)
        return self.one_of(
            lambda: f"set({attribute.text} = {exact(attribute.type, scope)})",
            lambda: f"set({attribute.text} = {exact(attribute.type, scope, 1)})",
            lambda: f"show({exact(self.world.data_type(scope), scope)})",
            lambda: f"show({attribute.text})",
            lambda: f'report("{self.random.choice("ab")}", {within(0, 9, scope)})',
            lambda: f"translate({self.random.choice('xyz')} = {within(-1, 1, scope)})",
            lambda: f"rotate({self.random.choice('xyz')} = {within(-90, 90, scope)})",
            lambda: f"center(xz) scale({within(0.5, 1.2, scope)})",
            lambda: f"color(color({within(0, 1, scope)}, 0.5, 0.5))",
        )

    def size(self, scope: Scope) -> str:
        mark, low, high = self.random.choice([("", 0.5, 3), ("'", 0.1, 0.6), ("~", 0.5, 2)])
        return f"{mark}{self.expressions.within(low, high, scope) if self.world.chance(0.5) else high}"

    def split(self, later: int, is_solid: bool, scope: Scope, depth: int) -> str:
        def part(size: str) -> str:
            return f"{size}: {self.successor(later, is_solid, scope, depth - 1)}"

        parts = [part(self.size(scope))] if self.world.chance(0.6) else []
        if not parts or self.world.chance(0.4):
            parts.append(f"{{ {part(self.random.choice(['', '~']) + self.expressions.within(2, 4, scope))} }}*")
        else:
            parts.append(part("~1"))
        self.random.shuffle(parts)
        return f"split({self.random.choice('xyz' if is_solid else 'x')}) {{ {' | '.join(parts)} }}"

    def components(self, later: int, scope: Scope, depth: int) -> str:
        selectors = [self.random.choice(["top", "front", "left", "horizontal"]), self.random.choice(["side", "back"])]
        parts = [f"{selector}: {self.successor(later, False, scope, depth - 1)}" for selector in selectors]
        return f"comp(faces) {{ {' | '.join(parts)} }}"

    def ending(self, later: int, is_solid: bool, scope: Scope) -> str:
        if later < len(self.symbols) and self.world.chance(0.8):
            symbol, wants_solid = self.symbols[later if self.world.chance(0.8) else -1]
            use = self.use(symbol, scope)
            if is_solid == wants_solid:
                return use
            return f"extrude(1.5) {use}" if wants_solid else f"comp(faces) {{ front: {use} | top: {use} }}"
        if self.hands_over and self.world.chance(0.4):
            return f"Twig({self.expressions.within(0.2, 1, scope)})"
        name = self.random.choice(CLASSES)
        return self.one_of(
            lambda: name,
            lambda: f"{name}(age = {self.expressions.within(0, 90, scope)})",
            lambda: f"{name}(name = {self.expressions.exact(STRING, scope, 1)})",
            lambda: "nil" if is_solid else f"taper({self.expressions.within(0.2, 1, scope)}) Roof",
        )

    def successor(self, later: int, is_solid: bool, scope: Scope, depth: int) -> str:
        """`later` is the index of the first symbol that it may name."""
        steps = [self.operation(scope)] if self.world.chance(0.8 if depth else 0.25) else []
        if depth and self.world.chance(0.15):
            steps.append(f"[ {self.operation(scope)} {self.random.choice(CLASSES)} ]")
        if depth and not is_solid and self.world.chance(0.4):
            steps.append(f"extrude({self.expressions.within(1, 5, scope)})")
            is_solid = True
        if depth and is_solid and self.world.chance(0.35):
            steps.append(self.components(later, scope, depth))
        elif depth and self.world.chance(0.8):
            steps.append(self.split(later, is_solid, scope, depth))
        else:
            steps.append(self.ending(later, is_solid, scope))
        return " ".join(steps)

    def productions(self, index: int, scope: Scope) -> Lines:
        symbol, is_solid = self.symbols[index]
        count, is_weighted = self.random.randint(1, 2), self.world.chance(0.4)
        lines = []
        for number in range(count):
            head, inner = self.pattern(symbol, scope)
            if number < count - 1 and (not is_weighted or self.world.chance(0.3)):
                head += self.guard(inner)
            successor = self.successor(index + 1, is_solid, inner, int(number == count - 1))
            lines.append(f"{head} -> {successor}{self.weight(inner) if is_weighted else ''};")
        return lines

    def script(self) -> Lines:
        body = [f"attribute {one.text}: {one.type} = {self.expressions.converted(one.type, self.scope, 1)};"
                for one in self.attributes]
        scope = self.scope.seeing(*self.attributes, *SHAPE)
        body.append(f"Start -> {self.successor(0, False, scope, 1)};")
        for index in range(len(self.symbols)):
            if self.world.chance(0.15):
                body.append(f"priority {index + 1};")
            body += self.productions(index, scope)
        if self.hands_over:
            self.world.declarations.append("lsystem Twig(l: float) { steps 2; axiom A; A -> F(l)[+(rand(9, 60))A]A; }")
        self.world.declarations += braced(f"grammar {self.header('Block')} : Building", body)
        lot = self.random.choice(LOTS)
        return [f"let block = scene.spawn({self.instance('Block')}, on = {lot});",
                'print("{block.reports} {block.area} {block.children}");']


def grammar(statements: Statements) -> Lines:
    return Grammar(statements).script()
