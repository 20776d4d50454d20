"""Executes a student's modules afresh for each game, as a new process would, at far less cost."""

import builtins
import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import FrozenImporter, ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from harness.sandbox.meter import uncounted
from harness.sandbox.setting import Setting


class _Compiled(SourceFileLoader):
    code: CodeType | None = None

    def get_code(self, fullname: str) -> CodeType:
        if self.code is None:
            with uncounted():
                self.code = compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)
        return self.code


class Modules:
    """An import finder for the student's own modules and the allowed packages."""

    def __init__(
        self, setting: Setting, refused: Callable[[str], None], imported: Callable[[], None]
    ) -> None:
        self.in_library = 0  # how many library imports are under way
        self._setting, self._refused, self._imported = setting, refused, imported
        self._specs: dict[str, ModuleSpec] = {}
        self._own = {name for name in _names_in(setting.stage) if not _shadowed(name)}
        self._real_import = builtins.__import__
        for name in list(sys.modules):
            if name.partition(".")[0] in self._own:
                del sys.modules[name]
        sys.path.insert(0, setting.stage)
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._import

    def load(self) -> ModuleType:
        for name in self._specs:
            if f"{name}.py" in self._setting.fixed:
                continue  # ours, so it keeps no state, and Python has by now tuned its code
            if (old := sys.modules.pop(name, None)) is not None:
                getattr(old, "__dict__", {}).clear()  # frees its tables now, cycles or not
        entry = self._setting.entry.removesuffix(".py")
        spec = self._specs.get(entry)
        if spec is None or spec.loader is None:
            return self._real_import(entry)
        module = sys.modules[entry] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return sys.modules[entry]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self._specs:
            return self._specs[name]
        if name.partition(".")[0] in self._own:
            spec = PathFinder.find_spec(name, path or [self._setting.stage])
            if spec is not None and spec.origin and spec.origin.endswith(".py"):
                spec.loader = _Compiled(name, spec.origin)
            if spec is not None:
                self._specs[name] = spec
            return spec
        if place := self._setting.packages.get(name):
            if not os.path.isdir(place):
                return importlib.util.spec_from_file_location(name, place)
            if os.path.exists(init := os.path.join(place, "__init__.py")):
                return importlib.util.spec_from_file_location(name, init)
            namespace = ModuleSpec(name, None, is_package=True)
            namespace.submodule_search_locations = [place]
            return namespace
        return None

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if self.in_library or level or top in self._own or (name in sys.modules and not fromlist):
            return self._real_import(name, globals, locals, fromlist, level)
        known = len(sys.modules)
        self.in_library += 1
        try:
            with uncounted():
                return self._real_import(name, globals, locals, fromlist, level)
        except ImportError:
            by_student = str((globals or {}).get("__file__")).startswith(self._setting.stage)
            if by_student and top not in sys.modules:
                self._refused(f"import {top}, which is neither in the hand-in nor allowed here")
            raise
        finally:
            self.in_library -= 1
            if len(sys.modules) != known:
                self._imported()


def _names_in(stage: str) -> list[str]:
    names = []
    for entry in os.scandir(stage):
        if entry.name.endswith(".py"):
            names.append(entry.name.removesuffix(".py"))
        elif entry.is_dir() and entry.name not in sys.stdlib_module_names:
            names.append(entry.name)
    return names


def _shadowed(name: str) -> bool:
    """Whether Python would use its own module even with the student's beside the script."""
    return name in sys.builtin_module_names or FrozenImporter.find_spec(name) is not None
