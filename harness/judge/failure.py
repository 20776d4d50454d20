"""Turns a run that went wrong into the Failure that is kept and shown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.model.records import Failure
from harness.model.runs import Run
from harness.model.task import Attempt, Task
from harness.model.words import led_by

Origins = Mapping[str, Sequence[str]]


def describe(task: Task, attempt: Attempt, run: Run, origins: Origins) -> Failure:
    if run.reply.loaded:
        failure = task.failure(attempt, run)
    else:
        said = attempt.session.say(run) or "The tests could not be run."  # if they are hidden
        message = led_by("While it was being imported", said)
        failure = Failure(message, loading=True)
    error = run.error
    return replace(
        failure,
        traceback=_locate(error.traceback, origins),
        fault=run.fault,
        error=error.name,
        file=error.file,
        line=error.line,
        column=error.column,
    )


def _locate(traceback: str, origins: Origins) -> str:
    """Code that came from a notebook is placed by cell and line."""

    def place(match: re.Match[str]) -> str:
        lines, number = origins.get(match[1], ()), int(match[2])
        return f"Notebook, {lines[number - 1]}" if 0 < number <= len(lines) else match[0]

    return re.sub(r'File "([^"\n]+)", line (\d{1,9})', place, traceback)
