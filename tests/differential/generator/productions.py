"""What L-systems and grammars share: symbols with typed parameters, guards and weights."""
from __future__ import annotations

from typing import NamedTuple

from .declarations import Declarations
from .scope import Effect, Scope, Variable
from .scripts import EVERY_EFFECT
from .statements import Statements
from .types import BOOL, FLOAT, INT, Type


class Symbol(NamedTuple):
    name: str
    parameters: tuple[Type, ...]


def with_arguments(name: str, arguments: list[str]) -> str:
    return f"{name}({', '.join(arguments)})" if arguments else name


class Productions:
    def __init__(self, statements: Statements) -> None:
        self.world, self.random, self.expressions = statements.world, statements.random, statements.expressions
        if self.world.chance(0.2):
            Declarations(statements).function(self.random.choice([Effect.NONE, EVERY_EFFECT]))
        self.parameters = [Variable(self.world.name("g"), one) for one in (INT, self.parameter_type())]
        self.scope = self.world.scope(EVERY_EFFECT).in_a_closure(calls=30).seeing(*self.parameters)

    def parameter_type(self) -> Type:
        return FLOAT if self.world.chance(0.4) else self.world.data_type(Scope(Effect.ALLOCATES))

    def symbol(self, name: str) -> Symbol:
        return Symbol(name, tuple(self.parameter_type() for _ in range(self.random.randint(0, 2))))

    def pattern(self, symbol: Symbol, scope: Scope) -> tuple[str, Scope]:
        bound = [Variable(self.world.name("s"), one) for one in symbol.parameters]
        return with_arguments(symbol.name, [f"{one.text}: {one.type}" for one in bound]), scope.seeing(*bound)

    def use(self, symbol: Symbol, scope: Scope) -> str:
        arguments = [self.expressions.exact(one, scope, 1 + self.world.chance(0.2)) for one in symbol.parameters]
        return with_arguments(symbol.name, arguments)

    def guard(self, scope: Scope) -> str:
        return f" : {self.expressions.exact(BOOL, scope)}"

    def weight(self, scope: Scope) -> str:
        return f" : {self.expressions.within(0.1, 2, scope) if self.world.chance(0.5) else self.random.randint(1, 3)}"

    def header(self, name: str) -> str:
        return with_arguments(name, [f"{one.text}: {one.type}" for one in self.parameters])

    def instance(self, name: str) -> str:
        """The generator with its arguments, for the top level."""
        return self.use(Symbol(name, tuple(one.type for one in self.parameters)), self.world.scope(EVERY_EFFECT))
