"""What the assignment asks of each file that students hand in."""

import ast
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.intake import names
from harness.model.assignment import Assignment, files_in
from harness.model.task import Task
from harness.source.imports import modules_run
from harness.source.nodes import Function, shape
from harness.source.parsing import as_python, defined_in_text, parse


@dataclass(frozen=True)
class RequiredFile:
    name: str
    every_task: tuple[Task, ...]  # the whole assignment's, in this file or another
    starter: Mapping[str, bytes]  # by path in public/starter/
    fixed: tuple[str, ...]  # starter files that are always the course's when marking

    @functools.cached_property
    def tasks(self) -> list[Task]:
        return [task for task in self.every_task if task.file == self.name]

    @functools.cached_property
    def defines(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for task in self.tasks for name in task.defines))

    @property
    def runs_whole(self) -> bool:
        """A program, or a file that tests check, has no statement that is known to be spare."""
        return not all(task.defines for task in self.tasks)

    @functools.cached_property
    def others(self) -> "list[RequiredFile]":
        files = dict.fromkeys(task.file for task in self.every_task if task.file != self.name)
        return [RequiredFile(name, self.every_task, self.starter, self.fixed) for name in files]

    @functools.cached_property
    def defined_elsewhere(self) -> set[str]:
        return {name for other in self.others for name in other.defines}

    @functools.cached_property
    def identifying_names(self) -> list[set[str]]:
        """For each task that has them, names that show a file to be this one and no other."""
        return [
            set(task.defines)
            for task in self.tasks
            if not self.defined_elsewhere.issuperset(task.defines)
        ]

    @functools.cached_property
    def ours(self) -> ast.Module:
        """The starter's version of the file, which is empty if it has none."""
        return parse(self.starter.get(self.name, b"")) or ast.Module([], [])

    @functools.cached_property
    def our_functions(self) -> Mapping[str, Function]:
        """The functions and methods in that version, by name."""
        return {node.name: node for node in ast.walk(self.ours) if isinstance(node, Function)}

    def is_ours(self, node: ast.stmt) -> bool:
        """Whether this class or function is the one in the starter, unchanged."""
        return shape([node]) in (shape([ours]) for ours in self.ours.body)

    def methods_asked(self, task: Task) -> Sequence[str]:
        """The task's methods or, if it does not list them, those of the starter's class."""
        classes = [node for node in self.ours.body if isinstance(node, ast.ClassDef)]
        members = [each for node in classes if node.name in task.defines[:1] for each in node.body]
        names = [member.name for member in members if isinstance(member, Function)]
        return task.methods or [name for name in names if name[0] != "_"]

    def modules(self, code: Mapping[str, bytes]) -> dict[str, ast.Module | None]:
        """This file in `code`, and the student's own that it imports. None if not parsed."""
        return modules_run(code, self.name, without=self.fixed)

    def is_defined_by(self, source: bytes) -> bool:
        defined = defined_in_text(source, self.defines)
        return any(each <= defined for each in self.identifying_names)

    def is_named_by(self, path: str) -> bool:
        return self._named(path) == self.name

    def names_another(self, path: str) -> bool:
        return bool(self.others) and self._named(path) not in (None, self.name)

    def _named(self, path: str) -> str | None:
        return names.which_of(names.leaf(path), [task.file for task in self.every_task])


def required_files(assignment: Assignment) -> list[RequiredFile]:
    tasks = tuple(part.task for part in assignment.code_parts)
    starter = starter_files(assignment)
    return [
        RequiredFile(name, tasks, starter, tuple(assignment.fixed)) for name in assignment.files
    ]


def starter_files(assignment: Assignment) -> Mapping[str, bytes]:
    """All of public/starter/, with its code spelt as students' code is read."""
    return _read(assignment.starter)


@functools.cache
def _read(folder: Path) -> Mapping[str, bytes]:
    files = files_in(folder).items()
    return {path: as_python(data) if path.endswith(".py") else data for path, data in files}
