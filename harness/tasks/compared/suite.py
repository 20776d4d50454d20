"""Sets a suite from the author's cases and the model's answers, if it is worth setting."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any, cast

from harness.model.errors import AuthorError
from harness.model.evidence import spread
from harness.model.groups import grouped
from harness.model.runs import LARGER, Case, Rung, RunOptions, Suite, faulty
from harness.model.task import Session, SuiteContext
from harness.model.values import Json, decode, to_text
from harness.model.words import brief
from harness.source.nudging import FACTORS
from harness.tasks.budget import step_cap
from harness.tasks.compared import answers, cases, ties
from harness.tasks.compared.baseline import is_idle, with_baseline
from harness.tasks.compared.comparison import Comparison, Example
from harness.tasks.compared.growth_cases import with_growth
from harness.tasks.compared.kinds import with_kinds
from harness.tasks.compared.model_answer import FEWEST, Model
from harness.tasks.compared.more_cases import Supply
from harness.tasks.compared.randomness import check_repeatable
from harness.tasks.sizes import SizedTask
from harness.tasks.sources import is_generator, is_strategy

MOVES_PER_CASE = 4  # so the config's 4,000 moves are 1,000 cases
FRESH = 300  # cases, to confirm a mend
USUAL_CAP = 2_000_000  # steps for one case, unless the model answer needs more
REPEATED = 8  # cases that are also run after another


def set_suite(task: Comparison, context: SuiteContext) -> Suite:
    rng, count = context.random("cases"), context.moves // MOVES_PER_CASE
    listed, drawn = cases.draw(task.source, task.shape, rng, task.size, count + FRESH)
    if not listed and not drawn:
        raise AuthorError(
            "there are no cases. Give a list, a generator or a strategy.", task.source
        )
    with context.open_model() as session:
        model = Model(task, session, rng, context.folder)
        if task.skip_crashes:
            listed, drawn = model.without_crashes(listed), model.without_crashes(drawn)
        examples = model.solve(listed) + model.solve_within_budget(drawn[:count])
        fresh = model.solve_within_budget(drawn[count:])
        _check_worth_setting(task, examples, model.last_error)
        _check_functions(task, examples)
        check_repeatable(task, session, examples, context)
        if not drawn and len(listed) < FRESH:
            fresh = model.solve_if_valid(cases.neighbours(listed, rng, FRESH), examples)
        more = Supply(model, examples, context.random("more"))
    essential, audit = context.strengthen(examples, more)
    examples = _in_order([*examples, *essential], essential)
    cap = step_cap(task, USUAL_CAP, max(example.model_steps for example in examples))
    suite = Suite(task.size, examples, cap, fresh=lambda: fresh, variants_wait=True, audit=audit)
    with context.open_model() as session:
        model.session = session
        if task.AGAIN:
            suite = replace(suite, variants={task.AGAIN: _repeats(task, session, examples, cap)})
        # Code that tries only the divisors up to 7 is right about every prime below 121.
        if is_generator(task.source) and task.size == SizedTask.size and len(examples) < count / 4:
            larger = Supply(model, examples, context.random("larger")).beyond()
            suite = replace(suite, variants={**suite.variants, LARGER: _in_order(larger, ())})
        if context.within:
            suite = with_growth(suite, task, context, model)
        examples = with_kinds(task, session, examples)
    suite = _with_leeway(replace(suite, cases=examples), task.style(examples, context), context)
    suite = replace(suite, details={"only_ties": _rounds_only_ties(task, suite, context)})
    examples = with_baseline(task, context, cast(list[Example], suite.cases), cap)
    if context.practice and _is_a_list(task, count):
        return _keeping_back(suite, examples)
    return replace(suite, cases=examples)


def _with_leeway(suite: Suite, style: Json, context: SuiteContext) -> Suite:
    """Each case with its `style` and its `ties`, which say what else is as good as its key."""
    every = [*suite.cases, *suite.fresh(), *suite.large, *chain(*suite.variants.values())]
    every += [case for rung in (*suite.ladder, *suite.counted, *suite.timed) for case in rung.cases]
    others = _other_keys(every, suite.cap, context, halves=True)
    # In round(n / 2) every rounding is a tie, so cutting the half off would never be caught.
    if sum(case in others for case in suite.cases) > len(suite.cases) / 4:
        others = _other_keys(every, suite.cap, context, halves=False)

    def changed(cases: Sequence[Any]) -> list[Case]:
        return [replace(case, style=style, ties=others.get(case, ())) for case in cases]

    def rungs(ladder: Sequence[Rung]) -> list[Rung]:
        return [Rung(rung.size, changed(rung.cases)) for rung in ladder]

    fresh = changed(suite.fresh())
    return replace(
        suite,
        cases=changed(suite.cases),
        large=changed(suite.large),
        fresh=lambda: fresh,
        variants={name: changed(cases) for name, cases in suite.variants.items()},
        ladder=rungs(suite.ladder),
        counted=rungs(suite.counted),
        timed=rungs(suite.timed),
    )


def _other_keys(
    every: Sequence[Case], cap: int, context: SuiteContext, halves: bool
) -> dict[Case, list[Json]]:
    """For the cases in which the model answer rounds a tie."""
    found = []
    for factor in FACTORS:
        if files := ties.nudged(context.model_code, factor, halves):
            with context.open_model() as session:
                session.lay(files)
                replies = session.ask(every, RunOptions(cap, raise_limits=True, terse=True))
            for case, reply in zip(every, replies, strict=False):
                key = [*map(answers.for_key, reply.answers)]
                if not reply.fault and key != case.key and len(key) == len(case.key):
                    found.append((case, key))
    return grouped(found)


def _rounds_only_ties(task: Comparison, suite: Suite, context: SuiteContext) -> bool:
    """Whether the model answer still passes, as a total of ties, with some rounding left out."""
    if not any(case.ties for case in cast(list[Example], suite.cases)):
        return False
    for files in ties.unrounded(context.model_code):
        with context.open_model() as session:
            session.lay(files)
            runs = task.run(session, suite.cases, RunOptions(suite.cap, terse=True))
        if not faulty(runs) and any(map(task.is_between_ties, runs)):
            return True
    return False


def _is_a_list(task: Comparison, count: int) -> bool:
    """Or a function that gives the same few cases whatever the seed."""
    if not is_generator(task.source):
        return not is_strategy(task.source)
    draws = (cases.draw(task.source, task.shape, Random(seed), task.size, count) for seed in (0, 1))
    return next(draws) == next(draws)


def _keeping_back(suite: Suite, examples: Sequence[Example]) -> Suite:
    """Without a third of the cases, or a table of the self-check's answers would get full marks.

    Those that catch mutants stay if they can, and so does one that the starter gets wrong.
    """
    back: list[Example] = []
    for alike in grouped(((each.free, each.shows_bug), each) for each in examples).values():
        count, spare = (len(alike) + 1) // 3, [each for each in alike[1:] if not each.essential]
        back += spread((spare if len(spare) >= count else alike)[::-1], count)
    back = (
        back or [each for each in examples if each.free and not each.shows_bug][: len(examples) - 1]
    )
    gone = {to_text(each.data) for each in back}

    def shown(every: Sequence[Case]) -> list[Case]:
        return [case for case in every if gone.isdisjoint(map(to_text, case.sent()))]

    variants = {name: shown(every) for name, every in suite.variants.items()}
    return replace(suite, cases=shown(examples), variants=variants, kept_back=len(back))


def _in_order(every: Sequence[Any], essential: Collection[Case]) -> list[Example]:
    """Simplest first, and each once."""
    marked = [replace(case, essential=case in essential) for case in dict.fromkeys(every)]
    return sorted(marked, key=lambda each: (each.size, len(text := to_text(each.data)), text))


def _repeats(
    task: Comparison, session: Session, examples: Sequence[Example], cap: int
) -> list[Example]:
    """Cases that follow another, to show what is left in a default list or a class attribute.

    There are none where the model answer itself remembers, as a counter does.
    """
    chosen = [examples[n * len(examples) // (2 * REPEATED)] for n in range(1, REPEATED + 1)]
    pairs = zip(chosen, reversed(chosen), strict=True)
    repeats = [replace(case, earlier=first.data) for case, first in pairs]
    return [] if any(run.fault for run in task.run(session, repeats, RunOptions(cap))) else repeats


def _check_worth_setting(task: Comparison, examples: Sequence[Example], last_error: str) -> None:
    if all(answers.read(example.key[0]).raised for example in examples):
        raise AuthorError(
            f"the model answer fails on every case{last_error and f', as in {last_error}'}. "
            "Check that each case fits its parameters."
        )
    if all(is_idle(task, each) for each in examples):
        raise AuthorError(
            "the model answer gives nothing on any case, so doing nothing would get full marks. "
            'If it works on its arguments, give arguments="compared". If it prints, use Program or '
            "Tests. With Methods, include a step that returns something."
        )


def _check_functions(task: Comparison, examples: Sequence[Example]) -> None:
    """A `check` must reject something, and an `observe` must work on something."""
    answered = [
        (decode(each.data), turn, answer)
        for each in examples[-FEWEST:]
        for turn, answer in enumerate(map(answers.read, each.key))
        if not answer.raised
    ]
    worths = (
        task.worth(replace(answer, value=odd), answer, case, turn)
        for case, turn, answer in answered
        for odd in (None, "nonsense")
    )
    if task.check and answered and all(worth == 1 for worth in worths):
        raise AuthorError(
            "`check` accepts any answer, even None. Have it return False for a wrong one.",
            task.check,
        )
    returned = [answer for *_, answer in answered if answer.value is not None]
    if returned and all(answer.unobserved for answer in returned):
        raise AuthorError(
            f"`observe` fails on the model's answers, such as {brief(str(returned[-1]))}. It must "
            "take what the model answer returns, and give plain data such as lists.",
            task.observer,
        )
