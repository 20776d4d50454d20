"""The words above the cake."""

import textwrap

from .game import LEFT, RIGHT, Game
from .lesson import Lesson
from .scenes import Fault


def plain(text: str, longest: int) -> str:
    """A student's text as one short line that the font can draw."""
    drawable = "".join(c if c.isprintable() and c <= "\uffff" else " " for c in text[:2000])
    line = " ".join(drawable.split())
    return line if len(line) <= longest else line[: longest - 3] + "..."


def _name(name: str) -> str:
    """pygame's font has Latin, Greek and Cyrillic letters, and would draw others as boxes."""
    line = plain(name, 24)
    return line if line and all(c < "\u0500" or c == "’" for c in line) else "Student"


def names(lesson: Lesson) -> tuple[str, str]:
    left, right = (_name(lesson.player(side).name) for side in (LEFT, RIGHT))
    return (f"{left} 1", f"{right} 2") if left == right else (left, right)


def fault_in_view(lesson: Lesson) -> Fault | None:
    """A recorded fault is shown just before it happens, and just after."""
    fault = lesson.scene.fault
    if fault is None or lesson.comparison:
        return None
    return fault if len(lesson.game.moves) - len(fault.before.moves) in (0, 1) else None


def _result(lesson: Lesson) -> str:
    scores = [lesson.game.score(side) for side in (LEFT, RIGHT)]
    if scores[LEFT] == scores[RIGHT]:
        return f"A draw, {scores[LEFT]} each"
    winner = scores.index(max(scores))
    people = [side for side in (LEFT, RIGHT) if lesson.player(side).choose is None]
    if len(people) == 1:
        yours, theirs = scores[people[0]], scores[1 - people[0]]
        return f"You {'win' if yours > theirs else 'lose'}, {yours} to {theirs}"
    return f"{names(lesson)[winner]} wins, {max(scores)} to {min(scores)}"


def _compared(greedy: Game, optimal: Game) -> str:
    if greedy.turn is not None:
        return "Greedy beside optimal"
    less, more = greedy.score(RIGHT), optimal.score(RIGHT)
    if less == more:
        return f"Greedy is lucky this time: both get {more}"
    return f"Greedy gets {less}, and optimal gets {more}"


def headline(lesson: Lesson) -> str:
    turn = lesson.game.turn
    if lesson.comparison:
        return _compared(*lesson.boards)
    if turn is None:
        return _result(lesson)
    name, fault = names(lesson)[turn], fault_in_view(lesson)
    if fault:
        return "This is where it goes wrong" if lesson.game == fault.before else "That was the slip"
    if lesson.trouble:
        return f"{name} could not move"
    if lesson.thinking:
        return f"{name} is thinking"
    if lesson.running:
        return f"{name} to move"
    if lesson.human_to_move:
        return f"{name}: take {'a piece beside the gap' if lesson.game.moves else 'any piece'}"
    return f"{name} to move: press Space"


def note(lesson: Lesson) -> list[str]:
    """One or two lines below the headline."""
    fault = lesson.scene.fault
    message = fault.message if fault and fault_in_view(lesson) else lesson.trouble
    if message:
        line = plain(message, 200)
        return textwrap.wrap(line, 100 if len(line) <= 100 else len(line) // 2 + 12, max_lines=2)
    if lesson.comparison:
        lines = ["The same cake and opening, against an opponent who plays optimally"]
    elif fault and len(lesson.game.moves) > len(fault.before.moves):
        lines = ["The recorded game has ended. Both sides play optimally from there."]
    elif lesson.scene.game.moves and lesson.game != lesson.scene.game:
        lines = []  # the caption is about the position that the scene starts from
    else:
        lines = [lesson.scene.caption]
    if lesson.guarantees and lesson.boards[0].turn is not None:
        lines.append("Beside each piece: what taking it guarantees from here on. Dark is best.")
    return lines
