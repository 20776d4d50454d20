"""Reads a submission's writing and hands each written part to its judge."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from harness.model.assignment import Assignment, WrittenPart
from harness.model.records import Answer, Findings
from harness.model.submission import Code, Submission
from harness.source.imports import modules_run
from harness.written.course_text import course_text, may_be_a_choice, own_words
from harness.written.document import CannotRead, Document
from harness.written.formats import is_code, may_hold_writing, read_document
from harness.written.parts import label_in_name, split_numbers, split_parts
from harness.written.writing import Passage, Unread, Writing, judge_text, quoted, unread_note

MOST_DOCUMENTS = 12
MOST_IN_ALL = 400_000  # characters of one submission's writing

_Labelled = list[tuple[tuple[str, ...], Passage]]  # with no labels where it is unlabelled


def _own_files(submission: Submission) -> list[str]:
    """Nearest the top first, and without the kit's marker, which is often handed in as well."""
    paths = submission.files
    homes = {path.rpartition("harness/written/")[0] for path in paths if "harness/written/" in path}
    marker = tuple(home for home in homes if home and f"{home}check.py" not in paths)
    own = (path for path in paths if may_hold_writing(path) and not path.startswith(marker))
    return sorted(own, key=lambda path: (path.count("/"), path))


def documents(submission: Submission) -> list[str]:
    """The files that a tutor may need to open: all but code and what tools leave behind."""
    return sorted(path for path in _own_files(submission) if not is_code(path))


def _read_all(submission: Submission) -> tuple[dict[str, Document], list[Unread]]:
    read, unread = {}, []
    if submission.unread:
        why = "Part of the hand-in could not be opened, or is in an earlier attempt"
        unread.append(Unread("", why))
    # Likely answers come first, in case a limit is reached.
    papers = sorted(documents(submission), key=lambda p: ("answer" not in p.lower(), p.count("/")))
    code = [path for path in _own_files(submission) if is_code(path)]
    for path in papers[MOST_DOCUMENTS:]:
        unread.append(Unread(path, f"is past the limit of {MOST_DOCUMENTS} documents"))
    characters_left = MOST_IN_ALL
    for path in papers[:MOST_DOCUMENTS] + code:
        try:
            if characters_left < 0:
                raise CannotRead(f"is past the limit of {MOST_IN_ALL:,} characters in all")
            document = read[path] = read_document(path, submission.files[path])
        except CannotRead as error:
            unread.append(Unread(path, str(error)))
            continue
        characters_left -= len(document.prose) + sum(map(len, document.comments))
        if document.pictures:
            unread.append(Unread(path, "holds pictures, which are not read"))
        unread += [Unread(path, gap) for gap in document.gaps]
    return read, unread


def _passages(
    read: Mapping[str, Document], assignment: Assignment
) -> tuple[_Labelled, _Labelled, _Labelled]:
    """The student's own words by label, the unlabelled again by number, and possible answers."""
    labels = tuple(part.label for part in assignment.parts)
    written = [part.label for part in assignment.parts if isinstance(part, WrittenPart)]
    course = course_text(assignment.public, labels)
    texts = []
    for path, document in read.items():
        texts += [(path, document.prose, False)] if document.prose else []
        texts += [(path, block, True) for block in document.comments]
    labelled, numbered, possible = [], [], []
    for path, text, in_code in texts:
        sections = split_parts(text, labels)
        has_labels = any(section.labels for section in sections)
        named = () if has_labels or in_code else label_in_name(PurePosixPath(path).stem, labels)
        last: tuple[str, ...] = ()
        for section in sections:
            last = section.labels or named or last
            if own := own_words(section.text, course):
                passage = Passage(path, own, in_code, aside=has_labels and not section.labels)
                labelled.append((section.labels or named, passage))
                if passage.aside:  # a heading ended the part, but may be the start of its answer
                    possible.append((last, passage))
            elif (section.labels or named) and may_be_a_choice(section.text, course):
                possible.append((last, Passage(path, section.text.strip(), in_code)))
        if not has_labels and not named:
            for section in split_numbers(text, labels, written):
                if own := own_words(section.text, course):
                    numbered.append((section.labels, Passage(path, own, in_code)))
    return labelled, numbered, possible


def _code(submission: Submission, assignment: Assignment, file: str) -> dict[str, bytes]:
    own = submission.code.get(file, Code()).files
    run = modules_run(own, file, without=assignment.fixed)
    fixed = (name for name in assignment.fixed if name.endswith(".py"))
    ours = {name: (assignment.starter / name).read_bytes() for name in fixed}
    return {name: own[name] for name in run} | ours


def _judged(part: WrittenPart, writing: Writing, findings: Findings) -> Answer:
    try:
        return (part.judge or judge_text)(writing, findings)
    except Exception as error:  # a judge's own bug holds one mark, not the class
        evidence = f"The marker failed on this part ({type(error).__name__}), so a tutor reads it."
        if shown := writing.passages or writing.unlabelled:
            return quoted(shown, "marker-error", evidence)
        return Answer("marker-error", evidence)


def _no_zero_if_unread(answer: Answer, writing: Writing) -> Answer:
    """What was not read may hold a better answer, whatever a judge made of the rest."""
    if not writing.unread or answer.share:
        return answer
    note = unread_note(writing)
    evidence = answer.evidence if note in answer.evidence else f"{answer.evidence} {note}"
    return replace(answer, evidence=evidence, share=None, settled=False, group="")


def read_answers(
    submission: Submission, assignment: Assignment, findings: Mapping[str, Findings]
) -> dict[str, Answer]:
    """`findings` are by code part."""
    parts = [part for part in assignment.parts if isinstance(part, WrittenPart)]
    if not parts:
        return {}
    read, unread = _read_all(submission)
    labelled, numbered, possible = _passages(read, assignment)
    answers = {}
    for part in parts:
        subject = assignment.subject_of(part)
        measured = findings[subject.label]
        measured = measured.repaired.findings if measured.repaired else measured
        writing = Writing(
            passages=tuple(p for labels, p in labelled if part.label in labels),
            unlabelled=tuple(p for labels, p in labelled if not labels),
            numbered=tuple(p for labels, p in numbered if part.label in labels),
            elsewhere=tuple(p for labels, p in labelled if labels and part.label not in labels),
            unread=tuple(unread),
            possible=tuple(p for labels, p in possible if part.label in labels),
            code=_code(submission, assignment, subject.task.file),
        )
        answers[part.label] = _no_zero_if_unread(_judged(part, writing, measured), writing)
    return answers
