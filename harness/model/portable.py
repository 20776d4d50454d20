"""Writes an author's objects as JSON, so that the student's process and the kit can rebuild them.

Neither may import assignment.py, which can import the model answer. So a function travels as its
name in public/. Only for the student's process, one from assignment.py may travel as its code.
"""

import builtins
import dataclasses
import functools
import importlib
import marshal
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from harness.model.errors import AuthorError
from harness.model.folder import MAIN, load_module, package_name
from harness.model.values import Json, decode, encode, first_opaque


class NotPublic(AuthorError):
    """Something that must reach students is defined outside public/."""


def for_child(value: object, folder: Path) -> Json:
    """With only the fields that are marked for the student's process."""
    writer = _Writer(folder, True)
    return [writer.write(value), writer.names]


def for_kit(value: object, folder: Path) -> Json:
    """Without the fields that are marked for staff."""
    return [_Writer(folder, False).write(value), {}]


class _Writer:
    def __init__(self, folder: Path, is_child: bool) -> None:
        self.folder, self.is_child, self.package = folder, is_child, package_name(folder)
        self.names: dict[str, Json] = {}  # the globals that code from assignment.py uses

    def write(self, value: Any) -> Json:
        if isinstance(value, list | tuple | dict):
            items = value.items() if isinstance(value, dict) else value
            kind = next(kind for kind in (list, tuple, dict) if isinstance(value, kind))
            return ["make", ["import", "builtins", kind.__name__], [[*map(self.write, items)]], {}]
        if not isinstance(value, Iterator) and not first_opaque(decode(data := encode(value))):
            return ["data", data]
        if name := self._name(value):
            return name
        if isinstance(value, functools.partial):
            options = {name: self.write(item) for name, item in value.keywords.items()}
            return ["partial", [self.write(item) for item in (value.func, *value.args)], options]
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = {name: self.write(getattr(value, name)) for name in self._fields(value)}
            return ["make", self.write(type(value)), [], fields]
        if self.is_child and getattr(value, "__module__", "") == f"{self.package}.assignment":
            value = getattr(value, "__wrapped__", value) if hasattr(value, "cache_info") else value
            if isinstance(value, FunctionType):
                return self._code(value)
        name = getattr(value, "__name__", type(value).__name__).replace("<lambda>", "this lambda")
        raise NotPublic(
            f"{name.rpartition('.')[2]} runs beside students' code, so it must be in a file that "
            f"they may see. Define it by name in a file in public/, and import it into {MAIN}.",
            value,
        )

    def _fields(self, value: Any) -> list[str]:
        reach = {field.name: field.metadata.get("reach") for field in dataclasses.fields(value)}
        if self.is_child and "child" in reach.values():
            return [name for name in reach if reach[name] == "child"]
        return [name for name in reach if reach[name] != "staff"]

    def _name(self, value: Any) -> Json:
        """How to import it, if it is a library's or has a name in public/."""
        is_module = isinstance(value, ModuleType)
        home = value.__name__ if is_module else getattr(value, "__module__", None) or "builtins"
        path = "" if is_module else getattr(value, "__qualname__", "<none>")
        public = f"{self.package}.public"
        named = "<" not in path and (not path or _follow(sys.modules.get(home), path) is value)
        if named and not home.startswith(self.package):
            return ["import", home, path]
        if named and f"{home}.".startswith(f"{public}."):
            return ["public", home.removeprefix(f"{self.package}."), path]
        for home, module in list(sys.modules.items()):
            for name, item in vars(module).items() if f"{home}.".startswith(f"{public}.") else ():
                if item is value:
                    return ["public", home.removeprefix(f"{self.package}."), name]
        return None

    def _code(self, function: FunctionType) -> Json:
        for name in _names_in(function.__code__):
            if name in function.__globals__ and name not in self.names:
                self.names[name] = None  # a function may call itself
                self.names[name] = self.write(function.__globals__[name])
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        held = self.write([function.__defaults__, function.__kwdefaults__, cells])
        return ["code", marshal.dumps(function.__code__).hex(), held]


def _names_in(code: CodeType) -> Iterator[str]:
    import dis

    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _follow(module: object, path: str) -> Any:
    for name in filter(None, path.split(".")):
        module = getattr(module, name, None)
    return module


def rebuild(written: Json, folder: Path) -> Any:
    """Only ever given what the marker itself wrote."""
    names: dict[str, Any] = {"__builtins__": builtins}

    def make(maker: Json, lists: Json, options: Mapping[str, Json]) -> Any:
        arguments = [[*map(read, items)] for items in lists]
        return read(maker)(*arguments, **{name: read(item) for name, item in options.items()})

    def partial(items: Json, options: Mapping[str, Json]) -> Any:
        function, *arguments = map(read, items)
        return functools.partial(function, *arguments, **{k: read(v) for k, v in options.items()})

    def code(marshalled: str, held: Json) -> FunctionType:
        defaults, keyword_defaults, cells = read(held)
        compiled = marshal.loads(bytes.fromhex(marshalled))
        function = FunctionType(compiled, names, None, defaults, tuple(map(CellType, cells)))
        function.__kwdefaults__ = keyword_defaults
        return function

    readers: dict[str, Callable[..., Any]] = {
        "data": decode,
        "import": lambda home, path: _follow(importlib.import_module(home), path),
        "public": lambda home, path: _follow(load_module(folder, home), path),
        "make": make,
        "partial": partial,
        "code": code,
    }

    def read(item: Json) -> Any:
        return readers[item[0]](*item[1:])

    value, used = written
    names |= {name: read(item) for name, item in used.items()}
    return read(value)


def modules_named(written: Json) -> Iterator[tuple[str, str]]:
    """Each "public" or "import" that `for_kit` wrote, with its module."""
    if isinstance(written, list) and written[:1] in (["public"], ["import"]):
        yield written[0], written[1]
    elif isinstance(written, list | dict) and (
        isinstance(written, dict) or written[:1] != ["data"]
    ):
        for item in written.values() if isinstance(written, dict) else written:
            yield from modules_named(item)
