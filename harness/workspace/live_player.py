"""Seats a student's code at a live game, in the sandbox."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from harness.intake.roster.find import find_hand_ins
from harness.intake.unpack import read_hand_in
from harness.model.errors import UserError
from harness.model.words import about_the_code
from harness.sandbox.launch import open_launcher
from harness.sandbox.session import Exhausted, Session, open_session
from harness.sandbox.setting import confinement_for
from harness.system.scratch import scratch_folder
from harness.workspace.course import Course


class NoMove(Exception):
    """The student's code made no legal move. The message says why."""


@runtime_checkable
class Playable(Protocol):
    """A task that can be asked for one move at a time."""

    def next_move(
        self, session: Session, case: Any, moves: Sequence[Any], student_starts: bool
    ) -> tuple[Any, str]: ...


@dataclass(frozen=True)
class LivePlayer:
    name: str
    task: Playable
    session: Session

    def move(self, case: Any, moves: Sequence[Any], student_starts: bool) -> Any:
        """Its move after `moves`. The game is replayed from the start, so moves can be undone."""
        try:
            move, problem = self.task.next_move(self.session, case, moves, student_starts)
        except Exhausted:
            raise NoMove("The code has used up all its time.") from None
        if problem:
            raise NoMove(about_the_code(problem))
        return move


@contextmanager
def open_live_player(
    course: Course, source: Path, student_id: str | None, trusted: bool
) -> Iterator[LivePlayer]:
    """For the assignment's first code part."""
    assignment, limits = course.assignment, course.config.limits
    part = assignment.code_parts[0]
    if not isinstance(part.task, Playable):
        raise UserError(f"Part ({part.label}) of {assignment.name} is not a game.")
    with scratch_folder() as scratch:
        hand_ins = find_hand_ins(source, assignment, Path(tempfile.mkdtemp(dir=scratch)))
        wanted = student_id and student_id.casefold()
        chosen = [hand_in for hand_in in hand_ins if wanted in (None, hand_in.id.casefold())]
        if len(chosen) != 1:
            ids = ", ".join(hand_in.id for hand_in in hand_ins[:5])
            raise UserError(f"Name one of the students in {source} with --id, such as {ids}.")
        submission = read_hand_in(chosen[0], assignment)
        if not (code := submission.code[part.task.file].files):
            raise UserError(f"The hand-in of {submission.id} has no {part.task.file}.")
        with (
            open_launcher(assignment, limits, confinement_for(trusted), scratch) as launcher,
            open_session(launcher, assignment, part.label, code) as session,
        ):
            yield LivePlayer(submission.name, part.task, session)
