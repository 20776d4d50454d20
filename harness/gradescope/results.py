"""Gradescope's results.json. It must hold a score, so a mark that waits says so in its name."""

from harness.kit import outcome
from harness.model.assignment import Assignment
from harness.model.marks import Result
from harness.system.terminal import plain

WAITING = "WAITING FOR STAFF"


def marked(result: Result, assignment: Assignment) -> dict[str, object]:
    mark = result.parts[assignment.code_part.label]
    lines = [mark.reason, "", *outcome.explanation(result.record, assignment)]
    output = "\n".join(map(plain, lines)).strip()
    if mark.mark is not None:
        return _results(assignment, mark.mark, False, output)
    # Only partial credit stands in, so that a mark which nobody settles is never a full one.
    partial = not result.record.headline.passed and result.record.headline.meant is None
    return _results(assignment, (mark.suggested or 0) if partial else 0, True, output)


def unmarked(assignment: Assignment) -> dict[str, object]:
    """What stands until the marker finishes, and so what is left if it never does."""
    return _results(assignment, 0, True, "The marker did not finish. That is no fault of yours.")


def _results(assignment: Assignment, score: float, waits: bool, output: str) -> dict[str, object]:
    part = assignment.code_part
    name, notices = f"({part.label}) {part.title}", []
    if waits:
        name = f"{WAITING}: {name}"
        notices.append(
            f"Part ({part.label}) is waiting for staff to mark it. "
            f"The {score:g} beside it only holds its place, and is not your mark."
        )
    if others := [f"({other.label})" for other in assignment.parts if other is not part]:
        notices.append(f"Staff mark the written parts: {', '.join(others)}.")
    test = {
        "name": name,
        "name_format": "text",
        "score": score,
        "max_score": part.points,
        "status": "passed" if score == part.points and not waits else "failed",
        "output": output,
        "output_format": "text",
        "visibility": "after_published",
    }
    return {
        "score": score,
        "output": "\n".join(notices),
        "output_format": "text",
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": [test],
    }
