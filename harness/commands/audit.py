"""Show how well each part's cases catch wrong code.

Exits with 1 if marking would stop because no case runs some statement of the model answer.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness.intake.unpack import read_folder
from harness.judge.audit import never_run, with_mutants
from harness.judge.submission import Judge
from harness.judge.validation import check_reached, checked_suites, doing_nothing, model_source
from harness.marking.rubric import mark_code
from harness.marking.tutor_file import read_marks
from harness.model.assignment import CodePart
from harness.model.audit import Audit, Place
from harness.model.errors import UserError
from harness.model.runs import Case
from harness.model.words import counted
from harness.sandbox.launch import open_launcher
from harness.sandbox.process import Launcher
from harness.sandbox.setting import confinement_for
from harness.source.parsing import as_python
from harness.system.files import write_whole
from harness.system.scratch import scratch_folder
from harness.system.terminal import show
from harness.workspace.course import open_course


def run(args: argparse.Namespace) -> int:
    course = open_course(args)
    assignment, config = course.assignment, course.config
    # Before a course has a seed, any will show much the same.
    seed = config.seed if config.seed is not None else read_marks(config.marks_file).seed or 0
    confinement = confinement_for(args.trusted)
    with (
        scratch_folder() as scratch,
        open_launcher(assignment, config.limits, confinement, scratch) as launcher,
    ):
        judge = Judge(assignment, checked_suites(assignment, launcher, seed, config.moves))
        audits = {
            part.label: with_mutants(
                model_source(assignment, part), judge.suites[part.label], launcher
            )
            for part in assignment.code_parts
        }
        unrun = never_run(audits.values())
        for part in assignment.code_parts:
            audit, cases = audits[part.label], judge.suites[part.label].cases
            show(f"({part.label}) {part.title}", *_kinds(cases))
            show(*_lines(audit, unrun, assignment.folder), *_mutants(audit))
            show(*_without_work(judge, part, launcher, scratch / "audit" / part.label), "")
        if any(audit.survivors for audit in audits.values()):
            show(
                "A change that is not caught may leave the code right. If it makes the code "
                "wrong, add a case that shows it."
            )
        try:
            check_reached(assignment, judge.suites, launcher)
        except UserError as error:
            show(str(error))
            return 1
    return 0


def _kinds(cases: Sequence[Case]) -> Iterator[str]:
    kinds = Counter(getattr(case, "kind", "") for case in cases).most_common()
    if len(kinds) < 2:
        yield f"  {counted(len(cases), 'case')}"
    else:
        yield f"  {counted(len(cases), 'case')}, of these kinds, which share the partial credit:"
        yield from (f"    {count:,} {kind}" for kind, count in kinds)


def _lines(audit: Audit, unrun: set[Place], folder: Path) -> Iterator[str]:
    total = len(audit.statements)
    reached = total - len(audit.unreached)
    yield f"  Statements of the model answer that the cases run: {reached} of {total}"
    for file, line in audit.unreached:
        text = as_python((folder / file).read_bytes()).decode().split("\n")[line - 1].strip()
        how = "Not run" if (file, line) in unrun else "Run only by another part"
        piece = audit.piece_at((file, line))
        yield f"    {how}: {file}, line {line}: {f'`{piece}` in ' if piece else ''}{text}"


def _mutants(audit: Audit) -> Iterator[str]:
    caught = audit.mutants - len(audit.survivors)
    yield f"  Small changes to it that the cases catch: {caught} of {audit.mutants}"
    for diff in audit.survivors:
        place, *changes = diff.split("\n")
        yield from (f"    Not caught: {place}", *(f"      {line}" for line in changes))


def _without_work(judge: Judge, part: CodePart, launcher: Launcher, folder: Path) -> Iterator[str]:
    """What the starter and a fixed answer earn when they are handed in."""
    assignment, file = judge.assignment, part.task.file
    fixed = part.task.fixed_answer(judge.suites[part.label].cases).encode()
    model = model_source(assignment, part).code.files[file]
    lazy = "Code that always gives one answer" if fixed else "Code that does nothing"
    hand_ins: Mapping[str, bytes | None] = {
        "The starter": assignment.starter_files.get(file),
        lazy: fixed or doing_nothing(model),
    }
    alone = Judge(replace(assignment, parts=(part,)), judge.suites)
    for name, code in hand_ins.items():
        if code is not None:
            write_whole(folder / file, code)
            record = alone.record(launcher, read_folder(folder, alone.assignment))
            mark = mark_code(part, record.findings[part.label])
            if mark.mark is not None:
                yield f"  {name} earns {mark.mark:g} of {mark.out_of:g}"
            else:
                suggested = "no mark" if mark.suggested is None else f"{mark.suggested:g}"
                yield f"  {name} would wait for a tutor, with {suggested} suggested"
