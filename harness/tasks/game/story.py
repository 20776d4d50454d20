"""Puts a game that went wrong into words, and retells it move by move."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from harness.model.faults import Fault
from harness.model.records import BestResponse, Failure
from harness.model.story import Fact, Step, Story
from harness.model.task import Session
from harness.model.values import decode, encode, show
from harness.model.words import brief
from harness.tasks.game.referee import GameRun, walk
from harness.tasks.game.rules import Move, frozen

if TYPE_CHECKING:
    from harness.tasks.game.task import Game

MOST_STEPS = 100  # of a longer game, only the last are told
MOST_PICTURES = 40
VERBS = {"a win": "wins", "a draw": "draws", "a loss": "loses"}


def failure(task: "Game", session: Session, game: GameRun) -> Failure:
    case, turns = game.case, list(walk(task.rules, game))
    found = Failure(encode(case.data), _encoded(game.moves), case.student_starts, "")
    found = replace(found, forced=len(case.forced))
    if not game.cut_short:
        at, node, place = next(t for t in turns if t[2] is None or t[1].worths[t[2]] != t[1].best)
        assert place is not None
        played, better = (
            task.move_text(case.data, at, move) for move in (node.moves[place], node.best_moves[0])
        )
        return replace(
            found,
            moves=found.moves[: game.slips[0] + 1],
            message=f"Your code chose {played}, which {_result(task, node.worths[place])} from "
            f"there on. Choosing {better} {_result(task, node.best)}.",
            best=_encoded(node.best_moves),
            worth=node.worths[place],
            best_worth=node.best,
        )
    due = turns[-1][1] if turns and turns[-1][2] is None else None
    found = replace(found, best=_encoded(due.best_moves if due else ()))
    if game.fault is not Fault.ILLEGAL_MOVE or due is None:
        return replace(found, message=session.say(game))
    *others, final = map(show, due.moves[:8])
    final = final if len(due.moves) <= 8 else f"one of {len(due.moves) - 7:,} others"
    legal = f"{', '.join(others)} or {final}" if others else final
    returned = brief(show(decode(game.reply.answers[game.turns - 1])), 80)
    message = f"Your code returned {returned}, but only {legal} is legal."
    return replace(found, message=message, returned=returned)


def tell(task: "Game", failure: Failure) -> Story:
    case, moves, best = (
        frozen(decode(failure.case)),
        decode([*failure.moves]),
        decode([*failure.best]),
    )
    is_poor = failure.worth is not None
    played = moves if is_poor else [*moves, None]
    steps = _steps(task, case, played, failure.student_starts, failure.forced)
    position = task.rules.start(case)
    for move in played[:-1]:
        position = task.rules.after(case, position, move)
    for at in range(max(0, len(steps) - MOST_PICTURES), len(steps)) if task.draw else ():
        assert task.draw is not None
        made = steps[at].number - 1
        picture = task.draw(case, moves[:made], played[made], best if at == len(steps) - 1 else ())
        steps[at] = replace(steps[at], picture=picture)
    last = steps[-1] = replace(steps[-1], wrong=True)
    facts = [Fact(f"At move {last.number}, your code faces", last.before)]
    better = " or ".join(task.move_text(case, position, move) for move in best[:4])
    if failure.worth is not None and failure.best_worth is not None:
        facts.append(Fact("It played", f"{last.what}, which {_result(task, failure.worth)}", "bad"))
        facts.append(Fact("Better", f"{better}, which {_result(task, failure.best_worth)}", "good"))
    else:
        facts += [Fact("It returned", failure.returned, "bad", True)] if failure.returned else []
        facts += [Fact("Best here", better, "good")] if better else []
    return Story(tuple(facts), last.picture, tuple(steps) if len(steps) > 1 else (), "The game")


def tell_adversary(task: "Game", found: BestResponse) -> Story:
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


def _steps(
    task: "Game", case: Any, played: Sequence[Move | None], student_starts: bool, forced: int
) -> list[Step]:
    rules, steps, scores = task.rules, [], {True: 0, False: 0}
    position = rules.start(case)
    for made, move in enumerate(played):
        yours = (made % 2 == 0) == student_starts
        who = (
            "The opponent" if not yours else "Played for you" if made // 2 < forced else "Your code"
        )
        note = f"So far: you {scores[True]}, the opponent {scores[False]}"
        what = "no legal move" if move is None else task.move_text(case, position, move)
        if len(played) - made <= MOST_STEPS:
            where = task.position_text(case, position)
            steps.append(Step(made + 1, where, who, what, note if any(scores.values()) else ""))
        if move is not None:
            scores[yours] += rules.gain(case, position, move) if rules.gain else 0
            position = rules.after(case, position, move)
    return steps


def _result(task: "Game", worth: int) -> str:
    said = task.worth_text(worth)
    return VERBS.get(said, f"guarantees {said}")


def _encoded(moves: Sequence[Move]) -> tuple[Any, ...]:
    return tuple(map(encode, moves))
