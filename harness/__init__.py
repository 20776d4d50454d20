"""The marker. An assignment imports all that it needs from here.

Names are imported when they are first used, so that a student's process and the kit hold only
what they need.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.model.assignment import Assignment, CodePart, WrittenPart
    from harness.model.errors import UserError
    from harness.model.functions import Call, Calls, function_rules
    from harness.model.records import Answer, Cause, Failure, Findings
    from harness.model.rules import Foul, Move, Rules, Seat
    from harness.model.words import about_the_code, counted
    from harness.sandbox.meter import Meter
    from harness.system.files import write_whole
    from harness.system.terminal import plain
    from harness.workspace.course import Course
    from harness.workspace.gradebook import open_gradebook
    from harness.workspace.guest import GuestFault, open_guest
    from harness.workspace.mark_requests import find_record
    from harness.written.complexity import judge_complexity
    from harness.written.writing import Passage, Writing, missing, quoted, same_words, unread_note

HOMES = {
    "harness.workspace.mark_requests": "find_record",
    "harness.model.assignment": "Assignment CodePart WrittenPart",
    "harness.model.errors": "UserError",
    "harness.model.functions": "Call Calls function_rules",
    "harness.model.records": "Answer Cause Failure Findings",
    "harness.model.rules": "Foul Move Rules Seat",
    "harness.model.words": "about_the_code counted",
    "harness.sandbox.meter": "Meter",
    "harness.system.files": "write_whole",
    "harness.system.terminal": "plain",
    "harness.workspace.course": "Course",
    "harness.workspace.gradebook": "open_gradebook",
    "harness.workspace.guest": "GuestFault open_guest",
    "harness.written.complexity": "judge_complexity",
    "harness.written.writing": "Passage Writing missing quoted same_words unread_note",
}
__all__ = [name for names in HOMES.values() for name in names.split()]


def __getattr__(name: str) -> Any:
    for home, names in HOMES.items():
        if name in names.split():
            return getattr(importlib.import_module(home), name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")
