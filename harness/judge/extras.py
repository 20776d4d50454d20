"""For code that passed: its growth, and what lies outside the assignment's own cases."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from harness.judge.bound import against_bound
from harness.judge.failure import describe
from harness.judge.shifts import shift_doubt
from harness.judge.source import Source
from harness.model.assignment import BOUNDS
from harness.model.records import Findings
from harness.model.runs import (
    HEADROOM,
    LEAST_CAP,
    Case,
    GrowthMeasurement,
    Run,
    RunOptions,
    Suite,
    SuiteResult,
)
from harness.model.task import Session

LARGE_SECONDS = 15  # far more than polynomial code needs, so that the seed cannot tip it
CACHE_ADVICE = (
    "A bare @lru_cache keeps only 128 results, so on large cases it forgets what it needs and "
    "becomes very slow. @functools.cache keeps them all."
)


def look_further(
    found: Findings,
    source: Source,
    session: Session,
    suite: Suite,
    climb: GrowthMeasurement,
    outcome: SuiteResult,
) -> Findings:
    part, task = source.part, source.part.task
    growth, doubt, advice = climb.growth, climb.doubt, list(found.advice)

    def first_fault(cases: Sequence[Case], options: RunOptions) -> Run | None:
        return next((run for run in task.run(session, cases, options) if run.fault), None)

    def advise(where: str, run: Run) -> None:
        what = describe(task, session, run, {}).message
        advice.append(f"It goes wrong {where}, which the marks do not rest on. {what}")

    wrong = [run for run in climb.runs if run.fault]
    if wrong:
        advise(f"with {wrong[0].case.size} {task.unit}", wrong[0])
    larger = next((run for run in wrong if run.case.size > suite.size), None)
    if growth.kind == "polynomial" and outcome.options and not larger:
        seconds = LARGE_SECONDS + 10 * outcome.options.seconds
        options = replace(outcome.options, counted=False, raise_limits=True, seconds=seconds)
        if (larger := first_fault(suite.large, options)) and not larger.overran:
            advise(f"with {larger.case.size} {task.unit}", larger)
    if larger:
        growth = replace(growth, kind=None, degree=None, timed_degree=None)
        what = "is too costly" if larger.overran else "goes wrong"
        doubt = f"It {what} with {larger.case.size} {task.unit}, so its growth is in doubt."
    elif growth.kind is None:
        doubt = doubt or "Its growth could not be established as polynomial or as exponential."
    elif growth.kind == "polynomial":
        growth = replace(growth, repeats=outcome.repeats)
        if part.efficient and (degree := BOUNDS[part.within]) is not None:
            growth, doubt = against_bound(task, session, suite, growth, degree)
            may_shift = degree > 1 or suite.model_shifts
            if growth.within and not may_shift and (doubt := shift_doubt(source)):
                growth = replace(growth, kind=None, within=None)

    abilities, stale = {}, list[str]()
    if not wrong:  # code tied to one size would fail these for that reason alone
        costs = [
            cost.steps for cost in climb.growth.costs if cost.finished and cost.size <= suite.size
        ]
        cap = max(LEAST_CAP, 2 * outcome.runs[0].reply.loading, HEADROOM * max(costs, default=0))
        for where, cases in suite.variants.items():
            if (run := first_fault(cases, RunOptions(cap))) and not run.overran:
                if task.VARIANTS_WAIT:
                    what = describe(task, session, run, {}).message
                    stale.append(f"It goes wrong {where}, so it keeps what it should not. {what}")
                else:
                    advise(where, run)
        for name, cases in suite.abilities.items():
            abilities[name] = first_fault(cases, RunOptions(cap, most_answers=1)) is None
    return replace(
        found,
        growth=growth if suite.ladder else None,
        unjudged=found.unjudged or bool(stale),
        doubts=(*found.doubts, *stale, *([doubt] if doubt and part.efficient else [])),
        advice=tuple(advice),
        abilities=abilities,
    )


def cache_advice(syntax: Sequence[ast.stmt]) -> tuple[str, ...]:
    functions = (n for top in syntax for n in ast.walk(top) if isinstance(n, ast.FunctionDef))
    used = {ast.unparse(each) for function in functions for each in function.decorator_list}
    bare = any(name.removesuffix("()").endswith("lru_cache") for name in used)
    return (CACHE_ADVICE,) if bare else ()
