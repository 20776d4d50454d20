"""Finds a student's failing game in the last marked class, and plays its moves again."""

import argparse

from harness import (
    FailedGame,
    Failure,
    NoMove,
    UserError,
    about_the_code,
    decode,
    find_record,
    open_gradebook,
)

from .game import LEFT, RIGHT, Game
from .players import Player, optimal
from .scenes import Fault


def find_fault(args: argparse.Namespace) -> Fault:
    record = find_record(open_gradebook(args).records, args.replay)
    failure = record.headline.failure
    if failure is None or failure.case is None:
        verdict = record.headline.verdict
        raise UserError(f"--replay: {record.id!r} has no failing game. The verdict is {verdict}.")
    return _fault(failure)


def _fault(failure: Failure) -> Fault:
    """The student sits on the right."""
    failed = FailedGame(**failure.details)
    game = Game(tuple(decode(failure.case)), RIGHT if failed.student_starts else LEFT)
    for move in failed.moves:
        if move not in game.legal:
            break
        game = game.after(int(move))
    played = None
    if failed.worth is not None:
        game, played = game.rewound(-1), game.moves[-1]
    best = tuple(int(move) for move in failed.best)
    return Fault(game, played, best, about_the_code(failure.message))


def recorded_players(fault: Fault) -> dict[str, Player]:
    """The student goes unnamed, since the class is watching. None of their code runs."""

    def choose(game: Game) -> int:
        number = len(game.moves)
        if number < len(fault.before.moves):
            return fault.before.moves[number]
        if number > len(fault.before.moves):
            return optimal(game)
        if fault.played is None:
            raise NoMove(fault.message)
        return fault.played

    return {"opponent": Player("Opponent", choose), "student": Player("Student", choose)}
