"""Examines one submission's code: from a running session to its findings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from harness.judge import causes
from harness.judge.evidence import Evidence, balanced, decisions, is_stale
from harness.judge.exhibit import Simplify, confirm, gravest_first, smallest
from harness.judge.extras import look_further
from harness.judge.failure import Origins, describe, verdict_of
from harness.judge.growth import Climb, climb, with_whole_game
from harness.judge.paper import Paper
from harness.judge.referee import ALL_MOVES, Game, Referee
from harness.judge.schedule import Played, play_paper, play_small
from harness.model.assignment import Assignment, Diagnoser
from harness.model.records import BestResponse, Findings, Score
from harness.model.words import counted
from harness.sandbox.session import Exhausted, Session

ENOUGH_MOVES = 500  # with fewer in whole games, the code counts as too slow for them
FEWEST_WEIGHED = 100  # turns, for partial credit to rest on
DEPTH_ADVICE = (
    "On the largest cases its recursion passes Python's usual limit of 1,000 calls, which was "
    "raised for marking. Working upwards in a loop has no such limit."
)


@dataclass(frozen=True)
class Examiner:
    """The last two fields need a solver, so the students' kit goes without them."""

    assignment: Assignment
    paper: Paper
    diagnosers: Sequence[Diagnoser]
    simplify: Simplify | None = None
    adversary: Callable[[Referee, Played], tuple[BestResponse | None, list[Game]]] | None = None


class _Again(Exception):
    """The faults were of the marker's making, so the code is examined afresh by this referee."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee


def examine(examiner: Examiner, session: Session, source: str, origins: Origins) -> Findings:
    referee, found = Referee(session, examiner.assignment), None
    while found is None:
        try:
            found = _examine(examiner, referee, source, origins)
        except _Again as again:
            referee = again.referee
        except Exhausted as limit:
            summary = f"The code was too slow to be examined in {limit}."
            found = Findings("timeout", summary, doubts=(summary,))
    if referee.roomy:
        found = replace(found, advice=(*found.advice, DEPTH_ADVICE))
    if session.refused and not found.passed:
        doubt = f"It tried to {session.refused}. That is refused, and may be why it failed."
        found = replace(found, doubts=(*found.doubts, doubt), unjudged=True)
    return replace(found, output=session.output)


def _examine(examiner: Examiner, referee: Referee, source: str, origins: Origins) -> Findings:
    paper = examiner.paper
    ladder = climb(referee, paper)
    first = ladder.games[0]
    # Being stopped by the clock on the smallest case costs seconds, and waits for a tutor anyway.
    if first.reply.loading is None or first.reply.end in ("clock", "idle"):
        played = Played([first], complete=False)
    else:
        played = play_paper(referee, paper, ladder)
    ladder = with_whole_game(ladder, played.games[0])
    games, response = list(played.games), None
    if not referee.roomy and _only_too_deep(referee, games):
        raise _Again(Referee(referee.session, referee.assignment, referee.isolated, roomy=True))
    if examiner.adversary and not referee.rules.calls:
        response, searched = examiner.adversary(referee, played)
        games += searched
    whole = [game for game in games if game.terms.most_moves == ALL_MOVES]
    judged = sum(game.turns for game in whole)
    small: list[Game] = []
    stopped = played.games[-1].fault and (played.games[-1].fatal or first.reply.loading is None)
    if not played.complete and judged < ENOUGH_MOVES and not stopped:
        small = list(play_small(referee, paper))
    tried = _tried(examiner, played, len(whole), judged, small)
    if any(game.verdict for game in games + small):
        found = _failed(examiner, referee, ladder, games, small, source, origins)
    else:
        found = _passed(examiner, referee, ladder, played, games + small, source)
    summary = f"{found.summary} {tried.strip()}".strip()
    return replace(
        found, summary=summary, moves_judged=judged, brisk=played.complete, adversary=response
    )


def _only_too_deep(referee: Referee, games: Sequence[Game]) -> bool:
    """Whether a recursion that met Python's limit would have ended, given more room."""

    def too_deep(game: Game) -> bool:
        return game.reply.message.startswith("RecursionError")

    game = next(filter(too_deep, games), None)
    return game is not None and not too_deep(
        referee.play(game.trial, replace(game.terms, counted=True, roomy=True))
    )


