"""Offers simpler cases, one edit away, that stay within what the exam's own cases span."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from harness.model.functions import Calls
from harness.model.rules import Case

Slot = tuple[object, ...]  # a function's name and an argument's place, or () for a game's case


@dataclass(frozen=True)
class Bound:
    least: int  # numbers move towards this, and never past it
    shortest: int  # no sequence or string gets shorter


def bounds(cases: Sequence[Case], of_calls: bool, least: int | None) -> Mapping[Slot, Bound]:
    """A simpler case outside these could be one that the assignment does not allow."""
    values: dict[Slot, list[Any]] = defaultdict(list)
    for case in cases:
        if not of_calls:
            values[()].append(case)
            continue
        for name, *arguments in case:
            for place, argument in enumerate(arguments, 1):
                values[name, place].append(argument)
    return {
        slot: Bound(
            max(0, min(numbers_in(tuple(seen)), default=0)) if least is None else least,
            min((len(value) for value in seen if isinstance(value, tuple | str)), default=0),
        )
        for slot, seen in values.items()
    }


def numbers_in(value: object) -> Iterator[int]:
    if isinstance(value, tuple):
        for item in value:
            yield from numbers_in(item)
    elif type(value) is int:
        yield value


def calls(case: Calls, limits: Mapping[Slot, Bound]) -> Iterator[Calls]:
    yield from _shorter(case, 1)
    for at, call in enumerate(case):
        for place, argument in enumerate(call[1:], 1):
            bound = limits.get((call[0], place))
            for simpler in _simpler(argument, bound) if bound else ():
                yield _with(case, at, _with(call, place, simpler))


def numbers(value: Any, bound: Bound, margin: int = 0) -> Iterator[Any]:
    """With one number lowered, of those more than `margin` from the least."""
    if isinstance(value, tuple):
        for at, item in enumerate(value):
            yield from (_with(value, at, lower) for lower in numbers(item, bound, margin))
    elif type(value) is int and value < 0 <= bound.least:
        yield from (-lower for lower in _lower(-value, 0))
    elif type(value) is int and value > bound.least + margin:
        yield from _lower(value, bound.least)


def _simpler(argument: Any, bound: Bound) -> Iterator[Any]:
    if isinstance(argument, tuple | str):
        yield from _shorter(argument, bound.shortest)
    yield from numbers(argument, bound)


def _shorter(items: Any, shortest: int) -> Iterator[Any]:
    """Without half of the items, then a quarter, and so on down to one."""
    width = len(items)
    while width:
        for at in range(0, len(items), width) if len(items) - width >= shortest else ():
            yield items[:at] + items[at + width :]
        width //= 2


def _lower(number: int, least: int) -> Iterator[int]:
    """The boldest first. A fault may rest on a number's length, or on its lowest bits."""
    bits = number.bit_length()
    shifts = [bits >> halvings for halvings in range(1, bits.bit_length())]
    lower = [
        *range(least, least + 4),
        *(number >> shift for shift in shifts),
        *(number >> shift | number & 7 for shift in shifts),
        *((1 << bits - 1) + low for low in range(-1, 8)),
        *(number & ~(1 << bit) for bit in reversed(range(bits))),
        number - 2,
        number - 1,
    ]
    return (value for value in lower if least <= value < number)


def _with(items: tuple[Any, ...], at: int, item: object) -> tuple[Any, ...]:
    return (*items[:at], item, *items[at + 1 :])
