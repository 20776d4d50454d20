"""Names the causes that any assignment's code can have, and asks the assignment about the rest."""

import ast
import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from harness.judge.evidence import Decision, Evidence
from harness.model.assignment import Assignment, Diagnoser
from harness.model.functions import call_text
from harness.model.records import Cause

NAMED = 3  # positions or calls, in saying what faults have in common

# What the failure's message says, and then the cause's label, title and hint.
BY_MESSAGE = (
    (
        r"raised (IndentationError|TabError)",
        "indentation",
        "The indentation is inconsistent",
        "Indent every block with four spaces, and don't mix spaces with tabs.",
    ),
    (
        r"raised SyntaxError",
        "syntax-error",
        "Python cannot read the file",
        "Look at the line shown and the one before it: an unclosed bracket is reported late.",
    ),
    (
        r"raised NameError: \S+ does not define",
        "missing-name",
        "A required name is missing",
        "Keep the names that the starter uses, spelt and capitalised the same.",
    ),
    (
        r"raised (ModuleNotFoundError|ImportError)",
        "missing-module",
        "An import fails",
        "Hand in every helper file, and use only the packages that the course allows.",
    ),
    (
        r"waited for input\(\)",
        "asks-for-input",
        "The code asks for input",
        'Put demonstrations under `if __name__ == "__main__":`, and return moves without asking.',
    ),
    (
        r"^While it was being imported",
        "fails-on-import",
        "Code outside any function fails",
        'Importing a file runs all of it. Put experiments under `if __name__ == "__main__":`.',
    ),
    (
        r"raised RecursionError",
        "endless-recursion",
        "A recursion never reaches its base case",
        "Check that every call is on a smaller problem, and that the smallest ones are caught.",
    ),
    (
        r"returned None\b",
        "returns-nothing",
        "A path through the code returns nothing",
        "Follow each branch to its end: one of them has no `return`.",
    ),
    (
        r"had not finished after",
        "endless-loop",
        "A loop never ends",
        "Trace the loop's condition by hand on the case shown. What should make it false?",
    ),
)
REMEMBERS = re.compile(r"(?i)cache|memo|\bdict\(|=\s*\{\s*\}")


def diagnose(evidence: Evidence, diagnosers: Sequence[Diagnoser]) -> Cause | None:
    if evidence.decisions:
        for diagnoser in diagnosers:
            if cause := diagnoser(evidence):
                return cause
    if evidence.stale:
        return Cause(
            "stale-state",
            "Something kept from one call misleads the next",
            "Its first answer is always right, and so are the wrong ones when asked for first.",
            "Look at what survives between calls. Does each stored result still mean the same "
            "when the next question comes?",
        )
    if evidence.failure is None:
        return _slowness(evidence) if evidence.growth.kind == "exponential" else None
    for pattern, label, title, hint in BY_MESSAGE:
        if re.search(pattern, evidence.failure.message):
            return Cause(label, title, evidence.failure.message, hint)
    return None


def _slowness(evidence: Evidence) -> Cause:
    growth = "Its cost multiplies each time that the problem grows a little."
    if not _may_recurse(evidence.source):
        return Cause(
            "exponential-loop",
            "A loop goes through far more than the answer needs",
            f"{growth} No function calls itself, so it is a loop that gets longer.",
            "Count how often your longest loop runs on a small case, and on the next size up. "
            "Which of the things that it works out does the answer really depend on?",
        )
    if REMEMBERS.search(re.sub(r"#.*", "", evidence.source)):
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


def _may_recurse(source: str) -> bool:
    """Whether a function can reach itself by the names that it uses."""
    uses: dict[str, set[str]] = {}
    try:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Lambda) and any(type(n) is ast.Call for n in ast.walk(node)):
                return True
            if isinstance(node, ast.FunctionDef):
                names = (getattr(n, "id", getattr(n, "attr", "")) for n in ast.walk(node))
                uses.setdefault(node.name, set()).update(names)
        TopologicalSorter(uses).prepare()
    except (CycleError, SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return False


def pattern(made: Sequence[Decision], assignment: Assignment) -> str:
    """What the faults have in common, for when no cause is certain."""
    wrong, calls = [decision for decision in made if not decision.right], assignment.rules.calls
    if not wrong:
        return ""
    text = f"It went wrong on {len(wrong):,} of its {len(made):,} {'calls' if calls else 'turns'}"
    said = {
        call_text(d.case[d.turn]) if calls else assignment.say_position(d.case, d.position)
        for d in wrong
    }
    simplest = [f"{one:.80}" for one in sorted(said, key=lambda one: (len(one), one))[:NAMED]]
    if len(said) <= NAMED:
        return f"{text}, and always on {' or on '.join(simplest)}."
    first, last = min(d.turn for d in wrong) + 1, max(d.turn for d in wrong) + 1
    if calls or last - first > max(d.turn for d in made) / 2:
        return f"{text}. The simplest of them: {'; '.join(simplest)}."
    if first == last:
        return f"{text}, always on turn {first} of a game."
    return f"{text}, from turn {first} of a game to turn {last}, and never outside those."
