"""Sets a suite by running the model answer on the author's cases, and checks what it answers."""

import linecache
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from harness.model.assignment import BOUNDS
from harness.model.errors import AuthorError
from harness.model.faults import Error, Fault, MissingName
from harness.model.runs import Run, Rung, RunOptions, Suite, timing_options
from harness.model.task import Session, SuiteContext
from harness.model.values import Json, decode, encode, first_opaque, to_text
from harness.model.words import about_the_code, brief
from harness.tasks.budget import SLOWER, model_cap, step_cap
from harness.tasks.compared import answers, cases
from harness.tasks.compared.comparison import Comparison, Example
from harness.tasks.sizes import CASES_PER_RUNG, FEWEST_RUNGS
from harness.tasks.sources import is_generator

MOVES_PER_CASE = 4  # so the config's 4,000 moves are 1,000 cases
FRESH = 300  # cases, to confirm a mend
MODEL_BUDGET = 3_000_000  # steps; a costly model gets fewer cases, so that marking stays quick
FEWEST = 60  # cases, however costly
USUAL_CAP = 2_000_000  # steps for one case, unless the model answer needs more
REPEATED = 8  # cases that are also run after another
LADDER_TOP = 100  # the size up to which steps are counted
TIMED_SIZES = (64, 256, 1024, 4096, 16_384, 65_536)
RUNG_STEPS = 1_000_000  # the ladder ends where the model passes this
RUNG_SECONDS = 0.1  # and the timed sizes where it passes this
RUNG_BYTES = 2_500_000  # or where the next cases would be longer than this
QUICK = 200_000  # steps; with skip_crashes, a case that costs the model more is left out
LONGEST_ANSWER = 20_000  # characters, likewise
AT_A_TIME = 10  # cases, so that few are tried beyond the first that is too costly
MOST_OVERRUNS = 20  # after which the cap is lowered, as each has cost that many steps
# A model that raises one of these has a bug. Nobody means it as the answer.
BUGS = ("NameError", "UnboundLocalError", "ImportError", "NotImplementedError", "RecursionError")


def set_suite(task: Comparison, context: SuiteContext) -> Suite:
    rng, count = context.random("cases"), context.moves // MOVES_PER_CASE
    listed, drawn = cases.draw(task.source, task.shape, rng, task.size, count + FRESH)
    if not listed and not drawn:
        raise AuthorError(
            "there are no cases. Give a list, a generator or a strategy.", task.source
        )
    with context.open_model() as session:
        model = _Model(task, session, rng, context.folder)
        if task.skip_crashes:
            listed, drawn = model.without_crashes(listed), model.without_crashes(drawn)
        examples = model.solve(listed) + model.solve_within_budget(drawn[:count])
        fresh = model.solve_within_budget(drawn[count:])
        _check_worth_setting(examples, model.last_error)
        _check_functions(task, examples)
        cap = step_cap(task, USUAL_CAP, max(example.model_steps for example in examples))
        if not drawn and len(listed) < FRESH:
            fresh = model.solve_if_valid(cases.neighbours(listed, rng, FRESH), examples)
        suite = Suite(task.size, (), cap, fresh=lambda: fresh, variants_wait=True)
        examples.sort(key=lambda each: (each.size, len(text := to_text(each.data)), text))
        if task.AGAIN:
            suite = replace(suite, variants={task.AGAIN: _repeats(task, session, examples, cap)})
        if context.within:
            suite = _with_growth(suite, task, context, model)
    with context.open_starter() as session:
        free = max([*_fixed_answers(examples), _starter(task, session, examples, cap)], key=len)
    examples = [replace(example, free=example in free) for example in examples]
    return replace(suite, cases=examples)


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


def _check_worth_setting(examples: Sequence[Example], last_error: str) -> None:
    if all(answers.read(example.key[0]).raised for example in examples):
        raise AuthorError(
            f"the model answer fails on every case{last_error and f', as in {last_error}'}. "
            "Check that each case fits its parameters."
        )
    if all(map(_is_idle, examples)):
        raise AuthorError(
            "the model answer gives nothing on any case, so doing nothing would get full marks. "
            'If it works on its arguments, give arguments="compared". If it prints, use Program or '
            "Tests. A script needs steps that return something."
        )


