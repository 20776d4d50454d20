"""Proposes what a student evidently meant, where the code as handed in fails. Runs none of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness.intake.code.cells import without_magics
from harness.intake.code.demos import without_demos
from harness.intake.code.renames import Reading, renames
from harness.intake.code.required import required_files
from harness.model.assignment import Assignment
from harness.model.task import Task
from harness.source.parsing import as_python, parse

_MOST = 3  # each costs a whole run of the part


@dataclass(frozen=True)
class Repair:
    change: str  # a sentence
    code: dict[str, bytes]  # every line of the student's keeps its number
    # The student's own program runs this form, so the mark waits whatever the repair scores.
    in_use: bool = False


def repairs(code: Mapping[str, bytes], assignment: Assignment, task: Task) -> list[Repair]:
    """Likeliest first, and none if nothing but the algorithm could be at fault."""
    entry = task.file
    if entry not in code:
        return []
    plain = {path: as_python(data) if path.endswith(".py") else data for path, data in code.items()}
    first = []
    if parse(plain[entry]) is None:  # perhaps exported from a notebook
        lines, body = without_magics(plain[entry].decode(errors="replace").split("\n"))
        if body is None:
            return []
        plain[entry] = "\n".join(lines).encode()
        first = [f"left out the notebook commands in {entry}"]
    if not task.defines:  # all of it is meant to run, and no name is known to be missing
        return [Repair(f"Left out the notebook commands in {entry}.", plain)] if first else []
    required = next(file for file in required_files(assignment) if file.name == entry)
    found = []
    for reading in [*renames(plain, required, task), Reading([], plain)][:_MOST]:
        removed, repaired = without_demos(reading.code, required, task)
        if change := "; ".join(first + removed + reading.changes):
            found.append(Repair(f"{change[0].upper()}{change[1:]}.", repaired, reading.in_use))
    return found
