"""Declares a program's types, globals and functions, and gives the world the forms that use them."""
from __future__ import annotations

from dataclasses import replace

from . import types
from .forms import Form, Hole, call_form
from .scope import Effect, Scope, Variable
from .statements import Lines, Statements, braced
from .types import BOOL, FLOAT, INT, OPAQUE, Type
from .world import ENUM, ENUM_VALUES

# A recursion goes less deep than this.
RECURSION = 4


class Declarations:
    def __init__(self, statements: Statements) -> None:
        self.statements, self.expressions = statements, statements.expressions
        self.world, self.random = statements.world, statements.random

    def basics(self) -> None:
        self.world.declarations.append(f"enum {ENUM} {{ {', '.join(one.split('.')[1] for one in ENUM_VALUES)} }}")
        self.struct(Effect.NONE)
        if self.world.chance(0.6):
            self.struct(Effect.ALLOCATES)
        if self.world.chance(0.4):
            self.constant()
        # No compiler knows the value of a `param`, so these keep the arithmetic from being folded away.
        for wanted in (INT, INT, FLOAT, FLOAT, ENUM):
            name = self.world.name("p")
            value = self.expressions.literal(wanted, Scope(Effect.NONE))
            self.world.declarations.append(f"param {name}: {wanted} = {value};")
            self.world.globals.append(Variable(name, wanted))

    def struct(self, effects: Effect) -> None:
        parts = tuple(self.world.data_type(Scope(effects)) for _ in range(self.random.randint(1, 3)))
        whole = Type(self.world.name("Struct"), parts)
        fields = types.fields_of(whole)
        self.world.declarations.append(f"struct {whole} {{ {' '.join(f'{name}: {part};' for name, part in fields)} }}")
        self.world.structs.append(whole)
        named: list[tuple[str | Hole, ...]] = [(f"{name} = ", Hole(part, "~")) for name, part in reversed(fields)]
        name, part = self.random.choice(fields)
        self.world.own_forms += [call_form(whole, whole.name, named), Form(part, (Hole(whole), f".{name}"))]

    def constant(self) -> None:
        scope = Scope(Effect.ALLOCATES)
        constant = Variable(self.world.name("C"), self.world.data_type(scope))
        value = self.expressions.converted(constant.type, scope)
        self.world.declarations.append(f"const {constant.text}: {constant.type} = {value};")
        self.world.globals.append(constant)

    def function(self, effects: Effect) -> None:
        """It calls only those that were declared before it, and perhaps itself."""
        scope = self.world.scope(effects)
        name, result = self.world.name("f"), INT if self.world.chance(0.25) else self.world.any_type(scope)
        parameters = [Variable(self.world.name("a"), self.world.any_type(scope))
                      for _ in range(self.random.randint(1, 3))]
        kind = self.random.choice(["plain", "changing", "recursive", "generic" if effects else "plain"])
        if kind == "changing":
            parameters[0] = Variable(parameters[0].text, self.world.data_type(scope), is_mutable=True)
        if kind == "generic":
            other = self.random.choice([types.list_of(OPAQUE), types.function(OPAQUE, OPAQUE), types.optional(OPAQUE)])
            parameters[:1] = [Variable(parameters[0].text, OPAQUE), Variable(self.world.name("a"), other)]
            result = self.random.choice([OPAQUE, OPAQUE, types.list_of(OPAQUE), types.optional(OPAQUE)])
        if kind == "recursive":
            parameters.insert(0, Variable("depth", INT))

        scope = replace(scope, result=result).seeing(*parameters)
        before = self.world.work
        body = self.recursive_body(name, parameters, result, scope) if kind == "recursive" else self.body(result, scope)
        cost = (self.world.work - before + 2) * (2 ** RECURSION if kind == "recursive" else 1)
        listed = ", ".join(f"{'var ' * one.is_mutable}{one.text}: {one.type}" for one in parameters)
        self.world.declarations += braced(f"fn {name}{'<G>' * (kind == 'generic')}({listed}) -> {result}", body)
        self.world.own_forms += [self.call_of(name, parameters, result)._replace(effects=effects, cost=cost)] * 3
        if kind == "plain" and result.is_data and all(one.type.is_data for one in parameters) and not effects:
            self.world.globals.append(Variable(name, types.function(*(one.type for one in parameters), result)))

    def body(self, result: Type, scope: Scope) -> Lines:
        count = self.random.randint(1, 2)
        if scope.allows(Effect.PRINTS):
            lines, scope = self.statements.observed(scope, count, 2)
            return [*lines, f"return {self.expressions.converted(result, scope)};"]
        lines, scope = self.statements.observed(replace(scope, has_trace=True), count, 2)
        value = self.expressions.exact(result, scope)
        if result == INT:
            value = f"hash32(trace, {value})"
        else:
            value = f"if trace % 2 == 0 {{ {value} }} else {{ {self.expressions.atom(result, scope)} }}"
        return ["var trace = 0;", *lines, f"return {value};"]

    def recursive_body(self, name: str, parameters: list[Variable], result: Type, scope: Scope) -> Lines:
        def call() -> str:
            arguments = ", ".join(self.expressions.exact(one.type, scope, 1) for one in parameters[1:])
            return f"{name}(depth - 1, {arguments})"

        lines = [f"if depth <= 0 {{ return {self.expressions.exact(result, scope, 1)}; }}"]
        if self.world.chance(0.4):
            lines.append(f"if {self.expressions.exact(BOOL, scope, 1)} {{ return {call()}; }}")
        for _ in range(self.random.randint(1, 2)):
            inner = Variable(self.world.name("v"), result)
            lines.append(f"let {inner.text} = {call()};")
            scope = scope.seeing(inner)
        return lines + self.body(result, scope)

    def call_of(self, name: str, parameters: list[Variable], result: Type) -> Form:
        for_callers = {OPAQUE.name: Type("T")}
        arguments: list[tuple[str | Hole, ...]] = []
        for one in parameters:
            marker = "&" if one.is_mutable else "" if one.type.mentions(OPAQUE.name) else "~"
            hole = Hole(types.substitute(one.type, for_callers), marker)
            arguments.append((hole, f" % {RECURSION}" if one.text == "depth" else ""))
        if len(arguments) > 1 and self.world.chance(0.3):
            arguments[-1] = (f"{parameters[-1].text} = ", *arguments[-1])
        return call_form(types.substitute(result, for_callers), name, arguments)

    def call(self, scope: Scope) -> Lines:
        """Prints what the newest function gives, so that it does not go unused."""
        form = self.world.own_forms[-1]
        result = types.substitute(form.result, {"T": self.world.plain_type(scope, 1)})
        lines, inner = [], scope
        if form.holes[0].marker == "&":
            line, inner = self.statements.declaration(scope, form.holes[0].type, is_mutable=True)
            lines.append(line)
        text = self.expressions.fill(form._replace(cost=1), result, inner, 1)
        if not result.is_data:
            text = f"{text}({', '.join(self.expressions.atom(one, inner) for one in result.parts[:-1])})"
        return [*lines, f"print({text});", *self.statements.observation(inner.variables[len(scope.variables):], inner)]
