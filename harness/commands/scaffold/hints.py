"""Reads a type hint, through any aliases, as a kind of value."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.commands.scaffold.starter import last_name, type_aliases
from harness.source.nodes import assigned

SYNONYMS = {
    "list": "sequence mutablesequence iterable collection",
    "set": "abstractset mutableset",
    "dict": "mapping mutablemapping",
    "any": "object hashable typevar",
}
DRAWN = ("int", "float", "str", "bytes", "bool", "none", "any", "literal", "union")
COLLECTIONS = ("list", "tuple", "record", "set", "frozenset", "dict")
# What an answer may be made of, besides all of those.
ANSWERS = (
    *("iterator", "generator", "range", "complex", "fraction", "decimal", "bytearray"),
    *("counter", "defaultdict", "ordereddict", "typeddict", "namedtuple"),
)
# The kind of a class with one of these bases. A protocol is as a rule one such as Comparable.
BASES = {"Protocol": "any", "TypedDict": "typeddict", "NamedTuple": "namedtuple"}
MOST_NESTED = 3  # times that an alias is followed within itself


@dataclass(frozen=True)
class Kind:
    """A "tuple" has any length, and a "record" is a tuple with a kind for each place."""

    name: str
    inner: tuple["Kind", ...] = ()
    values: str = ""  # of a literal, as source

    def part(self, place: int) -> "Kind":
        return self.inner[place] if place < len(self.inner) else ANY

    @property
    def can_be_drawn(self) -> bool:
        return self.name in (*DRAWN, *COLLECTIONS) and all(n.can_be_drawn for n in self.inner)

    @property
    def is_plain(self) -> bool:
        """Whether an answer of this kind can be compared without observe=."""
        is_known = self.name in (*DRAWN, *COLLECTIONS, *ANSWERS)
        return is_known and all(each.is_plain for each in self.inner)


ANY, NONE, ENDLESS = Kind("any"), Kind("none"), Kind("endless")


class Hints:
    def __init__(self, module: ast.Module) -> None:
        aliases = type_aliases(module)
        self._aliases = assigned(module.body) | {n: node.value for n, node in aliases.items()}
        self._parameters = {n: [p.name for p in node.type_params] for n, node in aliases.items()}
        self._variables: dict[str, Kind] = {}
        for node in ast.walk(module):
            if isinstance(node, ast.ClassDef):
                for base in BASES.keys() & map(last_name, node.bases):
                    self._variables[node.name] = Kind(BASES[base])
            for variable in getattr(node, "type_params", ()):
                bound = getattr(variable, "bound", None)
                kind = self.kind(bound.elts[0] if isinstance(bound, ast.Tuple) else bound)
                self._variables[variable.name] = kind if kind.is_plain else ANY

    def kind(self, hint: ast.expr | None) -> Kind:
        return self._kind(hint, self._variables, ())

    def _kind(
        self, hint: ast.expr | None, variables: Mapping[str, Kind], followed: Sequence[str]
    ) -> Kind:
        if hint is None:
            return ANY
        if isinstance(hint, ast.Constant) and isinstance(hint.value, str):
            try:
                return self._kind(ast.parse(hint.value, mode="eval").body, variables, followed)
            except SyntaxError:
                return Kind(hint.value)
        if isinstance(hint, ast.Constant):
            return NONE
        name, parts = "union" if isinstance(hint, ast.BinOp) else last_name(hint), _inside(hint)
        if name == "Literal":
            return Kind("literal", values=", ".join(map(ast.unparse, parts)))
        inner = [self._kind(part, variables, followed) for part in parts]
        if name in variables:
            return variables[name]
        if name in self._aliases:
            if followed.count(name) == MOST_NESTED:
                return ENDLESS
            given = dict(zip(self._parameters.get(name, ()), inner, strict=False))
            return self._kind(self._aliases[name], {**variables, **given}, [*followed, name])
        name = name.lower()
        if name in ("union", "optional"):
            choices = [
                c for each in inner for c in (each.inner if each.name == "union" else [each])
            ]
            return union([*choices, *[NONE] * (name == "optional")])
        if name == "tuple" and parts and ast.unparse(parts[-1]) != "...":
            name = "record"
        name = next((own for own, others in SYNONYMS.items() if name in others.split()), name)
        return ENDLESS if ENDLESS in inner else Kind(name, tuple(inner))


def union(choices: Sequence[Kind]) -> Kind:
    kept = tuple(dict.fromkeys(each for each in choices if each != ENDLESS))
    return Kind("union", kept) if len(kept) > 1 else (*kept, ENDLESS)[0]


def _inside(hint: ast.expr) -> list[ast.expr]:
    if isinstance(hint, ast.BinOp):
        return [hint.left, hint.right]
    if not isinstance(hint, ast.Subscript):
        return []
    return hint.slice.elts if isinstance(hint.slice, ast.Tuple) else [hint.slice]
