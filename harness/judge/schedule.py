"""Decides how many of the paper's games a submission plays, by counted steps and not the clock."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.judge.growth import FIRST_CAP, LEAST_CAP, MOST_CAP, Climb
from harness.judge.paper import Paper, Trial
from harness.judge.referee import ALL_MOVES, SECONDS_PER_STEP, Game, Referee, Terms

BUDGET = 120_000_000  # steps for the paper's games: about five seconds
COUNTED_BUDGET = 20_000_000  # for games that must be counted as they go, which is slower
SMALL_BUDGET = 30_000_000
HEADROOM = 30  # a move this many times dearer than the dearest seen is taken never to end
# Of Limits.seconds, for work that executes no lines. A smaller budget gets its share, or one.
UNCOUNTED_ALLOWANCES = 6


@dataclass(frozen=True)
class Played:
    games: Sequence[Game]
    complete: bool  # cost cut no game short, and left none out
    terms: Terms | None = None  # on which further games are safe, if the code is fast enough
    by_clock: bool = False  # cut short by processor time, since steps did not show the cost


def play_paper(referee: Referee, paper: Paper, climb: Climb) -> Played:
    kind = climb.growth.kind
    cap = _first_cap(paper, climb)
    probe, seconds = _probe(referee, paper.games[0], cap)
    if probe.fatal and (kind == "polynomial" or climb.cliff or not probe.overran):
        return Played([probe], complete=False)
    if kind == "exponential" or probe.overran:
        return _sparingly(referee, paper.games, probe)
    return _within(referee, paper.games, probe, seconds, BUDGET, paper.sample)


def play_small(referee: Referee, paper: Paper, hangs: bool = False) -> Iterator[Game]:
    """Games on ever larger cases, for as long as the code's cost allows.

    For code that `hangs`, a game that does not end is what is being looked for.
    """
    budget, cap = SMALL_BUDGET, FIRST_CAP
    for size in paper.small_sizes:
        trials = paper.small(size)
        probe, seconds = _probe(referee, trials[0], cap)
        if probe.overran and size != paper.small_sizes[0] and not hangs:
            return
        played = _within(referee, trials, probe, seconds, budget // 3, len(trials))
        yield from played.games
        budget -= probe.steps * len(played.games)
        if len(played.games) < min(8, len(trials)) or played.by_clock:
            return
        cap = _cap_after(probe)


def _first_cap(paper: Paper, climb: Climb) -> int:
    costs = [cost for cost in climb.growth.costs if cost.finished]
    if climb.cliff or len(costs) < 2:
        return FIRST_CAP
    low, high = costs[-2:]
    if climb.growth.kind == "polynomial":
        near = next((cost for cost in costs if cost.size >= paper.size), high)
        return min(MOST_CAP, max(FIRST_CAP, 10 * HEADROOM * near.steps))
    # Code that cannot possibly finish need only show whether it takes a shortcut on large cases.
    rate = math.log(high.steps / low.steps) / (high.size - low.size)
    hopeless = rate * (paper.size - high.size) > math.log(10 * MOST_CAP / high.steps)
    return max(2 * LEAST_CAP, 2 * high.steps) if hopeless else MOST_CAP


def _probe(referee: Referee, trial: Trial, cap: int) -> tuple[Game, float]:
    before = referee.session.spent()
    return referee.play(trial, Terms(cap)), referee.session.spent() - before


def _cap_after(probe: Game) -> int:
    dearest = max([probe.reply.loading or 0, *probe.reply.steps])
    return max(LEAST_CAP, min(2 * MOST_CAP, HEADROOM * dearest))


def _within(
    referee: Referee, trials: Sequence[Trial], probe: Game, seconds: float, budget: int, sample: int
) -> Played:
    """As many games as the budget buys at the probe's price, run at full speed.

    Code that has gone wrong in half of the first `sample` games has nothing more to show.
    """
    count = min(len(trials), max(2, budget // max(1, probe.steps)))
    terms = Terms(max(probe.terms.cap, _cap_after(probe)), counted=False, seconds=5 * seconds)
    session, games = referee.session, [probe]
    expected = count * probe.steps * SECONDS_PER_STEP
    allowances = max(1, UNCOUNTED_ALLOWANCES * budget / BUDGET)
    deadline = session.spent() + expected + allowances * session.setting.seconds
    # The clock is read only as the number of games doubles, so that noise seldom changes it.
    while len(games) < count and not games[-1].fatal:
        if len(games) >= sample and sum(bool(game.verdict) for game in games) >= sample / 2:
            return Played(games, complete=True, terms=terms)
        if session.spent() > deadline:
            return Played(games, complete=False, by_clock=True)
        games += referee.play_all(trials[len(games) : min(count, max(4, 2 * len(games)))], terms)
    complete = len(games) == len(trials)
    return Played(games, complete, terms if complete else None)


def _sparingly(referee: Referee, trials: Sequence[Trial], probe: Game) -> Played:
    """For code that may not finish: whatever moves it makes within the cap are still judged."""
    games: list[Game] = []
    game, terms, spent, stuck = probe, probe.terms, 0, 0
    while True:
        spent += game.steps
        if game.overran:
            spent, stuck = spent + terms.cap, stuck + (not game.turns)
            terms = replace(terms, most_moves=game.turns or terms.most_moves)
            game = replace(game, fault=None, terms=replace(terms, most_moves=game.turns))
        games.append(game)
        ended = game.fault and game.fatal
        if ended or stuck == 2 or spent > COUNTED_BUDGET or len(games) == len(trials):
            whole = sum(game.terms.most_moves == ALL_MOVES for game in games)
            return Played(games, complete=whole == len(trials))
        game = referee.play(trials[len(games)], terms)
