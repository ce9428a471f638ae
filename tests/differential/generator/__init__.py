"""Writes random well-typed PFL programs. A seed always gives the same one."""
from __future__ import annotations

from typing import NamedTuple

from . import batches, grammars, lsystems, scripts
from .declarations import Declarations
from .library import HELPERS
from .statements import Statements
from .world import World

# Every program prints this first, so one that does not was refused before it ran.
FIRST_LINE = "started"

# Seeds take these in turn.
KINDS = [scripts.run_once, scripts.hot, batches.grid, lsystems.lsystem, grammars.grammar,
         scripts.run_once, scripts.hot, batches.image, lsystems.lsystem, grammars.grammar,
         scripts.run_once, scripts.hot, batches.grid, lsystems.lsystem, grammars.grammar,
         scripts.filters, scripts.hot, batches.grid, batches.paint, scripts.hot]


class Program(NamedTuple):
    seed: int
    kind: str
    text: str


def generate(seed: int) -> Program:
    kind = KINDS[seed % len(KINDS)]
    statements = Statements(World(seed))
    Declarations(statements).basics()
    top_level = kind(statements)
    text = "\n".join([*statements.world.declarations, f'print("{FIRST_LINE}");', *top_level])
    helpers = [helper for name, helper in HELPERS.items() if f"{name}(" in text]
    return Program(seed, kind.__name__, "\n".join([*helpers, text, ""]))
