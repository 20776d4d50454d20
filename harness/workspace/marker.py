"""Examines a class, reusing the findings of whatever has not changed."""

import argparse
import hashlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from harness.intake.roster.hand_in import HandIn
from harness.intake.unpack import read_hand_in
from harness.judge.submission import Judge
from harness.marking.tutor_file import Cases, read_marks
from harness.model.errors import SetupError, UserError
from harness.model.records import Record
from harness.model.submission import Submission
from harness.sandbox.launch import open_launcher
from harness.sandbox.packages import locate
from harness.sandbox.process import Launcher
from harness.sandbox.setting import Confinement, confinement_for
from harness.system.scratch import scratch_folder
from harness.system.workers import each
from harness.workspace import store
from harness.workspace.course import Course, course_seed
from harness.workspace.gradebook import Gradebook, MarksMissing, read_gradebook, read_records
from harness.workspace.inputs import assignment_files, settings
from harness.workspace.kept_suites import kept_judge
from harness.workspace.moved import follow_move
from harness.workspace.reports_folder import check_ours, locked
from harness.workspace.same_cases import cases_changed, describe_cases, versions
from harness.workspace.selection import Selection, check_overlap, select
from harness.workspace.store import Manifest
from harness.workspace.succession import next_manifest


@dataclass(frozen=True)
class Marking:
    book: Gradebook
    marked: int  # hand-ins; the rest of the class was kept as it was
    reused: int  # those of them whose findings were already there
    last: Manifest | None  # the class that the reports folder held before
    notices: list[str]


@dataclass(frozen=True)
class _Examined:
    stamp: str
    record: Record
    originals: Mapping[str, bytes] | None  # the documents to keep; None if they are kept already
    staged: bool = True  # False if the reports folder has these very findings


@contextmanager
def marking(args: argparse.Namespace) -> Iterator[Marking]:
    """Examine what `args.path` holds. The reports folder stays locked in the block."""
    reports = args.reports
    check_overlap(args.path, reports)
    check_ours(reports)
    with scratch_folder() as scratch:
        # The lock makes the folder, and a mistake must create nothing.
        selection = None if store.is_reports_folder(reports) else select(args, None, scratch)
        with locked(reports):
            if (last := _last_manifest(args)) or not selection:
                selection = select(args, last, scratch)
            course = selection.course
            read_marks(course.config.marks_file)  # a damaged one stops the run before it starts
            kept = read_records(course, selection.others)
            found, audit, cases = _examine_all(
                selection, confinement_for(args.trusted), args.jobs, scratch
            )
            records = tuple(sorted([*kept, *(e.record for e in found)], key=lambda r: r.id))
            new = [e.record for e in found if e.staged]
            manifest = replace(
                next_manifest(selection, records, last, new), audit=audit, cases=cases
            )
            store.commit(reports, manifest, {record.id for record in new})
            reused = sum(e.originals is None for e in found)
            book = Gradebook(course, manifest, records)
            yield Marking(book, len(found), reused, last, cases_changed(course, cases))


def _last_manifest(args: argparse.Namespace) -> Manifest | None:
    """The class that the folder holds, brought up to date if it is old or has been moved."""
    if (manifest := store.read_manifest(args.reports)) is None:
        return None
    manifest = follow_move(args, manifest)
    if not manifest.inputs:
        try:
            read_gradebook(argparse.Namespace(**vars(args) | {"assignment": None}), manifest)
        except MarksMissing:
            raise
        except UserError:
            pass  # it is about to be replaced, so it need not open
    return store.read_manifest(args.reports)


def _examine_all(
    selection: Selection, confinement: Confinement, jobs: int, scratch: Path
) -> tuple[list[_Examined], str, Cases]:
    """With the audit's line for the class page, and which cases were set."""
    course, hand_ins = selection.course, selection.hand_ins
    config, reports, seed = course.config, course.reports, course_seed(course)
    marker = _marker_stamp(course, seed, confinement, selection.source)
    new_launcher = partial(open_launcher, course.assignment, config.limits, confinement, scratch)
    with new_launcher() as first:
        judge, audit = kept_judge(course, first, seed, marker.hex())
        parent = os.getpid()

        @contextmanager
        def worker_context() -> Iterator[Callable[[HandIn], _Examined]]:
            with nullcontext(first) if os.getpid() == parent else new_launcher() as launcher:
                yield lambda hand_in: _examine(hand_in, judge, launcher, marker, reports)

        found = []
        tqdm.monitor_interval = 0  # its thread must not exist when workers are forked
        bar = tqdm(total=len(hand_ins), unit=" hand-ins", leave=False, disable=None)
        with bar, closing(each(worker_context, hand_ins, jobs)) as examined:
            for one in examined:
                if one.originals is not None:
                    store.stage(reports, one.stamp, one.record, one.originals)
                found.append(replace(one, originals={}) if one.originals else one)
                bar.update()
    return found, audit, describe_cases(course, selection.source, seed, judge.suites)


def _examine(
    hand_in: HandIn, judge: Judge, launcher: Launcher, marker: bytes, reports: Path
) -> _Examined:
    submission = Submission(hand_in.id, hand_in.name, {}, {})
    try:
        submission = read_hand_in(hand_in, judge.assignment)
        stamp = _stamp(submission, marker)
        for folder in (reports, reports / store.STAGED):
            if (stored := store.read_stored(folder, hand_in.id)) and stored.stamp == stamp:
                return _Examined(stamp, stored.record, None, staged=folder != reports)
        record = store.as_stored(judge.record(launcher, submission))
    except SetupError:
        raise
    except Exception as error:  # our own bug holds one mark, and the class goes on
        record = judge.failed(submission, error)
        return _Examined("", replace(record, submitted=hand_in.submitted, late=hand_in.late), {})
    if any(found.verdict == "marker-error" for found in record.findings.values()):
        stamp = ""  # so that the next run tries again
    return _Examined(stamp, record, {name: submission.files[name] for name in record.originals})


def _stamp(submission: Submission, marker: bytes) -> str:
    stamp = hashlib.sha256(marker)
    for value in vars(submission).values():
        for name, item in sorted(value.items()) if isinstance(value, Mapping) else [("", value)]:
            data = item if isinstance(item, bytes) else ascii(item).encode()
            stamp.update(f"{name!a} {len(data)} ".encode() + data)
    return stamp.hexdigest()


def _marker_stamp(course: Course, seed: int, confinement: Confinement, source: Path) -> bytes:
    """All that findings depend on but the submission.

    It takes every file of the assignment's folder, since a needless re-run costs only time.
    """
    packages = locate(course.config.limits.packages)  # the folders' names hold their versions
    files = assignment_files(course, source)
    software = sys.version, versions(), packages
    stamp = hashlib.sha256(
        ascii((settings(course), seed, confinement, software, [*files])).encode()
    )
    for path in [*sorted(Path(__file__).parents[1].rglob("*.py")), *files.values()]:
        stamp.update(hashlib.sha256(path.read_bytes()).digest())
    return stamp.digest()
