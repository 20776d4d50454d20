"""Executes a student's modules afresh for each case, as a new process would, at far less cost."""

import builtins
import functools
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
    """Compiles a file once, however often it is executed."""

    code: CodeType | None = None
    source: bytes | None = None  # if not the file's own

    def get_code(self, fullname: str) -> CodeType:
        if self.code is None:
            with uncounted():
                self.code = compile(self.read(), self.path, "exec", dont_inherit=True)
        return self.code

    def read(self) -> bytes:
        if self.source is None:
            self.source = self.get_data(self.path)
        return self.source


class Modules:
    """An import finder for the student's own modules and the allowed packages."""

    def __init__(
        self,
        setting: Setting,
        refused: Callable[[str], None],
        imported: Callable[[str, bool], None],
        importing: Callable[[str, bool], None],
    ) -> None:
        self.in_library = 0  # how many library imports are under way
        self._setting, self._refused, self._imported = setting, refused, imported
        self._importing = importing  # told as an allowed package starts, and if it finishes
        self._specs: dict[str, ModuleSpec] = {}
        self._loaders: dict[str, _Compiled] = {}  # by path
        self._blanks: dict[str, tuple[str, _Compiled, dict[str, Any]]] = {}  # by file
        self._executed: set[str] = set()  # the modules to drop before the next case
        self._own = {name for name in _names_in(setting.stage) if not _shadowed(name)}
        self._real_import = builtins.__import__
        for name in list(sys.modules):
            if name.partition(".")[0] in self._own:
                del sys.modules[name]
        sys.path.insert(0, setting.stage)
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._import

    def load(self, file: str) -> ModuleType:
        name, loader, blank = self._prepare(file)
        return self._execute(name, loader.get_code(name), blank)

    def compile_main(self, file: str) -> Callable[[], ModuleType]:
        """Returns what runs the file as a script."""
        name, loader, blank = self._prepare(file)
        script = blank | {"__name__": "__main__", "__spec__": None}
        return functools.partial(self._execute, "__main__", loader.get_code(name), script)

    def replace(self, file: str, source: bytes) -> None:
        loader = self._loader(os.path.join(self._setting.stage, *file.split("/")))
        loader.code, loader.source = None, source

    def source_line(self, path: str, number: int) -> str:
        try:
            lines = self._loader(path).read().splitlines()[number - 1 : number]
        except OSError:
            return ""
        # Not utf-8-sig, which would have to be imported, from a library that may be out of reach.
        return b"".join(lines).decode("utf-8", "replace").removeprefix("\ufeff")

    def _prepare(self, file: str) -> tuple[str, _Compiled, dict[str, Any]]:
        while self._executed:
            if (old := sys.modules.pop(self._executed.pop(), None)) is not None:
                getattr(old, "__dict__", {}).clear()  # frees its tables now, cycles or not
        if file not in self._blanks:
            name = file.removesuffix(".py").replace("/", ".")
            loader = self._loader(os.path.join(self._setting.stage, *file.split("/")))
            spec = importlib.util.spec_from_file_location(name, loader.path, loader=loader)
            assert spec is not None
            self._blanks[file] = name, loader, vars(importlib.util.module_from_spec(spec))
        return self._blanks[file]

    def _execute(self, name: str, code: CodeType, blank: dict[str, Any]) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        self._executed.add(name)
        module.__dict__.update(blank)
        exec(code, module.__dict__)
        return module

    def _loader(self, path: str) -> _Compiled:
        if path not in self._loaders:
            name = os.path.relpath(path, self._setting.stage).removesuffix(".py")
            name = name.replace(os.sep, ".").removesuffix(".__init__")
            self._loaders[path] = _Compiled(name, path)
        return self._loaders[path]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in self._own:
            # Our own fixed files keep no state, and run faster once Python has warmed up on them.
            if f"{name}.py" not in self._setting.fixed:
                self._executed.add(name)
            if name in self._specs:
                return self._specs[name]
            spec = PathFinder.find_spec(name, path or [self._setting.stage])
            if spec is not None and spec.origin and spec.origin.endswith(".py"):
                spec.loader = self._loader(spec.origin)
            if spec is not None:
                self._specs[name] = spec
            return spec
        if place := self._setting.packages.get(name):
            if not os.path.isdir(place):
                return self._announced(name, place)
            if os.path.exists(init := os.path.join(place, "__init__.py")):
                return self._announced(name, init)
            namespace = ModuleSpec(name, None, is_package=True)
            namespace.submodule_search_locations = [place]
            return namespace
        return None

    def _announced(self, name: str, file: str) -> ModuleSpec:
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None and spec.loader is not None
        execute = spec.loader.exec_module

        def announce(module: ModuleType) -> None:
            self._importing(name, True)
            execute(module)
            self._importing(name, False)

        spec.loader.exec_module = announce  # type: ignore[method-assign]
        return spec

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if self.in_library or level or top in self._own:
            return self._real_import(name, globals, locals, fromlist, level)
        if name in sys.modules and not (fromlist and hasattr(sys.modules[name], "__path__")):
            self._imported(top, False)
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
            self._imported(top, len(sys.modules) != known)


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
