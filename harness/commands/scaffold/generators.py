"""Writes a part's generator of cases, as source that the author can read and change."""

import ast
import re
from collections.abc import Iterator, Sequence

from harness.commands.scaffold.arguments import Arguments
from harness.commands.scaffold.code import FunctionCode
from harness.commands.scaffold.hints import Hints
from harness.commands.scaffold.source import literal
from harness.model.evidence import spread
from harness.source.nodes import find

WIDTH = 100
PIECE = r""""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(?P<gap>, | (?=for ))|."""  # a string is one piece
MOST_SHOWN = 16  # of the doctests' calls
LONGEST_SHOWN = 300  # characters
MOST_HELD = 200  # a larger constant in a class is not taken for a number of items


def calls_generator(code: FunctionCode, hints: Hints, name: str) -> str:
    arguments = Arguments(code, hints)
    shown = [literal(case) for case in _listed(code, arguments)]
    listed = ["if size == 12:", f"    yield from [{', '.join(shown)}]"] if shown else []
    case = _tuple(_given(arguments, arguments.names))
    return _function(name, listed, [*_assignments(arguments), f"yield {case}"])


def scripts_generator(
    constructor: FunctionCode, methods: Sequence[FunctionCode], hints: Hints, name: str
) -> str:
    first, steps = Arguments(constructor, hints), []
    for method in methods:
        arguments = Arguments(method, hints, first.values.length)
        sources = [arguments.sources.get(place, "") for place in range(len(arguments.names))]
        step = _tuple([f'"{method.function.name}"', *_given(arguments, sources)])
        steps.append(f"    lambda: {step},")
    # It must be filled well past any capacity that it names.
    constants = (n for code in (constructor, *methods) for n in code.constants(*code.trees))
    held = max((n for n in constants if type(n) is int and n <= MOST_HELD), default=0)
    steps += [f"    most={4 * held},"] * (held > 12)
    start = _tuple(['"__init__"', *_given(first, first.names)])
    body = [*_assignments(first), "steps = draw.steps(", *steps, ")", f"yield [{start}, *steps]"]
    return _function(name, [], body)


def _listed(code: FunctionCode, arguments: Arguments) -> list[tuple[object, ...]]:
    """The calls that the docstring shows, and a value of the wrong type where the model asks."""
    cases = {repr(c.arguments): c for c in code.shown if len(repr(c.arguments)) <= LONGEST_SHOWN}
    answered = spread([c.arguments for c in cases.values() if not c.raises], MOST_SHOWN)
    refused = [case.arguments for case in cases.values() if case.raises]
    usual = answered[0] if answered else (None,) * (arguments.required == 1)
    for place, clues in enumerate(arguments.clues[: len(usual)]):
        if code.guards and clues.is_given_to("isinstance", "type", within=code.guards):
            shown = {type(case[place]) for case in refused if place < len(case)}
            if shown <= {type(usual[place])}:
                refused.append((*usual[:place], None, *usual[place + 1 :]))
    return answered + refused if find(ast.Raise, *code.trees) else answered


def _assignments(arguments: Arguments) -> Iterator[str]:
    yield from arguments.values.setup.values()
    for place, source in arguments.sources.items():
        names = arguments.names[place : place + 1 + source.startswith("*")]
        yield f"{', '.join(names)} = {source.removeprefix('*')}"


def _given(arguments: Arguments, sources: Sequence[str]) -> list[str]:
    required = list(filter(None, sources[: arguments.required]))
    optional = ", ".join(filter(None, sources[arguments.required :]))
    return [*required, *[f"*draw.optional({optional})"] * bool(optional)]


def _tuple(items: Sequence[str]) -> str:
    if len(items) == 1 and items[0].startswith("*"):
        return items[0][1:]
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def _function(name: str, before: Sequence[str], body: Sequence[str]) -> str:
    loop = ["while True:", *(f"    {line}" for line in ["draw = Draw(rng, size)", *body])]
    lines = [f"def {name}(rng, size):", *(f"    {line}" for line in [*before, *loop])]
    return "".join(f"{_wrapped(line)}\n" for line in lines)


def _wrapped(line: str) -> str:
    """A long line is broken after a comma or before a `for`, within as few brackets as can be."""
    breaks, depth = [], 0
    for found in re.finditer(PIECE, line):
        depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
        breaks += [(depth, found.end())] * bool(found["gap"] and depth)
    lines, start, indent = [""], 0, " " * (len(line) - len(line.lstrip()) + 4)
    while len(lines[-1] + line[start:]) > WIDTH:
        room = WIDTH - len(lines[-1])
        if not (ahead := [(depth, -end) for depth, end in breaks if 0 < end - start <= room]):
            break
        end = -min(ahead)[1]
        lines[-1:], start = [lines[-1] + line[start:end].rstrip(), indent], end
    return "\n".join(lines) + line[start:]
