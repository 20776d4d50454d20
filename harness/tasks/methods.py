"""Tasks whose case is a script: steps on one new object, or on one import of several functions."""

import ast
import keyword
import operator
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple

from harness.model.errors import AuthorError
from harness.model.records import Score
from harness.model.runs import Run, RunOptions, SuiteResult, faulty
from harness.model.task import CHILD, STAFF, Analysis, Attempt, Child, Session, Wording
from harness.model.values import decode, encode, show, to_text
from harness.model.words import counted
from harness.tasks.calls import Called, check_name, find
from harness.tasks.compared import credit
from harness.tasks.compared.answers import Returned, answer, attribute, raised
from harness.tasks.compared.baseline import with_free
from harness.tasks.compared.comparison import Example
from harness.tasks.compared.kinds import with_kinds
from harness.tasks.pasting import call_text, is_attribute, printed, with_imports, without_stopping

INIT = "__init__"
RETRIALS = 10  # faults that must all vanish when asked first, before they are blamed on state


class _Special(NamedTuple):
    """A method that Python calls itself, and whose answer it converts or checks."""

    use: Callable[..., Any]  # (object, *arguments)
    text: str  # that use, from the object and the arguments
    stand_in: str = ""  # the method that Python turns to if there is none


SPECIAL = {
    "__len__": _Special(len, "len({0})"),
    "__str__": _Special(str, "str({0})"),
    "__repr__": _Special(repr, "repr({0})"),
    "__bool__": _Special(bool, "bool({0})", "__len__"),
    "__eq__": _Special(operator.eq, "({0} == {1})"),
    "__contains__": _Special(operator.contains, "({1} in {0})", "__iter__"),
    "__iter__": _Special(lambda items: (item for item in items), "[item for item in {0}]"),
}


@dataclass(frozen=True, kw_only=True)
class _Scripted(Called):
    """A case is a list of steps. Each is a name, and then the arguments to call it with."""

    def shape(self, case: Any) -> Any:
        if not isinstance(case, list | tuple) or not all(map(_is_step, case)):
            raise AuthorError(
                f"a case is {case!r:.60}, not a list of steps such as "
                '[("push", 3), ("pop",)]. A step with no arguments needs its comma.'
            )
        return [tuple(step) for step in case]

    def asked_at(self, case: Any, turn: int) -> Any:
        return case[turn]

    def call_at(self, case: Any, turn: int) -> tuple[str, tuple[Any, ...]]:
        return case[turn][0], case[turn][1:]

    def up_to(self, case: Any, steps: int) -> Any:
        return case[:steps]

    def without(self, case: Any, turns: Sequence[int]) -> Any:
        if any(case[turn][0] == INIT for turn in turns):
            return None
        return [step for turn, step in enumerate(case) if turn not in turns] or None

    def check_key(self, case: Any, key: Sequence[Returned]) -> None:
        for (name, *arguments), model in zip(case, key, strict=False):
            self.check_unchanged(name, arguments, model)

    def follow(self, child: Child, target: object, where: str, steps: Sequence[Any]) -> None:
        keep, observe, with_arguments = child.answers.append, self.observe, bool(self.arguments)
        for name, *arguments in steps:
            method = (_special if name in SPECIAL else find)(target, name, where)
            if callable(method) or arguments:
                keep(answer(child, method, arguments, observe, with_arguments))
            else:
                keep(attribute(child, method, observe))


@dataclass(frozen=True)
class Methods(_Scripted):
    """Steps on one new object. A first step named __init__ gives the constructor's arguments."""

    cls: str = field(metadata=CHILD)
    cases: Any = field(default=(), metadata=STAFF)
    _: KW_ONLY
    unit: str = "calls"

    NOUN: ClassVar[str] = "sequence"
    AGAIN: ClassVar[str] = "when another object has been used before"
    WORDING: ClassVar[Wording] = Wording(measured="for one whole list of calls", scored="sequence")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_name("class", self.cls)

    def names_used(self) -> Sequence[str]:
        return [self.cls]

    def shape(self, case: Any) -> Any:
        steps = super().shape(case)
        return steps if steps and steps[0][0] == INIT else [(INIT,), *steps]

    def drive(self, child: Child, *sent: Any) -> None:
        kind = find(child.load(), self.cls, self.entry)
        for earlier in sent[1:]:
            self._drive_script(child, kind, earlier)
            child.answers.clear()
        self._drive_script(child, kind, sent[0])

    def _drive_script(self, child: Child, kind: type, script: Sequence[Any]) -> None:
        ((_, *arguments), *steps) = script
        try:
            target = kind(*arguments)
        except Exception as error:
            child.answers.append(raised(child, error))
            return
        child.answers.append(None)
        self.follow(child, target, self.cls, steps)

    @property
    def _variable(self) -> str:
        name = self.cls.lower()
        return "it" if name == self.cls or keyword.iskeyword(name) else name

    def questions(self, case: Any) -> list[str]:
        own = self._variable
        steps = (_step_text(own, name, arguments) for name, *arguments in case[1:])
        return [f"{own} = {call_text(self.cls, case[0][1:])}", *steps]

    def usual_paste(self, case: Any, raised: Sequence[bool], syntax: Sequence[ast.stmt]) -> str:
        (*lines, last), (name, *arguments) = self.questions(case), case[-1]
        for at, step in enumerate(case[:-1]):
            if len(step) == 1 and is_attribute(step[0], syntax):
                lines[at] = lines[at].removesuffix("()")
            lines[at] = without_stopping(lines[at]) if raised[at] else lines[at]
        if not lines:
            lines = [last]
        elif name in SPECIAL:
            lines.append(f"print({last})")
        elif not arguments and is_attribute(name, syntax):
            lines.append(f"print({self._variable}.{name})")
        else:
            lines += printed(
                f"{self._variable}.{name}", arguments, bool(self.arguments), syntax, self.observe
            )
        return with_imports(self.entry, [self.cls], case, lines)


