"""Assignments that ask for functions, cast as games: the marker's move is a call, and the
student's is the answer.

A case is a tuple of calls, made in order on one freshly imported module. Each call is a tuple of
the function's name and its arguments. A position is the number of moves made.
"""

import hashlib
import operator
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from harness.rules import Rules, Seat

Call = tuple[Any, ...]
Calls = tuple[Call, ...]

LONGEST_ANSWER = 2000
ANY_ANSWER = ("?",)


def call_text(call: Call) -> str:
    return f"{call[0]}({', '.join(map(repr, call[1:]))})"


def answer_text(value: object) -> str:
    """Two answers are equal if their text is. A long one is cut, and ends with its hash."""
    text = repr(_plain(value))
    if len(text) > LONGEST_ANSWER:
        text = f"{text[:LONGEST_ANSWER]}… #{hashlib.sha256(ascii(text).encode()).hexdigest()[:32]}"
    return text


def _plain(value: Any) -> object:
    """Without numpy's own types, which stand for ordinary numbers and lists."""
    if type(value).__module__ == "numpy":
        return value.tolist()
    if isinstance(value, list):
        return [item if type(item) is int else _plain(item) for item in value]
    if isinstance(value, int) and not isinstance(value, bool):
        return operator.index(value)
    return value


def function_rules(handle: Callable[[Any], object] = lambda result: None) -> Rules:
    """`handle` is given each result once it has been read, to use it as a caller might."""

    def moves(calls: Calls, made: int) -> Sequence[str]:
        if made == 2 * len(calls):
            return ()
        return ANY_ANSWER if made % 2 else (call_text(calls[made // 2]),)

    def seat(student: ModuleType, calls: Calls) -> Seat:
        def ask(made: int) -> str:
            name, *arguments = calls[made // 2]
            result = getattr(student, name)(*arguments)
            text = answer_text(result)
            handle(result)
            return text

        return Seat(ask)

    return Rules(
        start=lambda calls: 0,
        moves=moves,
        after=lambda calls, made, move: made + 1,
        gain=lambda calls, made, move: 0,
        seat=seat,
        calls=True,
    )
