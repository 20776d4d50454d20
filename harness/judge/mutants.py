"""Makes mutants, which are the model answer with one small slip, and runs them. For staff only."""

import ast
import difflib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from harness.judge.mends.parsed import POSSIBLE, Edit, Parsed, spliced
from harness.judge.mends.ranking import all_edits
from harness.judge.source import Source
from harness.model.audit import Piece, Place
from harness.model.evidence import spread
from harness.model.runs import Case, Run, RunOptions
from harness.sandbox.session import Session
from harness.source.functions import defaults_of
from harness.source.nodes import assigned, called, find, last_line
from harness.source.nudging import FACTORS, nudge
from harness.source.parsing import ANY_SIZE, as_text, parse
from harness.source.statements import to_cover

MOST_MUTANTS = 400
MOST_ADDED = 4  # characters, as in " - 1". What adds more is a mend, such as a copy, and no slip
RAISES = "(_ for _ in ()).throw(BaseException)"  # a `raise` that can stand in an expression too


@dataclass(frozen=True)
class Mutant:
    """One splice in one file."""

    file: str
    line: int  # where its statement starts
    start: int
    end: int
    new: str

    @property
    def place(self) -> Place:
        return self.file, self.line

    def clashes(self, other: "Mutant") -> bool:
        """Whether the two cannot be run as one: in one statement, they might cancel out."""
        overlap = self.start < other.end and other.start < self.end
        return self.file != other.file or self.line == other.line or overlap


class ModelCode:
    """The statements of a model answer that one part uses."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.texts = {file: as_text(source.code.files[file]) for file in source.modules}
        self._parsed = {f: Parsed(text, source.modules[f]) for f, text in self.texts.items()}
        self.statements: dict[Place, ast.stmt] = {
            (file, node.lineno): node
            for file, text in self.texts.items()
            for node in to_cover((top for name, top in source.used if name == file), text)
        }

    def reached(self, lines: Mapping[Place, int], among: Sequence[Place]) -> list[Place]:
        """Those statements that have any of the lines."""
        return [
            (file, first)
            for file, first in among
            if any(
                (file, line) in lines
                for line in range(first, last_line(self.statements[file, first]) + 1)
            )
        ]

    @cached_property
    def constants(self) -> list[object]:
        """Its numbers with their neighbours, and its strings."""
        values = [node.value for node in find(ast.Constant, *self.source.syntax)]
        whole = [value for value in values if type(value) is int]
        near = [sign * value + step for value in whole for sign in (1, -1) for step in (-1, 0, 1)]
        others = [value for value in values if type(value) in (float, str)]
        return list(dict.fromkeys([*near, *others]))

    @cached_property
    def mutants(self) -> list[Mutant]:
        found: dict[tuple[str, str], Mutant] = {}
        for name, text in self.texts.items():
            file = self._parsed[name]
            unseen = [(file.start(node), file.end(node)) for node in self._unseen(file)]
            for edit in filter(_is_slip, all_edits(text)):
                ((start, end, new),) = edit.splices
                is_seen = not any(first <= start and end <= last + 1 for first, last in unseen)
                if is_seen and (name, edit.line) in self.statements and new != text[start:end]:
                    mutant = Mutant(name, edit.line, start, end, new)
                    found.setdefault((name, edit.apply(text)), mutant)
        return spread(sorted(found.values(), key=lambda m: (m.file, m.start)), MOST_MUTANTS)

    @cached_property
    def probes(self) -> list[Mutant]:
        """Each fails just when a comparison meets one side of its boundary."""
        return [
            Mutant(
                name, line, file.start(node), file.end(node), f"(1/0 if {met} else {file.of(node)})"
            )
            for name, file in self._parsed.items()
            for node in file.nodes
            if isinstance(node, ast.Compare)
            if (name, line := file.line[node]) in self.statements
            for met in _boundaries(file, node)
        ]

    @cached_property
    def traps(self) -> list[Mutant]:
        """Probes for what lines cannot show: whether a piece that its line may skip is run."""
        found = []
        for name, file in self._parsed.items():
            unseen = set(find(ast.expr, *self._unseen(file)))
            found += [
                Mutant(name, file.line[node], file.start(node), file.end(node), RAISES)
                for node in _may_be_skipped(file)
                if (name, file.line[node]) in self.statements and node not in unseen
            ]
        return found

    def piece(self, trap: Mutant) -> Piece:
        return trap.start, self.texts[trap.file][trap.start : trap.end]

    @cached_property
    def nudged(self) -> list[Mutant]:
        """Whole files, in which every float that may have been rounded is a little off."""
        return [
            Mutant(file, 0, 0, len(text), ast.unparse(_Nudge(factor).visit(parse(text, ANY_SIZE))))
            for file, text in self.texts.items()
            for factor in FACTORS
        ]

    def _unseen(self, file: Parsed) -> list[ast.stmt | ast.expr]:
        """What is never compared: messages, prompts, and the printing of a function."""
        talk = ("input",) if self.source.main else ("input", "print")
        found: list[ast.stmt | ast.expr] = [*find(ast.Assert, file.tree)]
        found += find(ast.Raise, file.tree)
        return found + [call for call in find(ast.Call, file.tree) if called(call) in talk]

    def text(self, team: Sequence[Mutant]) -> str:
        """With the slips of all those mutants, which must not clash."""
        splices = tuple((each.start, each.end, each.new) for each in team)
        return spliced(self.texts[team[0].file], splices)

    def diff(self, mutant: Mutant) -> str:
        old, new = self.texts[mutant.file].split("\n"), self.text([mutant]).split("\n")
        changed = [*difflib.unified_diff(old, new, n=0, lineterm="")][3:]
        return "\n".join([f"{mutant.file}, line {mutant.line}", *changed])


def _is_slip(edit: Edit) -> bool:
    """Whether one of the edits that mend students' code changes or drops just one small thing."""
    (start, end, new), *others = edit.splices
    is_small = not others and len(new) - (end - start) <= MOST_ADDED
    return is_small and edit.oddness <= POSSIBLE and new != "while"  # `if` seldom differs from it


