"""Writes statements, as lists of lines. Every loop is bounded."""
from __future__ import annotations

from collections.abc import Callable

from . import types
from .expressions import Expressions
from .scope import Effect, Scope, Variable
from .types import BOOL, FLOAT, INT, Type
from .world import ENUM, ENUM_VALUES, World

Lines = list[str]

# No loop is written in code that already runs more often than this.
MOST_REPEATS = 60
DIGESTS = {INT: "{0} % 1000003", FLOAT: "digest({0})", BOOL: "int({0})", ENUM: "int({0} < Kind.Oak)"}


def braced(head: str, body: Lines, tail: str = "") -> Lines:
    return [f"{head} {{", *(f"  {line}" for line in body), f"}}{tail}"]


class Statements:
    def __init__(self, world: World) -> None:
        self.world, self.random = world, world.random
        self.expressions = Expressions(world, self.value_block)
        self._open_value_blocks = 0

    def sequence(self, scope: Scope, count: int, depth: int) -> tuple[Lines, Scope]:
        """Also gives the scope after them."""
        lines: Lines = []
        for _ in range(count):
            if self.world.chance(0.25):
                line, scope = self.declaration(scope)
                lines.append(line)
            else:
                lines += self.statement(scope, depth)
        return lines, scope

    def observed(self, scope: Scope, count: int, depth: int) -> tuple[Lines, Scope]:
        """A sequence whose variables reach the output. Otherwise most of it would be dead code."""
        lines, inner = self.sequence(scope, count, depth)
        return lines + self.observation(inner.variables[len(scope.variables):], inner), inner

    def block(self, scope: Scope, depth: int, *bound: Variable) -> Lines:
        lines, inner = self.sequence(scope.seeing(*bound), self.random.randint(1, 2), depth - 1)
        return lines + self.observation(inner.variables[len(scope.variables):], inner)

    def value_block(self, wanted: Type, scope: Scope) -> str:
        # Expressions and statements hold each other, and this is what ends that.
        self._open_value_blocks += 1
        lines, scope = self.sequence(scope, int(self._open_value_blocks < 2), self.random.randint(0, 1))
        value = self.expressions.exact(wanted, scope, 1 if self._open_value_blocks < 3 else -1)
        self._open_value_blocks -= 1
        return " ".join(["{", *(line.strip() for line in lines), value, "}"])

    def declaration(self, scope: Scope, wanted: Type | None = None, is_mutable: bool = False) -> tuple[str, Scope]:
        shared = [one.type for one in scope.variables if one.type.mentions("list", "map", "string")]
        if not wanted and shared and scope.allows(Effect.ALLOCATES) and self.world.chance(0.3):
            # It is then likely to start as a copy.
            wanted = self.random.choice(shared)
        wanted = wanted or self.world.any_type(scope)
        # A closure that could be assigned in a loop could come to call a chain of copies of itself.
        variable = Variable(self.world.name("v"), wanted, is_mutable or (wanted.is_data and self.world.chance(0.8)))
        if self.world.chance(0.5):
            rest = f": {wanted} = {self.expressions.converted(wanted, scope)}"
        else:
            rest = f" = {self.expressions.exact(wanted, scope)}"
        return f"{'var' if variable.is_mutable else 'let'} {variable.text}{rest};", scope.seeing(variable)

    def observation(self, variables: tuple[Variable, ...], scope: Scope) -> Lines:
        """With no variables, it only shows that the code came here."""
        mark = self.random.randint(1, 999)
        if scope.allows(Effect.PRINTS):
            holes = [f" {{{one.text}}}" for one in variables if one.type.is_data and "." not in one.text]
            return [f'print("{mark}{"".join(holes)}");' if holes else f"print({mark});"]
        if not scope.has_trace:
            return []
        text = f"hash32(trace, {mark})"
        for one in [one for one in variables if one.type in DIGESTS or one.type.name == "optional"][-3:]:
            text = f"hash32({text}, {DIGESTS.get(one.type, 'int({} == none)').format(one.text)})"
        return [f"trace = {text};"]

    def statement(self, scope: Scope, depth: int) -> Lines:
        choices: list[Callable[[Scope, int], Lines]] = [self.change] * 5
        if scope.allows(Effect.PRINTS):
            choices += [self.print_of_a_value] * 2
        if scope.in_loop or scope.result:
            choices += [self.early_exit] * 2
        if depth > 0:
            choices += [self.branch, self.branch, self.unwrapping, self.match]
        if depth > 0 and scope.repeats <= MOST_REPEATS:
            choices += [self.counted_loop, self.counted_loop, self.while_loop, self.loop_over_items]
        return self.random.choice(choices)(scope, depth)

    def change(self, scope: Scope, _depth: int) -> Lines:
        line = self.expressions.from_a_form(types.NOTHING, scope, 3 if self.world.chance(0.3) else 2)
        if line:
            return [line]
        line, inner = self.declaration(scope)
        return [line, *self.observation(inner.variables[len(scope.variables):], inner)]

    def print_of_a_value(self, scope: Scope, _depth: int) -> Lines:
        return [f"print({self.expressions.exact(self.world.data_type(scope), scope)});"]

    def early_exit(self, scope: Scope, _depth: int) -> Lines:
        if scope.result and (not scope.in_loop or self.world.chance(0.3)):
            leave = f"return {self.expressions.exact(scope.result, scope, 1)}"
        else:
            leave = self.random.choice(["break", "continue"])
        return [f"if {self.expressions.exact(BOOL, scope)} {{ {leave}; }}"]

    def branch(self, scope: Scope, depth: int) -> Lines:
        lines = braced(f"if {self.expressions.exact(BOOL, scope)}", self.block(scope, depth))
        return lines[:-1] + braced("} else", self.block(scope, depth)) if self.world.chance(0.5) else lines

    def unwrapping(self, scope: Scope, depth: int) -> Lines:
        bound = Variable(self.world.name("v"), self.world.plain_type(scope))
        head = f"if let {bound.text} = {self.expressions.exact(types.optional(bound.type), scope)}"
        return braced(head, self.block(scope, depth, bound))

    def match(self, scope: Scope, depth: int) -> Lines:
        if self.world.chance(0.5):
            subject, patterns = self.expressions.exact(ENUM, scope), [ENUM_VALUES[0], " | ".join(ENUM_VALUES[1:])]
        else:
            subject, patterns = f"{self.expressions.exact(INT, scope, 1)} % 5", ["0 | 2..4", "_"]
        arms = [braced(f"{pattern} =>", self.observed(scope, 1, 0)[0]) for pattern in patterns]
        return braced(f"match {subject}", [line for arm in arms for line in arm])

    def counted_loop(self, scope: Scope, depth: int) -> Lines:
        counter = Variable(self.world.name("i"), INT)
        rounds = self.random.choice([3, 5, 40] if scope.repeats == 1 else [3, 5])
        end = f"{self.expressions.exact(INT, scope, 1)} % {rounds + 1}" if self.world.chance(0.5) else rounds
        head = f"for {counter.text} in {self.random.choice(['0..', '0..', '1..=', '-1..'])}{end}"
        return braced(head, self.block(scope.in_a_loop(rounds), depth, counter))

    def while_loop(self, scope: Scope, depth: int) -> Lines:
        counter = Variable(self.world.name("i"), INT)
        inner = scope.in_a_loop(5).seeing(counter)
        test = self.expressions.exact(BOOL, scope.in_a_closure(calls=5).seeing(counter), 1)
        head = f"while {counter.text} < 5 and ({counter.text} < 1 or {test})"
        return [f"var {counter.text} = 0;", *braced(head, [f"{counter.text} += 1;", *self.block(inner, depth)])]

    def loop_over_items(self, scope: Scope, depth: int) -> Lines:
        collections = [one for one in scope.variables if one.type.name in ("list", "map")]
        if not collections:
            return self.counted_loop(scope, depth)
        whole = self.random.choice(collections)
        parts = (INT, *whole.type.parts) if whole.type.name == "list" and self.world.chance(0.4) else whole.type.parts
        items = [Variable(self.world.name("v"), part) for part in parts]
        head = f"for {', '.join(item.text for item in items)} in {whole.text}"
        # The body may add to what it walks, which would otherwise double each time.
        return braced(f"if len({whole.text}) < 9", braced(head, self.block(scope.in_a_loop(4), depth, *items)))
