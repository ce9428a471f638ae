"""What one program has declared so far, and its source of chance."""
from __future__ import annotations

from collections import defaultdict
from random import Random

from . import types
from .forms import Form
from .library import FORMS
from .scope import Effect, Scope, Variable
from .types import BOOL, COLOR, FLOAT, INT, MAT4, STRING, VEC2, VEC3, VEC4, Type

ENUM = Type("Kind")
ENUM_VALUES = ("Kind.Ash", "Kind.Elm", "Kind.Oak")

LIBRARY_BY_RESULT: defaultdict[str, list[Form]] = defaultdict(list)
for library_form in FORMS:
    LIBRARY_BY_RESULT[library_form.result.name].append(library_form)


class World:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.may_fail = self.chance(0.2)
        self.edge_share = self.random.choice([0.05, 0.2, 0.5])
        self.declarations: list[str] = []
        self.globals: list[Variable] = []
        self.structs: list[Type] = []
        # The calls of the program's own functions, and what its structs can do.
        self.own_forms: list[Form] = []
        # About how many operations the code that has been written so far runs.
        self.work = 0
        self._names = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def scope(self, effects: Effect) -> Scope:
        """That of a new function, or of the top level."""
        return Scope(effects | Effect.FAILS if self.may_fail else effects).seeing(*self.globals)

    def some_form(self, wanted: Type) -> Form:
        """It may still not fit."""
        own = [form for form in self.own_forms if form.result.name in (wanted.name, "T")]
        if own and self.chance(min(0.3, 0.05 * len(own))):
            return self.random.choice(own)
        forms = LIBRARY_BY_RESULT[wanted.name] + (LIBRARY_BY_RESULT["V"] if wanted in types.VECTORS else [])
        if wanted != types.NOTHING and (not forms or self.chance(0.2)):
            forms = LIBRARY_BY_RESULT["T"]
        return self.random.choice(forms)

    def plain_type(self, scope: Scope, depth: int = 2) -> Type:
        """One that `T` can stand for."""
        allocates = scope.allows(Effect.ALLOCATES)
        if allocates and depth > 0 and self.chance(0.3):
            return self.collection_type(scope, depth)
        choices = [INT] * 8 + [FLOAT] * 8 + [STRING] * 4 + [BOOL, BOOL, VEC2, VEC2, VEC3, VEC4, COLOR, ENUM]
        choices += self.structs * 3 + [MAT4] * self.chance(0.2)
        return self.random.choice([one for one in choices if allocates or one.is_flat])

    def collection_type(self, scope: Scope, depth: int = 2) -> Type:
        item = self.plain_type(scope, depth - 1)
        return types.list_of(item) if self.chance(0.65) else types.map_of(self.key_type(), item)

    def key_type(self) -> Type:
        return self.random.choice([INT, INT, STRING, STRING, ENUM, BOOL, FLOAT, VEC2, types.list_of(INT)])

    def data_type(self, scope: Scope) -> Type:
        plain = self.plain_type(scope)
        return types.optional(plain) if self.chance(0.12) else plain

    def any_type(self, scope: Scope) -> Type:
        if scope.allows(Effect.ALLOCATES) and self.chance(0.1):
            return types.function(*(self.plain_type(scope, 1) for _ in range(self.random.randint(1, 2))))
        return self.data_type(scope)
