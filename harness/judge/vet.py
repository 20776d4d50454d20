"""Finds an author's mistakes before any student can pay for them, and says how to mend each."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from harness.judge.paper import Node, Trial
from harness.model.assignment import Assignment
from harness.model.folder import load_value
from harness.model.rules import Case, Position, Rules
from harness.sandbox.session import MOST_MESSAGES

RULES_FILE = "public/rules.py"
MOST_PLIES = MOST_MESSAGES // 2
SOLVED = 60  # positions of each game, at which the solver is compared with the rules


class Flaw(Exception):
    def __init__(self, message: str, file: str = "exam.py") -> None:
        super().__init__(message)
        self.file = file  # within the assignment's folder


def files_and_names(assignment: Assignment) -> None:
    folder, entry = assignment.public.parent, assignment.entry
    for field in ("defines", "fixed", "methods"):
        if isinstance(given := getattr(assignment, field), str):
            message = f"`{field}` takes a tuple. Write ({given!r},), with the comma."
            raise Flaw(message, "public/assignment.py")
    for name, what in (
        (entry, "the model answer"),
        (f"public/starter/{entry}", "the file that students start from"),
        ("public/assignment.md", "the text that students are given"),
        *((f"public/starter/{name}", "named in `fixed`") for name in assignment.fixed),
    ):
        if not (folder / name).is_file():
            raise Flaw(f"this file is missing. It is {what}.", name)
    load_value(folder, "public.rules", "RULES", Rules)


def wording(assignment: Assignment, trial: Trial) -> None:
    """Try what the pages will call, so that a fault in it shows before anyone is marked."""
    position = assignment.rules.start(trial.case)
    node = trial.key[position]
    assignment.say_position(trial.case, position)
    assignment.say_worth(node.best)
    for move in node.moves[:1]:
        assignment.say_move(trial.case, move)
        if assignment.draw:
            assignment.draw(trial.case, (), move, node.best_moves)


def sizes(name: str, given: Sequence[int]) -> list[int]:
    found = list(given)
    if not all(type(n) is int and n > 0 for n in found) or any(a >= b for a, b in pairwise(found)):
        raise Flaw(f"`{name}` has {found!r:.80}. Sizes are whole numbers that rise from 1 or more.")
    if name == "growth_sizes" and 0 < len(found) < 4:
        raise Flaw("`growth_sizes` needs at least four sizes. Leave it out for the usual ones.")
    return found


def many(given: object) -> Iterable[Any]:
    if not isinstance(given, Iterable) or isinstance(given, str | tuple):
        raise Flaw(f"`cases` returned {given!r:.80}. Yield each case, or return a list of them.")
    return given


def some(trials: list[Trial], size: int) -> list[Trial]:
    if not trials:
        raise Flaw(f"`cases` gave no case of size {size}. Give one, or choose other sizes.")
    return trials


def as_case(given: object, rules: Rules) -> Case:
    """With its lists made tuples. A lone call stands for a run of one."""
    case = _frozen(given)
    if rules.calls and isinstance(case, tuple) and case and isinstance(case[0], str):
        return (case,)
    calls = case if isinstance(case, tuple) and case else [None]
    if rules.calls and not all(isinstance(c, tuple) and c and type(c[0]) is str for c in calls):
        raise Flaw(
            f"the case {given!r:.80} is not a call, such as ('name', 1, 2), or a list of calls."
        )
    return case


def _frozen(value: object) -> Case:
    if isinstance(value, list | tuple):
        return tuple([item if type(item) is int else _frozen(item) for item in value])
    if value is None or type(value) in (int, str, float, bool):
        return value
    raise Flaw(
        f"a case holds {value!r:.80}, a {type(value).__name__}. Build cases from numbers, "
        "strings, lists and tuples."
    )


def fewest_turns(rules: Rules, trial: Trial) -> int:
    """The student's moves if both sides always make the first legal one, or always the last."""
    lengths = []
    for end in (0, -1):
        position, plies = rules.start(trial.case), 0
        while moves := _moves(rules, trial.case, position):
            position, plies = rules.after(trial.case, position, moves[end]), plies + 1
            if plies > MOST_PLIES:
                raise Flaw(
                    f"the game on {trial.case!r:.80} is not over after {MOST_PLIES:,} moves. "
                    "Check `after`, and that `moves` is empty at the end.",
                    RULES_FILE,
                )
        lengths.append(plies)
    return max(1, (min(lengths) + trial.student_starts) // 2)


def _moves(rules: Rules, case: Case, position: Position) -> Sequence[Any]:
    moves: object = rules.moves(case, position)
    if not isinstance(moves, tuple | list | range):
        message = f"`moves` returned {moves!r:.60}. Return a list, empty once the game is over."
        raise Flaw(message, RULES_FILE)
    return moves


def keyed(rules: Rules, trial: Trial) -> bool:
    """Whether there is a game on this case. Raises whatever the rules or the solver do."""
    node, plies = trial.key[rules.start(trial.case)], 0
    while node.moves and plies <= MOST_PLIES:
        node, plies = trial.key[node.nexts[0]], plies + 1
    return 0 < plies <= MOST_PLIES


def solver(rules: Rules, trial: Trial) -> None:
    """A move's worth must be its gain, plus the least that the other player can leave."""
    fewest_turns(rules, trial)
    case = trial.case
    _node(trial, start := rules.start(case))
    waiting, seen = [start], {start}
    for _ in range(SOLVED):
        if not waiting:
            return
        node = _node(trial, position := waiting.pop())
        for move, worth, following in zip(node.moves, node.worths, node.nexts, strict=True):
            replies = _node(trial, following).nexts
            due = rules.gain(case, position, move) + min(
                (_node(trial, reply).best for reply in replies), default=0
            )
            if worth != due:
                raise Flaw(
                    f"the solver disagrees with the rules. In position {position!r:.60} of the "
                    f"case {case!r:.60} it says that the move {move!r} is worth {worth}. By the "
                    f"move's `gain` and the solver's own later worths, it is worth {due}. A worth "
                    "is the points that the mover is sure of, from that move to the end."
                )
            if following not in seen:
                seen.add(following)
                waiting.append(following)


def _node(trial: Trial, position: Position) -> Node:
    if not _plain(position):
        message = f"a position is {position!r:.80}. Use numbers, strings and tuples, not lists."
        raise Flaw(message, RULES_FILE)
    node = trial.key[position]
    for move, worth in zip(node.moves, node.worths, strict=True):
        if type(move) not in (int, str):
            raise Flaw(f"a move is {move!r:.80}. Use whole numbers or strings.", RULES_FILE)
        if not isinstance(worth, int):
            raise Flaw(f"the solver returned {worth!r:.80}. A worth is a whole number of points.")
    return node


def _plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_plain, value))
    return value is None or isinstance(value, int | str | float)
