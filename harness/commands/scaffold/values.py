"""Writes the source that draws a value of any kind, for one parameter."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from harness.commands.scaffold import numbers, strings
from harness.commands.scaffold.clues import Clues
from harness.commands.scaffold.hints import ANY, Kind
from harness.commands.scaffold.source import call
from harness.source.nodes import called, find

WORD = "word|key|name|prefix|item|value|label"
TABLE = "matrix|mat|grid|table|board|maze|image"
GRAPH = "graph|node|vert[ei]|neighbo|edge"
NEEDS_ORDER = (
    r"binary.search|bisect|(already|must be|is|are) sorted"
    r"|\b(in|from|of|two|given|merges?|takes) (an? |the |two )?(sorted|ascending) (?!order|copy)"
)
HAS_REPEATS = "first|last|(left|right)most|bisect|bound|duplicate|repeat|count|merge|insert"
DISTINCT = r"(list|array|sequence) of (distinct|unique|different)|(has|with|are) no (duplic|repeat)"


class NoCases(Exception):
    """Says which parameter, and why."""


class Values:
    """For the parameters of one call. It remembers what the later ones must fit."""

    def __init__(self, is_step: bool, length: str) -> None:
        self.is_step = is_step  # of a script, where there is no room for statements
        self.setup: dict[str, str] = {}  # statements that come first, by what they draw
        self.first: Clues | None = None  # the first sequence
        self.length = length  # the source for its length
        self.item = ""  # the source for an item or a key of the first collection

    def source(self, clues: Clues, kind: Kind, given: Sequence[Any], depth: int = 0) -> str:
        """`given` are the values that the doctests have in its place."""
        is_item = depth > 0 or (self.is_step and (kind == ANY or clues.is_called(WORD)))
        if kind == ANY and given and not any(type(each) is int for each in given):
            kind = Kind("none" if given[0] is None else type(given[0]).__name__)
        match kind.name:
            case "none":
                return "None"
            case "bool":
                return "rng.random() < 0.5"
            case "literal":
                return f"rng.choice([{kind.values}])"
            case "union":
                choices = (self.source(clues, each, given, depth) for each in kind.inner)
                return f"rng.choice([{', '.join(dict.fromkeys(choices))}])"
            case "int" | "any" | "float":
                return numbers.number(clues, kind.name == "float", given, is_item)
            case "str":
                is_word = depth > 0 or (is_item and not clues.options())
                return strings.word(clues, given) if is_word else strings.text(clues, given)
            case "bytes":
                return "rng.randbytes(len(draw.some()))"
            case "record":
                return self._record(clues, kind, given, depth)
            case "dict":
                return self._graph(clues, kind, depth) or self._dict(clues, kind, given, depth)
            case "list" | "tuple" | "set" | "frozenset":
                lists = [list(each) for each in given if isinstance(each, list | tuple | set)]
                if not depth and not self.is_step and _is_table(clues, kind, lists):
                    return self._table(clues, kind.part(0).part(0), lists)
                return self._collection(clues, kind, lists, depth)
        raise NoCases

    def _record(self, clues: Clues, kind: Kind, given: Sequence[Any], depth: int) -> str:
        if kind.inner == (Kind("int"),) * 2 and clues.is_called("(interval|meeting|range)s?"):
            return "draw.span(20)"
        rows = [row for row in given if isinstance(row, tuple) and len(row) == len(kind.inner)]
        places = []
        for place, each in enumerate(kind.inner):
            shown = [row[place] for row in rows]
            # Such as a weight and a value, or a square of a board.
            is_count = each.name == "int" and not any(type(n) is int and n < 0 for n in shown)
            source = self.source(clues, each, shown, depth + 1)
            places.append("draw.integer(0, 20)" if is_count else source)
        return f"({', '.join(places)}{',' * (len(places) == 1)})"

    def _graph(self, clues: Clues, kind: Kind, depth: int) -> str:
        """For a dictionary whose values hold its keys, as in dict[str, list[str]]."""
        code, node, held = clues.code, kind.part(0), kind.part(1)
        edge = held.part(0)
        holds_keys = held.name in ("list", "set", "dict") and node in (edge, *edge.inner)
        is_graph = holds_keys and (clues.is_called("graph|adj|adjacency") or code.says(GRAPH))
        if not is_graph or node.name not in ("int", "str", "any") or depth or self.is_step:
            return ""
        letters = '"abcdefghijkl"[: len(draw.some(1))]'
        self.setup["nodes"] = f"nodes = {letters if node.name == 'str' else 'draw.some(1)'}"
        form = ", undirected=True" * code.says("undirected|connected comp|spanning|bipartite")
        form = form or ", acyclic=True" * code.says(r"acyclic|\bdag\b|topological")
        pairs = "edges.items()" if edge.part(0) == node else "zip(edges.values(), edges)"
        edges = f"{held.name}({pairs if edge.name == 'record' else 'edges'})"
        return f"{{node: {edges} for node, edges in draw.graph(nodes{form}).items()}}"

    def _dict(self, clues: Clues, kind: Kind, given: Sequence[Any], depth: int) -> str:
        pairs = [pair for each in given if isinstance(each, dict) for pair in each.items()]
        key, value = (
            self.source(clues, kind.part(place), [pair[place] for pair in pairs], depth + 1)
            for place in (0, 1)
        )
        if not depth:
            self.item = self.item or key
        return f"{{{key}: {value} for _ in draw.{'few' if depth else 'some'}()}}"

    def _table(self, clues: Clues, cell: Kind, given: Sequence[list[Any]]) -> str:
        """A second table has the same sides, and then both are square, so that they multiply."""
        is_square = "sides" in self.setup or _is_square(clues)
        sides = "rows = columns =" if is_square else "rows, columns = draw.few(1),"
        self.setup["sides"] = f"{sides} draw.few(1)"
        cells = [item for table in given for row in table for item in row]
        is_map = clues.is_called("maze") or clues.code.says("island|obstacle|wall")
        if is_map and not cells:
            cells = [0, 1] * numbers.MANY_SHOWN
        item = self.source(clues, cell, cells, 2)
        self.item = self.item or item
        return f"[[{item} for _ in columns] for _ in rows]"

    def _collection(self, clues: Clues, kind: Kind, given: Sequence[list[Any]], depth: int) -> str:
        inner, code = kind.part(0), clues.code
        item = self.source(clues, inner, [item for each in given for item in each], depth + 1)
        each = f"{item} for _ in {'draw.few()' if depth else self._extent(clues)}"
        if not depth and inner.name in ("int", "float", "str", "any"):
            self.item = self.item or item
            if kind.name == "list" and _is_sorted(clues, given):
                # Where an item is looked for, a repeat would allow two answers.
                items = each if code.says(HAS_REPEATS) else f"dict.fromkeys({each})"
                order = (
                    "(sorted if rng.random() < 0.9 else list)" if _checks_order(clues) else "sorted"
                )
                return f"{order}({items})"
            if code.says(DISTINCT) and not code.says(rf"return.{{0,20}}({DISTINCT})"):
                return f"{kind.name}(dict.fromkeys({each}))"
        return f"[{each}]" if kind.name == "list" else f"{kind.name}({each})"

    def _extent(self, clues: Clues) -> str:
        if not self.first or not _are_parallel(clues, self.first):
            return call("some", least=clues.least_length, near=clues.lengths())
        is_checked = any(clues.is_in(test) and self.first.is_in(test) for test in clues.code.guards)
        return f"range({self.length}{' + (rng.random() < 0.1)' * is_checked})"


def length_of(value: Any) -> int:
    return len(value) if isinstance(value, str | list | tuple | set | dict) else -1


def _is_table(clues: Clues, kind: Kind, given: Sequence[list[Any]]) -> bool:
    """Whether it is a list of lists that all have one length."""
    rows = [row for table in given for row in table]
    are_lists = all(isinstance(row, list) for row in rows)
    if not are_lists or not (kind.part(0).name == "list" or (kind.part(0) == ANY and rows)):
        return False
    if rows:
        return all(len(set(map(len, table))) < 2 for table in given)
    is_zipped = clues.is_in(*find(ast.Starred, *clues.code.trees))
    return clues.is_called(TABLE) or clues.code.says("matri") or is_zipped or _has_cells(clues)


def _has_cells(clues: Clues) -> bool:
    """Whether the model reads it as table[i][j]."""
    subscripts = find(ast.Subscript, *clues.code.trees)
    return any(isinstance(n.value, ast.Subscript) and n in clues.uses for n in subscripts)


def _is_square(clues: Clues) -> bool:
    """It is, if the model reads its cells and never asks how long a row is."""
    code = clues.code
    calls = [each for each in find(ast.Call, *code.trees) if called(each) == "len"]
    measures_row = any(isinstance(n, ast.Subscript) for each in calls for n in each.args)
    is_said = code.says("square") and not clues.is_in(*code.guards)
    return is_said or (_has_cells(clues) and not measures_row)


def _are_parallel(one: Clues, other: Clues) -> bool:
    """Whether the model goes through two sequences together."""
    if len(one.given) == len(other.given) > 1:
        return list(map(length_of, one.given)) == list(map(length_of, other.given))
    zips = [each for each in find(ast.Call, *one.code.trees) if called(each) == "zip"]
    if any(one.is_in(each) and other.is_in(each) for each in (*zips, *one.code.guards)):
        return True
    indexed = [n for n in find(ast.Subscript, *one.code.trees) if find(ast.Name, n.slice)]
    mine, theirs = ({ast.unparse(n.slice) for n in indexed if n in c.uses} for c in (one, other))
    return bool(mine & theirs)


def _checks_order(clues: Clues) -> bool:
    return any(clues.is_given_to("sorted", within=[test]) for test in clues.code.guards)


def _is_sorted(clues: Clues, given: Sequence[list[Any]]) -> bool:
    code = clues.code
    numbers = [each for each in given if all(type(item) in (int, float) for item in each)]
    is_about_order = re.search(r"sort(?!ed)|is_?sorted", code.function.name)
    if is_about_order or any(each != sorted(each) for each in numbers):
        return False
    is_shown = sum(len(set(each)) > 2 for each in numbers) > 1 and code.says("sorted|search")
    is_said = code.says(NEEDS_ORDER) and not code.names & {"sorted", "sort"}
    return is_shown or is_said or _checks_order(clues) or clues.is_called("sorted")
