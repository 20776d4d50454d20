"""Names the causes that any task's code can have, and asks the task's diagnosers about the rest."""

import ast
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from harness.judge.source import Source
from harness.model.assignment import NOT_WRITTEN
from harness.model.evidence import Evidence
from harness.model.faults import Fault, MissingName
from harness.model.records import Cause, Failure

# By label: the title and the hint. The failure itself is the evidence.
PLAIN = {
    "indentation": (
        "The indentation is inconsistent",
        "Indent every block with four spaces, and don't mix spaces with tabs.",
    ),
    "syntax-error": (
        "Python cannot read the file",
        "Look where the caret points, and at the line before: a slip is often noticed late.",
    ),
    "missing-name": (
        "A required name is missing",
        "Keep the names that the starter uses, spelt and capitalised the same.",
    ),
    "missing-module": (
        "An import fails",
        "Hand in every helper file, and use only the packages that the course allows.",
    ),
    "asks-for-input": (
        "The code asks for input that is not there",
        'Read only what the task provides. Put demonstrations under `if __name__ == "__main__":`.',
    ),
    "fails-on-import": (
        "Code outside any function fails",
        'Importing a file runs all of it. Put experiments under `if __name__ == "__main__":`.',
    ),
    "endless-recursion": (
        "A recursion does not reach its base case",
        "Check that every call is on a smaller problem, and that the smallest ones are caught.",
    ),
    "returns-nothing": (
        "It returns None",
        "Follow each branch to its end. Does each `return` a value? Printing is not returning.",
    ),
    "endless-loop": (
        "A loop does not end",
        "Trace the loop's condition by hand on the case shown. What should make it false?",
    ),
}
BY_ERROR = {
    **dict.fromkeys(("IndentationError", "TabError"), "indentation"),
    **dict.fromkeys(("ModuleNotFoundError", "ImportError"), "missing-module"),
    "SyntaxError": "syntax-error",
    MissingName.__name__: "missing-name",
    "EOFError": "asks-for-input",
}
LABELS = (*PLAIN, NOT_WRITTEN, "stale-state")  # that a config may give a share


def diagnose(evidence: Evidence[Any], source: Source) -> Cause | None:
    if evidence.decisions and not evidence.failure.loading:
        for diagnoser in source.part.task.diagnosers:
            if cause := diagnoser(evidence):
                return cause
    if source.is_untouched:
        hint = "Check that you saved your work, and handed in the file that holds it."
        return Cause(NOT_WRITTEN, "It has not been written yet", "The code is the starter's.", hint)
    if evidence.stale:
        return Cause(
            "stale-state",
            "Something kept from one call misleads the next",
            "Its first answer is always right, and so are the wrong ones when asked for first.",
            "Look at what survives between calls. Does each stored result still mean the same "
            "when the next question comes?",
        )
    label = _plain_label(evidence.failure, evidence.syntax)
    return (
        Cause(label, PLAIN[label][0], evidence.failure.message, PLAIN[label][1]) if label else None
    )


def _plain_label(failure: Failure, syntax: Sequence[ast.stmt]) -> str | None:
    if failure.fault is Fault.ERROR and failure.error in BY_ERROR:
        return BY_ERROR[failure.error]
    if failure.loading:
        return "fails-on-import"
    if failure.error == "RecursionError":
        return "endless-recursion"
    if failure.error == "returns-nothing":
        return failure.error
    has_while = any(isinstance(node, ast.While) for node in _nodes(syntax))
    is_loop = failure.fault is Fault.STEPS and has_while and not _may_recurse(syntax)
    return "endless-loop" if is_loop else None


def mentions(syntax: Sequence[ast.stmt], number: int) -> bool:
    return any(
        isinstance(node, ast.Constant) and node.value == number > 0 for node in _nodes(syntax)
    )


def of_slowness(syntax: Sequence[ast.stmt]) -> Cause:
    growth = "Its cost multiplies each time that the problem grows a little."
    if not _may_recurse(syntax):
        return Cause(
            "exponential-loop",
            "A loop goes through far more than the answer needs",
            f"{growth} No function calls itself, so it is a loop that gets longer.",
            "Count how often your longest loop runs on a small case, and on the next size up. "
            "Which of the things that it works out does the answer really depend on?",
        )
    if _stores_results(syntax):
        return Cause(
            "memo-never-hits",
            "Results are stored, but the work is still repeated",
            f"{growth} The code has a store for results, so look-ups must be missing it.",
            "Count how often a look-up succeeds. Is the store read before the work is done, kept "
            "between calls, and keyed on nothing more than the subproblem itself?",
        )
    return Cause(
        "no-memo",
        "The same work is done again and again",
        growth,
        "Print the arguments of each call on a small case. How many of them are different?",
    )


def _nodes(syntax: Sequence[ast.AST]) -> list[ast.AST]:
    return [node for statement in syntax for node in ast.walk(statement)]


def _stores_results(syntax: Sequence[ast.stmt]) -> bool:
    """Whether a function that calls itself is cached, or writes into something by a key."""
    for function in _nodes(syntax):
        if isinstance(function, ast.FunctionDef) and function.name in _names(function):
            if any(name.endswith("cache") for d in function.decorator_list for name in _names(d)):
                return True
            stores = (node for node in ast.walk(function) if isinstance(node, ast.Subscript))
            if any(isinstance(node.ctx, ast.Store) for node in stores):
                return True
    return False


def _names(node: ast.AST) -> set[str]:
    return {getattr(each, "id", getattr(each, "attr", "")) for each in ast.walk(node)}


def _may_recurse(syntax: Sequence[ast.stmt]) -> bool:
    """Whether a function can reach itself by the names that it uses."""
    uses: dict[str, set[str]] = {}
    for node in _nodes(syntax):
        if isinstance(node, ast.Lambda) and any(type(n) is ast.Call for n in ast.walk(node)):
            return True
        if isinstance(node, ast.FunctionDef):
            uses.setdefault(node.name, set()).update(_names(node))
    try:
        TopologicalSorter(uses).prepare()
    except CycleError:
        return True
    return False
