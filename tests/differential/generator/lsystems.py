"""Scripts that derive an L-system, print its word and draw it."""
from __future__ import annotations

from .productions import Productions, Symbol
from .scope import Scope, Variable
from .statements import Lines, Statements, braced
from .types import FLOAT, INT, VEC3

TURTLE = (Variable("turtle.position", VEC3), Variable("turtle.heading", VEC3), Variable("turtle.width", FLOAT),
          Variable("turtle.order", INT))


class LSystem(Productions):
    def __init__(self, statements: Statements) -> None:
        super().__init__(statements)
        self.symbols = [self.symbol(name) for name in ("A", "B", "apex")[:self.random.randint(2, 3)]]

    def sign(self, scope: Scope) -> str:
        if self.world.chance(0.65):
            return self.random.choice(["F", "F", "F", "f", "G", "+", "-", "&", "^", "\\", "/", "|", "!", "$",
                                       "{ f + f + f }"])
        sign, low, high = self.random.choice([("F", 0.1, 2), ("F", 0.1, 2), ("+", -90, 90), ("&", -90, 90),
                                              ("/", 0, 360), ("!", 0.01, 0.2)])
        return f"{sign}({self.expressions.within(low, high, scope)})"

    def word(self, symbols: list[Symbol], scope: Scope) -> str:
        items = [self.use(symbol, scope) for symbol in symbols]
        items += [self.sign(scope) for _ in range(self.random.randint(1, 2))]
        self.random.shuffle(items)
        if self.world.chance(0.5):
            start = self.random.randrange(len(items))
            items[start] = f"[ {self.sign(scope)} {'% ' * self.world.chance(0.1)}{items[start]} ]"
        return " ".join(items)

    def production(self, symbol: Symbol, is_last: bool, is_weighted: bool) -> str:
        head, scope = self.pattern(symbol, self.scope.seeing(*TURTLE) if self.world.chance(0.15) else self.scope)
        has_context = not is_last and self.world.chance(0.5)
        if has_context and self.world.chance(0.6):
            left, scope = self.pattern(self.random.choice(self.symbols), scope)
            head = f"{left} < {head}"
        if has_context and ("<" not in head or self.world.chance(0.2)):
            right, scope = self.pattern(self.random.choice(self.symbols), scope)
            head = f"{head} > [ {right} ]" if self.world.chance(0.2) else f"{head} > {right}"
        if not is_last and self.world.chance(0.3 if has_context or is_weighted else 1):
            head += self.guard(scope)
        successor = self.word(self.random.choices(self.symbols, k=self.random.randint(1, 2)), scope)
        if not is_last and self.world.chance(0.1):
            successor = "nil"
        return f"{head} -> {successor}{self.weight(scope) if is_weighted else ''};"

    def section(self, name: str, symbol: Symbol) -> str:
        head, scope = self.pattern(symbol, self.scope)
        return f"{name} {{ {head}{self.guard(scope)} -> {self.word([], scope)}; }}"

    def script(self) -> Lines:
        body = [f"steps {self.random.choice([2, 3, 4, 4, 2.5, 3.25])};", "ignore F f G + - & ^ / !;",
                f"angle {self.expressions.within(10, 80, self.scope) if self.world.chance(0.3) else 25};",
                f"axiom {self.word(self.symbols, self.scope)};"]
        if self.world.chance(0.2):
            body.append("tropism vec3(0, -1, 0), 0.1;")
        for symbol in self.symbols:
            count, is_weighted = self.random.randint(1, 2), self.world.chance(0.35)
            body += [self.production(symbol, index == count - 1, is_weighted) for index in range(count)]
        for name in ("decompose", "interpret"):
            if self.world.chance(0.25):
                body.append(self.section(name, self.random.choice(self.symbols)))
        self.world.declarations += braced(f"lsystem {self.header('Sprig')}", body)
        return [f"let sprig = {self.instance('Sprig')};", "print(sprig.word());", "print(scene.spawn(sprig).area);"]


def lsystem(statements: Statements) -> Lines:
    return LSystem(statements).script()
