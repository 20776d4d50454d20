"""Examines a whole submission: its code, what it evidently meant, and its written answers."""

from collections.abc import Mapping
from dataclasses import replace

from harness.intake.repairs import repairs
from harness.judge.examine import Examiner, examine
from harness.model.records import Answer, Findings, Meant, Record
from harness.model.submission import Submission
from harness.sandbox.process import Launcher
from harness.sandbox.session import open_session
from harness.written.answers import documents, read_answers

MOST_CODE_KEPT = 200_000  # characters of a submission's code, for its page


def make_record(examiner: Examiner, launcher: Launcher, submission: Submission) -> Record:
    assignment = examiner.assignment
    own = submission.code[assignment.entry]

    def findings_for(code: Mapping[str, bytes]) -> Findings:
        source = "\n".join(own_code(examiner, code).values())
        with open_session(launcher, assignment, code) as session:
            return examine(examiner, session, source, own.origins)

    meant = None
    if own.files:
        findings = findings_for(own.files)
    else:
        findings = Findings("no-submission", f"No {assignment.entry} was found in the hand-in.")
    if own.files and (not findings.passed or findings.growth_kind == "exponential"):
        for repair in repairs(own.files, assignment, assignment.code_part.task):
            if _standing(repaired := findings_for(repair.code)) > _standing(findings):
                meant = Meant(repair.change, repaired)
                break
    if own.doubts:
        # Code may be inside an archive that was not opened, or pasted into a document.
        unseen = submission.unread or (bool(submission.files) and not own.files)
        findings = replace(findings, doubts=own.doubts, unjudged=findings.unjudged or unseen)
    answers = read_answers(submission, assignment, meant.findings if meant else findings)
    if submission.unread:
        answers = {label: _unless_absent(answer) for label, answer in answers.items()}
    return Record(
        submission.id,
        submission.name,
        submission.digest,
        {assignment.code_part.label: replace(findings, meant=meant)},
        answers,
        own_code(examiner, own.files),
        submission.notes,
        tuple(documents(submission)),
        submission.submitted,
        submission.late,
    )


def own_code(examiner: Examiner, code: Mapping[str, bytes]) -> dict[str, str]:
    """The entry file, then the other Python files that are not the starter's."""
    assignment = examiner.assignment
    given = assignment.modules.keys() - {assignment.entry}
    names = sorted(n for n in code if n.endswith(".py") and n not in given)
    kept, space = {}, MOST_CODE_KEPT
    for name in sorted(names, key=lambda name: name != assignment.entry):
        if space:
            kept[name] = code[name][:space].decode("utf-8-sig", "replace")
            space -= len(code[name][:space])
    return kept


def _unless_absent(answer: Answer) -> Answer:
    if answer.status != "absent":
        return answer
    return Answer("unreadable", "No answer was found, but part of the hand-in could not be opened.")


def _standing(findings: Findings) -> tuple[bool, bool, float]:
    efficient = findings.growth_kind == "polynomial"
    return findings.passed, efficient, sum(s.right / max(1, s.tried) for s in findings.scores)
