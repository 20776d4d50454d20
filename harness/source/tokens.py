"""Patterns for the comments and strings of Python source, even source that does not compile.

`tokenize` stops at the first error, and is many times slower. Here an unclosed string simply ends,
and nothing backtracks. Both patterns are for use with re.VERBOSE and re.DOTALL.
"""

COMMENT = r"\#[^\n]*+"
STRING = r"""(?: '{3} (?:[^'\\]++|\\.?|'(?!''))*+ (?:'{3})?
               | "{3} (?:[^"\\]++|\\.?|"(?!""))*+ (?:"{3})?
               | ' (?:[^'\\\n]++|\\.)*+ '?
               | " (?:[^"\\\n]++|\\.)*+ "? )"""
