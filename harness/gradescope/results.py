"""Gradescope's results.json. It must hold a score, so a mark that waits says so in its name."""

from dataclasses import dataclass

from harness.kit import outcome
from harness.model.assignment import Assignment, CodePart
from harness.model.marks import Result
from harness.system.terminal import plain

WAITING = "WAITING FOR STAFF"


@dataclass(frozen=True)
class _Test:
    """One code part, as Gradescope lists it."""

    part: CodePart
    score: float
    waits: bool
    output: str

    def as_data(self) -> dict[str, object]:
        name, full = f"({self.part.label}) {self.part.title}", self.score == self.part.points
        return {
            "name": f"{WAITING}: {name}" if self.waits else name,
            "name_format": "text",
            "score": self.score,
            "max_score": self.part.points,
            "status": "passed" if full and not self.waits else "failed",
            "output": self.output,
            "output_format": "text",
            "visibility": "after_published",
        }


def marked(result: Result, assignment: Assignment) -> dict[str, object]:
    return _results(assignment, [_marked(result, part) for part in assignment.code_parts])


def unmarked(assignment: Assignment) -> dict[str, object]:
    """What stands until the marker finishes, and so what is left if it never does."""
    output = "The marker did not finish. That is no fault of yours."
    return _results(assignment, [_Test(part, 0, True, output) for part in assignment.code_parts])


def _marked(result: Result, part: CodePart) -> _Test:
    mark, found = result.parts[part.label], result.record.findings[part.label]
    notes = (f"Note: {note}" for note in result.record.notes)
    explanation = outcome.explanation(result.record, part, with_change=True)
    lines = [mark.reason, "", *explanation, *notes, "", *outcome.lines_to_paste(found)]
    output = "\n".join(map(plain, lines)).strip()
    if mark.mark is not None:
        return _Test(part, mark.mark, False, output)
    # Only partial credit stands in, so that a mark which nobody settles is never a full one.
    partial = not found.passed and found.repaired is None
    return _Test(part, (mark.suggested or 0) if partial else 0, True, output)


def _results(assignment: Assignment, tests: list[_Test]) -> dict[str, object]:
    notices = [
        f"Part ({test.part.label}) is waiting for staff to mark it. "
        f"The {test.score:g} beside it only holds its place, and is not your mark."
        for test in tests
        if test.waits
    ]
    if others := [f"({p.label})" for p in assignment.parts if not isinstance(p, CodePart)]:
        notices.append(f"Staff mark the written parts: {', '.join(others)}.")
    return {
        "score": round(sum(test.score for test in tests), 2),
        "output": "\n".join(notices),
        "output_format": "text",
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": [test.as_data() for test in tests],
    }
