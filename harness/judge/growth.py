"""Measures how the cost of setting up and making one move grows with the size of the case.

Step counts decide, since they repeat exactly. Each size is capped by what a polynomial could
cost after the one before, so exponential code is stopped within a fraction of a second.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.judge.paper import Paper, Rung
from harness.judge.referee import Game, Referee, Terms
from harness.model.records import Cost, Growth

FIRST_CAP = 3_000_000
LEAST_CAP = 300_000
MOST_CAP = 20_000_000
STEEP = 6  # a log-log slope that no sensible polynomial reaches
GENTLE = 4.5  # one that exponential code has left behind by the assignment's size
RISING = 3.7  # one that exponential code has reached before it meets a cap


@dataclass(frozen=True)
class Climb:
    growth: Growth
    games: Sequence[Game]
    # The cost leapt with no rise before it: an endless loop, rather than an exponential search.
    cliff: bool = False
    doubt: str | None = None


def climb(referee: Referee, paper: Paper) -> Climb:
    costs: list[Cost] = []
    games: list[Game] = []
    for index, rung in enumerate(paper.ladder):
        if len(costs) > 1 and predicted(costs, rung.size) > MOST_CAP / 2:
            break
        game = _first_move(referee, rung, 0, _cap(costs, games, rung.size))
        if game.overran and costs:
            # Some cases are cheap by luck, so the size before gets another look, as this one does.
            costs[-1] = _dearest(referee, paper.ladder[index - 1], costs[-1], games[-1].terms.cap)
            cap = _cap(costs, games, rung.size)
            for number in range(1, len(rung.trials)):
                if (game := _first_move(referee, rung, number, cap)).overran:
                    break
        games.append(game)
        if game.overran and costs:
            return _stopped(referee, paper, costs, games, rung.size)
        if game.fatal or game.reply.loading is None:
            return Climb(Growth(None, tuple(costs)), games, cliff=True)
        if not game.fault:
            costs.append(_cost(rung.size, game))
    return Climb(_growth(_kind(costs, paper.size), costs), games)


def with_whole_game(ladder: Climb, game: Game) -> Climb:
    """Adds whether later moves do the first one's work again."""
    steps = game.reply.steps
    if ladder.growth.kind != "polynomial" or len(steps) < 2 or game.fault:
        return ladder
    return replace(ladder, growth=replace(ladder.growth, repeats=sum(steps) > 2.5 * steps[0]))


def predicted(costs: Sequence[Cost], size: int) -> float:
    """The steps at `size`, if the last slope holds."""
    return float(costs[-1].steps * (size / costs[-1].size) ** max(0, _slope(*costs[-2:])))


def _first_move(referee: Referee, rung: Rung, number: int, cap: int) -> Game:
    return referee.play(rung.trials[number], Terms(cap, most_moves=1, roomy=True))


def _cost(size: int, game: Game) -> Cost:
    return Cost(size, max(1, sum(game.reply.steps)), game.reply.seconds)


def _cap(costs: Sequence[Cost], games: Sequence[Game], size: int) -> int:
    if not costs:
        return FIRST_CAP
    polynomial = max(cost.steps for cost in costs) * (size / costs[-1].size) ** STEEP
    loading = games[0].reply.loading or 0
    return int(min(MOST_CAP, max(LEAST_CAP, polynomial, 2 * loading)))


def _dearest(referee: Referee, rung: Rung, cost: Cost, cap: int) -> Cost:
    others = [_first_move(referee, rung, n, cap) for n in range(1, len(rung.trials))]
    measured = [_cost(rung.size, game) for game in others if not game.fault]
    return max([cost, *measured], key=lambda cost: cost.steps)


def _stopped(
    referee: Referee, paper: Paper, costs: list[Cost], games: list[Game], size: int
) -> Climb:
    """The code could not finish `size`. Decide whether that is exponential growth."""
    game, unit = games[-1], referee.assignment.unit
    if game.reply.end != "steps":
        if costs[-1].size > 1.5 * paper.size and _kind(costs, paper.size) == "polynomial":
            return Climb(_growth("polynomial", costs), games[:-1])
        steep = len(costs) > 1 and _timed_slope(*costs[-2:]) > STEEP
        return Climb(
            _growth("exponential" if steep else None, costs),
            games[:-1],
            cliff=not steep and costs[-1].seconds < 0.01,
            doubt=f"With {size} {unit} it ran out of time or memory, though it had executed few "
            "lines, so its growth could not be counted.",
        )
    shown = [*costs, Cost(size, game.terms.cap, 0.0, finished=False)]
    if _slope(*shown[-2:]) < STEEP - 0.1:  # stopped for its cost, not for its growth
        return Climb(_growth(_kind(costs, paper.size), costs), games[:-1])
    if _steepness(costs) < RISING:
        return Climb(Growth(None, tuple(shown)), games, cliff=True)
    top = _first_move(referee, paper.ladder[-1], 0, max(LEAST_CAP, game.terms.cap))
    if not top.fault:
        doubt = (
            f"Its cost explodes by {size} {unit}, yet it answers quickly with "
            f"{paper.ladder[-1].size}, so it seems to change method with the size."
        )
        return Climb(Growth(None, tuple(shown)), [*games[:-1], top], doubt=doubt)
    return Climb(Growth("exponential", tuple(shown)), games[:-1])


def _kind(costs: Sequence[Cost], size: int) -> str | None:
    if len(costs) < 4:
        return None
    # Each slope spans two rungs, which evens out cases that happen to be cheap.
    last, before = _slope(costs[-3], costs[-1]), _slope(costs[-4], costs[-2])
    if last > STEEP and last > before + 0.5:
        return "exponential"
    steady = last <= GENTLE or last <= min(STEEP, before + 0.3)
    return "polynomial" if steady and costs[-1].size >= 0.85 * size else None


def _growth(kind: str | None, costs: Sequence[Cost]) -> Growth:
    if kind != "polynomial":
        return Growth(kind, tuple(costs))
    low, high = costs[-3], costs[-1]
    # A large fixed cost, such as a table of a set size, would flatten the slope.
    fixed = costs[0].steps if 1.1 * costs[0].steps + 100 < low.steps < 10 * costs[0].steps else 0
    rise = max(1, high.steps - fixed) / (low.steps - fixed)
    degree = math.log(rise) / math.log(high.size / low.size)
    timed = _timed_slope(low, high)
    return Growth(kind, tuple(costs), round(max(0, degree), 1), round(max(0, timed), 1))


def _slope(low: Cost, high: Cost) -> float:
    return math.log(high.steps / low.steps) / math.log(high.size / low.size)


def _timed_slope(low: Cost, high: Cost) -> float:
    rise = max(high.seconds, 1e-6) / max(low.seconds, 1e-6)
    return math.log(rise) / math.log(high.size / low.size)


def _steepness(costs: Sequence[Cost]) -> float:
    """The last slope, or that of the cost's increase where a fixed cost hides it."""
    if len(costs) < 2:
        return 0
    slopes = [_slope(*costs[-2:])]
    if len(costs) > 2:
        a, b, c = costs[-3:]
        slopes.append(_slope(a, c))
        if min(b.steps - a.steps, c.steps - b.steps) > 100:
            rise = (c.steps - b.steps) / (c.size - b.size) / (b.steps - a.steps) * (b.size - a.size)
            slopes.append(1 + math.log(rise) / math.log((b.size + c.size) / (a.size + b.size)))
    return max(slopes)
