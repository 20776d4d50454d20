"""Mistakes in which statements run, and when, and the edits that delete or move them."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import cast

from harness.judge.mends.parsed import (
    COMMON,
    LIKELY,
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
from harness.judge.mistake import Mistake
from harness.source.nodes import Definition, Import, find, is_remark, names_in

EXTRA_LINE = Mistake(
    "extra-line",
    "A line does harm, and is not needed",
    "Follow the failing case through this line, and see what it spoils.",
    {"i += 1\nj += 1": "i += 1"},
)
EXTRA_BRANCH = Mistake(
    "extra-special-case",
    "A special case does harm, and is not needed",
    "The rest of the code already deals with this case, and the extra test gets it wrong.",
    {
        "if i:\n    j(0)\nelif n:\n    j(1)\nelse:\n    j(2)": "if i:\n    j(0)\nelse:\n    j(2)",
        "if i:\n    j(0)\nelif n:\n    j(1)": "if n:\n    j(1)",
        "if i:\n    j(0)\nelse:\n    j(1)": "j(1)",
    },
)
NEEDLESS_TEST = Mistake(
    "needless-test",
    "A step is done only sometimes, and is always needed",
    "Follow a case for which this test is false, and see what is then left undone.",
    {"if i:\n    j(0)": "j(0)"},
)
RETURNS_TOO_SOON = Mistake(
    "returns-too-soon",
    "It returns before its work is done",
    "`return` ends the function at once, so the lines after it never run.",
    {"return n\nreturn n == 1": "return n == 1"},
)


def _of_deleting(file: Parsed, node: ast.stmt) -> Mistake:
    if isinstance(node, ast.Return):
        return RETURNS_IN_LOOP if file.loop_around(node) else RETURNS_TOO_SOON
    return EXTRA_BRANCH if isinstance(node, ast.If) else EXTRA_LINE


def deletions(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    """They are tried early, so that a line is deleted rather than switched off."""
    owner = file.parent[node]
    block = block_of(file, node)
    if not block or isinstance(node, Definition | Import | ast.Pass):
        return
    if isinstance(node, ast.Assign) and scope.is_only_source(node.targets[0]):
        return
    mistake = _of_deleting(file, node)
    oddness = COMMON if isinstance(node, ast.If | Leaves) else LIKELY
    if len(block) > 1:
        yield file.edit(node, mistake, oddness, in_place_of(file, node, node, ""))
    elif isinstance(owner, ast.If | Loop) and node in owner.orelse:
        yield file.edit(node, mistake, oddness, (file.below(owner.body[-1]), file.below(node), ""))
    if not isinstance(node, ast.If) or not block_of(file, node.body[0]):
        return
    rest, start = node.orelse, file.start(node)
    if rest and file.is_elif(node):  # with all the branches after it
        yield file.edit(node, EXTRA_BRANCH, LIKELY, in_place_of(file, node, node, ""))
    if rest and file.is_elif(rest[0]):  # the next branch takes over this one's keyword
        end = file.start(rest[0]) + (0 if file.is_elif(node) else len("el"))
        yield file.edit(node, EXTRA_BRANCH, COMMON, (start, end, ""))
    elif rest and file.is_elif(node):
        branch = file.above(node), file.below(node.body[-1]), ""
        yield file.edit(node, EXTRA_BRANCH, COMMON, branch)
    elif not file.is_elif(node):
        for kept, mistake in ((rest, EXTRA_BRANCH), (node.body, NEEDLESS_TEST)):
            if kept and block_of(file, kept[0]):
                text = file.indented(kept[0], kept[-1], file.indent(node))
                oddness = LIKELY if kept is rest else POSSIBLE
                yield file.edit(node, mistake, oddness, in_place_of(file, node, node, text))


IF_OR_WHILE = Mistake(
    "if-or-while",
    "Testing once is confused with repeating",
    "`if` runs its block at most once, while `while` runs it until its test is false.",
    {"if i > j:\n    i -= j": "while i > j:\n    i -= j"},
)
IF_OR_ELIF = Mistake(
    "if-or-elif",
    "The branches of a choice are joined in the wrong way",
    "Every `if` is tried, but an `elif` or `else` is tried only when those above it were false.",
    {
        "if i:\n    j(0)\nif n:\n    j(1)": "if i:\n    j(0)\nelif n:\n    j(1)",
        "if i:\n    j(0)\nj(1)": "if i:\n    j(0)\nelse:\n    j(1)",
    },
)
MISSED_CASE = Mistake(
    "no-branch-fits",
    "Some cases fit none of the branches",
    "End a choice with `else`, so that every case takes one of its branches.",
    {"if i:\n    j(0)\nelif n:\n    j(1)": "if i:\n    j(0)\nelse:\n    j(1)"},
)
BRANCH_ORDER = Mistake(
    "branch-order",
    "The branches of a choice are in the wrong order",
    "Only the first branch that fits is taken, so the most special case must come first.",
    {"if i:\n    j(0)\nelif n:\n    j(1)": "if n:\n    j(1)\nelif i:\n    j(0)"},
)


def branches(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    if isinstance(node, ast.While):
        yield file.keyword(node, "while", "if", IF_OR_WHILE, POSSIBLE)
    if not isinstance(node, ast.If):
        return
    yield from _narrowed_else(file, node)
    if not file.is_elif(node):
        if len(others := chain_of(file, node)[1:]) > 1:
            each_alone = (file.keyword(each, "elif", "if", IF_OR_ELIF, POSSIBLE) for each in others)
            yield file.edit(node, IF_OR_ELIF, POSSIBLE, *(each.splices[0] for each in each_alone))
        if not node.orelse:
            yield file.keyword(node, "if", "while", IF_OR_WHILE, POSSIBLE)
        for after in (other for one, other in pairwise(block_of(file, node)) if one is node):
            if isinstance(after, ast.If):
                yield file.keyword(after, "if", "elif", IF_OR_ELIF, POSSIBLE)
            elif not node.orelse and not isinstance(node.body[-1], Leaves):
                body = file.indented(after, after, file.indent(node) + file.indent_step)
                otherwise = in_place_of(file, after, after, f"{file.indent(node)}else:\n{body}")
                yield file.edit(after, IF_OR_ELIF, POSSIBLE, otherwise)
        return
    yield file.keyword(node, "elif", "if", IF_OR_ELIF, POSSIBLE)
    if not node.orelse:
        yield file.edit(
            node, MISSED_CASE, POSSIBLE, (file.start(node), file.end(node.test), "else")
        )
    first = next(each for each in file.around(node) if not file.is_elif(each))
    assert isinstance(first, ast.If)
    start, end = file.start(first), file.below(node.body[-1])
    moved = f"{file.text[file.start(node) + len('el') : end]}{file.indent(first)}el"
    yield file.edit(first, BRANCH_ORDER, LIKELY, (start, start, moved), (file.above(node), end, ""))


def chain_of(file: Parsed, first: ast.If) -> list[ast.If]:
    """An `if` with each `elif` that follows it."""
    chain = [first]
    while chain[-1].orelse and file.is_elif(later := chain[-1].orelse[0]):
        chain.append(cast(ast.If, later))
    return chain


ELSE_TOO_WIDE = Mistake(
    "else-takes-equal",
    "An `else` also takes the case where both sides are equal",
    "If a value is not smaller than another, it may be equal to it as well as larger.",
    {"if i < j:\n    f()\nelse:\n    f()": "if i < j:\n    f()\nelif i > j:\n    f()"},
)


def _narrowed_else(file: Parsed, node: ast.If) -> Iterator[Edit]:
    match node:
        case ast.If(ast.Compare(left, [ast.Lt() | ast.Gt() as sign], [right]), body, [other, *_]):
            start = file.text.find("else", file.end(body[-1]), file.start(other))
            if start > 0:
                test = f"{file.of(left)} {'>' if type(sign) is ast.Lt else '<'} {file.of(right)}"
                narrowed = start, start + len("else"), f"elif {test}"
                yield file.edit(node, ELSE_TOO_WIDE, POSSIBLE, narrowed)


WRONG_ORDER = Mistake(
    "lines-out-of-order",
    "Two steps are in the wrong order",
    "Lines run from the top down, so check which values each needs from those above it.",
    {"i += j\nj += 1": "j += 1\ni += j"},
)
NOT_RESET = Mistake(
    "not-reset",
    "A variable is not reset for each turn of the loop",
    "A value that belongs to one turn must be set inside the loop, or the old one is still there.",
    {
        "i = 0\nj = 1\nfor x in xs:\n    i += x": "j = 1\nfor x in xs:\n    i = 0\n    i += x",
        "while i:\n  while j:\n    j -= 1": "while i:\n  j = 0\n  while j:\n    j -= 1",
        "k = 0\nfor x in xs:\n  if x:\n    k += 1": "k = 0\nfor x in xs:\n  if x:\n    k += 1\n"
        "  else:\n    k = 0",
    },
)
RESET_IN_LOOP = Mistake(
    "reset-inside-loop",
    "A variable is reset on every turn of the loop",
    "A value that builds up over a loop must be started once, before the loop.",
    {"for x in xs:\n    i = 0\n    i += x": "i = 0\nfor x in xs:\n    i += x"},
)
TOO_DEEP = Mistake(
    "indented-too-far",
    "A step is inside a block, and belongs after it",
    "Indentation decides whether a line is part of a loop or an `if`, or runs once after it.",
    {"for x in xs:\n    i += x\n    j += i": "for x in xs:\n    i += x\nj += i"},
)
TOO_SHALLOW = Mistake(
    "indented-too-little",
    "A step comes after a block, and belongs inside it",
    "Indentation decides whether a line is part of a loop or an `if`, or runs once after it.",
    {"for x in xs:\n    i += x\nj += i": "for x in xs:\n    i += x\n    j += i"},
)


def moves(file: Parsed, scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    owner, block = file.parent[node], block_of(file, node)
    if not block or isinstance(node, Definition | Import | ast.Pass) or file.is_elif(node):
        return
    index = block.index(node)
    if index:
        before = block[index - 1]
        yield file.swap(before, node, WRONG_ORDER, POSSIBLE)
        for inner in _last_blocks(file, before):
            for last in dict.fromkeys((node, *block[index:][-2:])):
                moved = file.indented(node, last, file.indent(inner[0]))
                yield file.edit(before, TOO_SHALLOW, LIKELY, in_place_of(file, node, last, moved))
    if isinstance(node, ast.Assign) and len(block) > 1 and not find(ast.Subscript, *node.targets):
        for loop in find(ast.stmt, *block[index + 1 :]):
            if isinstance(loop, Loop) and names_in(*node.targets) <= names_in(*loop.body):
                yield _moved_before(file, node, loop.body[0], NOT_RESET)
        if isinstance(owner, Loop):
            yield _moved_before(file, node, owner, RESET_IN_LOOP)
    if isinstance(owner, Loop | ast.If | ast.With | ast.Try):
        yield from _moves_out(file, owner, block, index)


def _moved_before(file: Parsed, node: ast.stmt, other: ast.stmt, mistake: Mistake) -> Edit:
    moved = file.above(other), file.above(other), file.indented(node, node, file.indent(other))
    first = min(node, other, key=lambda each: each.lineno)
    return file.edit(first, mistake, LIKELY, moved, in_place_of(file, node, node, ""))


def _moves_out(file: Parsed, owner: ast.stmt, block: list[ast.stmt], index: int) -> Iterator[Edit]:
    node, last = block[index], block[-1]
    removed = in_place_of(file, node, last, "")
    if index == 0:
        if not isinstance(owner, ast.If | Loop) or node not in owner.orelse:
            return
        # All of an `else` goes, as when it gives up on the first turn of a search.
        removed = (file.below(owner.body[-1]), file.below(last), "")
    loop, mistake = file.loop_around(node), TOO_DEEP
    for outer in file.around(owner):
        if not isinstance(outer, ast.stmt) or isinstance(outer, Definition):
            break
        if outer is loop and find(ast.Return, *block[index:]):
            mistake = RETURNS_IN_LOOP
        below = file.below(outer)
        moved = file.indented(node, last, file.indent(outer))
        yield file.edit(outer, mistake, LIKELY, removed, (below, below, moved))


def block_of(file: Parsed, node: ast.stmt) -> list[ast.stmt]:
    """The statement with its neighbours. Empty unless each has lines of its own."""
    block = next((each for each in blocks_of(file.parent[node]) if node in each), [])
    return [each for each in block if not is_remark(each)] * all(map(file.starts_line, block))


def _last_blocks(file: Parsed, node: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The blocks that end where `node` does, outermost first."""
    while (blocks := blocks_of(node)) and file.starts_line(blocks[-1][0]):
        yield blocks[-1]
        node = blocks[-1][-1]


def in_place_of(file: Parsed, first: ast.stmt, last: ast.stmt, text: str) -> Splice:
    return file.above(first), file.below(last), text
