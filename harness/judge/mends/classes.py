"""Mistakes in how a class is set up, and the edits that undo them."""

import ast
from collections.abc import Iterator

from harness.judge.mends.names import like
from harness.judge.mends.parsed import COMMON, LIKELY, Edit, Parsed
from harness.judge.mends.scope import Scope
from harness.judge.mistake import Mistake
from harness.source.nodes import Function, find

SPECIAL_NAME = Mistake(
    "special-method-misspelt",
    "Python does not recognise a special method",
    "A method such as `__init__` needs exactly that spelling, with two underscores on each side.",
    {"class A:\n  def _init_(self):\n    f()": "class A:\n  def __init__(self):\n    f()"},
)
_SPECIAL = ("init", "str", "repr", "eq", "lt", "len", "iter", "next", "add", "contains", "getitem")


def special_methods(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    name, start = function.name, file.text.find(function.name, file.start(function) + len("def"))
    is_method = isinstance(file.parent[function], ast.ClassDef)
    if is_method and name.isascii() and f".{name}(" not in file.text:
        for meant in like(name.strip("_").lower(), _SPECIAL, 0.8)[:1]:
            if f"def __{meant}__" not in file.text:
                renamed = start, start + len(name), f"__{meant}__"
                yield file.edit(file.tree, SPECIAL_NAME, COMMON, renamed)


NO_ATTRIBUTE = Mistake(
    "attribute-not-set",
    "An object's attribute is used before it has a value",
    "Give every attribute its first value in `__init__`, so that each method can rely on it.",
    {
        "class A:\n def __init__(self):\n  f()\n def g(self):\n  self.n += 1": "class A:\n"
        " def __init__(self):\n  f()\n  self.n = 0\n def g(self):\n  self.n += 1"
    },
)
HIDES_METHOD = Mistake(
    "attribute-hides-method",
    "An attribute has the same name as a method",
    "An object has one value for each name, so the attribute takes the place of the method.",
    {
        "class A:\n def __init__(self):\n  self.n = 0\n def n(self):\n  f()": "class A:\n"
        " def __init__(self):\n  self._n = 0\n def n(self):\n  f()"
    },
)


def attributes(file: Parsed, scope: Scope, function: Function) -> Iterator[Edit]:
    owner = file.parent[function]
    if function.name != "__init__" or not isinstance(owner, ast.ClassDef):
        return
    methods = {each.name for each in owner.body if isinstance(each, Function)}
    own = [use for use in find(ast.Attribute, owner) if use in file.parent]
    own = [use for use in own if file.of(use.value) == "self" and not file.is_called(use)]
    stored = {use.attr for use in own if file.function[use] is function and not file.is_read(use)}
    for name in dict.fromkeys(use.attr for use in own):
        if name in methods and name in stored:
            renamed = (file.splice(use, f"self._{name}") for use in own if use.attr == name)
            yield file.edit(function, HIDES_METHOD, COMMON, *renamed)
        elif name not in methods | stored:
            for value in ("0", "[]", "{}", "None", *scope.parameters):
                first_value = file.put_after(function.body[-1], f"self.{name} = {value}")
                yield file.edit(function, NO_ATTRIBUTE, LIKELY, first_value)
