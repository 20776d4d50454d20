"""Puts a game that went wrong into words."""

import re
from collections.abc import Mapping, Sequence

from harness.judge.referee import Game, Referee
from harness.model.records import Failure
from harness.sandbox.setting import Setting

Origins = Mapping[str, Sequence[str]]


def verdict_of(game: Game, calls: bool) -> str:
    if game.fault == "crash" and game.terms.counted and game.reply.loading is None:
        return "load-error"
    return "wrong-answer" if calls and game.verdict == "illegal-move" else str(game.verdict)


def describe(referee: Referee, game: Game, origins: Origins) -> Failure:
    trial, reply, say = game.trial, game.reply, referee.assignment
    trace = _locate(reply.traceback, origins)
    if reply.loading is None and game.terms.counted:
        message = f"While it was being imported, y{_ending(game, referee.session.setting)[1:]}"
        return Failure(None, (), False, message, trace)
    turns = list(referee.walk(game))
    if not game.fault:
        _, node, move = next(turn for turn in turns if turn[2] not in turn[1].best_moves)
        assert move is not None
        worth = node.worths[node.moves.index(move)]
        played, better = (say.say_move(trial.case, m) for m in (move, node.best_moves[0]))
        message = (
            f"Your code chose {played}, which guarantees {say.say_worth(worth)} from there on. "
            f"Choosing {better} guarantees {say.say_worth(node.best)}."
        )
        moves = tuple(game.moves[: game.slips[0] + 1])
        return Failure(
            trial.case, moves, trial.student_starts, message, "", node.best_moves, worth, node.best
        )
    moves, due = tuple(game.moves), turns[-1][1] if turns and turns[-1][2] is None else None
    best = due.best_moves if due else ()
    if game.fault != "illegal-move" or reply.end == "foul" or due is None:
        message = _ending(game, referee.session.setting)
        if referee.rules.calls and due:
            message = f"In {_brief(moves[-1])}, {message[0].lower()}{message[1:]}"
    elif referee.rules.calls:
        moves += (reply.moves[game.turns - 1],)
        message = f"{_brief(moves[-2])} returned {_brief(moves[-1])}, not {_brief(best[0])}."
    else:
        *others, final = map(repr, due.moves[:8])
        final = final if len(due.moves) <= 8 else f"one of {len(due.moves) - 7:,} others"
        legal = f"{', '.join(others)} or {final}" if others else final
        message = (
            f"Your code returned {reply.moves[game.turns - 1]!r:.80}, but only {legal} is legal."
        )
    return Failure(trial.case, moves, trial.student_starts, message, trace, best)


def _brief(move: object) -> str:
    text = str(move)
    return text if len(text) <= 120 else f"{text[:100]}…{text[-15:]}"


def _ending(game: Game, setting: Setting) -> str:
    reply = game.reply
    if reply.end == "error" and reply.message.startswith("EOFError"):
        return "Your code waited for input(), and nobody types while it is being marked."
    if reply.end == "error" and reply.message.startswith("SystemExit"):
        return "Your code called exit(), which ends the whole program."
    return {
        "foul": reply.message,
        "error": f"Your code raised {reply.message.rstrip('.')}.",
        "steps": f"Your code had not finished after {game.terms.cap:,} steps: an endless loop?",
        "clock": "Your code was still working when its time ran out: an endless loop?",
        "idle": f"Your code did nothing for {setting.seconds:g} seconds, waiting for something.",
        "asleep": f"Your code slept for more than {setting.seconds:g} seconds.",
        "memory": f"Your code needed more than {setting.memory_mb} MB of memory.",
        "died": f"Your code ended the whole program ({reply.message}).",
    }.get(reply.end, "Your code wrote to the marker's own channel, in place of returning a move.")


def _locate(traceback: str, origins: Origins) -> str:
    """Code that came from a notebook is placed by cell and line."""

    def place(match: re.Match[str]) -> str:
        lines, number = origins.get(match[1], ()), int(match[2])
        return f"Notebook, {lines[number - 1]}" if 0 < number <= len(lines) else match[0]

    return re.sub(r'File "([^"\n]+)", line (\d{1,9})', place, traceback)
