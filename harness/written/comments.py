"""The comments and docstrings of Python source, even source that does not compile."""

import re

from harness.source.tokens import COMMENT, STRING

_TOKEN = re.compile(f"{COMMENT}|{STRING}", re.VERBOSE | re.DOTALL)
_NAMED_EXAMPLE = re.compile(
    r"^(?:\w{0,20}example|part_?[a-z](?![a-z]))\w{0,20} ?= ?[\[(][\d., ]{5,400}[\])]", re.I | re.M
)


def comment_blocks(source: str) -> list[str]:
    """Each run of comments and triple-quoted strings that no code interrupts."""
    # A constant that is named as an example is part of the comment above it.
    source = _NAMED_EXAMPLE.sub(r"# \g<0>", source)
    blocks: list[list[str]] = []
    end = 0
    for token in _TOKEN.finditer(source):
        if (quotes := token[0][:3]) in ('"""', "'''"):
            text = token[0][3:].removesuffix(quotes)
        elif not (text := token[0]).startswith("#"):
            continue
        between = source[end : token.start()]
        if not blocks or between.strip() not in ("", "r"):
            blocks.append([])
        elif between.count("\n") > 1:
            blocks[-1].append("")
        blocks[-1] += [line.strip() for line in text.lstrip("#").split("\n")]
        end = token.end()
    return ["\n".join(block) for block in blocks]
