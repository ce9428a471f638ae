"""Scripts that hand a closure to `grid`, `image` or `paint`. The JIT runs those that allocate nothing in lanes."""
from __future__ import annotations

from dataclasses import replace

from . import types
from .declarations import Declarations
from .scope import Effect, Scope, Variable
from .statements import Lines, Statements, braced
from .types import COLOR, FLOAT, INT, VEC2, VEC3


def captures(statements: Statements) -> tuple[Lines, Scope]:
    """What the closure may read, and the scope that it starts with."""
    world = statements.world
    if world.chance(0.4):
        Declarations(statements).function(Effect.NONE)
    scope = world.scope(Effect.ALLOCATES)
    lines = []
    for wanted in (types.list_of(world.plain_type(Scope(Effect.NONE))), world.any_type(scope)):
        captured = Variable(world.name("v"), wanted)
        lines.append(f"let {captured.text} = {statements.expressions.exact(wanted, scope, 0)};")
        scope = scope.seeing(captured)
    effects = world.scope(Effect.ALLOCATES | Effect.DRAWS if world.chance(0.1) else Effect.NONE).effects
    return lines, replace(scope.in_a_closure(calls=2), effects=effects)


def closure_body(statements: Statements, scope: Scope, point: str, result: str) -> Lines:
    """`point` is a vec2 that differs between lanes. A pixel is too coarse for a double, so `result` shows `trace`."""
    before = len(scope.variables)
    lines = ["var trace = 0;", f"var n = floor32({point}.x * 13 + {point}.y * 31) - 9;",
             f"var x = {point}.x * 7 - {point}.y * 3;"]
    scope = replace(scope, has_trace=True).seeing(Variable("n", INT, True), Variable("x", FLOAT, True))
    more, scope = statements.sequence(scope, statements.random.randint(0, 1), 1)
    diverging = statements.random.choice([statements.counted_loop, statements.while_loop, statements.branch])
    return [*lines, *more, *diverging(scope, 2), *statements.observation(scope.variables[before + 2:], scope),
            *statements.observation(scope.variables[before:before + 2], scope), f"return {result};"]


def picture_size(statements: Statements) -> str:
    """Seldom a whole number of vectors."""
    return f"{statements.random.randint(3, 13)}, {statements.random.randint(2, 5)}"


def grid(statements: Statements) -> Lines:
    lines, scope = captures(statements)
    scope = replace(scope, result=FLOAT).seeing(Variable("uv", VEC2))
    body = closure_body(statements, scope, "uv", "float(trace % 1000003)")
    return lines + braced(f"let made = grid({picture_size(statements)}, |uv|", body, ");") + ["print(made.values());"]


def image(statements: Statements) -> Lines:
    lines, scope = captures(statements)
    body = closure_body(statements, scope.seeing(Variable("uv", VEC2)), "uv", "color(trace % 1009, n % 1009, uv.x)")
    return [*lines, *braced(f"let made = image({picture_size(statements)}, |uv|", body, ");"),
            "for y in 0..made.height { for x in 0..made.width { print(made.pixel(x, y)); } }"]


def paint(statements: Statements) -> Lines:
    lines, scope = captures(statements)
    scope = scope.seeing(Variable("p.normal", VEC3), Variable("p.color", COLOR), Variable("p.uv", VEC2))
    result = "Paint(color(trace % 61 / 61, trace % 59 / 59, 0.5), roughness = within(x, 0, 1))"
    return lines + braced("scene.add(Prop, box(0.06, 0.04, 0.03)).paint(|p|",
                          closure_body(statements, scope, "p.uv", result), ");")