@dataclass(frozen=True)
class Functions(_Scripted):
    """Calls of several functions on one import, for what they keep between calls.

    Each function is credited by itself.
    """

    functions: Sequence[str] = field(metadata=CHILD)
    cases: Any = field(default=(), metadata=STAFF)

    NOUN: ClassVar[str] = "sequence"

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in [None] if isinstance(self.functions, str) else self.functions:
            check_name("function", name)

    def names_used(self) -> Sequence[str]:
        return self.functions

    def shape(self, case: Any) -> Any:
        if not (steps := super().shape(case)) or any(s[0] not in self.functions for s in steps):
            raise AuthorError(f"the case {case!r:.60} must call {' or '.join(self.functions)}.")
        return steps

    def drive(self, child: Child, *sent: Any) -> None:
        self.follow(child, child.load(), self.entry, sent[0])

    def run_suite(self, attempt: Attempt) -> SuiteResult:
        """A function that never ends uses up the budget, so the others are run again without it."""
        suite, result = attempt.suite, super().run_suite(attempt)
        stuck = next((_last_name(r) for r in result.runs if r.fatal and r.reply.loaded), None)
        others = [c for c in suite.cases if stuck and all(s[0] != stuck for s in decode(c.data))]
        if not others:
            return result
        rest = self.run_suite(replace(attempt, suite=replace(suite, cases=others)))
        runs = [*rest.runs, *(run for run in result.runs if _last_name(run) == stuck)]
        order = {case: place for place, case in enumerate(suite.cases)}
        runs.sort(key=lambda run: order[run.case])
        tried = f"{counted(len(runs), self.NOUN)} judged."
        return SuiteResult(
            runs, faulty(runs), sum(run.judged for run in runs), tried, doubts=rest.doubts
        )

    def analyse(self, attempt: Attempt, result: SuiteResult, fault: Run, repeats: bool) -> Analysis:
        analysis = super().analyse(attempt, result, fault, repeats)
        scores = analysis.scores if analysis.scores[0].keeps_bug else self._scores(result)
        return replace(
            analysis, scores=scores, stale=self._is_stale(attempt.session, result.faults)
        )

    def _scores(self, result: SuiteResult) -> tuple[Score, ...]:
        """A call counts once however often it is made, since the easiest are repeated the most."""
        made: dict[str, dict[str, tuple[Example, bool]]] = {name: {} for name in self.functions}
        for call in self.decisions(result.runs):
            name, *_ = step = call.case[call.turn]
            alone = Example(encode([step]), [call.example.key[call.turn]], 0, 0)
            asked = to_text([alone.data, alone.key])
            made[name][asked] = alone, call.right and made[name].get(asked, (alone, True))[1]
        return tuple(self._score([*own.values()]) if own else Score(0, 0) for own in made.values())

    def _score(self, calls: Sequence[tuple[Example, bool]]) -> Score:
        examples = with_free(self, with_kinds(self, None, [example for example, _ in calls]))
        return credit.score(examples, dict(zip(examples, (ok for _, ok in calls), strict=True)))

    def _is_stale(self, session: Session, faults: Sequence[Run]) -> bool:
        if len(faults) < RETRIALS or any(run.judged < 2 or run.fatal for run in faults):
            return False
        alone = [_last_step(run) for run in faults[:RETRIALS]]
        return not any(
            run.fault for run in self.run(session, alone, RunOptions(faults[0].options.cap))
        )

    def questions(self, case: Any) -> list[str]:
        return [call_text(name, arguments) for name, *arguments in case]

    def usual_paste(self, case: Any, raised: Sequence[bool], syntax: Sequence[ast.stmt]) -> str:
        earlier = zip(self.questions(case), raised, strict=False)
        lines = [without_stopping(call) if raises else call for call, raises in earlier]
        lines += printed(case[-1][0], case[-1][1:], bool(self.arguments), syntax, self.observe)
        return with_imports(self.entry, dict.fromkeys(step[0] for step in case), case, lines)


def _special(target: object, name: str, where: str) -> Any:
    if not hasattr(target, SPECIAL[name].stand_in):
        find(target, name, where)  # which says so if it is missing
    return partial(SPECIAL[name].use, target)


def _step_text(variable: str, name: str, arguments: Sequence[Any]) -> str:
    if name in SPECIAL:
        return SPECIAL[name].text.format(variable, ", ".join(map(show, arguments)))
    return call_text(f"{variable}.{name}", arguments)


def _is_step(step: object) -> bool:
    return isinstance(step, list | tuple) and bool(step) and isinstance(step[0], str)


def _last_name(run: Run) -> str:
    """Of the function that was called last, which is where any fault came."""
    return str(decode(run.case.data)[run.judged - 1][0])


def _last_step(run: Run) -> Example:
    case, turn = run.case, run.judged - 1
    return Example(encode([decode(case.data)[turn]]), [case.key[turn]], case.size, case.seed)
