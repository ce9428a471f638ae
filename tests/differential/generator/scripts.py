"""The top level of a script that only computes, and of one that filters a scene."""
from __future__ import annotations

from .declarations import Declarations
from .scope import Effect, Scope, Variable
from .statements import Lines, Statements, braced
from .types import BOOL, FLOAT, INT, STRING, VEC3, list_of

EVERY_EFFECT = Effect.ALLOCATES | Effect.DRAWS | Effect.PRINTS


def opening(statements: Statements, count: int) -> tuple[Lines, Scope]:
    """Declares that many variables, of which the first is a list or a map to change."""
    scope = statements.world.scope(EVERY_EFFECT)
    line, scope = statements.declaration(scope, statements.world.collection_type(scope), is_mutable=True)
    lines = [line]
    for _ in range(count - 1):
        line, scope = statements.declaration(scope)
        lines.append(line)
    return lines, scope


def closing(statements: Statements, scope: Scope) -> Lines:
    return statements.observation(tuple(one for one in scope.variables if one not in statements.world.globals), scope)


def run_once(statements: Statements) -> Lines:
    """The JIT only translates this, but for its loops."""
    lines, scope = opening(statements, 3)
    for _ in range(2):
        more, scope = statements.sequence(scope, 3, int(statements.world.chance(0.3)))
        lines += more
    return lines + closing(statements, scope)


def hot(statements: Statements) -> Lines:
    """A function that is called in a loop. The JIT optimises both."""
    declarations = Declarations(statements)
    lines, scope = opening(statements, 1)
    inner = scope.in_a_loop(12).seeing(Variable("turn", INT), Variable("share", FLOAT))
    declarations.function(statements.random.choice([Effect.NONE, EVERY_EFFECT]))
    body = ["let share = turn / 4 - 0.5;", *declarations.call(inner)]
    return lines + braced("for turn in 0..12", body) + closing(statements, scope)


def filters(statements: Statements) -> Lines:
    """A class with attributes, and a filter whose query draws for each object."""
    world, expressions = statements.world, statements.expressions
    attributes = [(world.name("m"), one) for one in world.random.sample([BOOL, INT, STRING, list_of(INT)], 2)]
    defaults = (f"{name}: {one} = {expressions.literal(one, Scope(Effect.ALLOCATES))};" for name, one in attributes)
    world.declarations.append(f"class Crate : Prop {{ {' '.join(defaults)} }}")

    scope = world.scope(EVERY_EFFECT).seeing(Variable("amount", FLOAT), Variable("crate.position", VEC3),
                                             Variable("crate.name", STRING))
    scope = scope.seeing(*(Variable(f"crate.{name}", one) for name, one in attributes))
    test = expressions.exact(BOOL, scope, 1)
    body, scope = statements.observed(scope.in_a_loop(4), 2, 0)
    body += [f"crate.{name} = {expressions.exact(one, scope, 1)};" for name, one in attributes]
    body.append(f"crate.translate(vec3({expressions.within(-2, 2, scope)}, rand(), 0));")
    body.append(f'print("{{crate}} {" ".join(f"{{crate.{name}}}" for name, _ in attributes)}");')
    world.declarations += braced("filter shake(target: Object, amount: float = 0.5)",
                                 braced(f"for crate: Crate in target where chance(0.5) or {test}", body))
    return ['for i in 0..4 { scene.add(Crate, box(1, 1, 1), name = "crate {i % 3}", at = vec3(2 * i, 0, 0)); }',
            "shake(scene);", f"scene.shake(amount = {expressions.exact(FLOAT, world.scope(EVERY_EFFECT), 1)});"]
