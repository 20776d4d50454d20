"""Seats a student's code at a live game, in the sandbox."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.intake.roster import find_hand_ins
from harness.intake.unpack import read_hand_in
from harness.judge.exam import Exam
from harness.judge.examiner import load_exam
from harness.judge.failure import describe
from harness.judge.growth import MOST_CAP
from harness.judge.paper import Node, Trial
from harness.judge.referee import Referee, Terms
from harness.model.errors import UserError
from harness.model.rules import Case, Move, Position
from harness.model.words import about_the_code
from harness.sandbox.launch import open_launcher
from harness.sandbox.session import Exhausted, open_session
from harness.sandbox.setting import Confinement
from harness.workspace.course import Course


class GuestFault(Exception):
    """The student's code made no legal move. The message says why."""


@dataclass(frozen=True)
class Guest:
    name: str
    referee: Referee
    exam: Exam

    def move(self, case: Case, moves: Sequence[Move], student_starts: bool) -> Move:
        """Its move after `moves`. The game is replayed from the start, so moves can be undone."""
        theirs = iter(moves[student_starts::2])

        def follow(position: Position, node: Node) -> int:
            move = next(theirs, None)
            return node.moves.index(move) if move in node.moves else 0

        trial = Trial(case, self.exam.key(case), None, student_starts, seed=0)
        turns = len(moves[not student_starts :: 2]) + 1
        try:
            game = self.referee.converse(trial, Terms(MOST_CAP, most_moves=turns), follow)
        except Exhausted:
            raise GuestFault("The code has used up all its time.") from None
        if game.fault:
            raise GuestFault(about_the_code(describe(self.referee, game, {}).message))
        if list(game.moves[:-1]) != list(moves):
            raise GuestFault("The code would not have played the moves so far. Restart the game.")
        return game.moves[-1]


@contextmanager
def open_guest(
    course: Course, source: Path, student_id: str | None, trusted: bool
) -> Iterator[Guest]:
    assignment, limits = course.assignment, course.config.limits
    with tempfile.TemporaryDirectory(prefix="grade-") as folder:
        hand_ins = find_hand_ins(source, assignment, Path(tempfile.mkdtemp(dir=folder)))
        wanted = student_id and student_id.casefold()
        chosen = [hand_in for hand_in in hand_ins if wanted in (None, hand_in.id.casefold())]
        if len(chosen) != 1:
            ids = ", ".join(hand_in.id for hand_in in hand_ins[:5])
            raise UserError(f"Name one of the students in {source} with --id, such as {ids}.")
        submission = read_hand_in(chosen[0], assignment)
        if not (code := submission.code[assignment.entry].files):
            raise UserError(f"The hand-in of {submission.id} has no {assignment.entry}.")
        confinement: Confinement = "trusted" if trusted else "kernel"
        with (
            open_launcher(assignment, limits, confinement, Path(folder)) as launcher,
            open_session(launcher, assignment, code) as session,
        ):
            yield Guest(submission.name, Referee(session, assignment), load_exam(course.folder))
