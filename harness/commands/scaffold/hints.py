"""Writes Hypothesis strategies from type hints, as source that the author can read and change.

The solution is never run. Values are kept small, so that they collide and plain methods finish.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from harness.commands.scaffold.starter import last_name
from harness.source.functions import has_decorator
from harness.source.nodes import Function, find

# Defined at the top of assignment.py, where they are used.
NAMED = {
    "SMALL": "st.integers(0, 20)",
    "LARGE": "st.integers(0, 20) | st.integers(0, 2500)",
    "POSITIVE": "st.integers(1, 12)",
    "DIGIT": "st.integers(0, 9)",
    "ITEM": "st.integers(-9, 20)",
    "REAL": "st.integers(-200, 200).map(lambda n: n / 4)",
    "WORD": 'st.sampled_from(["a", "b", "ab", "ba", "Ab", "abc", "cab", "abba"])',
    "TEXT": 'st.text("ab ", max_size=8) | st.text("abeuzABE 12.,", max_size=12)',
}
NODES = {"int": "st.integers(0, 4)", "str": 'st.sampled_from("abcde")'}
LISTS = ("list", "sequence", "mutablesequence", "iterable", "collection")
SETS = ("set", "abstractset", "mutableset", "frozenset")
DICTS = ("dict", "mapping", "mutablemapping")
ANYTHING = ("any", "object", "hashable", "typevar")
SCALARS = {"bool": "st.booleans()", "float": "REAL", "bytes": "st.binary(max_size=8)"}
# What an answer may be made of, besides all of those.
PLAIN = (
    *("int", "str", "tuple", "optional", "union", "literal", "iterator", "generator", "range"),
    *("complex", "fraction", "decimal", "bytearray", "counter", "defaultdict", "ordereddict"),
)
NEVER_NEGATIVE = r"coin|denomination|weight|price|cost|height|length|size|capacit|count"
NEEDS_ORDER = r"binary.search|bisect|\b(in|from|two|given) (an? |the |two )?(sorted|ascending)"
MOST_DEPTH = 6  # an alias may refer to itself


class NoStrategy(Exception):
    """Says which parameter, and why."""


@dataclass(frozen=True)
class _Style:
    """What stands for an int and a str at one place in a hint."""

    number: str
    text: str
    item: str = "ITEM"  # for an int inside a collection
    ordered: bool = False
    in_graph: bool = False
    depth: int = 0  # of collections around it


@dataclass(frozen=True)
class Hints:
    aliases: Mapping[str, ast.expr]

    def arguments(self, function: Function, is_method: bool) -> list[list[str]]:
        """A strategy for each required argument, and again with the optional ones, if any."""
        given = function.args
        if given.vararg or None in given.kw_defaults:
            raise NoStrategy(f"{function.name} takes *arguments or needs keywords")
        bound = is_method and not has_decorator(function, "staticmethod")
        parameters = [*given.posonlyargs, *given.args][bound:]
        count = len(parameters) - len(given.defaults)
        found = []
        for parameter in parameters[:count]:
            if parameter.annotation is None:
                raise NoStrategy(f"`{parameter.arg}` of {function.name} has no type hint")
            found.append(self._parameter(function, parameter, is_method))
        more = []
        for parameter, default in zip(parameters[count:], given.defaults, strict=False):
            # Any other, such as memo=None or low=0, is likely to be for the recursion's own use.
            is_option = isinstance(getattr(default, "value", None), bool | str | float)
            if not is_option or not parameter.annotation or parameter.arg.startswith("_"):
                break
            more.append(self._parameter(function, parameter, is_method))
        return [found, found + more] if more else [found]

    def is_plain(self, hint: ast.expr | None, depth: int = 0) -> bool:
        """Whether an answer of this type can be compared without observe=."""
        hint = hint and self._resolved(hint)
        if hint is None or isinstance(hint, ast.Constant) or depth > MOST_DEPTH:
            return True
        name = last_name(hint).lower()
        known = isinstance(hint, ast.BinOp) or name in (*LISTS, *SETS, *DICTS, *ANYTHING, *SCALARS)
        inner = () if name == "literal" else _inside(hint)
        return (known or name in PLAIN) and all(self.is_plain(each, depth + 1) for each in inner)

    def _parameter(self, function: Function, parameter: ast.arg, is_method: bool) -> str:
        assert parameter.annotation is not None
        style = _style(function, parameter.arg, is_method)
        others = [self._resolved(each.annotation) for each in function.args.args if each.annotation]
        if any(map(self._is_graph, others)):
            style = replace(style, number=NODES["int"], text=NODES["str"])
        elif any(last_name(hint).lower() in (*LISTS, *SETS, *DICTS) for hint in others):
            style = replace(style, text=f"WORD | {style.text}")  # so that it is often among them
        try:
            return self._strategy(parameter.annotation, style)
        except NoStrategy:
            hint = ast.unparse(parameter.annotation)
            raise NoStrategy(f"`{parameter.arg}` of {function.name} is a {hint}") from None

    def _is_graph(self, hint: ast.expr) -> bool:
        """A dictionary whose values hold its keys, as in dict[str, list[str]]."""
        if last_name(hint).lower() not in DICTS or len(inner := _inside(hint)) != 2:
            return False
        key, value = map(self._resolved, inner)
        held = [name.id for name in find(ast.Name, value)][1:]
        is_holder = isinstance(value, ast.Subscript)
        return is_holder and last_name(key) in NODES and last_name(inner[0]) in held

    def _resolved(self, hint: ast.expr) -> ast.expr:
        for _ in range(MOST_DEPTH):
            match hint:
                case ast.Name(name) if name in self.aliases:
                    hint = self.aliases[name]
                case ast.Constant(str(text)):
                    try:
                        hint = ast.parse(text, mode="eval").body
                    except SyntaxError:
                        return ast.Name("")
        return hint

    def _strategy(self, hint: ast.expr, style: _Style) -> str:
        hint = self._resolved(hint)
        name, inner = last_name(hint).lower(), _inside(hint)
        if style.depth > MOST_DEPTH:
            raise NoStrategy
        if isinstance(hint, ast.Constant) and hint.value is None:
            return "st.none()"
        if isinstance(hint, ast.BinOp) or (inner and name in ("optional", "union")):
            choices = [self._strategy(each, style) for each in inner]
            return f"st.one_of({', '.join(choices + ['st.none()'] * (name == 'optional'))})"
        if name == "literal":
            return f"st.sampled_from([{', '.join(map(ast.unparse, inner))}])"
        if name in ("int", *ANYTHING):
            return style.number
        return style.text if name == "str" else SCALARS.get(name) or self._holder(hint, style)

    def _holder(self, hint: ast.expr, style: _Style) -> str:
        name, inner = last_name(hint).lower(), _inside(hint)
        text, most = style.text if style.in_graph else "WORD", 3 if style.depth else 10
        within = replace(style, number=style.item, text=text, ordered=False, depth=style.depth + 1)
        # For keys, and for pairs such as a weight and a value.
        natural = replace(within, number="DIGIT") if within.number == "ITEM" else within

        def item(place: int, style: _Style = within) -> str:
            return self._strategy(inner[place] if inner else ast.Name("int"), style)

        if self._is_graph(hint):  # every edge leads to a node that is there
            nodes = "range(5)" if last_name(self._resolved(inner[0])) == "int" else '"abcde"'
            edges = _Style(NODES["int"], NODES["str"], NODES["int"], depth=1, in_graph=True)
            return f"st.fixed_dictionaries(dict.fromkeys({nodes}, {item(1, edges)}))"
        if name in DICTS and len(inner) in (0, 2):
            return f"st.dictionaries({item(0, natural)}, {item(1)}, max_size={min(6, most)})"
        if name == "tuple" and inner and ast.unparse(inner[-1]) != "...":
            return f"st.tuples({', '.join(item(n, natural) for n in range(len(inner)))})"
        if name in SETS:
            kind = "frozensets" if name == "frozenset" else "sets"
            return f"st.{kind}({item(0)}, max_size={most})"
        if name not in (*LISTS, "tuple"):
            raise NoStrategy
        if (each := item(0)).startswith("st.lists(") and each.endswith(", max_size=3)"):
            row = f"{each.removesuffix('max_size=3)')}min_size=n, max_size=n)"
            lists = f"st.integers(1, 4).flatmap(lambda n: st.lists({row}, max_size=4))"
        elif style.ordered:
            lists = f"st.lists({each}, max_size={most}, unique=True).map(sorted)"
        else:
            lists = f"st.lists({each}, max_size={most})"
        return f"{lists}.map(tuple)" if name == "tuple" else lists


def _inside(hint: ast.expr) -> list[ast.expr]:
    if isinstance(hint, ast.BinOp):
        return [hint.left, hint.right]
    if not isinstance(hint, ast.Subscript):
        return []
    return hint.slice.elts if isinstance(hint.slice, ast.Tuple) else [hint.slice]


def _style(function: Function, parameter: str, is_method: bool) -> _Style:
    """A hint does not say which values make sense, so the names and the code are asked too."""
    item = "POSITIVE" if re.search(NEVER_NEGATIVE, parameter) else "ITEM"
    if is_method:
        return _Style("POSITIVE" if function.name == "__init__" else "DIGIT", "WORD", item)
    about = f"{function.name} {ast.get_docstring(function) or ''}".lower()
    ordered = "sorted" in parameter.split("_") or bool(re.search(NEEDS_ORDER, about))
    nodes = find(ast.AST, *function.body)
    # Digits, primes and leap years need large numbers. Fibonacci by plain recursion needs small.
    only_numbers = all(last_name(each.annotation) == "int" for each in function.args.args)
    divides = any(isinstance(n, ast.Mod | ast.FloorDiv) for n in nodes)
    is_large = only_numbers and (divides or last_name(function.returns) in ("bool", "str"))
    # The characters that it looks for, such as brackets, must come up often.
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    letters = "".join(sorted({c for text in texts if len(text) <= 10 for c in text}))
    text = f"TEXT | st.text({letters!r}, max_size=8)" if letters.strip() else "TEXT"
    return _Style("LARGE" if is_large else "SMALL", text, item, ordered)
