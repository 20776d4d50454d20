"""For code that passed: what lies outside the assignment's own cases, as advice or as doubt."""

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.judge.failure import describe
from harness.judge.growth import LEAST_CAP, Climb
from harness.judge.paper import Paper, Trial
from harness.judge.referee import Game, Referee, Terms
from harness.judge.schedule import HEADROOM, Played
from harness.model.records import Findings

BARE_CACHE = re.compile(r"@(functools\.)?lru_cache(\(\))?[ \t]*\r?$", re.MULTILINE)
CACHE_ADVICE = (
    "A bare @lru_cache keeps only 128 results, so on large cases it forgets what it needs and "
    "becomes very slow. @functools.cache keeps them all."
)


def look_further(
    found: Findings, referee: Referee, paper: Paper, ladder: Climb, played: Played, source: str
) -> Findings:
    growth, doubt, unit = ladder.growth, ladder.doubt, referee.assignment.unit
    probe = played.games[0]
    costs = [cost.steps for cost in growth.costs if cost.finished and cost.size <= paper.size]
    cap = max(LEAST_CAP, 2 * (probe.reply.loading or 0), HEADROOM * max(costs, default=0))
    advice = [CACHE_ADVICE] if BARE_CACHE.search(source) else []

    def first_fault(trials: Sequence[Trial], terms: Terms) -> Game | None:
        return next((g for t in trials if (g := referee.play(t, terms)).verdict), None)

    def advise(where: str, game: Game) -> None:
        what = describe(referee, game, {}).message
        advice.append(f"It goes wrong {where}, which the assignment does not ask for. {what}")

    sized = zip(paper.ladder, ladder.games, strict=False)
    wrong = [(rung.size, game) for rung, game in sized if game.verdict]
    if wrong:
        advise(f"with {wrong[0][0]} {unit}", wrong[0][1])
    larger = any(size > paper.size for size, _ in wrong)
    if growth.kind == "polynomial" and played.terms and not wrong:
        terms = replace(played.terms, roomy=True, seconds=10 * played.terms.seconds)
        if game := first_fault(paper.large, terms):
            advise(f"with more than {paper.size} {unit}", game)
            larger = True
    if larger:
        growth = replace(growth, kind=None, degree=None, timed_degree=None)
        doubt = f"It goes wrong with more than {paper.size} {unit}, so its growth is in doubt."
    elif growth.kind is None:
        doubt = doubt or "Its growth could not be established as polynomial or as exponential."

    abilities = {}
    if not wrong:  # code tied to one size would fail these for that reason alone
        for where, trials in paper.variants.items():
            if (game := first_fault(trials, Terms(cap))) and not game.overran:
                advise(where, game)
        for name, trials in paper.abilities.items():
            abilities[name] = first_fault(trials, Terms(cap, most_moves=1)) is None
    return replace(
        found,
        growth=growth,
        doubts=(doubt,) if doubt else (),
        advice=tuple(advice),
        abilities=abilities,
    )
