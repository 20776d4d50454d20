"""Lines that ask the student's code what a game asked it, where the author has written none.

The author's `seat` is run on a stand-in for the student's module, which notes each call on it.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from harness.model.values import decode, encode, first_opaque, show
from harness.tasks.game.rules import Move, Rules
from harness.tasks.pasting import call_text, with_imports

Calls = list[tuple[str, tuple[Any, ...], str]]  # what was called, its arguments, and the call
PLAYER = "player"  # the name for an object of the student's class


class _StandIn:
    def __init__(self, calls: Calls, path: str) -> None:
        self._calls, self._path = calls, path

    def __getattr__(self, name: str) -> "_StandIn":
        return _StandIn(self._calls, f"{self._path}.{name}".lstrip("."))

    def __call__(self, *arguments: Any) -> "_StandIn":
        self._calls.append((self._path, arguments, call_text(self._path, arguments)))
        return _StandIn(self._calls, PLAYER)


def from_seat(
    rules: Rules, file: str, case: Any, moves: Sequence[Move], student_starts: bool
) -> str:
    """Empty if the code is given anything but plain data, or data that the game then changes."""
    calls: Calls = []
    student: Any = _StandIn(calls, "")
    try:
        assert rules.seat is not None
        seat, position = rules.seat(student, case), rules.start(case)
        built = list(calls)
        for made, move in enumerate([*moves, None]):
            asked = len(calls)
            if (made % 2 == 0) == student_starts:
                with suppress(Exception):  # the seat may look into the move, which is a stand-in
                    seat.ask(position)
            if move is not None:
                seat.hear(move)
                position = rules.after(case, position, move)
    except Exception:  # the seat needs more than the student's module, such as a starter file
        return ""
    passed = [arguments for _, arguments, _ in calls]
    changed = any(call_text(path, arguments) != text for path, arguments, text in built)
    plain = not first_opaque(copy := decode(encode(passed))) and show(copy) == show(passed)
    if len(calls) != asked + 1 or len(built) > 1 or changed or not plain:
        return ""
    lines = [*(text for _, _, text in calls[:-1]), f"print({calls[-1][2]})"]
    if any(path.startswith(f"{PLAYER}.") or path == PLAYER for path, _, _ in calls):
        if not built:
            return ""
        lines[0] = f"{PLAYER} = {lines[0]}"
    names = dict.fromkeys(path.partition(".")[0] for path, _, _ in calls)
    return with_imports(file, [name for name in names if name != PLAYER], passed, lines)
