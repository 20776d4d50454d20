"""The hint for each kind of syntax error, chosen by what Python says of it."""

import re

HINTS = {
    "expected ':'": (
        "A line that opens a block, such as `if`, `for` or `def`, ends with a colon. Nothing may "
        "come between `else` and its colon."
    ),
    "Maybe you meant '=='": "One `=` stores a value under a name. Comparing takes two: `==`.",
    "never closed|unmatched|does not match opening": (
        "Pair each opening bracket with a closing one of its kind, starting at the line named."
    ),
    "unterminated": "A string must end with the same quotes that it starts with.",
    "forgot a comma": (
        "Two values stand side by side. Look for a missing comma or operator between them, or a "
        "bracket that was left open before them."
    ),
    "Missing parentheses": "In Python 3 this is a function, so its arguments go in brackets.",
    "invalid (non-printable )?character": (
        "Text pasted from a document can hold curly quotes, long dashes or odd spaces. Type that "
        "part of the line again."
    ),
    "outside (function|loop)|not properly in loop": (
        "Indentation decides which function or loop a line belongs to. Check this line's."
    ),
    "expected an indented block": (
        "A line that ends with a colon needs an indented line after it, if only `pass`."
    ),
    "unexpected indent": "Indent a line further only after one that ends with a colon.",
    "unindent": "When a block ends, the next line must line up with one that opened a block.",
    "tabs and spaces": (
        "Tabs and spaces look alike, and Python tells them apart. Use only spaces."
    ),
}
OTHERWISE = "Look at the place that Python names, and just before it: a slip is often noticed late."


def syntax_hint(message: str) -> str:
    return next((HINTS[pattern] for pattern in HINTS if re.search(pattern, message)), OTHERWISE)
