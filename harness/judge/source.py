"""The statements of a student's own code that one part uses. None of them is run here."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from harness.model.assignment import Assignment, CodePart
from harness.model.submission import Code
from harness.source.drivers import imported_by_fixed
from harness.source.imports import files_wanted, modules_run
from harness.source.parsing import ANY_SIZE, parse
from harness.source.reach import is_untouched, reached


@dataclass(frozen=True)
class Source:
    """One part's code, as it was handed in or repaired."""

    assignment: Assignment
    part: CodePart
    code: Code
    tested: Sequence[str] = ()  # further files that the part's tests may import

    def under(self, tests: Mapping[str, bytes]) -> "Source":
        """With what those files import, and any driver, since they are run beside it."""
        tested = _wanted_by(*tests.items()) - tests.keys()
        if driver := self.part.task.driver:
            tested |= imported_by_fixed(self.assignment, driver)
        return replace(self, tested=sorted(tested)) if tested else self

    @cached_property
    def modules(self) -> dict[str, ast.Module]:
        """The part's file and those that it imports, without the starter's other files."""
        file, starter = self.part.task.file, self.assignment.starter_files
        own = {
            name: data
            for name, data in self.code.files.items()
            if name not in self.assignment.fixed and (name == file or data != starter.get(name))
        }
        run = modules_run(own, file, *self.tested, most=ANY_SIZE)
        return {name: module for name, module in run.items() if module}

    @property
    def main(self) -> str:
        """The file that is run as a script, if one is."""
        return self.part.task.entry if self.part.task.RUNS_AS_MAIN else ""

    @cached_property
    def used(self) -> list[tuple[str, ast.stmt]]:
        """Each top-level statement that the part can reach, with its file."""
        return reached(self.modules, self.part.task.defines, self.main)

    @property
    def syntax(self) -> list[ast.stmt]:
        return [statement for _, statement in self.used]

    @cached_property
    def is_untouched(self) -> bool:
        """Whether the part's code is the starter's, with no work beside it by another name."""
        task, starter = self.part.task, self.assignment.starter_files
        ours = parse(starter[task.file], ANY_SIZE) if task.file in starter else None
        if ours is None or task.file not in self.modules:
            return False
        asked = [name for part in self.assignment.code_parts for name in part.task.defines]
        return is_untouched(self.modules, {task.file: ours}, task.defines, self.main, asked)


@lru_cache(maxsize=32)
def _wanted_by(*tests: tuple[str, bytes]) -> set[str]:
    return files_wanted({name: parse(data, ANY_SIZE) for name, data in tests if name[-3:] == ".py"})
