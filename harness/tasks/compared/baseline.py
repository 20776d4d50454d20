"""Finds the cases that take no work: those that the starter or a stub gets right."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from harness.model.groups import grouped
from harness.model.runs import Case, Run, Suite, faulty
from harness.model.task import Session, SuiteContext
from harness.model.values import encode, same
from harness.tasks.budget import SLOWER
from harness.tasks.compared import credit
from harness.tasks.compared.comparison import Comparison, Example
from harness.tasks.compared.schedule import run_by_size


def with_baseline(
    task: Comparison, context: SuiteContext, examples: Sequence[Example], cap: int
) -> list[Example]:
    """Each case, with what it gives to code that does no work, and whether it `shows_bug`."""

    def run_all(session: Session) -> Sequence[Run]:
        suite = Suite(task.size, examples, cap // SLOWER)
        return run_by_size(partial(task.run, session), suite, task.NOUN).runs

    with context.open_starter() as session:
        starter = run_all(session)
    tries = [starter]
    model = (context.folder / task.file).read_text("utf-8", "replace")
    for stub in () if task.driver else task.stubs(examples, model):
        with context.open_model() as session:
            session.lay({task.file: stub.encode()})
            tries.append(run_all(session))
    said = [[run.reply.answers for run in runs] for runs in tries]
    is_blank = said[0] in said[1:] or not _works_out_answers(task, starter)
    bug = set() if is_blank else {run.case for run in faulty(starter)}
    # A starter that is right and only slow gives nothing away: its speed is what is marked.
    tries = [runs for runs in tries if faulty(runs)]
    passed = [{run.case for run in runs if not run.fault} for runs in tries]
    qualities = ({run.case: run.quality if run.fault else 1 for run in runs} for runs in tries)
    best = max(qualities, key=lambda each: sum(each.values()), default=dict[Case, float]())
    return [
        replace(new, shows_bug=old in bug, free_quality=best.get(old, 0))
        for old, new in zip(examples, with_free(task, examples, passed), strict=True)
    ]


def with_free(
    task: Comparison, examples: Sequence[Example], passed: Sequence[set[Case]] = ()
) -> list[Example]:
    """Each of `passed` holds the cases that some code got right with no work."""
    ways = [*_fixed_answers(task, examples), *({e for e in examples if e in way} for way in passed)]
    best = max(ways, key=partial(credit.worth, examples))
    by_kind = grouped((each.kind, each) for each in examples)
    kinds = {kind for kind in by_kind if any(way.issuperset(by_kind[kind]) for way in ways)}
    return [replace(each, free=each in best, kind_is_free=each.kind in kinds) for each in examples]


def is_idle(task: Comparison, example: Example) -> bool:
    """Whether code that does nothing at all gets it right."""
    case, key = example.decoded
    return all(task.is_idle(task.call_at(case, turn)[1], due) for turn, due in enumerate(key))


def _fixed_answers(task: Comparison, examples: Sequence[Example]) -> Iterator[set[Example]]:
    """The cases that one fixed answer gets right, or doing nothing, or handing back an argument."""
    for kind in grouped((each.kind, each) for each in examples).values():
        commonest = max(grouped((each.key_text, each) for each in kind).values(), key=len)
        if len(alike := {each for each in examples if each.key == commonest[0].key}) > 1:
            yield alike
    yield {each for each in examples if is_idle(task, each)}
    echoes: dict[int, set[Example]] = {}
    for example in examples:
        for place, argument in enumerate(task.call_at(example.decoded[0], 0)[1]):
            if [encode(argument)] == example.key:
                echoes.setdefault(place, set()).add(example)
    yield from (echo for echo in echoes.values() if len(echo) < len(examples))


def _works_out_answers(task: Comparison, runs: Sequence[Run]) -> bool:
    """Whether the starter is a faulty answer, as in "find the bug", and not a blank to fill in.

    A blank gives one answer, or an error, or what it was given. In a script, that is asked of the
    function or method at which it goes wrong.
    """
    given: dict[str, set[str]] = {}
    wrong = set()
    for call in task.decisions(runs):
        (name, arguments), got = task.call_at(call.example.decoded[0], call.turn), call.got
        is_echo = any(same(got.value, each) for each in arguments)
        changed = got.arguments is not None and not same(got.arguments, arguments)
        if call.answered and not got.raised and (changed or not is_echo):
            given.setdefault(name, set()).add(repr((got.value, changed and got.arguments)))
        if not call.right:
            wrong.add(name)
    return all(len(given.get(name, ())) > 1 for name in wrong)
