"""Makes a float in the model answer a little off, to find the answers that turn on rounding."""

import ast

FACTORS = (1 - 1e-12, 1 + 1e-12)  # above rounding error, and far below the tolerance for an answer


def nudge(value: ast.expr, factor: float, exact_too: bool = False) -> ast.expr:
    """A short binary fraction, such as 70.0 or 2.5, is exact, and as a rule is left as it is."""
    is_nudged = "x.__class__ is (0.0).__class__" + ("" if exact_too else " and x * 1024 % 1")
    function = ast.parse(f"lambda x: x * {factor} if {is_nudged} else x", mode="eval").body
    return value if isinstance(value, ast.Starred) else ast.Call(function, [value], [])
