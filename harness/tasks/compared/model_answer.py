"""Runs the model answer on the author's cases, and checks what it answers. For staff only."""

import linecache
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from harness.model.errors import AuthorError
from harness.model.faults import FATAL, Error, Fault, MissingName
from harness.model.runs import MOST_CAP, Case, Run, RunOptions
from harness.model.task import Session
from harness.model.values import Json, decode, encode, first_opaque, to_text
from harness.model.words import about_the_code, brief
from harness.tasks.compared import answers, cases
from harness.tasks.compared.comparison import Comparison, Example

MODEL_BUDGET = 3_000_000  # steps; a costly model gets fewer cases, so that marking stays quick
FEWEST = 60  # cases, however costly
QUICK = 200_000  # steps; with skip_crashes, a case that costs the model more is left out
LONGEST_ANSWER = 20_000  # characters, likewise
AT_A_TIME = 10  # cases, so that few are tried beyond the first that is too costly
BRIEFLY = 0.4  # seconds, for a case that may as well be left out
MOST_OVERRUNS = 20  # after which the cap is lowered, as each has cost that many steps
# A model that raises one of these has a bug. Nobody means it as the answer.
BUGS = ("NameError", "UnboundLocalError", "ImportError", "NotImplementedError", "RecursionError")
CRASHED = "Correct the model answer, or leave that case out if it is not a fair one."
TOO_COSTLY = (
    "Make the cases smaller, or give the task skip_crashes=True to leave such cases out. If "
    "the model answer only needs longer, raise its limit with steps=."
)


class Model:
    def __init__(self, task: Comparison, session: Session, rng: Random, folder: Path) -> None:
        self.task, self.session, self.rng, self.folder = task, session, rng, folder
        self.last_error = ""
        self.errors: set[tuple[str, str, int]] = set()  # in keys so far, each with its place
        self.wasted = 0  # steps, on cases that the last `solve_quickly` gave up on
        self.effort = self.work = 0  # of the costliest case in the last attempt, as in Cost
        self.options = RunOptions(max(task.steps, MOST_CAP), raise_limits=True)

    def solve(self, drawn: Sequence[cases.Drawn]) -> list[Example]:
        found = self.attempt(drawn, self.options)
        if isinstance(found, Run):
            said, error = self.session.say(found), found.error
            remedy = TOO_COSTLY if found.overran else CRASHED
            raise self._blame(found.case.data, said, error, remedy)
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
        cap = 2 * max(example.model_steps for example in known) + 1000
        found = filter(
            self.is_fit, self.solve_quickly(near[: max(FEWEST, MODEL_BUDGET // cap)], cap)
        )
        return [each for each in found if not any(answers.read(due).raised for due in each.key)]

    def is_fit(self, case: Case) -> bool:
        with suppress(Exception):  # the author's `check` may not expect so rare a case
            self.check(case.data, case.key)
            return True
        return False

    def solve_quickly(
        self, drawn: Sequence[cases.Drawn], cap: int, reuse_modules: bool = False
    ) -> list[Example]:
        """Unchecked, and without what costs too much or makes the model fail in a new way."""
        todo = sorted(drawn, key=lambda each: each[0])
        options = RunOptions(cap, terse=True, most_seconds=BRIEFLY, reuse_modules=reuse_modules)
        found, self.wasted = list[Example](), 0
        while todo and self.wasted < 2 * QUICK:
            blanks = [Example(data, (), size, self.rng.getrandbits(32)) for size, data in todo]
            replies = self.session.ask(blanks, options)
            todo = todo[len(replies) :]
            for blank, reply in zip(blanks, replies, strict=False):
                errors = enumerate(type(a) is dict and answers.read(a).error for a in reply.answers)
                if reply.fault in FATAL:  # the rest are sent again, which costs something too
                    self.wasted += cap + QUICK // 10 if reply.fault is Fault.STEPS else MODEL_BUDGET
                elif turns := [turn for turn, error in errors if error and self._is_new(error)]:
                    shorter = self.task.without(decode(blank.data), turns)
                    if shorter and self.task.skip_crashes:
                        todo.append((blank.size, encode(shorter)))
                elif not reply.fault:
                    key = [*map(answers.for_key, reply.answers)]
                    found.append(Example(blank.data, key, blank.size, blank.seed, sum(reply.steps)))
        return found

    def _is_new(self, error: Error) -> bool:
        """Whether it is neither in a key already, nor raised on purpose."""
        is_known = (error.name, error.file, error.line) in self.errors
        return not is_known and (error.name in BUGS or not self._is_raised(error))

    def _is_raised(self, error: Error) -> bool:
        line = linecache.getline(str(self.folder / error.file), error.line)
        return bool(re.search(r"(^|:)\s*raise\b", line))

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
        is_bug = error.name in (MissingName.__name__, *BUGS) and error.name != "RecursionError"
        return bool(error.file) and not is_bug and not self._is_raised(error)

    def attempt(self, drawn: Sequence[cases.Drawn], options: RunOptions) -> list[Example] | Run:
        """The cases with their keys, or the run that the model could not finish."""
        blanks = [Example(data, (), size, self.rng.getrandbits(32)) for size, data in drawn]
        found, self.effort, self.work = [], 0, 0
        for blank, reply in zip(blanks, self.session.ask(blanks, options), strict=False):
            if reply.fault:
                return Run(blank, options, reply, 0, reply.fault, reply.error)
            self.check(blank.data, reply.answers)
            key = [answers.for_key(sent) for sent in reply.answers]
            found.append(replace(blank, key=key, model_steps=sum(reply.steps)))
            cost = reply.cost(blank.size)
            self.effort, self.work = max(self.effort, cost.effort), max(self.work, cost.work)
        return found

    def check(self, data: Json, sent: Sequence[Json]) -> None:
        case, key = decode(data), [answers.read(each) for each in sent]
        for turn, answer in enumerate(key):
            if error := answer.error:
                self.errors.add((error.name, error.file, error.line))
                self.last_error = f"{brief(self.task.questions(case)[turn])}: {error}"
                if set(answer.raised) & set(BUGS) or (error.name == "TypeError" and not error.file):
                    raise self._blame(data, f"It raised {error}.", error, CRASHED)
            elif answer.raised:
                continue
            elif thing := first_opaque([answer.value, answer.arguments]):
                if observe := self.task.observer:
                    failed = "fails on" if answer.unobserved else "does not make plain data of"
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
            elif self.task.check:
                asked = self.task.asked_at(decode(data), turn)
                if (quality := self.task.quality(answers.read(sent[turn]), answer, asked)) < 1:
                    does = f"gives only {quality:.3g} for" if quality else "rejects"
                    raise AuthorError(
                        f"`check` {does} the model's own answer to "
                        f"{brief(self.task.questions(case)[turn])}. It must accept every right "
                        "answer, so correct `check` or the model answer.",
                        self.task.check,
                    )
        self.task.check_key(case, key)

    def _blame(self, data: Json, said: str, error: Error, remedy: str) -> AuthorError:
        asked = brief("; ".join(self.task.questions(decode(data))))
        message = f"the model answer fails on {asked}. {about_the_code(said)} {remedy}"
        return AuthorError(message, (error.file or self.task.file, error.line))
