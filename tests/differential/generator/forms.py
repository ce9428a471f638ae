"""A form is PFL text with typed holes, such as "len(`[T]`)". Operators, functions and simple statements are all forms.

| Hole         | Is filled with                                                                  |
|--------------|---------------------------------------------------------------------------------|
| `int`        | an expression of exactly that type                                              |
| `~int?`      | one that may rely on the type being known there: `none`, `[]`, an int as a float |
| `&[T]`       | something that can be assigned                                                  |
| `a=int`      | a variable or a literal, the same for each `a`, so that a guard can test it     |
| `a=&[T]`     | both                                                                            |
"""
from __future__ import annotations

import re
from typing import NamedTuple

from .scope import Effect
from .types import Type, parse_type


class Hole(NamedTuple):
    type: Type
    marker: str = ""
    label: str = ""


class Form(NamedTuple):
    result: Type
    pieces: tuple[str | Hole, ...]
    effects: Effect = Effect.NONE
    # About how many operations it runs, without those in its holes.
    cost: int = 1

    @property
    def holes(self) -> list[Hole]:
        return [piece for piece in self.pieces if isinstance(piece, Hole)]


def parse_hole(text: str) -> Hole:
    label, _, rest = text.rpartition("=")
    marker = rest[0] if rest[0] in "~&" else ""
    return Hole(parse_type(rest[len(marker):]), marker, label)


def parse_forms(effects: Effect, table: str) -> list[Form]:
    """Each line is `RESULT :: TEXT`, or several texts between ` ;; `. In a text, «a b» makes one form for each word."""
    forms = []
    for line in filter(None, table.splitlines()):
        result, texts = line.split(" :: ")
        for text in (variant for one in texts.split(" ;; ") for variant in variants_of(one)):
            pieces: list[str | Hole] = [parse_hole(piece) if index % 2 else piece
                                        for index, piece in enumerate(text.split("`"))]
            forms.append(Form(parse_type(result), tuple(pieces), effects))
    return forms


def variants_of(text: str) -> list[str]:
    found = re.search("«(.*?)»", text)
    if not found:
        return [text]
    return [one for word in found[1].split() for one in variants_of(text[:found.start()] + word + text[found.end():])]


def call_form(result: Type, name: str, arguments: list[tuple[str | Hole, ...]]) -> Form:
    pieces = [piece for argument in arguments for piece in (*argument, ", ")]
    return Form(result, (f"{name}(", *pieces[:-1], ")"))
