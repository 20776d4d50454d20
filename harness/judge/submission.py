"""Judges a whole submission: each code part, what it evidently meant, and its written answers."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from harness.intake.repairs import repairs
from harness.judge.causes import with_mend
from harness.judge.mends.mender import EarlierParts, Mended, Mender, as_handed_in
from harness.judge.other_python import OTHER_PYTHON, with_python
from harness.judge.part import judge_part
from harness.judge.source import Source
from harness.judge.trace import with_trace
from harness.model.assignment import Assignment, CodePart
from harness.model.errors import SetupError
from harness.model.records import Findings, Record, Repaired
from harness.model.runs import Suite
from harness.model.submission import EVERY_CELL, Submission
from harness.sandbox.process import Launcher
from harness.source.parsing import parse
from harness.source.versions import RUNNING
from harness.written.answers import documents, read_answers

MOST_CODE_KEPT = 200_000  # characters of a submission's code, for its page
MOST_REMEMBERED = 1000  # parts; code that many hand in is among the first that are seen


@dataclass(frozen=True)
class Judge:
    assignment: Assignment
    suites: Mapping[str, Suite]  # by code part
    python: int = RUNNING  # the x of the Python 3.x that marks; a kit may be run by another
    # By a hash of the part and its code, since identical code need be judged only once.
    _judged: dict[bytes, tuple[Findings, Mended | None]] = field(default_factory=dict, init=False)

    def record(self, launcher: Launcher, submission: Submission) -> Record:
        parts = self.assignment.code_parts
        earlier = {part.task.file: EarlierParts() for part in parts}
        findings = {
            part.label: self._guarded(launcher, submission, part, earlier[part.task.file])
            for part in parts
        }
        answers = read_answers(submission, self.assignment, findings)
        return Record(
            submission.id,
            submission.name,
            submission.digest,
            findings,
            answers,
            _own_code(self.assignment, submission),
            submission.notes,
            tuple(documents(submission)),
            submission.submitted,
            submission.late,
            {f: at for code in submission.code.values() for f, at in code.origins.items()},
            submission.file_hashes,
        )

    def failed(self, submission: Submission, error: Exception) -> Record:
        """For a fault of the marker's own, which makes the marks wait."""
        findings = {part.label: _marker_error(error) for part in self.assignment.code_parts}
        return Record(submission.id, submission.name, submission.digest, findings, {}, {})

    def _guarded(
        self, launcher: Launcher, submission: Submission, part: CodePart, earlier: EarlierParts
    ) -> Findings:
        try:
            return self._findings(launcher, submission, part, earlier)
        except SetupError:
            raise
        except Exception as error:  # our own bug makes one mark wait, and the others go on
            return _marker_error(error)

    def _findings(
        self, launcher: Launcher, submission: Submission, part: CodePart, earlier: EarlierParts
    ) -> Findings:
        code = submission.code[part.task.file]
        source = Source(self.assignment, part, code)
        key = hashlib.sha256(ascii([part.label, sorted(code.files.items()), code.origins]).encode())
        if not (known := self._judged.get(key.digest())):
            known = self._judge(source, launcher, earlier)
            if len(self._judged) < MOST_REMEMBERED:
                self._judged[key.digest()] = known
        found, mended = known
        earlier.add(source, found, mended)
        if found.mend and mended:
            mend = as_handed_in(
                found.mend, code.files[found.mend.file], mended.text, submission.files
            )
            found = replace(found, mend=mend)
        doubts = tuple(doubt for doubt in code.doubts if doubt != EVERY_CELL or not found.passed)
        if not doubts:
            return found
        # Code may be inside an archive that was not opened, or pasted into a document.
        unjudged = submission.unread or (bool(submission.files) and not code.files)
        doubts = (*doubts, *found.doubts)
        return replace(
            found, doubts=doubts, unjudged=found.unjudged or (unjudged and not found.passed)
        )

    def _judge(
        self, source: Source, launcher: Launcher, earlier: EarlierParts
    ) -> tuple[Findings, Mended | None]:
        part, code, suite = source.part, source.code, self.suites[source.part.label]
        if not code.files:
            return Findings("no-submission", f"No {part.task.file} was found in the hand-in."), None
        judged = judge_part(source, suite, launcher, traced=True)
        found = with_python(judged.findings, source.under(suite.files), judged.faults, self.python)
        if found.cause and found.cause.label == OTHER_PYTHON:  # it may have no slip to mend
            return found, None
        if not found.passed or found.growth_kind == "exponential":
            for repair in repairs(code.files, self.assignment, part.task):
                repaired = replace(source, code=replace(code, files=repair.code))
                again = judge_part(repaired, suite, launcher).findings
                if repair.in_use or _standing(again) > _standing(found):
                    found = replace(found, repaired=Repaired(repair.change, again))
                    break
        mended, mender = None, Mender(source, suite, launcher, found, judged.faults, earlier)
        is_repaired = found.repaired and found.repaired.findings.passed
        if judged.evidence and not is_repaired and (mended := mender.mend()):
            mend = mended.mend
            if not part.task.CONFIRMS_MENDS:
                is_syntax = mend.edits == 1 and parse(code.files[mend.file]) is None
                mend = replace(mend, is_guess=not is_syntax)
            found = with_mend(found, mend, mended.mistakes, judged.evidence, part)
        if judged.trace:
            found = with_trace(found, judged.trace, source, suite, launcher, judged.faults)
        return found, mended


def _marker_error(error: Exception) -> Findings:
    """The doubt may name the marker's own files, so no student's page shows it."""
    summary = f"The marker itself failed on this code ({type(error).__name__})."
    return Findings("marker-error", summary, doubts=(f"{summary} {error!r:.300}",), unjudged=True)


def _own_code(assignment: Assignment, submission: Submission) -> dict[str, str]:
    """The files that are marked, then the other Python files that are not the starter's."""
    codes = submission.code
    marked = {file: codes[file].files[file] for file in assignment.files if codes[file].files}
    others = {
        name: data
        for code in codes.values()
        for name, data in sorted(code.files.items())
        if name.endswith(".py") and name not in marked and name not in assignment.starter_files
    }
    kept, space = {}, MOST_CODE_KEPT
    for name, data in (marked | others).items():
        if space:
            kept[name] = data[:space].decode("utf-8-sig", "replace")
            space -= len(data[:space])
    return kept


def _standing(findings: Findings) -> tuple[bool, bool, float]:
    right = sum(score.right / max(1, score.tried) for score in findings.scores)
    return findings.passed, findings.growth_kind == "polynomial", right
