"""Takes out the needless brackets that edits leave, as in `total += ((item,))`."""

import ast
import re

from harness.judge.mends.diff import changed_lines
from harness.judge.mends.parsed import ATOMS, Parsed, Splice, spliced
from harness.source.nodes import shape
from harness.source.parsing import parse


def without_needless_brackets(text: str, original: str) -> str:
    """`text` is an edit of `original`. Brackets around what has not changed are kept."""
    if (tree := parse(text)) is None:
        return text
    file, changed, removed = Parsed(text, tree), changed_lines(text, original), list[Splice]()
    for node in file.nodes:
        if isinstance(node, ast.expr) and node.lineno in changed and _needs_none(file, node):
            start, end = file.start(node) - 1, file.end(node) + 1
            apart = re.compile(rf"(?<!\w)\({re.escape(file.of(node))}\)(?!\w)")  # from any word
            if apart.match(text, start) and not apart.search(original):
                more = [*removed, (start, start + 1, ""), (end - 1, end, "")]
                if (bare := parse(spliced(text, more))) and shape([bare]) == shape([tree]):
                    removed = more
    return spliced(text, removed)


def _needs_none(file: Parsed, node: ast.expr) -> bool:
    """Brackets around part of an expression may help the reader, even where Python needs none."""
    return isinstance(node, (*ATOMS, ast.Tuple)) or isinstance(file.parent[node], ast.Assign)