def _check_functions(task: Comparison, examples: Sequence[Example]) -> None:
    """A `check` must reject something, and an `observe` must work on something."""
    asked = [(each, turn) for each in examples[-FEWEST:] for turn in range(len(each.key))]
    key = [answers.read(example.key[turn]) for example, turn in asked]
    answered = [
        (pair, answer) for pair, answer in zip(asked, key, strict=True) if not answer.raised
    ]
    if (
        task.check
        and answered
        and all(
            task.agrees(replace(answer, value=odd), example.key[turn], decode(example.data), turn)
            for (example, turn), answer in answered
            for odd in (None, "nonsense")
        )
    ):
        raise AuthorError(
            "`check` accepts any answer, even None. Have it return False for a wrong one.",
            task.check,
        )
    returned = [answer for _, answer in answered if answer.value is not None]
    if returned and all(answer.unobserved for answer in returned):
        raise AuthorError(
            f"`observe` fails on the model's answers, such as {brief(str(returned[-1]))}. Mend it, "
            "or leave it out.",
            getattr(task, "observe", None),
        )


def _is_idle(example: Example) -> bool:
    """Whether code that does nothing at all gets it right."""
    case = decode(example.data)
    asked = [case] if isinstance(case, tuple) else [step[1:] for step in case]
    key = [answers.read(sent) for sent in example.key]
    if isinstance(case, str):
        return not key[0].value.strip()
    return all(
        not answer.raised and answer.value is None and answer.arguments in (None, arguments)
        for answer, arguments in zip(key, asked, strict=False)
    )


