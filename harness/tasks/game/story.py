"""Puts a game that went wrong into words, and retells it move by move."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from harness.model.faults import Fault
from harness.model.records import Failure
from harness.model.story import Aside, Fact, Step, Story
from harness.model.task import Session
from harness.model.values import decode, encode, leaves, show
from harness.model.words import brief, counted
from harness.tasks.game.details import BestResponse, FailedGame, Shown
from harness.tasks.game.key import GameCase
from harness.tasks.game.options import GameOptions
from harness.tasks.game.paste import from_seat
from harness.tasks.game.referee import GameRun, walk
from harness.tasks.game.rules import Move, Position, frozen
from harness.tasks.game.withholding import shown, turns_to_fault

MOST_STEPS = 100  # of a longer game, only the last are told
MOST_PICTURES = 40  # in one line of play; they are the last, and so include the fault
LONGEST_ENDING = 16  # moves; a longer run of best play would teach the method by example
MOST_LISTED = 4  # moves, in one fact
VERBS = {"a win": "wins", "a draw": "draws", "a loss": "loses"}
WITHHELD = "not shown here, because it could answer another part of the assignment"


def failure(task: GameOptions, session: Session, game: GameRun) -> Failure:
    case = game.case
    found = FailedGame(
        _encoded(game.moves), case.student_starts, forced=len(case.forced), shown=shown(task, game)
    )
    message, found = (
        _stopped(task, session, game, found) if game.cut_short else _poor_move(task, game, found)
    )
    paste = ""
    if found.shown == Shown.ALL:
        write = task.paste or partial(from_seat, task.rules, task.entry)
        paste = write(case.data, _before_fault(found), case.student_starts)
    return Failure(message, encode(case.data), vars(found), paste)


def _stopped(
    task: GameOptions, session: Session, game: GameRun, found: FailedGame
) -> tuple[str, FailedGame]:
    turns = list(walk(task.rules, game))
    due = turns[-1][1] if turns and turns[-1][2] is None else None
    found = replace(found, best=_encoded(due.best_moves if due else ()))
    if game.fault is not Fault.ILLEGAL_MOVE or due is None:
        return session.say(game), found
    *others, final = map(show, due.moves[:8])
    final = final if len(due.moves) <= 8 else f"one of {len(due.moves) - 7:,} others"
    legal = f"{', '.join(others)} or {final}" if others else final
    move = decode(game.reply.answers[game.turns - 1])
    returned = brief(show(move), 80)
    message = f"Your code returned {returned}, but only {legal} is legal."
    if len(types := {*map(_type_of, due.moves)}) == 1 and _type_of(move) not in types:
        message += f" Its type is {brief(_type_of(move), 60)}, and a move's is {types.pop()}."
    return message, replace(found, returned=returned)


def _type_of(move: object) -> str:
    """Such as "int" or "tuple of int"."""
    inside = sorted({*map(_type_of, move)}) if isinstance(move, list | tuple) else ()
    return " of ".join(filter(None, [type(move).__name__, " and ".join(inside)]))


def _poor_move(task: GameOptions, game: GameRun, found: FailedGame) -> tuple[str, FailedGame]:
    at, node, place = turns_to_fault(task, game)[-1]
    assert place is not None
    choices = place, node.worths.index(node.best)
    played, better = (task.move_text(game.case.data, at, node.moves[n]) for n in choices)
    message = (
        f"Your code chose {played}, which {_result(task, node.worths[place])} from there on. "
        f"Choosing {better} {_result(task, node.best)}."
    )
    endings = [_ending(task, game.case, node.nexts[n]) for n in choices]
    if found.shown == Shown.NOTHING:
        message = "Your code chose a poor move."
    return message, replace(
        found,
        moves=found.moves[: game.slips[0] + 1],
        best=_encoded(node.best_moves),
        worth=node.worths[place],
        best_worth=node.best,
        endings=() if None in endings else tuple(_encoded(moves or ()) for moves in endings),
    )


def _ending(task: GameOptions, case: GameCase, position: Position) -> list[Move] | None:
    """The rest of the game, in which the opponent moves first and holds best play to its least."""
    moves: list[Move] = []
    with suppress(KeyError):  # the kit's key for a large case has only the games that it plays
        while (node := case.key[position]).moves:
            students_turn = len(moves) % 2
            if len(moves) == LONGEST_ENDING or (
                students_turn and task.withholds(case.data, position, node.best)
            ):
                return None
            if students_turn:
                place = node.worths.index(node.best)
            else:
                left = [
                    task.rules.points(case.data, position, move)[1] + case.key[following].best
                    for move, following in zip(node.moves, node.nexts, strict=True)
                ]
                place = left.index(min(left))
            moves.append(node.moves[place])
            position = node.nexts[place]
        return moves
    return None


def _before_fault(game: FailedGame) -> list[Move]:
    """The moves that lead to the position at which the code went wrong."""
    moves: list[Move] = decode([*game.moves])
    return moves if game.worth is None else moves[:-1]


def tell(task: GameOptions, failure: Failure) -> Story:
    case, game = frozen(decode(failure.case)), FailedGame(**failure.details)
    if game.shown == Shown.NOTHING:
        return Story((Fact("The position", WITHHELD),))
    before, best = _before_fault(game), decode([*game.best])
    move = None if game.worth is None else decode(game.moves[-1])
    facts = _facts(task, game, case, _positions(task, case, before)[-1], move)
    if game.shown == Shown.POSITION:
        return Story(facts)
    picture = _picture(task, case, before, move, best, game.returned)
    own, better = [decode([*moves]) for moves in game.endings] or [[], []]
    steps = _steps(task, case, [*before, move, *own], game.student_starts, game.forced)
    at = len(steps) - len(own) - 1
    steps[at] = replace(steps[at], wrong=True, picture=picture)
    if move is None:
        what = f"returned {game.returned}, which is not legal" if game.returned else "no move"
        steps[at] = replace(steps[at], what=what)
    others: list[Step] = []
    if game.endings and game.worth is not None and game.best_worth is not None:
        steps[at:] = _played_on(task, steps[at:], game.worth)
        line = _steps(task, case, [*before, best[0], *better], game.student_starts, 0)
        others = _played_on(task, line[-len(better) - 1 :], game.best_worth)
        others[0] = replace(others[0], who="The better move")
        others = _illustrated(task, case, [*before, best[0], *better], others)
    steps = _illustrated(task, case, [*before, move, *own], steps)
    return Story(
        facts,
        picture,
        tuple(steps) if len(steps) > 1 else (),
        "The game, and how it ends from there" if own else "The game",
        tuple(others),
        "How it ends after the better move",
    )


def _facts(
    task: GameOptions, game: FailedGame, case: Any, position: Position, move: Move | None
) -> tuple[Fact, ...]:
    def listed(moves: Sequence[Move]) -> str:
        return " or ".join(task.move_text(case, position, each) for each in moves[:MOST_LISTED])

    number, best = len(game.moves) + (move is None), listed(decode([*game.best]))
    facts = [Fact(f"At move {number}, your code faces", task.position_text(case, position))]
    if game.worth is not None and game.best_worth is not None:
        return (
            *facts,
            Fact("It played", f"{listed([move])}, which {_result(task, game.worth)}", "bad"),
            Fact("Better", f"{best}, which {_result(task, game.best_worth)}", "good"),
        )
    if game.returned:
        facts.append(Fact("It returned", game.returned, "bad", True))
        if len(game.best) < len(legal := task.rules.moves(case, position)) <= MOST_LISTED:
            facts.append(Fact("Legal here", listed(list(legal))))
    return (*facts, Fact("Best here", best, "good")) if best else tuple(facts)


def _picture(
    task: GameOptions,
    case: Any,
    before: Sequence[Move],
    move: Move | None,
    best: Sequence[Move],
    returned: str,
) -> str:
    """The author's SVG goes in unescaped, and its code expects a move.

    So it is given what the student returned only if that is whole numbers, in a move's shape.
    """
    try:
        illegal = ast.literal_eval(returned)
    except (ValueError, SyntaxError):
        illegal = None
    is_shaped = any(_shape(illegal) == _shape(each) for each in best)
    if task.draw_illegal and is_shaped and all(type(leaf) is int for leaf in leaves(illegal)):
        return task.draw_illegal(case, before, illegal, best)
    return task.draw(case, before, move, best) if task.draw else ""


def _shape(move: object) -> object:
    return tuple(map(_shape, move)) if isinstance(move, tuple) else type(move)


def _played_on(task: GameOptions, steps: Sequence[Step], worth: int) -> list[Step]:
    """The move in question and those after it, which the student's code did not make."""
    first, *rest = steps
    told = [first]
    for made, step in enumerate(rest):
        told.append(replace(step, who="Your best reply" if made % 2 else "The opponent's reply"))
    said = task.worth_text(worth)
    result = (
        f"It is {said} for you" if said in VERBS else f"From move {first.number} on, you got {said}"
    )
    return [*told[:-1], replace(told[-1], note=f"The game is over. {result}.")]


