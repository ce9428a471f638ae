"""PFL's types as trees, and the matching of those that hold type variables."""
from __future__ import annotations

import re
from typing import NamedTuple


class Type(NamedTuple):
    """The `parts` of a function are its parameters and then its result. Those of a struct are its fields."""

    name: str
    parts: tuple[Type, ...] = ()

    def __str__(self) -> str:
        if self.name == "list":
            return f"[{self.parts[0]}]"
        if self.name == "map":
            return f"[{self.parts[0]}: {self.parts[1]}]"
        if self.name == "optional":
            return f"{self.parts[0]}?"
        if self.name == "fn":
            return f"fn({', '.join(map(str, self.parts[:-1]))}) -> {self.parts[-1]}"
        return self.name

    def mentions(self, *names: str) -> bool:
        return self.name in names or any(part.mentions(*names) for part in self.parts)

    @property
    def is_flat(self) -> bool:
        """Whether a value can be made without the heap, as in the lanes of a vector."""
        return not self.mentions("string", "list", "map", "fn", OPAQUE.name)

    @property
    def is_data(self) -> bool:
        """Whether values can be printed and compared."""
        return not self.mentions("fn")


BOOL, INT, FLOAT, STRING = Type("bool"), Type("int"), Type("float"), Type("string")
VEC2, VEC3, VEC4, COLOR, MAT4 = Type("vec2"), Type("vec3"), Type("vec4"), Type("color"), Type("mat4")
VECTORS = (VEC2, VEC3, VEC4)
# The result of a statement.
NOTHING = Type("nothing")
# The type parameter of a generated generic function, as its body sees it.
OPAQUE = Type("G")
# In a form, `V` stands for a vector, `K` for a map's key, and `T` and `U` for any data but an optional.
TYPE_VARIABLES = ("T", "U", "K", "V")

Bindings = dict[str, Type]


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def map_of(key: Type, value: Type) -> Type:
    return Type("map", (key, value))


def optional(value: Type) -> Type:
    return Type("optional", (value,))


def function(*parameters_and_result: Type) -> Type:
    return Type("fn", parameters_and_result)


def parse_type(text: str) -> Type:
    """Reads as much of the notation as the tables of forms use: only one level of maps and functions."""
    if found := re.fullmatch(r"fn\((.*)\) -> (.+)", text):
        return function(*(parse_type(part) for part in [*found[1].split(", "), found[2]] if part))
    if text.endswith("?"):
        return optional(parse_type(text[:-1]))
    if text.startswith("["):
        parts = [parse_type(part) for part in text[1:-1].split(": ")]
        return list_of(*parts) if len(parts) == 1 else map_of(*parts)
    return Type(text)


def can_stand_for(variable: str, actual: Type) -> bool:
    if variable == "V":
        return actual in VECTORS
    if variable == "K":
        return not actual.mentions("fn", "map", "optional", OPAQUE.name)
    return actual.is_data and actual.name not in ("optional", NOTHING.name)


def unify(pattern: Type, actual: Type, bindings: Bindings) -> bool:
    """Adds to `bindings`, also if it then fails."""
    if pattern.name in TYPE_VARIABLES:
        return can_stand_for(pattern.name, actual) and bindings.setdefault(pattern.name, actual) == actual
    return (pattern.name == actual.name and len(pattern.parts) == len(actual.parts)
            and all(unify(a, b, bindings) for a, b in zip(pattern.parts, actual.parts)))


def substitute(pattern: Type, bindings: Bindings) -> Type:
    if not pattern.parts:
        return bindings.get(pattern.name, pattern)
    return Type(pattern.name, tuple(substitute(part, bindings) for part in pattern.parts))


def fields_of(whole: Type) -> list[tuple[str, Type]]:
    if whole in VECTORS:
        return [(name, FLOAT) for name in "xyzw"[:int(whole.name[-1])]]
    if whole == COLOR:
        return [(name, FLOAT) for name in "rgba"]
    if whole.name.startswith("Struct"):
        return [(f"m{index}", part) for index, part in enumerate(whole.parts)]
    return []