class _Model:
    def __init__(self, task: Comparison, session: Session, rng: Random, folder: Path) -> None:
        self.task, self.session, self.rng, self.folder = task, session, rng, folder
        self.last_error = ""
        self.options = RunOptions(model_cap(task), raise_limits=True)

    def solve(self, drawn: Sequence[cases.Drawn]) -> list[Example]:
        found = self.attempt(drawn, self.options)
        if isinstance(found, Run):
            raise self._blame(
                found.case.data, self.session.say(found), found.error.file, found.error.line
            )
        return found

    def solve_within_budget(self, drawn: Sequence[cases.Drawn]) -> list[Example]:
        found: list[Example] = []
        for start in range(0, len(drawn), FEWEST):
            if sum(example.model_steps for example in found) < MODEL_BUDGET:
                found += self.solve(drawn[start : start + FEWEST])
        return found

    def solve_if_valid(
        self, near: Sequence[cases.Drawn], known: Sequence[Example]
    ) -> list[Example]:
        """Without those on which the model raises an error, or costs more than on known cases."""
        options, found = (
            RunOptions(2 * max(example.model_steps for example in known) + 1000),
            list[Example](),
        )
        for drawn in near[: max(FEWEST, MODEL_BUDGET // options.cap)]:
            with suppress(Exception):  # the author's `check` may not expect such a case
                if isinstance(solved := self.attempt([drawn], options), list):
                    found += [e for e in solved if not any(answers.read(k).raised for k in e.key)]
                elif solved.fault is not Fault.STEPS:
                    break
        return found

    def without_crashes(self, drawn: Sequence[cases.Drawn]) -> list[cases.Drawn]:
        """Without the cases, or the steps of a script, that are beyond the model answer.

        The shortest are tried first, and none longer once the model has become too costly.
        """
        kept: dict[int, cases.Drawn] = {}
        todo = sorted(enumerate(drawn), key=lambda each: len(to_text(each[1][1])))
        spent = overruns = 0
        while todo and spent < MODEL_BUDGET:
            cap = self.task.steps or (QUICK if overruns < MOST_OVERRUNS else QUICK // 20)
            blanks = [Example(data, (), size, 0) for _, (size, data) in todo[:AT_A_TIME]]
            replies = self.session.ask(blanks, RunOptions(cap))
            tried, todo = todo[: len(replies)], todo[len(replies) :]
            for (place, (size, data)), reply in zip(tried, replies, strict=True):
                if not reply.loaded:
                    return list(drawn)  # so that the author is told why
                if reply.fault in (Fault.STEPS, Fault.ERROR):
                    overruns += reply.fault is Fault.STEPS
                elif reply.fault or len(to_text(reply.answers)) > LONGEST_ANSWER:
                    spent = MODEL_BUDGET
                elif not (turns := self._crashes(data, reply.answers)):
                    kept[place], spent = (size, data), spent + sum(reply.steps)
                elif shorter := self.task.without(decode(data), turns):
                    todo.insert(0, (place, (size, encode(shorter))))
        return [kept[place] for place in sorted(kept)]

    def _crashes(self, data: Json, sent: Sequence[Json]) -> list[int]:
        errors = [answers.read(each).error for each in sent]
        turns = [turn for turn, error in enumerate(errors) if error and self._is_crash(error)]
        for turn in turns[:1]:
            self.last_error = f"{brief(self.task.questions(decode(data))[turn])}: {errors[turn]}"
        return turns

    def _is_crash(self, error: Error) -> bool:
        """A bug that no case explains is not one, so that it is still reported."""
        line = linecache.getline(str(self.folder / error.file), error.line)
        is_bug = error.name in (MissingName.__name__, *BUGS) and error.name != "RecursionError"
        return bool(error.file) and not is_bug and not re.search(r"(^|:)\s*raise\b", line)

    def attempt(self, drawn: Sequence[cases.Drawn], options: RunOptions) -> list[Example] | Run:
        """The cases with their keys, or the run that the model could not finish."""
        blanks = [Example(data, (), size, self.rng.getrandbits(32)) for size, data in drawn]
        found = []
        for blank, reply in zip(blanks, self.session.ask(blanks, options), strict=False):
            if reply.fault:
                return Run(blank, options, reply, 0, reply.fault, reply.error)
            self._check(blank.data, reply.answers)
            key = [answers.for_key(sent) for sent in reply.answers]
            found.append(replace(blank, key=key, model_steps=sum(reply.steps)))
        return found

    def _check(self, data: Json, sent: Sequence[Json]) -> None:
        case, key = decode(data), [answers.read(each) for each in sent]
        for turn, answer in enumerate(key):
            if error := answer.error:
                self.last_error = f"{brief(self.task.questions(case)[turn])}: {error}"
                if set(answer.raised) & set(BUGS) or (error.name == "TypeError" and not error.file):
                    raise self._blame(data, f"It raised {error}.", error.file, error.line)
            elif thing := first_opaque([answer.value, answer.arguments]):
                if observe := getattr(self.task, "observe", None):
                    failed = "fails on" if answer.unobserved else "leaves"
                    raise AuthorError(
                        f"`observe` {failed} the model answer's {thing!r}, from "
                        f"{brief(self.task.questions(case)[turn])}. Have it return numbers, "
                        "strings, lists and the like.",
                        observe,
                    )
                raise AuthorError(
                    f"the model answer gives {thing!r}, which is not plain data and cannot be "
                    "compared. Give the task observe=, a function that turns it into numbers, "
                    "strings, lists and the like."
                )
            elif self.task.check and not self.task.check(
                self.task.asked_at(decode(data), turn), answers.read(sent[turn]).value, answer.value
            ):
                where = brief(self.task.questions(case)[turn])
                message = f"`check` rejects the model's own answer to {where}. Mend one of them."
                raise AuthorError(message, self.task.check)
        self.task.check_key(case, key)

    def _blame(self, data: Json, said: str, file: str, line: int) -> AuthorError:
        asked = brief("; ".join(self.task.questions(decode(data))))
        message = (
            f"the model answer fails on {asked}. {about_the_code(said)} Mend it, or the cases."
        )
        return AuthorError(message, (file or self.task.file, line))


def _with_growth(suite: Suite, task: Comparison, context: SuiteContext, model: _Model) -> Suite:
    generator = task.growth_cases or task.source
    if not is_generator(generator):
        raise AuthorError(
            "`efficient` needs cases of growing size. Give a generator function (rng, size) as "
            "the cases or as growth_cases=, or set efficient=0."
        )

    def rungs(sizes: Sequence[int], options: RunOptions, secret: bool) -> Iterator[Rung]:
        lengths: list[int] = []
        for size in sizes:
            if len(lengths) > 1 and lengths[-1] ** 2 / lengths[-2] > RUNG_BYTES:
                return
            model.rng = rng = context.random(f"growth/{size}", secret)
            if drawn := cases.of_size(generator, task.shape, rng, size, CASES_PER_RUNG):
                try:
                    found = model.attempt([(size, data) for data in drawn], options)
                except AuthorError:  # such as recursion too deep: the model's reach ends here
                    return
                if isinstance(found, Run):
                    return
                lengths.append(len(to_text([[each.data, each.key] for each in found])))
                yield Rung(size, found)

    counting = RunOptions(RUNG_STEPS, raise_limits=True)
    sizes = task.ladder_sizes(at_least=LADDER_TOP)
    ladder = list(rungs(sizes, counting, secret=False))
    if len(ladder) < FEWEST_RUNGS:
        raise AuthorError(
            f"growth cannot be measured: of the sizes {brief(str(list(sizes)))}, the model answer "
            f"manages only {len(ladder)}. Give growth_sizes=, or set efficient=0.",
            generator,
        )
    degree = BOUNDS[str(context.within)]
    if degree is None:
        above = [rung.size for rung in ladder if rung.size <= 4 * task.size][-1:]
        large = [case for rung in rungs(above, counting, secret=True) for case in rung.cases[:1]]
        return replace(suite, ladder=ladder, large=large)
    timed: list[Rung] = []
    sizes = TIMED_SIZES if degree < 3 else (TIMED_SIZES[0] // 4, *TIMED_SIZES)
    for rung in rungs(sizes, RunOptions(0, counted=False, raise_limits=True), secret=True):
        seconds = min(_time(model.session, rung, degree) for _ in range(2))
        timed.append(replace(rung, seconds=seconds))
        # Four times the size must stay affordable, and a cubic is then 64 times the work.
        if len(timed) > 1 and seconds > RUNG_SECONDS / math.pow(4, max(0, degree - 1)):
            break
    return replace(suite, ladder=ladder, timed=timed)


def _time(session: Session, rung: Rung, degree: int) -> float:
    before = session.spent()
    session.ask(rung.cases, timing_options(degree))
    return session.spent() - before


def _fixed_answers(examples: Sequence[Example]) -> Iterator[set[Example]]:
    """The cases that one fixed answer gets right, or doing nothing, or handing back an argument."""
    keys = [to_text(example.key) for example in examples]
    ((commonest, count),) = Counter(keys).most_common(1)
    if count > 1:
        yield {example for example, key in zip(examples, keys, strict=True) if key == commonest}
    yield set(filter(_is_idle, examples))
    echoes: dict[int, set[Example]] = {}
    for example in examples:
        case = decode(example.data)
        for place, argument in enumerate(case) if isinstance(case, tuple) else ():
            if [encode(argument)] == example.key:
                echoes.setdefault(place, set()).add(example)
    yield from (echo for echo in echoes.values() if len(echo) < len(examples))


def _starter(
    task: Comparison, session: Session, examples: Sequence[Example], cap: int
) -> set[Example]:
    """The cases that the starter gets right, unless it is right and only slow."""
    runs = task.run(session, examples, RunOptions(cap // SLOWER))
    if not any(run.fault and not run.overran for run in runs):
        return set()
    return {example for example, run in zip(examples, runs, strict=False) if not run.fault}