def _illustrated(
    task: GameOptions, case: Any, played: Sequence[Move | None], steps: Sequence[Step]
) -> list[Step]:
    told = list(steps)
    for at in range(max(0, len(told) - MOST_PICTURES), len(told)):
        made = told[at].number - 1
        if task.draw and not told[at].picture:
            told[at] = replace(told[at], picture=task.draw(case, played[:made], played[made], ()))
    return told


def tell_adversary(task: GameOptions, found: BestResponse) -> Aside:
    text = (
        f"An opponent that studies your code's own moves searched {counted(found.games, 'game')} "
        "for its weak spot."
    )
    return Aside("Against the adversary", text, _adversarys_game(task, found))


def _adversarys_game(task: GameOptions, found: BestResponse) -> Story:
    got, due = task.worth_text(found.total), task.worth_text(found.guaranteed)
    if found.total >= found.guaranteed:
        return Story((Fact("The least that it held your code to", got, "good"),))
    case, moves = frozen(decode(found.case)), decode([*found.moves])
    steps = [
        replace(step, wrong=True, note="not a best move")
        if step.number - 1 in found.slips
        else step
        for step in _steps(task, case, moves, found.student_starts, 0)
    ]
    facts = (Fact("It held your code to", got, "bad"), Fact("Best play guarantees", due, "good"))
    return Story(facts, steps=tuple(steps), steps_title="The moves of that game")