def _tried(examiner: Examiner, played: Played, games: int, moves: int, small: list[Game]) -> str:
    size, unit = examiner.paper.size, examiner.assignment.unit
    noun, bout = ("answer", "run") if examiner.assignment.rules.calls else ("move", "whole game")
    text = f"{counted(moves, noun)} judged in {counted(games, bout)}." if moves else ""
    if small:
        more = counted(sum(game.turns for game in small), noun)
        return f"{text} It is too slow with {size} {unit}, so {more} on smaller cases were judged."
    last = played.games[-1]
    if moves and not played.complete and not (last.fault and last.fatal):
        return f"{text} That is fewer than usual, because the code is slow."
    return text


def _passed(
    examiner: Examiner,
    referee: Referee,
    ladder: Climb,
    played: Played,
    games: list[Game],
    source: str,
) -> Findings:
    calls = referee.rules.calls
    found = Findings(
        "correct" if calls else "optimal",
        "Every answer was right." if calls else "Every move was a best move.",
    )
    found = look_further(found, referee, examiner.paper, ladder, played, source)
    if sum(game.turns for game in games) < ENOUGH_MOVES and not played.complete:
        found = replace(found, doubts=("It is so slow that too little of it could be checked.",))
    assert found.growth is not None
    evidence = Evidence(found.verdict, [], None, found.growth, source)
    return replace(found, cause=causes.diagnose(evidence, ()))


def _failed(
    examiner: Examiner,
    referee: Referee,
    ladder: Climb,
    games: list[Game],
    small: list[Game],
    source: str,
    origins: Origins,
) -> Findings:
    faulty = gravest_first(games) or gravest_first(small)
    worst = confirm(referee, faulty, ladder)
    doubt = None
    if worst is None:
        if not referee.isolated:  # one game's leftovers may have upset another
            raise _Again(Referee(referee.session, referee.assignment, True, referee.roomy))
        worst, doubt = faulty[0], "It went wrong, but not when the same game was replayed."
    elif worst.reply.loading is not None:
        search = any(game.verdict for game in games)
        worst = smallest(referee, examiner.paper, examiner.simplify, worst, ladder, search)
    if worst.reply.end in ("clock", "idle", "asleep") or (worst.overran and ladder.cliff):
        doubt = "It ran out of time or memory, so whether its method is right is not known."
    if not any(game.verdict for game in games) and re.search(rf"\b{examiner.paper.size}\b", source):
        doubt = f"It failed only on smaller cases, and may assume a size of {examiner.paper.size}."
    failure, assignment = describe(referee, worst, origins), referee.assignment
    verdict = verdict_of(worst, referee.rules.calls)
    sample = decisions(referee, games[: examiner.paper.sample] + small)
    made = decisions(referee, games + small)
    pattern = causes.pattern(made, assignment)
    made += decisions(referee, [worst])  # a cause must fit the game that is shown, too
    stale = is_stale(referee, games + small)
    evidence = Evidence(verdict, made, failure, ladder.growth, source, stale)
    # A turn counts if a legal move could be wrong, or the code made none, or any answer is due.
    weighed = [d for d in sample if d.decisive or not d.legal or referee.rules.calls]
    cause = causes.diagnose(evidence, examiner.diagnosers)
    last = (small or games)[-1]
    if last.fault and last.fatal and 1 < len(weighed) < FEWEST_WEIGHED:
        doubt = doubt or "It stopped the marking so early that little of it could be checked."
    weighed = balanced(weighed, referee.rules)
    odds = [len(d.node.best_moves) / len(d.node.moves) for d in weighed if d.decisive]
    return Findings(
        verdict,
        failure.message,
        scores=(Score(sum(d.right for d in weighed), len(weighed), fmean(odds or [0])),),
        failure=failure,
        growth=ladder.growth if ladder.growth.kind else None,
        cause=cause,
        pattern="" if cause or failure.case is None else pattern,
        doubts=(doubt,) if doubt else (),
    )
