"""The marker. An assignment imports all that it needs from here.

Names are imported when they are first used, so that a student's process and the kit hold only
what they need.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.model.assignment import Assignment, CodePart, WrittenPart
    from harness.model.errors import UserError
    from harness.model.evidence import Evidence, spread
    from harness.model.faults import Fault, Foul
    from harness.model.records import Answer, Cause, Failure, Findings
    from harness.model.values import decode
    from harness.model.words import about_the_code, counted
    from harness.sandbox.meter import Meter
    from harness.system.files import write_whole
    from harness.system.terminal import plain
    from harness.tasks.calls import Calls
    from harness.tasks.compared.comparison import Call
    from harness.tasks.draw import Draw
    from harness.tasks.game.details import FailedGame
    from harness.tasks.game.rules import Move, Rules, Seat, Setup
    from harness.tasks.game.task import Game
    from harness.tasks.game.turns import Turn
    from harness.tasks.methods import Functions, Methods
    from harness.tasks.program.task import Input, Program
    from harness.tasks.tests.task import Tests
    from harness.workspace.course import Course
    from harness.workspace.gradebook import open_gradebook
    from harness.workspace.live_player import NoMove, open_live_player
    from harness.workspace.mark_requests import find_record
    from harness.written.complexity import judge_complexity
    from harness.written.writing import Passage, Writing, missing, quoted, same_words, unread_note

HOMES = {
    # To set an assignment.
    "harness.model.assignment": "Assignment CodePart WrittenPart",
    "harness.tasks.calls": "Calls",
    "harness.tasks.methods": "Functions Methods",
    "harness.tasks.program.task": "Input Program",
    "harness.tasks.tests.task": "Tests",
    "harness.tasks.draw": "Draw",
    "harness.tasks.game.task": "Game",
    "harness.tasks.game.rules": "Move Rules Seat Setup",
    "harness.model.faults": "Fault Foul",
    # To name causes, and to judge written answers.
    "harness.model.evidence": "Evidence spread",
    "harness.model.records": "Answer Cause Failure Findings",
    "harness.tasks.compared.comparison": "Call",
    "harness.tasks.game.turns": "Turn",
    "harness.written.complexity": "judge_complexity",
    "harness.written.writing": "Passage Writing missing quoted same_words unread_note",
    # For a play.py.
    "harness.model.errors": "UserError",
    "harness.tasks.game.details": "FailedGame",
    "harness.model.values": "decode",
    "harness.model.words": "about_the_code counted",
    "harness.sandbox.meter": "Meter",
    "harness.system.files": "write_whole",
    "harness.system.terminal": "plain",
    "harness.workspace.course": "Course",
    "harness.workspace.gradebook": "open_gradebook",
    "harness.workspace.live_player": "NoMove open_live_player",
    "harness.workspace.mark_requests": "find_record",
}
__all__ = [name for names in HOMES.values() for name in names.split()]


def __getattr__(name: str) -> Any:
    for home, names in HOMES.items():
        if name in names.split():
            return getattr(importlib.import_module(home), name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")
