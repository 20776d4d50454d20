"""Chooses the one game that a student is shown: the gravest fault that replays, made small."""

from collections.abc import Callable, Sequence

from harness.judge.growth import Climb
from harness.judge.paper import Paper, extent
from harness.judge.referee import Game, Referee
from harness.judge.schedule import play_small

SEVERITY = ("memory", "timeout", "crash", "illegal-move", "suboptimal")
REPLAYS = 4
Simplify = Callable[[Referee, Game], Game]


def gravest_first(games: Sequence[Game]) -> list[Game]:
    """The games that went wrong."""
    return sorted(
        (game for game in games if game.verdict),
        key=lambda game: (SEVERITY.index(str(game.verdict)), extent(game.trial.case)),
    )


def confirm(referee: Referee, faulty: Sequence[Game], ladder: Climb) -> Game | None:
    """The first fault that shows again in a new process."""
    first = ladder.games[0]
    if first.fatal and first.reply.end == faulty[0].reply.end:
        return first  # seen twice already, or on import; and each further look costs seconds
    by_kind = [[g for g in faulty if g.verdict == kind][:REPLAYS] for kind in SEVERITY]
    for game in (game for games in by_kind for game in games):
        if (again := referee.replay(game)).verdict == game.verdict:
            return again
    return None


def smallest(
    referee: Referee,
    paper: Paper,
    simplify: Simplify | None,
    game: Game,
    ladder: Climb,
    search: bool,
) -> Game:
    """A simpler game with the same fault, if one is found and replays."""
    if game.reply.end in ("clock", "idle") or game is ladder.games[0]:
        return game
    best = game
    if search:
        hangs = game.overran and ladder.growth.kind == "polynomial"
        found = next((g for g in play_small(referee, paper, hangs) if g.like(game)), None)
        simpler = found and extent(found.trial.case) <= extent(game.trial.case)
        if found and simpler and (again := referee.replay(found)).like(game):
            best = again
    if simplify and not game.fatal:
        again = referee.replay(simplify(referee, best))
        best = again if again.like(game) else best
    return best