def _may_be_skipped(file: Parsed) -> Iterator[ast.stmt | ast.expr]:
    """The `return` of `if a: return b`, each arm of `a if b else c`, and the `b` of `a or b`."""
    for node in file.nodes:
        if isinstance(node, ast.IfExp) and not _is_a_setting(file, node.test):
            yield from (node.body, node.orelse)
        elif isinstance(node, ast.BoolOp) and not _is_a_setting(file, node.values[0]):
            yield from node.values[1:]
        elif isinstance(node, ast.stmt) and not file.starts_line(node) and to_cover([node], ""):
            yield node


def _is_a_setting(file: Parsed, test: ast.expr) -> bool:
    """Whether it looks only at optional parameters and constants, which cases need not vary."""
    function = file.function[test]
    stored = Counter(n.id for n in find(ast.Name, file.tree) if isinstance(n.ctx, ast.Store))
    fixed = {
        name
        for name, value in assigned(file.tree.body).items()
        if isinstance(value, ast.Constant) and stored[name] == 1
    }
    names = {each.id for each in find(ast.Name, test)}
    return names <= {*fixed, *(defaults_of(function) if function else ())}


def _boundaries(file: Parsed, node: ast.Compare) -> Iterator[str]:
    sides = [file.atom(side) for side in (node.left, *node.comparators)]
    for left, operator, right in zip(sides, node.ops, sides[1:], strict=False):
        if isinstance(operator, ast.Lt | ast.GtE):
            yield from (f"{left} == {right}", f"{left} + 1 == {right}")
        elif isinstance(operator, ast.Gt | ast.LtE):
            yield from (f"{left} == {right}", f"{left} - 1 == {right}")
        else:
            yield from (f"({file.of(node)})", f"not ({file.of(node)})")


class _Nudge(ast.NodeTransformer):
    def __init__(self, factor: float) -> None:
        self._wrap = partial(nudge, factor=factor)

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        if isinstance(node, ast.Compare):
            node.left, *node.comparators = map(self._wrap, [node.left, *node.comparators])
        return self._wrap(node) if isinstance(node, ast.BinOp | ast.Call) else node


class MutantRunner:
    """Runs the model answer or its mutants, all in one process."""

    # A slip can square a number without end, which takes few steps. So time is short too.
    SECONDS = 0.4

    def __init__(self, code: ModelCode, session: Session) -> None:
        self.code, self.session, self._file = code, session, ""

    def run(self, team: Sequence[Mutant], cases: Sequence[Case], options: RunOptions) -> list[Run]:
        if (file := team[0].file) != self._file:
            self.restore()
            self._file = file
            self.session.replace_source(file, self.code.texts[file], is_base=True)
        self.session.replace_source(file, self.code.text(team), is_base=False)
        options = replace(options, most_seconds=self.SECONDS)
        return self.code.source.part.task.run(self.session, cases, options)

    def restore(self) -> None:
        """From now on the session runs the model answer itself."""
        if self._file:
            self.session.replace_source(self._file, self.code.texts[self._file], is_base=False)
