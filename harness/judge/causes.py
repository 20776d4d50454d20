"""Names the causes that any task's code can have, and asks the task's diagnosers about the rest."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from harness.judge import symptoms
from harness.judge.mends import blocks, conditions, edits, returns
from harness.judge.mistake import Mistake
from harness.judge.recursion import Recursion
from harness.judge.source import Source
from harness.judge.symptoms import Trace
from harness.judge.syntax_hints import syntax_hint
from harness.model.assignment import NOT_WRITTEN, CodePart
from harness.model.evidence import Evidence
from harness.model.faults import Error, Fault, MissingName
from harness.model.records import Cause, Findings, Mend
from harness.model.values import leaves
from harness.source.nodes import find

# By label: the title and the hint. The failure itself is the evidence.
PLAIN = {
    "missing-name": (
        "A required name is missing",
        "Keep the names that the starter uses, spelt and capitalised the same.",
    ),
    "missing-module": (
        "An import fails",
        "Check the spelling of what is imported, hand in every helper file, and use only the "
        "packages that the course allows.",
    ),
    "asks-for-input": (
        "The code asks for input that is not there",
        "Nobody is at the keyboard when it is marked. Read only what the task provides.",
    ),
    "fails-on-import": (
        "The file cannot be imported",
        "Importing a file runs every line outside its functions, and all that those lines call. "
        'Put any experiments under `if __name__ == "__main__":`.',
    ),
    "endless-recursion": (
        "A recursion goes too deep",
        "Check that every call is on a smaller problem, and that the smallest ones are caught. "
        "If they are, it needs larger strides or a loop.",
    ),
    "endless-loop": (
        "A loop runs on and on",
        "Trace your loops by hand on the case shown. What should end each one, and how soon?",
    ),
}
# In place of "asks-for-input", for a program, whose task is to read its input.
READS_TOO_MUCH = (
    "It reads more input than there is",
    "Count the lines that the input has, and how often your program calls `input()`.",
)
BY_ERROR = {
    **dict.fromkeys(("ModuleNotFoundError", "ImportError"), "missing-module"),
    MissingName.__name__: "missing-name",
    "EOFError": "asks-for-input",
}
UNREADABLE = {
    "SyntaxError": ("syntax-error", "Python cannot read the file"),
    **dict.fromkeys(("IndentationError", "TabError"), ("indentation", "The indentation is wrong")),
}
_OUTRANK_MENDS = (*PLAIN, "syntax-error", "indentation", NOT_WRITTEN, "stale-state")
# Those that a config may give a share.
LABELS = (*_OUTRANK_MENDS, *edits.MISTAKES, *(each.label for each in symptoms.MISTAKES))
UNUSED_MEMO = "memo-never-hits"
LONG_COUNT = 1000  # two nested loops that count this far can pass a cap on steps, and still end


def diagnose(
    evidence: Evidence[Any], source: Source, error: Error, trace: Trace, pattern: str
) -> Cause | None:
    """`error` is the failure's, in Python's own words, and `trace` runs its case again.

    `pattern` says what the faults have in common.
    """
    failure = evidence.failure
    if cause := _by_diagnosers(evidence, source.part):
        return cause
    if source.is_untouched:
        hint = "Check that you saved your work, and handed in the file that holds it."
        return Cause(NOT_WRITTEN, "It has not been written yet", "The code is the starter's.", hint)
    if evidence.stale:
        return Cause(
            "stale-state",
            "Something kept from one call misleads the next",
            "Its first answer was always right. Each question that it got wrong later, it got "
            "right when that question was asked first.",
            "Look at what survives between calls. Does each stored result still mean the same "
            "when the next question comes?",
        )
    # One that has a line and no column was raised as the code ran, by eval() for example.
    if (
        failure.fault is Fault.ERROR
        and error.name in UNREADABLE
        and (error.column or not error.line)
    ):
        label, title = UNREADABLE[error.name]
        return Cause(label, title, failure.message, syntax_hint(error.message))
    if plain := _plain_label(evidence, source, trace):
        reads_too_much = plain == "asks-for-input" and source.part.task.RUNS_AS_MAIN
        title, hint = READS_TOO_MUCH if reads_too_much else PLAIN[plain]
        return Cause(plain, title, failure.message, hint)
    mistake = symptoms.by_symptom(evidence, source, error, trace)
    return _named(mistake, pattern, evidence, source.part) if mistake else None


def with_mend(
    found: Findings,
    mend: Mend,
    mistakes: Sequence[Mistake],
    evidence: Evidence[Any],
    part: CodePart,
) -> Findings:
    """`mistakes` are those that the mend undoes.

    The task's diagnosers are asked again, since a mend can show a cause or rule one out.
    """
    cause = _by_diagnosers(replace(evidence, mend=mend), part)
    if cause is None:
        before = None if _by_diagnosers(evidence, part) else found.cause
        stands = mend.is_guess or (before and before.label in _OUTRANK_MENDS)
        pattern = before.evidence if before else found.pattern
        if before and before.label == conditions.EMPTY_INPUT.label:
            mistakes = _for_empty_input(mistakes)
        cause = before if stands else _of_mend(mistakes, pattern, evidence, part) or before
    return replace(found, mend=mend, cause=cause, pattern="" if cause else found.pattern)


def _for_empty_input(mistakes: Sequence[Mistake]) -> list[Mistake]:
    """If the failure is on empty input, a `return` or a test to change says less than that does."""
    first, *others = mistakes
    is_vague = first in (returns.NO_RETURN, returns.WRONG_RESULT, blocks.NEEDLESS_TEST)
    return [conditions.EMPTY_INPUT if is_vague else first, *others]


def _of_mend(
    mistakes: Sequence[Mistake], pattern: str, evidence: Evidence[Any], part: CodePart
) -> Cause | None:
    first, *others = dict.fromkeys(mistakes)
    more = [f"Also: {each.title[0].lower()}{each.title[1:]}." for each in others]
    return _named(first, " ".join([pattern, *more]).strip(), evidence, part)


def _named(mistake: Mistake, seen: str, evidence: Evidence[Any], part: CodePart) -> Cause | None:
    """None if the task has a cause with that label, since its own diagnosers have ruled it out."""
    if mistake.label in part.task.cause_labels:
        return None
    failure = evidence.failure
    broader = failure.error if failure.error == returns.NO_RETURN.label else ""
    return Cause(
        mistake.label, mistake.title, seen or failure.message, mistake.lesson, broader=broader
    )


def _by_diagnosers(evidence: Evidence[Any], part: CodePart) -> Cause | None:
    if not evidence.decisions or evidence.failure.loading:
        return None
    return next(filter(None, (diagnoser(evidence) for diagnoser in part.task.diagnosers)), None)


def _plain_label(evidence: Evidence[Any], source: Source, trace: Trace) -> str | None:
    failure = evidence.failure
    if failure.fault in (Fault.ERROR, Fault.STEPS) and failure.error in BY_ERROR:
        return BY_ERROR[failure.error]
    if failure.loading:
        return None if source.part.task.RUNS_AS_MAIN else "fails-on-import"
    if failure.error == "RecursionError":
        return "endless-recursion"
    if failure.fault is not Fault.STEPS or not evidence.has(ast.While):
        return None
    values = leaves(evidence.shown.case) if evidence.shown else ()
    may_be_slow = any(isinstance(leaf, int) and abs(leaf) > LONG_COUNT for leaf in values)
    return None if may_be_slow or _recursion(source, trace).cycles else "endless-loop"


def _recursion(source: Source, trace: Trace) -> Recursion:
    """Among the functions that ran. Code with none is spared the run."""
    written = Recursion.among(source.used)
    return Recursion.among(source.used, set(trace())) if written.cycles else written


def mentions(syntax: Sequence[ast.stmt], number: int) -> bool:
    return any(node.value == number > 0 for node in find(ast.Constant, *syntax))


def of_slowness(source: Source, trace: Trace) -> Cause | None:
    """For right code whose cost is exponential. None unless its recursions are all alike."""
    growth = "Its cost multiplies each time that the problem grows a little."
    recursion = _recursion(source, trace)
    stored = {recursion.stores_results(cycle) for cycle in recursion.cycles}
    if not stored:
        return Cause(
            "exponential-loop",
            "A loop goes through far more than the answer needs",
            f"{growth} No function that ran calls itself, so it is a loop that gets longer.",
            "Count how often your longest loop runs on a small case, and on the next size up. "
            "Which of the things that it works out does the answer really depend on?",
        )
    if stored == {True}:
        return Cause(
            UNUSED_MEMO,
            "Results are stored, but that saves too little",
            f"{growth} Its recursion stores results, yet most of its work is not found there.",
            "Count the look-ups that succeed, and the results stored. Is the store read before "
            "the work is done, kept between calls, and keyed on nothing more than the "
            "subproblem? Does the answer need every one of those subproblems?",
        )
    if stored == {False}:
        return Cause(
            "no-memo",
            "A recursion works everything out afresh",
            f"{growth} Its recursion keeps none of its results for a later call.",
            "Print the arguments of each call on a small case. How many of them are different, "
            "and how many of those does the answer need?",
        )
    return None
