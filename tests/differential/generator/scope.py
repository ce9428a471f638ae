"""What the code at one place of a program can see, and what it may do."""
from __future__ import annotations

import enum
from dataclasses import dataclass, replace
from typing import NamedTuple

from .types import Type, fields_of


class Effect(enum.Flag):
    NONE = 0
    ALLOCATES = enum.auto()
    DRAWS = enum.auto()
    PRINTS = enum.auto()
    FAILS = enum.auto()


class Variable(NamedTuple):
    """Its text may be a path, such as `v1.m0.x` or `scope.size`."""

    text: str
    type: Type
    is_mutable: bool = False

    def with_fields(self) -> list[Variable]:
        fields = [Variable(f"{self.text}.{name}", part, self.is_mutable) for name, part in fields_of(self.type)]
        return [self, *(path for field in fields for path in field.with_fields())]


@dataclass(frozen=True)
class Scope:
    effects: Effect
    variables: tuple[Variable, ...] = ()
    # What `return` takes, if it may stand here.
    result: Type | None = None
    in_loop: bool = False
    # Whether there is a `var trace`, into which code that cannot print hashes its values.
    has_trace: bool = False
    # About how often this code runs for each run of its function.
    repeats: int = 1

    def allows(self, effects: Effect) -> bool:
        return effects in self.effects

    def seeing(self, *variables: Variable) -> Scope:
        return replace(self, variables=self.variables + tuple(path for one in variables for path in one.with_fields()))

    def in_a_loop(self, rounds: int) -> Scope:
        return replace(self, in_loop=True, repeats=self.repeats * rounds)

    def in_a_closure(self, calls: int) -> Scope:
        captured = tuple(variable._replace(is_mutable=False) for variable in self.variables)
        return Scope(self.effects, captured, repeats=self.repeats * calls)

    def of_type(self, wanted: Type, to_change: bool = False) -> list[Variable]:
        return [one for one in self.variables if one.type == wanted and (one.is_mutable or not to_change)]
