"""Executes a student's modules afresh for each case, as a new process would, at far less cost."""

import builtins
import functools
import importlib.util
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import FrozenImporter, ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from harness.sandbox.built_ins import BuiltIns
from harness.sandbox.instrument import compile_counted
from harness.sandbox.meter import Meter
from harness.sandbox.recompile import Recompiler
from harness.sandbox.setting import Setting
from harness.source.imports import module_of

# One call of these can run any amount of Python, as deepcopy does, so their steps are counted too.
COUNTED_LIBRARIES = ("copy", "fractions", "statistics")
REMEMBERED = 256  # compiled texts, since one edited function is tried beside edits of others
_remembering = functools.lru_cache  # bound now, since the code's own is replaced


class _Compiled(SourceFileLoader):
    """Compiles a file once for each way of counting, however often it is executed."""

    def __init__(self, name: str, path: str, counters: list[Any]) -> None:
        super().__init__(name, path)
        self.counters = counters  # the meter and the watcher of built-ins that are now in use
        self.codes: dict[tuple[Any, ...], CodeType] = {}
        self.source: bytes | None = None  # if not the file's own
        self.recompiler: Recompiler | None = None  # from the source that edits are being tried on

    def get_code(self, fullname: str) -> CodeType:
        if (counters := tuple(self.counters)) not in self.codes:
            if not counters:
                code = compile(self.read(), self.path, "exec", dont_inherit=True)
            elif self.recompiler:
                code = self.recompiler.edited(self.read())
            else:
                code = compile_counted(self.read(), self.path, *counters)
            self.codes[counters] = code
        return self.codes[counters]

    def read(self) -> bytes:
        if self.source is None:
            self.source = self.get_data(self.path)
        return self.source


class Modules:
    """An import finder for the student's own modules and the allowed packages."""

    def __init__(
        self,
        setting: Setting,
        meter: Meter,
        refused: Callable[[str], None],
        imported: Callable[[str, bool], None],
        importing: Callable[[str, bool], None],
    ) -> None:
        self.in_library = 0  # how many library imports are under way
        self._setting, self._refused, self._imported = setting, refused, imported
        self._importing = importing  # told as an allowed package starts, and if it finishes
        self._meter, self._counters = meter, list[Any]()
        self._compile_version = _remembering(REMEMBERED)(compile_counted)
        self._uncounted_libraries = set(COUNTED_LIBRARIES)
        self._specs: dict[str, ModuleSpec] = {}
        self._loaders: dict[str, _Compiled] = {}  # by path
        self._blanks: dict[str, tuple[str, _Compiled, dict[str, Any]]] = {}  # by file
        self._executed: set[str] = set()  # the modules to drop before the next case
        self._own = {name for name in _names_in(setting.stage) if not _shadowed(name)}
        self._homes = setting.stage, setting.work
        self._real_import = builtins.__import__
        if hidden := {name for name in self._own if name in sys.modules}:
            for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
                del sys.modules[name]
        sys.path.insert(0, setting.stage)
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._import

    @property
    def is_counted(self) -> bool:
        return bool(self._counters)

    def count(self, steps: bool, built_ins: BuiltIns | None) -> None:
        """Say what the modules are to count, from when they are next loaded."""
        counters = [self._meter, built_ins] if steps else []
        if counters != self._counters:
            self._counters[:] = counters
            self._executed.update(self._specs)  # our own fixed files too

    def load(self, file: str) -> ModuleType:
        name, loader, blank = self._prepare(file)
        return self._execute(name, loader.get_code(name), blank)

    def compile_main(self, file: str) -> Callable[[], ModuleType]:
        """Returns what runs the file as a script."""
        name, loader, blank = self._prepare(file)
        beside_its_files = loader.path.replace(*self._homes, 1)
        script = blank | {"__name__": "__main__", "__spec__": None, "__file__": beside_its_files}
        return functools.partial(self._execute, "__main__", loader.get_code(name), script)

    def replace(self, file: str, source: bytes, is_base: bool) -> None:
        """The sources that follow a base are small edits of it, whose steps will be counted."""
        loader = self._loader_of(file)
        loader.codes, loader.source = {}, source
        if is_base:
            counted = functools.partial(self._compile_version, path=loader.path, meter=self._meter)
            with suppress(SyntaxError, ValueError, RecursionError):  # loading it will say so
                loader.recompiler = None
                loader.recompiler = Recompiler(source, counted)

    def source_line(self, path: str, number: int) -> str:
        try:
            lines = self._loader(path).read().splitlines()[number - 1 : number]
        except OSError:
            return ""
        # Not utf-8-sig, which would have to be imported, from a library that may be out of reach.
        return b"".join(lines).decode("utf-8", "replace").removeprefix("\ufeff")

    def unload(self) -> None:
        while self._executed:
            if (old := sys.modules.pop(self._executed.pop(), None)) is not None:
                getattr(old, "__dict__", {}).clear()  # frees its tables now, cycles or not

    def _prepare(self, file: str) -> tuple[str, _Compiled, dict[str, Any]]:
        self.unload()
        if file not in self._blanks:
            name, loader = module_of(file), self._loader_of(file)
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

    def _loader_of(self, file: str) -> _Compiled:
        return self._loader(os.sep.join([self._setting.stage, *file.split("/")]))

    def _loader(self, path: str) -> _Compiled:
        if path not in self._loaders:
            name = module_of(os.path.relpath(path, self._setting.stage).replace(os.sep, "/"))
            self._loaders[path] = _Compiled(name.removesuffix(".__init__"), path, self._counters)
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
        module = self._import_any(name, globals, locals, fromlist, level)
        is_counted = name in self._uncounted_libraries and not level and name not in self._own
        if is_counted and self._is_own(globals):
            self._uncounted_libraries.remove(name)
            self._meter.count_in(sys.modules[name])
        return module

    def _is_own(self, globals: Any) -> bool:
        return str((globals or {}).get("__file__")).startswith(self._homes)

    def _import_any(
        self, name: str, globals: Any, locals: Any, fromlist: Any, level: int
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
            return self._real_import(name, globals, locals, fromlist, level)
        except ImportError:
            if self._is_own(globals) and top not in sys.modules:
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
