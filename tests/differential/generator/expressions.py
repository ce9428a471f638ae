"""Writes an expression of a given type, on one line. Each can stand before a `.` without more brackets."""
from __future__ import annotations

from collections.abc import Callable

from . import types
from .forms import Form, Hole
from .literals import SIMPLE_TYPES, simple_literal
from .scope import Effect, Scope, Variable
from .types import Bindings, Type
from .world import ENUM, ENUM_VALUES, World

# No call is written where it would run more operations than this.
MOST_WORK = 4000


class Expressions:
    def __init__(self, world: World, value_block: Callable[[Type, Scope], str]) -> None:
        """`value_block` writes statements and a last value between braces."""
        self.world, self.random, self.value_block = world, world.random, value_block

    def exact(self, wanted: Type, scope: Scope, depth: int = 2) -> str:
        """One that has the type wherever it stands."""
        if wanted.name == "fn":
            return self.function(wanted, scope, depth)
        if depth <= 0 or self.world.chance(0.15):
            return self.atom(wanted, scope)
        if depth > 1 and self.world.chance(0.04):
            return self.branches_with_statements(wanted, scope)
        return self.from_a_form(wanted, scope, depth) or self.atom(wanted, scope)

    def converted(self, wanted: Type, scope: Scope, depth: int = 2) -> str:
        """One for a place whose type is known."""
        if self.world.chance(0.2):
            if wanted.name == "optional":
                return "none" if self.world.chance(0.4) else self.exact(wanted.parts[0], scope, depth)
            if wanted == types.FLOAT:
                return self.exact(types.INT, scope, depth)
            if wanted.name in ("list", "map") and scope.allows(Effect.ALLOCATES) and self.world.chance(0.4):
                return "[]" if wanted.name == "list" else "[:]"
        return self.exact(wanted, scope, depth)

    def within(self, low: float, high: float, scope: Scope) -> str:
        """A finite float, for what refuses any other."""
        return f"within({self.exact(types.FLOAT, scope, 1)}, {low}, {high})"

    def atom(self, wanted: Type, scope: Scope) -> str:
        variables = scope.of_type(wanted)
        if variables and (wanted == types.OPAQUE or not self.can_make(wanted, scope) or self.world.chance(0.8)):
            # The newest are those of the innermost loop or closure, whose values vary most.
            return self.random.choice(variables[-4:] if self.world.chance(0.5) else variables).text
        return self.literal(wanted, scope)

    def literal(self, wanted: Type, scope: Scope) -> str:
        if wanted == types.BOOL and scope.of_type(types.INT) and self.world.chance(0.85):
            # A constant would leave the compiler only one branch.
            return f"({self.atom(types.INT, scope)} % 3 != {self.random.randrange(3)})"
        if wanted in SIMPLE_TYPES:
            return simple_literal(self.random, wanted, self.world.edge_share)
        if wanted == ENUM:
            return self.random.choice(ENUM_VALUES)
        if wanted == types.MAT4:
            return f"translation({self.atom(types.VEC3, scope)})"
        if wanted.name == "optional":
            return f"only_if({self.atom(wanted.parts[0], scope)}, {self.atom(types.BOOL, scope)})"
        if wanted.name == "list":
            return f"[{', '.join(self.atom(wanted.parts[0], scope) for _ in range(self.random.randint(1, 3)))}]"
        if wanted.name == "map":
            entries = {self.atom(wanted.parts[0], scope): self.atom(wanted.parts[1], scope) for _ in range(2)}
            return f"[{', '.join(f'{key}: {value}' for key, value in entries.items())}]"
        return f"{wanted}({', '.join(self.atom(part, scope) for _, part in types.fields_of(wanted))})"

    def function(self, wanted: Type, scope: Scope, depth: int) -> str:
        variables = scope.of_type(wanted)
        if variables and (not scope.allows(Effect.ALLOCATES) or self.world.chance(0.6)):
            return self.random.choice(variables).text
        parameters = [Variable(self.world.name("c"), part) for part in wanted.parts[:-1]]
        result = wanted.parts[-1]
        inner = scope.in_a_closure(calls=4).seeing(*parameters)
        if depth > 0 and self.world.chance(0.25):
            body = self.value_block(result, inner)
        else:
            body = self.exact(result, inner, max(depth, 1) if depth >= 0 else 0)
        return f"(|{', '.join(f'{one.text}: {one.type}' for one in parameters)}| {body})"

    def branches_with_statements(self, wanted: Type, scope: Scope) -> str:
        if not self.can_make(wanted, scope):
            return self.atom(wanted, scope)
        if self.world.chance(0.5):
            test, inner = self.exact(types.BOOL, scope, 1), scope
        else:
            bound = Variable(self.world.name("v"), self.world.plain_type(scope))
            test = f"let {bound.text} = {self.exact(types.optional(bound.type), scope, 1)}"
            inner = scope.seeing(bound)
        return f"(if {test} {self.value_block(wanted, inner)} else {{ {self.atom(wanted, scope)} }})"

    def from_a_form(self, wanted: Type, scope: Scope, depth: int) -> str | None:
        for _ in range(8):
            if text := self.fill(self.world.some_form(wanted), wanted, scope, depth):
                return text
        return None

    def fill(self, form: Form, wanted: Type, scope: Scope, depth: int) -> str | None:
        """Nothing if the form cannot give that type there."""
        bindings: Bindings = {}
        if not scope.allows(form.effects) or not types.unify(form.result, wanted, bindings):
            return None
        if Effect.FAILS in form.effects and self.world.chance(0.5):
            return None
        if form.cost > 1 and form.cost * scope.repeats > MOST_WORK:
            return None
        for hole in form.holes:
            self.bind(hole, scope, bindings)
        holes = [hole._replace(type=types.substitute(hole.type, bindings)) for hole in form.holes]
        if not all(self.can_fill(hole, scope) for hole in holes):
            return None
        self.world.work += form.cost * scope.repeats
        labelled: dict[str, str] = {}
        texts = []
        for hole in holes:
            text = labelled.get(hole.label) or self.filling(hole, scope, depth - 1)
            texts.append(labelled.setdefault(hole.label, text) if hole.label else text)
        return "".join(piece if isinstance(piece, str) else texts.pop(0) for piece in form.pieces)

    def bind(self, hole: Hole, scope: Scope, bindings: Bindings) -> None:
        """Chooses the hole's open type variables, if possible so that a variable fits it."""
        names = [name for name in types.TYPE_VARIABLES if name not in bindings and hole.type.mentions(name)]
        if not names:
            return
        fitting = [one for one in scope.variables
                   if (one.is_mutable or hole.marker != "&") and types.unify(hole.type, one.type, dict(bindings))]
        if fitting and (hole.marker == "&" or self.world.chance(0.8)):
            types.unify(hole.type, self.random.choice(fitting).type, bindings)
            return
        for name in names:
            if name == "V":
                bindings[name] = self.random.choice(types.VECTORS)
            else:
                bindings[name] = self.world.key_type() if name == "K" else self.world.plain_type(scope, 1)

    @staticmethod
    def can_make(wanted: Type, scope: Scope) -> bool:
        return wanted.is_flat or scope.allows(Effect.ALLOCATES)

    def can_fill(self, hole: Hole, scope: Scope) -> bool:
        if hole.marker == "&":
            return bool(scope.of_type(hole.type, to_change=True))
        return self.can_make(hole.type, scope) or bool(scope.of_type(hole.type))

    def filling(self, hole: Hole, scope: Scope, depth: int) -> str:
        if hole.marker == "&":
            return self.random.choice(scope.of_type(hole.type, to_change=True)).text
        if hole.label:
            return self.atom(hole.type, scope)
        if hole.marker == "~":
            return self.converted(hole.type, scope, depth)
        return self.exact(hole.type, scope, depth)
