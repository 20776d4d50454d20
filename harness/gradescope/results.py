"""Gradescope's results.json. It must hold a score, so a mark that waits says so in its name."""

from harness.assignment import Assignment
from harness.kit import outcome
from harness.marking.result import Result
from harness.terminal import plain

WAITING = "WAITING FOR STAFF"
_PLACEHOLDER = "The 0 beside it only holds its place, and is not your mark."


def marked(result: Result, assignment: Assignment) -> dict[str, object]:
    mark = result.parts[assignment.code_part.label]
    lines = [mark.reason, "", *outcome.explanation(result.record, assignment)]
    return _results(assignment, mark.mark, "\n".join(map(plain, lines)).strip())


def unmarked(assignment: Assignment) -> dict[str, object]:
    """What stands until the marker finishes, and so what is left if it never does."""
    return _results(assignment, None, "The marker did not finish. That is no fault of yours.")


def _results(assignment: Assignment, mark: float | None, output: str) -> dict[str, object]:
    part = assignment.code_part
    name, notices = f"({part.label}) {part.title}", []
    if mark is None:
        name = f"{WAITING}: {name}"
        notices.append(f"Part ({part.label}) is waiting for staff to mark it. {_PLACEHOLDER}")
    if others := [f"({other.label})" for other in assignment.parts if other is not part]:
        notices.append(f"Staff mark the written parts: {', '.join(others)}.")
    test = {
        "name": name,
        "name_format": "text",
        "score": mark or 0,
        "max_score": part.points,
        "status": "passed" if mark == part.points else "failed",
        "output": output,
        "output_format": "text",
        "visibility": "after_published",
    }
    return {
        "score": mark or 0,
        "output": "\n".join(notices),
        "output_format": "text",
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": [test],
    }
