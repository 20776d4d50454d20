"""Finds the cases that take no work: those that the starter or a fixed answer gets right."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from harness.model.groups import grouped
from harness.model.runs import Run, Suite, faulty
from harness.model.task import Session
from harness.model.values import decode, encode, same, to_text
from harness.tasks.budget import SLOWER
from harness.tasks.compared import answers, credit
from harness.tasks.compared.comparison import Comparison, Example
from harness.tasks.compared.schedule import run_by_size


def with_baseline(
    task: Comparison, starter: Session, examples: Sequence[Example], cap: int
) -> list[Example]:
    """Each case, with whether it is `free` and whether it `shows_bug`."""
    suite = Suite(task.size, examples, cap // SLOWER)
    runs = run_by_size(partial(task.run, starter), suite, task.NOUN).runs
    failed = {run.case for run in faulty(runs)}
    # A starter that is right and only slow gives nothing away: its speed is what is marked.
    passed = {run.case for run in runs if not run.fault} if failed else set()
    free = free_cases(examples, {each for each in examples if each in passed})
    bug = failed if _works_out_answers(task, runs) else set()
    quality = {run.case: run.quality for run in runs}
    return [
        replace(e, free=e in free, shows_bug=e in bug, starter_quality=quality.get(e, 0))
        for e in examples
    ]


def free_cases(examples: Sequence[Example], given: set[Example]) -> set[Example]:
    """Those that a fixed answer gets right, or else those `given`, whichever are worth more."""
    return max([*_fixed_answers(examples), given], key=partial(credit.worth, examples))


def is_idle(example: Example) -> bool:
    """Whether code that does nothing at all gets it right."""
    case = decode(example.data)
    asked = [case] if isinstance(case, tuple) else [step[1:] for step in case]
    key = [answers.read(sent) for sent in example.key]
    if isinstance(case, str | dict):  # a program's
        return isinstance(key[0].value, str) and not key[0].value.strip()
    return all(
        not answer.raised and answer.value is None and answer.arguments in (None, arguments)
        for answer, arguments in zip(key, asked, strict=False)
    )


def _fixed_answers(examples: Sequence[Example]) -> Iterator[set[Example]]:
    """The cases that one fixed answer gets right, or doing nothing, or handing back an argument."""
    for kind in grouped((each.kind, each) for each in examples).values():
        commonest = max(grouped((to_text(each.key), each) for each in kind).values(), key=len)
        if len(alike := {each for each in examples if each.key == commonest[0].key}) > 1:
            yield alike
    yield set(filter(is_idle, examples))
    echoes: dict[int, set[Example]] = {}
    for example in examples:
        case = decode(example.data)
        for place, argument in enumerate(case) if isinstance(case, tuple) else ():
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
        asked = task.asked_at(call.case, call.turn)
        name, arguments = (asked[0], asked[1:]) if isinstance(call.case, list) else ("", asked)
        got = call.got
        is_echo = isinstance(arguments, tuple) and any(same(got.value, a) for a in arguments)
        changed = got.arguments is not None and not same(got.arguments, arguments)
        if call.answered and not got.raised and (changed or not is_echo):
            given.setdefault(name, set()).add(repr((got.value, changed and got.arguments)))
        if not call.right:
            wrong.add(name)
    return all(len(given.get(name, ())) > 1 for name in wrong)
