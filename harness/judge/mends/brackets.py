"""Takes out the needless brackets that edits leave, as in `total += ((item,))`."""

import ast
import re

from harness.judge.mends.diff import changed_lines
from harness.judge.mends.parsed import ATOMS, Parsed, spliced
from harness.source.nodes import shape
from harness.source.parsing import parse


def without_needless_brackets(text: str, original: str) -> str:
    """`text` is an edit of `original`. Brackets that stand as the student wrote them are kept."""
    if (tree := parse(text)) is None:
        return text
    file, changed, splices = Parsed(text, tree), changed_lines(text, original), []
    for node in file.nodes:
        if isinstance(node, ast.expr) and node.lineno in changed and _needs_none(file, node):
            start, end = file.start(node), file.end(node)
            is_own = re.search(rf"(?<!\w)\({re.escape(text[start:end])}\)", original)
            if text[start - 1] + text[end] == "()" and not is_own:
                pair = [(start - 1, start, ""), (end, end + 1, "")]
                # They may be those of a call, or keep two words or two lines apart.
                if (bare := parse(spliced(text, pair))) and shape([bare]) == shape([tree]):
                    splices += pair
    return spliced(text, splices)


def _needs_none(file: Parsed, node: ast.expr) -> bool:
    """Brackets around part of an expression may help the reader, even where Python needs none."""
    return isinstance(node, (*ATOMS, ast.Tuple)) or isinstance(file.parent[node], ast.Assign)
