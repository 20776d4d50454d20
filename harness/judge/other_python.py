"""Says when code needs another version of Python than the one that runs it, or will mark it."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from harness.judge.source import Source
from harness.model.records import Cause, Findings
from harness.model.runs import Run
from harness.model.words import say_line
from harness.source.imports import modules_run
from harness.source.versions import RUNNING, Need, error_needs, syntax_needs, tree_needs

OTHER_PYTHON = "other-python"


def with_python(found: Findings, source: Source, faults: Sequence[Run], marking: int) -> Findings:
    """`marking` is the x of the Python 3.x that marks the work. In a kit, another may be running.

    The code may be right on the student's own Python, so its mark waits, with no suggestion.
    """
    if found.verdict == "forbidden" or (found.passed and marking == RUNNING):
        return found
    needs = _needs(source, faults, marking)
    if need := next((each for each in needs if marking not in each.versions), None):
        title = f"It needs {'a newer' if marking < need.versions.start else 'an older'} Python"
        problem = f"The work is marked with Python 3.{marking}."
        hint = f"{need.instead or 'Do without it.'} Check your work with Python 3.{marking}."
    elif not found.passed and (need := next((n for n in needs if RUNNING not in n.versions), None)):
        title = "It cannot be checked with this Python"
        problem = f"This is Python 3.{RUNNING}."
        hint = f"The work is marked with Python 3.{marking}, which has it. Check it with that one."
    else:
        return found
    evidence = f"{_say(need, source)} {problem}"
    return replace(
        found,
        cause=Cause(OTHER_PYTHON, title, evidence, hint),
        pattern="",
        doubts=(evidence, *found.doubts),
        unjudged=True,
    )


def _needs(source: Source, faults: Sequence[Run], marking: int) -> list[Need]:
    files = source.code.files
    run = modules_run(files, source.part.task.file, *source.tested)
    trees = {file: tree or ast.Module([], []) for file, tree in run.items()}
    needs = [need for file in run for need in syntax_needs(file, files[file], marking)]
    needs += tree_needs(trees, source.part.task.defines, source.main)
    errors = dict.fromkeys(each.error for each in faults)
    return needs + [need for error in errors for need in error_needs(error)]


def _say(need: Need, source: Source) -> str:
    where = say_line(need.file, need.line, source.code.origins) if need.file else "the code"
    first, after = need.versions.start, need.versions.stop
    which = f"needs Python 3.{first} or later" if first else f"was removed in Python 3.{after}"
    return f"{where[0].upper()}{where[1:]} uses {need.what}, which {which}."
