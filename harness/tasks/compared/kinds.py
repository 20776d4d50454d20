"""Groups a suite's cases into kinds, by what the model answer does with them.

Partial credit gives each kind its own share, so it does not depend on how many there are of each.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from harness.model.groups import grouped
from harness.model.runs import RunOptions
from harness.model.task import Session
from harness.model.values import decode, to_text
from harness.model.words import brief, one_line
from harness.tasks.compared import answers
from harness.tasks.compared.comparison import Comparison, Example

FEW_ANSWERS = 5  # a model that gives no more than this sorts its cases into classes
COMMON, STANDS_OUT = 0.1, 3  # such as -1 for "not found": its share, and its lead over the next
MOST_BRANCHES = 6  # with more ways through the model, each says too little to have a share
MOST_TRACED = 500_000  # steps; tracing is slow, so a costlier model is known by its answers alone


def with_kinds(
    task: Comparison, model: Session | None, examples: Sequence[Example]
) -> list[Example]:
    """Each case with the name of its kind, such as "where ValueError is due" or "like f(3)".

    A kind is an exception, a special answer, or else a way through the branches of `model`.
    """
    special = _special_answers(examples)
    names = {each: _by_answer(task, each, special) for each in examples}
    branches = _by_branch(task, model, [each for each in examples if not names[each]])
    for cases in branches:
        if len(cases) > 1 and len({each.key_text for each in cases}) == 1:
            name = _due(task, cases[0])
        elif len(branches) > 1:
            name = f"like {brief(one_line(task.questions(decode(cases[0].data))[-1]), 60)}"
        else:
            name = "with any other answer" if any(names.values()) else "of every kind"
        names |= dict.fromkeys(cases, name)
    return [replace(each, kind=names[each]) for each in examples]


def _special_answers(examples: Sequence[Example]) -> set[str]:
    """The keys, as text, that are a kind by themselves."""
    counts = Counter(each.key_text for each in examples).most_common()
    if len(counts) <= FEW_ANSWERS:
        return {key for key, count in counts if count > 1}
    (commonest, most), (_, second) = counts[:2]
    is_special = most >= max(COMMON * len(examples), STANDS_OUT * second)
    return {to_text([None]), *[commonest] * is_special}


def _by_answer(task: Comparison, example: Example, special: set[str]) -> str:
    """Empty for an ordinary answer."""
    if raised := {name for answer in example.key for name in answers.read(answer).raised}:
        return f"where {min(raised)} is due"
    return _due(task, example) if example.key_text in special else ""


def _due(task: Comparison, example: Example) -> str:
    answer = one_line(task.text(answers.read(example.key[-1])))
    return f"where the answer is {brief(answer, 60)}"


def _by_branch(
    task: Comparison, model: Session | None, cases: list[Example]
) -> list[list[Example]]:
    """Only lines that no case runs twice count, so that a longer loop is not another branch."""
    steps = sum(each.model_steps for each in cases)
    if not cases or model is None or steps > MOST_TRACED:
        return [cases] if cases else []
    options = RunOptions(2 * MOST_TRACED, raise_limits=True, terse=True, traced=True)
    ran = {run.case: run.reply.lines for run in task.run(model, cases, options)}
    repeated = {line for lines in ran.values() for line, times in lines.items() if times > 1}

    def branch(case: Example) -> Hashable:
        return frozenset(ran.get(case, {})) - repeated

    branches = list(grouped((branch(each), each) for each in cases).values())
    return branches if len(branches) <= MOST_BRANCHES else [cases]
