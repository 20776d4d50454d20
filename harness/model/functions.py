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

from harness.model.rules import Rules, Seat

Call = tuple[Any, ...]
Calls = tuple[Call, ...]

LONGEST_ANSWER = 2000
ANY_ANSWER = ("?",)
DECIMAL_BITS = 14_000  # Python refuses to write a longer number in decimal


def make_call(module: object, call: Call) -> object:
    """A sequence among the arguments arrives as a new list."""
    return getattr(module, call[0])(*map(_listed, call[1:]))


def call_text(call: Call) -> str:
    return f"{call[0]}({', '.join(repr(_listed(argument)) for argument in call[1:])})"


def _listed(value: object) -> object:
    return [_listed(item) for item in value] if isinstance(value, tuple) else value


def answer_text(value: object) -> str:
    """Two answers are equal if their text is. A long one is cut, and ends with its hash."""
    text = _text(value)
    if len(text) > LONGEST_ANSWER:
        text = f"{text[:LONGEST_ANSWER]}… #{hashlib.sha256(ascii(text).encode()).hexdigest()[:32]}"
    return text


def _text(value: Any) -> str:
    """Like repr, but the same for values that are equal, or are floats that all but are."""
    if isinstance(value, int) and not isinstance(value, bool):
        return repr(operator.index(value)) if value.bit_length() < DECIMAL_BITS else hex(value)
    if type(value).__module__ == "numpy" and type(plain := value.tolist()) is not type(value):
        return _text(plain)
    if isinstance(value, float):
        # Rounded twice, so that noise cannot tip a decimal that ends in 5.
        near = float(f"{value:.12g}")
        if abs(value) < 2**53 and round(near, 12).is_integer():
            return repr(round(value))
        return f"{near:.7g}"
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_text, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(sorted(f'{_text(k)}: {_text(v)}' for k, v in value.items()))}}}"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(_text, value)))}}}" if value else "set()"
    text = repr(value)  # an address in it would differ from run to run
    return f"<{type(value).__name__}>" if text.startswith("<") and " at 0x" in text else text


def function_rules(handle: Callable[[Any, Sequence[Any]], object] | None = None) -> Rules:
    """`handle` is given each result once it has been read, and the run's earlier results.

    It may use them as a caller might, or raise Foul.
    """

    def moves(calls: Calls, made: int) -> Sequence[str]:
        if made == 2 * len(calls):
            return ()
        return ANY_ANSWER if made % 2 else (call_text(calls[made // 2]),)

    def seat(student: ModuleType, calls: Calls) -> Seat:
        earlier: list[object] = []

        def ask(made: int) -> str:
            result = make_call(student, calls[made // 2])
            text = answer_text(result)
            if handle:
                handle(result, earlier)
                earlier.append(result)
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
