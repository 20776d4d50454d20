"""Examines a class, reusing the findings of whatever has not changed."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from tqdm import tqdm

from harness.intake.roster import HandIn, find_hand_ins
from harness.intake.unpack import read_hand_in
from harness.judge.examine import Examiner
from harness.judge.examiner import check_assignment, staff_examiner
from harness.judge.record import make_record
from harness.model.records import Findings, Record
from harness.model.submission import Submission
from harness.sandbox.launch import open_launcher
from harness.sandbox.packages import locate
from harness.sandbox.process import Launcher
from harness.sandbox.setting import Confinement
from harness.system.workers import each
from harness.workspace import store
from harness.workspace.course import Course
from harness.workspace.gradebook import Gradebook, assignment_name, make_gradebook
from harness.workspace.store import Stored

# New findings come with the documents to keep; reused ones come with None.
Examined = tuple[Stored, Mapping[str, bytes] | None]


def examine_class(
    course: Course, source: Path, confinement: Confinement, jobs: int
) -> tuple[Gradebook, int]:
    """The class, and how many of its findings were reused."""
    config, reports = course.config, course.reports
    with tempfile.TemporaryDirectory(prefix="grade-") as folder, ExitStack() as stack:
        scratch = Path(folder)
        hand_ins = find_hand_ins(source, course.assignment, Path(tempfile.mkdtemp(dir=scratch)))
        examiner = staff_examiner(course.assignment, config.seed, config.moves)
        marker = _marker_stamp(course, confinement, source)
        new_launcher = partial(
            open_launcher, course.assignment, config.limits, confinement, scratch
        )
        first = stack.enter_context(new_launcher())
        check_assignment(examiner, first)
        parent = os.getpid()

        @contextmanager
        def bench() -> Iterator[Callable[[HandIn], Examined]]:
            with nullcontext(first) if os.getpid() == parent else new_launcher() as launcher:
                yield lambda hand_in: _examine(hand_in, examiner, launcher, marker, reports)

        store.begin_run(reports)
        records, reused = {}, 0
        tqdm.monitor_interval = 0  # its thread must not exist when workers are forked
        bar = tqdm(total=len(hand_ins), unit=" hand-ins", leave=False, disable=None)
        with bar, closing(each(bench, hand_ins, jobs)) as examined:
            for stored, originals in examined:
                if originals is not None:
                    store.write_stored(reports, stored, originals)
                records[stored.record.id] = stored.record
                reused += originals is None
                bar.update()
    ids = [hand_in.id for hand_in in hand_ins]
    store.finish_run(reports, _run(course, source, ids))
    return make_gradebook(course, tuple(records[id] for id in ids), source.resolve()), reused


def _run(course: Course, source: Path, ids: list[str]) -> store.Run:
    def relative(path: Path) -> str:
        path, base = path.resolve(), course.reports.resolve()
        return os.path.relpath(path, base) if path.anchor == base.anchor else str(path)

    name, config = assignment_name(course.folder), course.config
    return store.Run(
        store.FORMAT,
        name if name == course.folder.name else os.path.join(".", relative(course.folder)),
        relative(config.path) if config.path else None,
        relative(config.home),
        relative(source),
        ids,
    )


def _examine(
    hand_in: HandIn, examiner: Examiner, launcher: Launcher, marker: bytes, reports: Path
) -> Examined:
    submission = Submission(hand_in.id, hand_in.name, {}, {})
    try:
        submission = read_hand_in(hand_in, examiner.assignment)
        stamp = _stamp(submission, marker)
        if (stored := store.read_stored(reports, hand_in.id)) and stored.stamp == stamp:
            return stored, None
        record = make_record(examiner, launcher, submission)
    except Exception as error:  # our own bug holds one mark, and the class goes on
        summary = f"The marker itself failed on this hand-in ({type(error).__name__})."
        findings = Findings("marker-error", summary, doubts=(f"{summary} {error!r:.300}",))
        return Stored(
            "",
            Record(
                hand_in.id,
                hand_in.name,
                submission.digest,
                {p.label: findings for p in examiner.assignment.code_parts},
                {},
                {},
            ),
        ), {}
    return Stored(stamp, record), {name: submission.files[name] for name in record.originals}


def _stamp(submission: Submission, marker: bytes) -> str:
    stamp = hashlib.sha256(marker)
    for value in vars(submission).values():
        for name, item in sorted(value.items()) if isinstance(value, Mapping) else [("", value)]:
            data = item if isinstance(item, bytes) else ascii(item).encode()
            stamp.update(f"{name!a} {len(data)} ".encode() + data)
    return stamp.hexdigest()


def _marker_stamp(course: Course, confinement: Confinement, source: Path) -> bytes:
    """All that findings depend on but the submission. The rubric is not among it."""
    config = course.config
    packages = locate(config.limits.packages)  # the folders' names hold their versions
    settings = (config.seed, config.moves, config.limits, confinement, sys.version, packages)
    stamp = hashlib.sha256(ascii(settings).encode())
    harness = Path(__file__).parents[1].rglob("*.py")
    for path in sorted({*harness, *_assignment_files(course, source)}):
        stamp.update(hashlib.sha256(path.read_bytes()).digest())
    return stamp.digest()


def _assignment_files(course: Course, source: Path) -> Iterator[Path]:
    """Its code and data, without the tutor's own files where those are kept in the same folder."""
    config, public = course.config, course.assignment.public
    kept = [path.resolve() for path in (source, course.reports, config.marks_file)]
    tutors = {path for path in kept if not path.is_relative_to(public)} | {config.path}

    def counts(path: Path) -> bool:
        return path not in tutors and not path.name.startswith((".", "__pycache__"))

    for parent, folders, files in os.walk(course.folder):
        folders[:] = [name for name in folders if counts(Path(parent, name))]
        yield from (path for name in files if counts(path := Path(parent, name)) and path.is_file())
