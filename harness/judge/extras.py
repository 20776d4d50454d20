"""For code that passed: its growth, and what lies outside the assignment's own cases."""

import ast
import math
from collections.abc import Sequence
from dataclasses import replace

from harness.judge.bound import against_bound, goes_wrong
from harness.judge.costly_line import with_costly_line
from harness.judge.failure import describe
from harness.judge.source import Source
from harness.model.assignment import BOUNDS
from harness.model.records import Cause, Failure, Findings
from harness.model.runs import HEADROOM, LARGER, LEAST_CAP, Run, RunOptions, SuiteResult, faulty
from harness.model.task import Attempt, Task
from harness.source.nodes import find

LARGE_SECONDS = 15  # far more than polynomial code needs, so that the seed cannot tip it
BRIEFLY = 0.1  # seconds, for a case on which being slow costs nothing
CACHE_ADVICE = (
    "A bare @lru_cache keeps only 128 results, so on large cases it forgets what it needs and "
    "becomes very slow. @functools.cache keeps them all."
)
SHARED_HINT = (
    "A list or dictionary that is made in a class's body, as a default argument or at the top of "
    "the file is made only once, and is then shared. Make it in `__init__`, or inside the function."
)


def check_growth(
    found: Findings, source: Source, attempt: Attempt, result: SuiteResult
) -> Findings:
    part, task, session, suite = source.part, source.part.task, attempt.session, attempt.suite
    measured = attempt.growth()
    growth, doubt, wrong = measured.growth, measured.doubt, faulty(measured.runs)
    advice = [_advice(task, attempt, f"with {r.case.size} {task.unit}", r) for r in wrong[:1]]
    larger = next((run for run in wrong if run.case.size > suite.size), None)
    if growth.kind == "polynomial" and result.options and not larger:
        seconds = LARGE_SECONDS + 10 * result.options.seconds
        options = replace(result.options, counted=False, raise_limits=True, seconds=seconds)
        larger = next(iter(faulty(task.run(session, suite.large, options))), None)
        if larger and not larger.overran:
            advice.append(_advice(task, attempt, f"with {larger.case.size} {task.unit}", larger))
    costliest = None
    if larger:
        growth = replace(growth, kind=None, degree=None, with_moves=None)
        doubt = goes_wrong(task, larger)
    elif growth.kind is None:
        doubt = (
            doubt or "The measurements do not show whether its growth is polynomial or exponential."
        )
    elif growth.kind == "polynomial":
        growth = replace(growth, repeats=result.repeats)
        if part.efficient and (bound := BOUNDS[part.within]) is not None:
            bounded = against_bound(task, session, suite, growth, bound)
            growth, doubt = bounded.growth, bounded.doubt
            if growth.within is False or growth.only_moves:
                costliest = bounded.run or measured.runs[-1]
    found = replace(
        found,
        growth=growth if suite.ladder else None,
        doubts=(*found.doubts, *([doubt] if doubt and part.efficient else [])),
        advice=(*found.advice, *advice),
    )
    return with_costly_line(found, source, attempt, costliest) if costliest else found


def try_variants(
    found: Findings, source: Source, attempt: Attempt, result: SuiteResult
) -> Findings:
    """Runs the cases that lie outside the task, and reports the unmarked abilities."""
    task, origins = source.part.task, source.code.origins
    measured, suite = attempt.growth(), attempt.suite
    if faulty(measured.runs):  # code that is tied to one size would fail these for that alone
        return found
    costs = [c.steps for c in measured.growth.costs if c.finished and c.size <= suite.size]
    cap = max(LEAST_CAP, 2 * result.runs[0].reply.loading, HEADROOM * max(costs, default=0))
    for where, cases in suite.variants.items():
        # Work inside built-ins takes no steps, so only the clock can cut a larger case short.
        options = RunOptions(cap, most_seconds=BRIEFLY if where == LARGER else math.inf)
        faults = faulty(task.run(attempt.session, cases, options))
        if not faults or faults[0].overran:
            continue
        if where == LARGER:
            if not found.failure and faults[0].error.name != "RecursionError":
                found = _wrong_when_larger(found, describe(task, attempt, faults[0], origins))
        elif suite.variants_wait:
            found = _keeps_state(found, where, describe(task, attempt, faults[0], origins))
        else:
            found = replace(found, advice=(*found.advice, _advice(task, attempt, where, faults[0])))
    abilities = {
        name: not faulty(task.run(attempt.session, cases, RunOptions(cap, most_answers=1)))
        for name, cases in suite.abilities.items()
    }
    return replace(found, abilities=abilities)


def _keeps_state(found: Findings, where: str, failure: Failure) -> Findings:
    """Its verdict stays, since lecturers differ on what this costs."""
    doubt = f"It goes wrong {where}, so one use leaves data behind for the next. {failure.message}"
    return replace(
        found,
        summary=f"Each case was right when it was tried alone, but it goes wrong {where}.",
        failure=failure,
        cause=Cause("shared-state", "One use leaves data behind for the next", "", SHARED_HINT),
        doubts=(doubt, *found.doubts),
        unjudged=True,
    )


def _wrong_when_larger(found: Findings, failure: Failure) -> Findings:
    """Only a person can tell whether the assignment asked for a case of that size."""
    summary = f"Each of the usual cases was right, but it goes wrong {LARGER}."
    doubt = f"{failure.message} A tutor decides whether the assignment asks for such a case."
    doubts = (doubt, *found.doubts)
    return replace(found, summary=summary, failure=failure, doubts=doubts, unjudged=True)


def _advice(task: Task, attempt: Attempt, where: str, run: Run) -> str:
    what = describe(task, attempt, run, {}).message
    return f"It goes wrong {where}, which is not part of the marking. {what}"


def cache_advice(syntax: Sequence[ast.stmt]) -> tuple[str, ...]:
    functions = find(ast.FunctionDef, *syntax)
    used = {ast.unparse(each) for function in functions for each in function.decorator_list}
    bare = any(name.removesuffix("()").endswith("lru_cache") for name in used)
    return (CACHE_ADVICE,) if bare else ()
