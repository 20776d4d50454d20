"""Refuses a model answer whose answers are left to chance, with no checker. For staff only."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

from harness.model.errors import AuthorError
from harness.model.runs import MOST_CAP, RunOptions, faulty
from harness.model.task import Session, SuiteContext
from harness.model.words import brief
from harness.source.nodes import Import, bound_name, find, name_of
from harness.source.parsing import parse_whole
from harness.tasks.compared.comparison import Comparison, Example
from harness.tasks.compared.model_answer import MODEL_BUDGET

RERUNS = 1000  # or fewer of a costly model, and at least one of each case


def check_repeatable(
    task: Comparison, model: Session, examples: Sequence[Example], context: SuiteContext
) -> None:
    """One that only uses `random` on the way, as quickselect does, is welcome."""
    sources = context.model_code
    if task.check or not any(b"random" in source for source in sources.values()):
        return
    rng, costliest = context.random("reruns"), max(each.model_steps for each in examples)
    count = max(len(examples), min(RERUNS, MODEL_BUDGET // (costliest + 1)))
    again = [replace(each, seed=rng.getrandbits(32)) for each in islice(cycle(examples), count)]
    options = RunOptions(max(task.steps, MOST_CAP), raise_limits=True, terse=True)
    if not (differing := [run.case for run in faulty(task.run(model, again, options))]):
        return
    case = min(differing, key=lambda each: len(each.order))
    (reply,) = model.ask([case], replace(options, traced=True))
    uses = [(name, line) for name, source in sources.items() for line in _uses_random(source)]
    assert isinstance(case, Example)
    asked = brief("; ".join(task.questions(case.decoded[0])))
    raise AuthorError(
        f"the model's answer to {asked} depends on `random`, so right code would be marked wrong. "
        "Give the task check=, a function (args, got, expected) that accepts every right answer.",
        next((place for place in uses if place in reply.lines), (task.file, 0)),
    )


def _uses_random(source: bytes) -> list[int]:
    """The lines that name the module, or anything imported from it."""
    tree, names = parse_whole(source), {"random"}
    for node in find(ast.stmt, tree):
        if isinstance(node, Import):
            owner = getattr(node, "module", "")
            names |= {bound_name(each) for each in node.names if "random" in f"{owner} {each.name}"}
    return sorted(node.lineno for node in find(ast.expr, tree) if name_of(node) in names)