def _positions(task: GameOptions, case: Any, moves: Sequence[Move]) -> list[Position]:
    rules = task.rules
    return [*accumulate(moves, lambda at, m: rules.after(case, at, m), initial=rules.start(case))]


def _steps(
    task: GameOptions, case: Any, played: Sequence[Move | None], student_starts: bool, forced: int
) -> list[Step]:
    rules, steps, scores = task.rules, [], {True: 0, False: 0}
    for made, position in enumerate(_positions(task, case, played[:-1]) if played else ()):
        move, yours = played[made], (made % 2 == 0) == student_starts
        who = (
            "The opponent" if not yours else "Played for you" if made // 2 < forced else "Your code"
        )
        note = f"Before this move: you {scores[True]}, the opponent {scores[False]}"
        if len(played) - made <= MOST_STEPS:
            what = "" if move is None else task.move_text(case, position, move)
            where = task.position_text(case, position)
            steps.append(Step(made + 1, where, who, what, note if any(scores.values()) else ""))
        if move is not None and rules.gain:
            scores[yours] += rules.gain(case, position, move)
    return steps


def _result(task: GameOptions, worth: int) -> str:
    said = task.worth_text(worth)
    return VERBS.get(said, f"guarantees {said}")


def _encoded(moves: Sequence[Move]) -> tuple[Any, ...]:
    return tuple(map(encode, moves))
