"""In the student's process: imports the tests from the text that was sent, and never from disk."""

import ast
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import PurePosixPath
from types import CodeType, ModuleType
from typing import Any

from harness.model.task import Child
from harness.tasks.tests.tampering import WATCHER, Watched, Watcher

DOCTESTS = "test_docstrings.py"  # the file that is made of the model's doctests


class Importer:
    """An import finder and loader. It rewrites asserts as pytest's does, and counts steps."""

    def __init__(self, child: Child, config: Any, watcher: Watcher) -> None:
        self._child, self._config, self._watcher = child, config, watcher
        paths = [PurePosixPath(name) for name in child.brought if name.endswith(".py")]
        self._names = {p.parent.name if p.stem == "__init__" else p.stem for p in paths}
        self.explains = True  # whether a failed assert gives its values, which is slow to arrange
        self._codes: dict[str, CodeType] = {}  # by file
        self._modules: list[ModuleType] = []  # each after those that it imports

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.rpartition(".")[2] in self._names else None
        if spec is None or self._file(spec) not in self._child.brought:
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Python's usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        self._execute(module)
        self._modules.append(module)

    def run_again(self) -> None:
        """So that the names in the tests' modules stand for the student's code as it now is."""
        for module in self._modules:
            self._execute(module)

    def forget(self) -> None:
        while self._modules:
            sys.modules.pop(self._modules.pop().__name__, None)

    def _file(self, spec: ModuleSpec | None) -> str:
        return self._child.own_name(str(spec and spec.origin))

    def _execute(self, module: ModuleType) -> None:
        from _pytest.assertion.rewrite import rewrite_asserts

        if (file := self._file(module.__spec__)) not in self._codes:
            source = self._child.brought[file]
            # Tracebacks show only the frames of files on the stage.
            path = "<doctests>" if file == DOCTESTS else os.path.join(self._child.stage, file)

            def rewrite(tree: ast.Module) -> None:
                if self.explains:
                    rewrite_asserts(tree, source, path, self._config)
                Watched(file).visit(tree)

            self._codes[file] = self._child.compile(source, path, rewrite)
        vars(module)[WATCHER] = self._watcher
        exec(self._codes[file], vars(module))
