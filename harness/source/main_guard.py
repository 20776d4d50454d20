"""Works out which side of `if __name__ == "__main__":` runs when a module is imported."""

import ast
import re
from collections.abc import Iterable

from harness.source.nodes import name_of


def on_import(body: Iterable[ast.stmt]) -> list[ast.stmt]:
    """The statements, with each main guard replaced by the side of it that an import runs."""
    found: list[ast.stmt] = []
    for node in body:
        if isinstance(node, ast.If) and (is_true := _on_import(node.test)) is not None:
            found += on_import(node.body if is_true else node.orelse)
        else:
            found.append(node)
    return found


def _on_import(test: ast.expr) -> bool | None:
    """None if knowing that `__name__` is not "__main__" does not settle the test."""
    match test:
        case ast.UnaryOp(ast.Not(), ast.Compare() | ast.BoolOp() as inner):
            return None if (is_true := _on_import(inner)) is None else not is_true
        case ast.BoolOp(operator, values):
            deciding = isinstance(operator, ast.Or)
            return deciding if deciding in map(_on_import, values) else None
        case ast.Compare(left, [operator], [right]) if _are_name_and_main(left, right):
            if isinstance(operator, ast.Eq | ast.In | ast.NotEq | ast.NotIn):
                return isinstance(operator, ast.NotEq | ast.NotIn)
    return None


def _are_name_and_main(left: ast.expr, right: ast.expr) -> bool:
    sides = [left, *getattr(right, "elts", [right])]  # as in `__name__ in ["__main__"]`
    texts = [str(side.value) for side in sides if isinstance(side, ast.Constant)]
    # A slip such as "_main_" is no module's name either.
    is_main = len(texts) == 1 and re.fullmatch("_+main_*", texts[0], re.IGNORECASE)
    return len(sides) == 2 and bool(is_main) and "__name__" in map(name_of, sides)
