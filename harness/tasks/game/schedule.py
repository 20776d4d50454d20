"""Decides how many of a suite's games a submission plays, by counted steps and not the clock."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness.model.faults import Fault
from harness.model.runs import (
    ALL,
    FIRST_CAP,
    HEADROOM,
    LEAST_CAP,
    MOST_CAP,
    SECONDS_PER_STEP,
    Case,
    GrowthMeasurement,
    RunOptions,
    Suite,
)
from harness.tasks.budget import COUNTED_BUDGET
from harness.tasks.game.key import extent
from harness.tasks.game.referee import GameRun, Referee

# In a game, budgets count the lines run (COUNTED_BUDGET too), since a step can run few or many.
GAMES_BUDGET = 120_000_000  # for the suite's games: about five seconds
SMALL_BUDGET = 30_000_000  # for games that are smaller than the suite's, or part-played
# Times Limits.seconds, for work that takes no steps. A smaller budget gets fewer, but at least one.
UNCOUNTED_ALLOWANCES = 6
MOST_LINES_A_STEP = 10  # in ordinary code
TRACED_STEPS = 3000  # enough to show how many lines a step runs
SAMPLE = 64  # games; code that goes wrong in half of them need play no more
FRESH_FIRST = 12  # games on a fresh import, before a memoised search may keep its cache
# Passing the cap is slowness, not an endless loop, if a later position came within this factor.
EARLIER_POSITION_COSTS = 1000
OTHER_GAME_COSTS = 200  # likewise, if another game of the same size did


@dataclass(frozen=True)
class Played:
    games: Sequence[GameRun]
    complete: bool  # cost cut no game short, and left none out
    options: RunOptions | None = None  # on which further games are safe, if the code is fast enough
    small: Sequence[GameRun] = ()  # if they had to be played first


def sample_size(suite: Suite) -> int:
    """How many games stand for all. Where they are of one size, the first few will do."""
    alike = len({extent(case.data) for case in suite.cases[:: len(suite.cases) // 16 + 1]}) == 1
    return SAMPLE if alike else len(suite.cases)


def play_suite(referee: Referee, suite: Suite, measured: GrowthMeasurement) -> Played:
    probe, seconds = _probe(referee, suite.cases[0], _first_cap(suite, measured))
    if probe.fault is Fault.STEPS and probe.reply.loaded and not suite.ladder:
        return _too_slow_or_endless(referee, suite, probe)
    sure = measured.growth.kind == "polynomial" or measured.cliff or not suite.ladder
    if probe.fatal and (sure or not probe.overran):
        return Played([probe], complete=False)
    if measured.growth.kind == "exponential" or probe.overran:
        return _play_up_to_cap(referee, suite.cases, probe)
    if not suite.ladder and probe.steps * len(suite.cases) > _in_steps(
        COUNTED_BUDGET, referee, probe
    ):
        return _with_full_caches(referee, suite, probe, seconds)
    # Built-in operations use up the budget too, in the proportion that the ladder showed.
    near = min(measured.growth.costs, key=lambda cost: abs(cost.size - suite.size), default=None)
    budget = GAMES_BUDGET * near.steps // near.effort if near else GAMES_BUDGET
    return _play_within_budget(referee, suite.cases, probe, seconds, budget, sample_size(suite))


def _with_full_caches(referee: Referee, suite: Suite, probe: GameRun, seconds: float) -> Played:
    """A memoised search of a game of one size is costly only once, if its modules are kept.

    The first few games are still played as the real game would be, each on a fresh import.
    """
    first = _play_within_budget(
        referee, suite.cases[:FRESH_FIRST], probe, seconds, SMALL_BUDGET, SAMPLE
    )
    if first.complete and not any(game.fault for game in first.games):
        referee.play(probe.case, RunOptions(probe.options.cap, reuse_modules=True))
        warm = referee.play(probe.case, RunOptions(probe.options.cap, reuse_modules=True))
        rest = _play_within_budget(
            referee, suite.cases[FRESH_FIRST - 1 :], warm, seconds, GAMES_BUDGET, SAMPLE
        )
        return replace(rest, games=[*first.games, *rest.games[1:]])
    return _play_within_budget(referee, suite.cases, probe, seconds, SMALL_BUDGET, SAMPLE)


def play_small(referee: Referee, suite: Suite, hangs: bool = False) -> Iterator[GameRun]:
    """Games on ever larger cases, for as long as the code's cost allows.

    For code that `hangs`, a game that does not end is what is being looked for.
    """
    spent, cap = 0, FIRST_CAP
    # For work that takes no steps.
    deadline = referee.session.spent() + SMALL_BUDGET * SECONDS_PER_STEP / 3
    for size in suite.small_sizes:
        cases = suite.small(size)
        probe = referee.play(cases[0], RunOptions(cap))
        if probe.overran and size != suite.small_sizes[0] and not hangs:
            return
        left = _in_steps(SMALL_BUDGET, referee, probe) - spent
        games = _play_counted(referee, cases, probe, left // 3)
        yield from games
        spent += sum(game.steps for game in games)
        if len(games) < min(8, len(cases)) or referee.session.spent() > deadline:
            return
        cap = _cap_after(probe) if suite.ladder else max(FIRST_CAP, _cap_after(probe))


def _play_counted(
    referee: Referee, cases: Sequence[Case], probe: GameRun, budget: int
) -> list[GameRun]:
    """As many games as fit the budget. A pruned search costs far more in some than in others."""
    games = [probe]
    options = RunOptions(max(MOST_CAP // 4, _cap_after(probe)), terse=probe.steps < TRACED_STEPS)
    while len(games) < len(cases) and not games[-1].fatal:
        steps = [game.steps for game in games]
        affordable = (budget - sum(steps)) * len(games) // max(1, sum(steps))
        if affordable < 1 and len(games) > 1:
            break
        count = max(1, min(affordable, 3 * len(games)))
        games += referee.play_all(cases[len(games) : len(games) + count], options)
        if games[-1].overran and max(steps) * OTHER_GAME_COSTS > options.cap:
            return [*games[:-1], _as_far_as_it_got(games[-1])]
    return games


def _too_slow_or_endless(referee: Referee, suite: Suite, probe: GameRun) -> Played:
    """In a game of one size, a plain search costs less and less as the game goes on."""
    small = list(play_small(referee, suite))
    costliest = max(
        (steps for game in small if not game.fault for steps in game.reply.steps), default=0
    )
    if costliest * EARLIER_POSITION_COSTS > probe.options.cap:
        probe = _as_far_as_it_got(probe)
    return Played([probe], complete=False, small=small)


def _first_cap(suite: Suite, measured: GrowthMeasurement) -> int:
    costs = [cost for cost in measured.growth.costs if cost.finished]
    if not suite.ladder:
        return suite.cap
    if measured.cliff or len(costs) < 2:
        return max(FIRST_CAP, suite.cap if suite.cap > MOST_CAP else 0)
    low, high = costs[-2:]
    if measured.growth.kind == "polynomial":
        near = next((cost for cost in costs if cost.size >= suite.size), high)
        return min(suite.cap, max(FIRST_CAP, 10 * HEADROOM * near.steps))
    # Code that cannot possibly finish need only show whether it takes a shortcut on large cases.
    rate = math.log(high.steps / low.steps) / (high.size - low.size)
    cap = suite.cap // 10 if measured.growth.kind == "exponential" else suite.cap
    hopeless = rate * (suite.size - high.size) > math.log(cap / high.steps)
    return max(2 * LEAST_CAP, 2 * high.steps) if hopeless else cap


def _probe(referee: Referee, case: Case, cap: int) -> tuple[GameRun, float]:
    before = referee.session.spent()
    return referee.play(case, RunOptions(cap)), referee.session.spent() - before


def _in_steps(budget: int, referee: Referee, probe: GameRun) -> int:
    """The steps in which this code runs so many lines, if it costs enough for that to matter."""
    if probe.steps < TRACED_STEPS:
        return budget
    options = replace(probe.options, cap=TRACED_STEPS + probe.reply.loading, traced=True)
    traced = referee.play(probe.case, options)
    return budget * traced.steps // max(1, traced.steps, sum(traced.reply.lines.values()))


def _cap_after(probe: GameRun) -> int:
    costliest = max([probe.reply.loading, *probe.reply.steps])
    return max(LEAST_CAP, min(2 * MOST_CAP, HEADROOM * costliest))


def _play_within_budget(
    referee: Referee,
    cases: Sequence[Case],
    probe: GameRun,
    seconds: float,
    budget: int,
    sample: int,
) -> Played:
    """Plays, uncounted, as many games as fit the budget if each costs what the probe did.

    Code that has gone wrong in half of the first `sample` games has nothing more to show.
    """
    is_cheap = MOST_LINES_A_STEP * probe.steps * len(cases) < budget
    steps = budget if is_cheap else _in_steps(budget, referee, probe)
    count = min(len(cases), max(2, steps // max(1, probe.steps)))
    cap = max(probe.options.cap, _cap_after(probe))
    options = RunOptions(
        cap, counted=False, seconds=5 * seconds, reuse_modules=probe.options.reuse_modules
    )
    session, games = referee.session, [probe]
    expected = count * probe.steps * SECONDS_PER_STEP
    allowances = max(1, UNCOUNTED_ALLOWANCES * budget / GAMES_BUDGET)
    deadline = session.spent() + expected + allowances * session.seconds
    # The clock is read only as the number of games doubles, so that noise seldom changes it.
    while len(games) < count and not games[-1].fatal:
        if len(games) >= sample and sum(bool(game.fault) for game in games) >= sample / 2:
            return Played(games, complete=True, options=options)
        if session.spent() > deadline:
            return Played(games, complete=False)
        games += referee.play_all(cases[len(games) : min(count, max(4, 2 * len(games)))], options)
    complete = len(games) == len(cases)
    return Played(games, complete, options if complete else None)


def _play_up_to_cap(referee: Referee, cases: Sequence[Case], probe: GameRun) -> Played:
    """For code that may not finish: whatever moves it makes within the cap are still judged."""
    games: list[GameRun] = []
    game, options, spent, stuck = probe, probe.options, 0, 0
    budget = _in_steps(COUNTED_BUDGET, referee, probe)
    while True:
        spent += max(game.steps, options.cap if game.overran else 0)
        if game.overran:
            stuck += not game.turns
            options = replace(options, most_answers=game.turns or options.most_answers)
            game = _as_far_as_it_got(game)
        games.append(game)
        ended = game.cut_short and game.fatal
        if ended or stuck == 2 or spent > budget or len(games) == len(cases):
            whole = sum(game.options.most_answers == ALL for game in games)
            return Played(games, complete=whole == len(cases))
        game = referee.play(cases[len(games)], options)


def _as_far_as_it_got(game: GameRun) -> GameRun:
    fault = Fault.POOR_MOVE if game.slips else None
    return replace(game, fault=fault, options=replace(game.options, most_answers=game.turns))
