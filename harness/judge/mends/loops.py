"""Mistakes in how a loop is left, repeated or nested, and in tests that belong before it."""

import ast
from collections.abc import Container, Iterator, Mapping

from harness.judge.mends.blocks import block_of, chain_of, in_place_of
from harness.judge.mends.conditions import tested_for_empty
from harness.judge.mends.parsed import (
    COMMON,
    LIKELY,
    NEEDED,
    POSSIBLE,
    Edit,
    Leaves,
    Loop,
    Parsed,
    Splice,
    blocks_of,
)
from harness.judge.mends.returns import RETURNS_IN_LOOP
from harness.judge.mends.scope import Scope
from harness.judge.mends.sequences import shrinks_what_it_walks
from harness.judge.mistake import Mistake
from harness.source.nodes import find, names_in, root_name

BREAK_OR_CONTINUE = Mistake(
    "break-or-continue",
    "Leaving a loop is confused with skipping one turn",
    "`break` leaves the loop, while `continue` goes on to its next turn.",
    {"for x in xs:\n    break": "for x in xs:\n    continue"},
)
NO_BREAK = Mistake(
    "missing-break",
    "The loop carries on after it has found what it wants",
    "A loop goes on to its end unless it is left, and later turns can undo what it found.",
    {
        "for x in xs:\n  if x:\n    i = x": "for x in xs:\n  if x:\n    i = x\n    break",
        "while i:\n    if j:\n        i -= 1": "while i:\n    if j:\n        i -= 1\n    else:\n"
        "        break",
    },
)
NESTING = Mistake(
    "loops-swapped",
    "Two loops are nested the wrong way round",
    "The inner loop runs in full for each turn of the outer one, so check which must come first.",
    {"for a in i:\n  for b in j:\n    f()": "for b in j:\n  for a in i:\n    f()"},
)
ONE_PASS = Mistake(
    "one-pass",
    "One pass through the items is not enough",
    "A pass may put only one item right, so it has to be repeated until all of them are.",
    {"for k in j:\n    j[k] = 0": "for _ in range(len(j)):\n    for k in j:\n        j[k] = 0"},
)

CHECK_IN_LOOP = Mistake(
    "check-inside-loop",
    "A special case is tested inside the loop",
    "A loop may not run at all, so a test that needs none of its values belongs before it.",
    {
        "for x in xs:\n  if i:\n    return 0\n  j(x)": "if i:\n  return 0\nfor x in xs:\n  j(x)",
        "for x in xs:\n    if xs == ():\n        return 0\n    elif i:\n        return x": (
            "if len(xs) == 0:\n    return 0\nfor x in xs:\n    if i:\n        return x"
        ),
    },
)


def loops(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.Break | ast.Continue):
        other = "continue" if isinstance(node, ast.Break) else "break"
        yield file.replace(node, other, BREAK_OR_CONTINUE, LIKELY)
    if isinstance(node, ast.Return) and file.loop_around(node) and block_of(file, node) == [node]:
        owner = file.parent[node]
        is_one_side = isinstance(owner, ast.If) and node in owner.body and owner.orelse
        if is_one_side or isinstance(owner, ast.ExceptHandler):
            yield file.replace(node, "continue", RETURNS_IN_LOOP, POSSIBLE)
    if not isinstance(node, Loop) or not file.starts_line(node.body[0]):
        return
    inner, last = node.body[0], node.body[-1]
    if isinstance(node, ast.For) and isinstance(inner, ast.For):
        targets = file.swap(node.target, inner.target, NESTING, LIKELY)
        sequences = file.swap(node.iter, inner.iter, NESTING, LIKELY)
        yield file.edit(node, NESTING, LIKELY, *targets.splices, *sequences.splices)
    if isinstance(node, ast.For) and file.starts_line(node) and not file.loop_around(node):
        changed = {root_name(each) for each in find(ast.Subscript, node) if not file.is_read(each)}
        indent = file.indent(node)
        for items in sorted(changed & names_in(node.iter)):
            once = file.indented(node, node, indent + file.indent_step)
            repeated = f"{indent}for _ in range(len({items})):\n{once}"
            yield file.edit(node, ONE_PASS, LIKELY, in_place_of(file, node, node, repeated))
    yield from _checks_first(file, node)
    if isinstance(node, ast.While) and isinstance(last, ast.If) and not last.orelse:
        otherwise = file.put_after(last, f"else:\n{file.indent(last)}{file.indent_step}break")
        yield file.edit(last, NO_BREAK, POSSIBLE, otherwise)
    for branch in find(ast.If, node):
        for block in blocks_of(branch) if file.loop_around(branch) is node else ():
            if not isinstance(end := block[-1], Leaves) and not file.is_elif(end):
                shrinks = isinstance(node, ast.For) and shrinks_what_it_walks(node, block)
                oddness = COMMON if shrinks else POSSIBLE
                yield file.edit(end, NO_BREAK, oddness, file.put_after(end, "break"))


def _checks_first(file: Parsed, loop: Loop) -> Iterator[Edit]:
    """The branches that return, and name nothing which the loop sets, move above it."""
    changing = {each.id for each in find(ast.Name, loop) if isinstance(each.ctx, ast.Store)}
    chains = [chain_of(file, each) for each in loop.body if isinstance(each, ast.If)]
    fixed = [
        each
        for chain in chains
        for each in chain
        if isinstance(each.body[-1], ast.Return)
        and changing.isdisjoint(names_in(each.test, *each.body))
    ]

    def lifted(tests: Mapping[ast.If, str], oddness: int) -> Edit:
        indent = file.indent(loop)
        moved = "".join(indent + _branch(file, each, tests[each], indent) for each in tests)
        left = (_without(file, chain, tests) for chain in chains if tests.keys() & chain)
        above = file.above(loop), file.above(loop), moved
        return file.edit(loop, CHECK_IN_LOOP, oddness, above, *left)

    if fixed:
        yield lifted({each: file.of(each.test) for each in fixed}, LIKELY)
    # In a loop over some items, a test for there being none is never true, short of `len(xs) + 1`.
    items = getattr(loop, "iter", None)
    for each in () if find(ast.Add, items) else fixed:
        if (name := tested_for_empty(each.test)) in names_in(items):
            for test in dict.fromkeys([file.of(each.test), f"len({name}) == 0"]):
                yield lifted({each: test}, NEEDED)


def _branch(file: Parsed, branch: ast.If, test: str, indent: str) -> str:
    """As an `if` by itself, with that test. Its first line is not indented."""
    text = file.indented(branch, branch.body[-1], indent).lstrip().removeprefix("el")
    return text.replace(file.of(branch.test), test, 1)


def _without(file: Parsed, chain: list[ast.If], gone: Container[ast.If]) -> Splice:
    """Takes some branches out of an `if`. An `else` that is left alone always runs."""
    first, last, indent = chain[0], chain[-1], file.indent(chain[0])
    kept = [_branch(file, each, file.of(each.test), indent) for each in chain if each not in gone]
    if last.orelse and not kept:
        rest = file.indented(last.orelse[0], last.orelse[-1], indent)
        return in_place_of(file, first, first, rest)
    text = "".join(indent + "el" * bool(n) + each for n, each in enumerate(kept))
    return file.above(first), file.below(last.body[-1]), text
