"""Show how well each part's cases tell right code from wrong.

Exits 1 if the assignment will not mark until more of the model answer is run, and otherwise 0.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping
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
from harness.model.words import counted
from harness.sandbox.launch import open_launcher
from harness.sandbox.process import Launcher
from harness.sandbox.setting import confinement_for
from harness.source.parsing import as_python
from harness.system.files import write_whole
from harness.system.scratch import scratch_folder
from harness.system.terminal import show
from harness.workspace.course import open_course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes only the options of every command."""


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
            show(f"({part.label}) {part.title}", *_lines(audit, unrun, assignment.folder))
            show(*_mutants(audit), f"  {counted(len(cases), 'case')}")
            kinds = Counter(getattr(case, "kind", "") for case in cases).most_common()
            show(*(f"    {count:,} {kind}" for kind, count in kinds if kind))
            show(*_without_work(judge, part, launcher, scratch / "audit" / part.label), "")
        if any(audit.survivors for audit in audits.values()):
            show("A variant that is not caught may be right. If it is wrong, add a case for it.")
        try:
            check_reached(assignment, judge.suites, launcher)
        except UserError as error:
            show(str(error))
            return 1
    return 0


def _lines(audit: Audit, unrun: set[Place], folder: Path) -> Iterator[str]:
    reached = len(audit.statements) - len(audit.unreached)
    yield f"  Statements of the model answer that are run: {reached} of {len(audit.statements)}"
    for file, line in audit.unreached:
        text = as_python((folder / file).read_bytes()).decode().split("\n")[line - 1].strip()
        how = "Not run" if (file, line) in unrun else "Run only by another part"
        yield f"    {how}: {file}, line {line}: {text}"


def _mutants(audit: Audit) -> Iterator[str]:
    caught = audit.mutants - len(audit.survivors)
    yield f"  Small variants of it that are caught: {caught} of {audit.mutants}"
    for diff in audit.survivors:
        place, *changes = diff.split("\n")
        yield from (f"    Not caught: {place}", *(f"      {line}" for line in changes))


def _without_work(judge: Judge, part: CodePart, launcher: Launcher, folder: Path) -> Iterator[str]:
    """What the starter and a fixed answer earn when they are handed in."""
    assignment, file = judge.assignment, part.task.file
    fixed = part.task.fixed_answer(judge.suites[part.label].cases).encode()
    model = model_source(assignment, part).code.files[file]
    hand_ins: Mapping[str, bytes | None] = {
        "The starter": assignment.starter_files.get(file),
        "A fixed answer" if fixed else "Code that does nothing": fixed or doing_nothing(model),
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
                yield f"  {name} waits for a tutor, with {suggested} suggested"
