"""In the student's process: plays one game, and reports the student's moves."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

from harness.model.faults import Foul, MissingName
from harness.model.task import Child
from harness.model.values import decode, encode, first_opaque, to_text
from harness.tasks.game.key import place_of
from harness.tasks.game.rules import Move, Rules

LONGEST_MOVE = 10_000  # characters


def play(
    child: Child,
    rules: Rules,
    file: str,
    case: Any,
    students_turn: bool,
    script: Sequence[int] | None,
    forced: Sequence[Move],
) -> None:
    student, legal_moves, after = child.load(), rules.moves, rules.after
    keep, most = child.answers.append, child.options.most_answers
    position, choice, asked, offsets = rules.start(case), 0, 0, cycle(script or ())
    try:
        assert rules.seat is not None
        seat = rules.seat(student, case)
        ask, hear = seat.ask, seat.hear
        while asked != most and (legal := legal_moves(case, position)):
            if students_turn:
                move: Any = forced[asked] if asked < len(forced) else ask(position)
                if type(move) is int and move in legal and move.bit_length() < 63:
                    keep(move)
                    place: int | None = legal.index(move)
                else:
                    keep(sent := _encoded(move))
                    place = place_of(decode(sent), legal)
                asked += 1
                child.report()
                if place is None:
                    return
                move, choice = legal[place], place
            elif script is not None:
                move = legal[(next(offsets) + choice) % len(legal)]
            elif (place := child.hear()) is not None:
                move = legal[place]
            else:
                return
            hear(move)
            position = after(case, position, move)
            students_turn = not students_turn
    except AttributeError as error:
        if error.obj is student and not child.describe(error).file:
            raise MissingName(f"{file} does not define {error.name}") from None
        raise


def _encoded(move: Any) -> Any:
    """Raises Foul for a value that could not be shown as it was returned."""
    if move is None:
        raise Foul("Your code returned None, not a move.", "returns-nothing")
    kind = f"a value of type {type(move).__name__}"
    if isinstance(move, Iterator | range):  # encoding would make it look like a list
        raise Foul(f"Your code returned {kind}, not a move.")
    try:
        sent = encode(move)
    except RecursionError:  # it holds itself
        raise Foul(f"Your code returned {kind}, not a move.") from None
    if first_opaque(decode(sent)):
        raise Foul(f"Your code returned {kind}, not a move.")
    if len(to_text(sent)) > LONGEST_MOVE:
        raise Foul(f"Your code returned {kind}, far too long to be a move.")
    return sent
