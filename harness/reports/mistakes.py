"""Groups a class's code by its mistake: by name where a cause was named, and else by symptom."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.model.assignment import CodePart
from harness.model.faults import Fault
from harness.model.groups import grouped
from harness.model.records import Cause, Findings, Record
from harness.model.words import about_the_code, brief, one_line
from harness.reports.words import tone, verdict_words


@dataclass(frozen=True)
class Mistake:
    title: str
    cause: Cause | None  # None for a symptom
    students: dict[str, list[Record]]  # by the title that each was given

    @property
    def records(self) -> list[Record]:
        return [record for records in self.students.values() for record in records]


def mistake_of(part: CodePart, findings: Findings) -> tuple[str, str]:
    """What is equal for the same mistake, and its title. Both are empty for right code."""
    if cause := findings.cause:
        return cause.label, about_the_code(cause.title)
    symptom = "" if tone(findings) == "good" else _symptom(part, findings)
    return symptom, symptom


def _symptom(part: CodePart, findings: Findings) -> str:
    failure, scores = findings.failure, findings.scores
    if failure is None or failure.fault not in (Fault.ERROR, Fault.WRONG_ANSWER):
        return verdict_words(findings)
    if failure.fault is Fault.ERROR:
        return f"{'Does not load:' if failure.loading else 'Raises'} {failure.raised}"
    if any(score.keeps_bug for score in scores):
        return "Still wrong wherever the starter is"
    if scores and not any(score.right for score in scores):
        return f"Wrong on every {part.task.WORDING.scored}"
    kinds = [kind for score in scores for kind in score.kinds] if len(scores) == 1 else []
    wrong = [kind for kind in kinds if kind.right < kind.tried]
    if len(wrong) == 1 < len(kinds) and not wrong[0].right:
        return f"Wrong only on cases {wrong[0].name}"
    # Cases are tried from the simplest up, so code with one mistake tends to fail first on one.
    if facts := part.task.tell(findings).facts:
        return f"First goes wrong on {brief(one_line(facts[0].text), 80)}"
    return verdict_words(findings)


def mistakes(records: Sequence[Record], part: CodePart) -> list[Mistake]:
    """The commonest first, and of two as common, the one with a name."""
    named = ((*mistake_of(part, record.findings[part.label]), record) for record in records)
    found = []
    for key, alike in grouped((key, (title, r)) for key, title, r in named if key).items():
        title, first = alike[0]
        students = grouped(alike)
        # Titles can differ within a cause, and one student's must not speak for the others.
        title = title if len(students) == 1 else key.replace("-", " ").capitalize()
        found.append(Mistake(title, first.findings[part.label].cause, students))
    return sorted(found, key=lambda mistake: (-len(mistake.records), not mistake.cause))
