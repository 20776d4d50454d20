"""A parsed file that knows where each node is in its text, and edits to that text."""

import ast
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

from harness.judge.mends.clashes import Checker
from harness.judge.mends.facts import NO_FACTS, Facts
from harness.judge.mistake import Mistake
from harness.model.samples import UNKNOWN
from harness.source.nodes import Function, Located, called, is_remark, last_line, name_of

Loop = ast.For | ast.While
Leaves = ast.Return | ast.Break | ast.Continue | ast.Raise  # no statement runs straight after one
Splice = tuple[int, int, str]  # the text between two offsets, and what replaces it

# How odd an edit is: from a slip that everyone makes to a change that is rarely what was meant.
COMMON, LIKELY, POSSIBLE, RARE = 1, 2, 3, 4
NEEDED = 0  # the text itself shows a fault here, such as a name that has no value

ATOMS = (
    *(ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Call),
    *(ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp),
)


class Edit(NamedTuple):
    """One change as a person would count it, though it may touch the text in several places."""

    splices: tuple[Splice, ...]
    mistake: Mistake  # that it undoes
    oddness: int
    line: int  # a case that does not run the statement on this line cannot feel the edit

    @property
    def size(self) -> int:
        """How many characters it puts in. Shortening is free, so that deleting comes first."""
        return sum(len(new) for start, end, new in self.splices if len(new) >= end - start)

    @property
    def only_adds(self) -> bool:
        return all(start == end for start, end, _ in self.splices)

    @property
    def kind(self) -> tuple[Mistake, int]:
        return self.mistake, self.oddness

    def identity(self, text: str) -> Hashable:
        """Equal for one edit of two versions, unless its own line differs between them."""
        return tuple(
            (text[text.rfind("\n", 0, start) + 1 : end].lstrip(), new)
            for start, end, new in self.splices
        )

    def apply(self, text: str) -> str:
        return spliced(text, self.splices)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    for start, end, new in sorted(splices, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Parsed:
    """`text` has plain line ends, and a line end after its last line."""

    def __init__(self, text: str, tree: ast.Module, facts: Facts = NO_FACTS) -> None:
        self.text, self.tree, self.facts = text, tree, facts
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.parent: dict[ast.AST, ast.AST] = {}
        self.nodes: list[ast.AST] = []  # in the order of the text, without annotations
        self.line: dict[ast.AST, int] = {tree: 0}  # where each node's statement starts
        self.function: dict[ast.AST, Function | None] = {tree: None}  # that each is, or is in
        stack: list[ast.AST] = [tree]
        while stack:
            node = stack.pop()
            self.nodes.append(node)
            for child in reversed(list(self._children(node))):
                self.parent[child] = node
                self.line[child] = child.lineno if isinstance(child, ast.stmt) else self.line[node]
                self.function[child] = child if isinstance(child, Function) else self.function[node]
                if not is_remark(child):  # it is never edited, but may begin or end a block
                    stack.append(child)

    def _children(self, node: ast.AST) -> Iterator[ast.AST]:
        hint = getattr(node, "annotation", None) or getattr(node, "returns", None)
        for child in ast.iter_child_nodes(node):
            if child is hint:
                continue
            if not isinstance(node, ast.JoinedStr):
                yield child
            # Python 3.11 misplaces the expressions in some f-strings.
            elif isinstance(child, ast.FormattedValue) and self._is_placed(child.value):
                yield child.value

    def _is_placed(self, node: ast.expr) -> bool:
        written = ast.get_source_segment(self.text, node) or ""
        return written.replace(" ", "") == ast.unparse(node).replace(" ", "")

    def _offset(self, line: int, column: int) -> int:
        """Python gives columns in bytes of UTF-8."""
        if self.text.isascii():
            return self._starts[line - 1] + column
        before = self.lines[line - 1].encode()[:column]
        return self._starts[line - 1] + len(before.decode(errors="ignore"))

    def start(self, node: Located) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Located) -> int:
        return self._offset(last_line(node), node.end_col_offset or 0)

    def above(self, node: ast.stmt) -> int:
        """Where the statement's first line starts."""
        return self._starts[node.lineno - 1]

    def below(self, node: ast.stmt) -> int:
        """Where the line after the statement starts."""
        return self._starts[last_line(node)]

    def of(self, node: Located) -> str:
        return self.text[self.start(node) : self.end(node)]

    def atom(self, node: ast.expr) -> str:
        """The node's text, in brackets if it needs them to be an operand."""
        return self.of(node) if isinstance(node, ATOMS) else f"({self.of(node)})"

    def indent(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def indented(self, first: ast.stmt, last: ast.stmt, indent: str) -> str:
        """The lines of these statements, moved to another depth."""
        old = self.indent(first)
        return "".join(
            f"{indent + line[len(old) :] if line.strip() and line.startswith(old) else line}\n"
            for line in self.lines[first.lineno - 1 : last.end_lineno]
        )

    def starts_line(self, node: ast.stmt) -> bool:
        return len(self.indent(node)) == node.col_offset

    @cached_property
    def indent_step(self) -> str:
        found = re.search(r"^\S.*:[ \t]*\n([ \t]+)\S", self.text, re.M)
        return found[1] if found else "    "

    @cached_property
    def dictionaries(self) -> set[str]:
        """The variables and attributes that are plainly given one."""
        return {
            name_of(node.targets[0])
            for node in self.nodes
            if isinstance(node, ast.Assign)
            if isinstance(node.value, ast.Dict | ast.DictComp) or called(node.value) == "dict"
        } - {""}

    @cached_property
    def _checkers(self) -> list[Checker]:
        """For each line, that of the function which it is in."""
        found = [NO_FACTS.checker("", ())] * (len(self.lines) + 1)
        values = (node.value for node in self.nodes if isinstance(node, ast.Return))
        names = [value for value in values if isinstance(value, ast.Name)]
        for node in (each for each in self.nodes if isinstance(each, Function)):
            returned = tuple(each.id for each in names if self.function[each] is node)
            lines = range(node.lineno, last_line(node) + 1)
            found[lines.start : lines.stop] = [self.facts.checker(node.name, returned)] * len(lines)
        return found

    def checker(self, node: ast.AST) -> Checker:
        return self._checkers[self.line[node]]

    def type_of(self, node: ast.expr) -> Any:
        """As a sample."""
        return self.checker(node).type_of(node) if self.facts.types else UNKNOWN

    @cached_property
    def _reassigned(self) -> set[str]:
        assigned = Counter(
            (self.function[node], name_of(node.targets[0]))
            for node in self.nodes
            if isinstance(node, ast.Assign)
        )
        return {name for (_, name), count in assigned.items() if count > 1}

    def uses_a_reassigned_variable(self, line: int) -> bool:
        return not self._reassigned.isdisjoint(re.findall(r"\w+", self.lines[line - 1]))

    def has_clash(self, line: int) -> bool:
        return bool(self._checkers[line].count(self.lines[line - 1]))

    def clashes_added(self, edit: Edit) -> int:
        """0 for an edit in several places, which may change what types the variables hold."""
        (start, end, new), *others = edit.splices
        if others:
            start, end = min(edit.splices)[0], max(edit.splices)[1]
            if "\n" in self.text[start:end]:
                return 0
            within = ((first - start, last - start, text) for first, last, text in edit.splices)
            new = spliced(self.text[start:end], within)
        head = self.text[self.text.rfind("\n", 0, start) + 1 : start]
        tail = self.text[end : self.text.find("\n", end)]
        count = self._checkers[edit.line].count
        return count(head + new + tail) - count(head + self.text[start:end] + tail)

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """The node, its parent, and so on outwards."""
        yield node
        while node in self.parent:
            node = self.parent[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in self.around(node) if isinstance(each, ast.stmt))

    def is_called(self, node: ast.AST) -> bool:
        return getattr(self.parent[node], "func", None) is node

    def is_looped_over(self, node: ast.AST) -> bool:
        return getattr(self.parent[node], "iter", None) is node

    def is_read(self, node: ast.AST) -> bool:
        """Whether it is a variable, an attribute or an item, whose value is used."""
        is_place = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        return is_place and type(getattr(node, "ctx", 0)) is ast.Load and not self.is_called(node)

    def is_elif(self, node: ast.AST) -> bool:
        return isinstance(node, ast.If) and self.text.startswith("elif", self.start(node))

    def loop_around(self, node: ast.AST) -> Loop | None:
        inside = takewhile(lambda each: not isinstance(each, Function), self.around(node))
        return next((each for each in inside if isinstance(each, Loop) and each is not node), None)

    def splice(self, node: Located, text: str) -> Splice:
        return self.start(node), self.end(node), text

    def edit(self, at: ast.AST, mistake: Mistake, oddness: int, *splices: Splice) -> Edit:
        return Edit(splices, mistake, oddness, self.line[at])

    def replace(self, node: Located, text: str, mistake: Mistake, oddness: int) -> Edit:
        return self.edit(node, mistake, oddness, self.splice(node, text))

    def replace_operand(self, node: ast.expr, text: str, mistake: Mistake, oddness: int) -> Edit:
        """Like `replace`, for text with an operator in it, which may need brackets there."""
        parent = self.parent[node]
        tight = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute) or (
            isinstance(parent, ast.Subscript) and parent.value is node
        )
        bracketed = self.text[self.start(node) - 1] + self.text[self.end(node)] == "()"
        needs_brackets = tight and not bracketed and not text.isidentifier()
        return self.replace(node, f"({text})" if needs_brackets else text, mistake, oddness)

    def swap(self, one: Located, other: Located, mistake: Mistake, oddness: int) -> Edit:
        splices = self.splice(one, self.of(other)), self.splice(other, self.of(one))
        return self.edit(one, mistake, oddness, *splices)

    def between(
        self, left: ast.expr, right: ast.expr, text: str, mistake: Mistake, oddness: int
    ) -> Edit:
        """Replace the operator between two operands, keeping their brackets and spacing."""
        start, end = self.end(left), self.start(right)
        gap = re.sub(r"#.*", lambda remark: " " * len(remark[0]), self.text[start:end])
        found = re.search(r"[^\s()\\]+(?:[ \t]+(?:in|not)\b)?", gap)
        first, last = found.span() if found else (0, 0)
        if text[0].isalpha():
            text = " " * (not gap[:first][-1:].isspace()) + text + " " * (gap[last:][:1] != " ")
        return self.edit(left, mistake, oddness, (start + first, start + last, text))

    def keyword(self, node: ast.stmt, old: str, new: str, mistake: Mistake, oddness: int) -> Edit:
        start = self.start(node)
        return self.edit(node, mistake, oddness, (start, start + len(old), new))

    def put_before(self, node: ast.stmt, *lines: str) -> Splice:
        text = "".join(f"{self.indent(node)}{line}\n" for line in lines)
        return self.above(node), self.above(node), text

    def put_after(self, node: ast.stmt, line: str) -> Splice:
        return self.below(node), self.below(node), f"{self.indent(node)}{line}\n"

    def put_first(self, function: Function, *lines: str) -> Splice:
        """After its docstring."""
        first = next(each for each in function.body if not is_remark(each))
        return self.put_before(first, *lines)


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    blocks = (getattr(node, name, None) for name in ("body", "orelse", "finalbody"))
    return [block for block in blocks if block and isinstance(block, list)]
