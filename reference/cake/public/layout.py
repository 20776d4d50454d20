"""Rewrites an answer so that each list is on one line, however it was laid out."""

import re

# At most 60 digits, a decimal, a fraction, or a power such as 10^6 or 1e6.
NUMBER = (
    r"(?:\d{1,3}(?:_\d{3}){1,19}|10\^\d\d?+|\d\^\d\d?+|\d{1,30}+/[1-9]\d{0,2}+(?!/)"
    r"|(?:\d{1,60}+(?:\.\d{1,30}+)?|\.\d{1,30}+)(?:e[+-]?\d\d?+)?)"
)

_TIDYING = tuple(
    (re.compile(spelling), plain)
    for spelling, plain in (
        (r" {2,}", " "),
        (r"(?<=\d)(?:\*\*| \*\* )(?=\d)", "^"),
        (r"(?<=[\d\]]) \* (?=\d)|(?<=[\d\]])\*(?=\d)", "×"),
        (r"\^[({](\d\d?)[)}]", r"^\1"),
        (r"\\(?:q?quad|[,;: ])", " "),
        (r"\\(?:left|right|text\w*|math\w+|hline|(?:begin|end)\{\w+\})|[`$\\\"*]", ""),
        (r"-{1,2}>|=>", "→"),
        (r"[–—−]", "-"),
        (r"、", ","),
        (r"(?<=\d) ?(?:cm|mm)\b", ""),
        (r" {2,}", " "),
        (r"(?<![\w.])(\d{1,9})(?:\] ?\[|\) ?\()(?=\d{1,9}[\])])", r"\1 "),  # [1][2] or (1)(2)
    )
)
_SLASHED = re.compile(r"(?<![\w/])\d(?:/\d){2,99}(?![\w/])")
_BRACKETED = re.compile(r"[\[(][\d.,\s]{5,2000}+[\])]")
_TABLE = re.compile(r"(?:^[^|\n]*+\|.*+\n?){3,}+", re.M)
_SHEET = re.compile(
    r"^[a-z#][a-z ]{0,20}([,; ]) ?[a-z][a-z ]{0,20}\n(?:\w{1,3}\1 ?[\d.]{1,30}+(?:\n|\Z)){3,}+",
    re.M,
)
_ALONE = re.compile(rf"(?:^(?:[-•|] )?{NUMBER}[, |]{{0,3}}(?:\n{{1,2}}|\Z)){{4,}}+", re.M)
_KEYED = re.compile(
    rf"(?<![\w.])(?:(?:piece|slice|index|p) ?\[?(\d\d?)\]?|(?:piece |slice )?([a-z]))"
    rf"(?: ?[=:(] ?| is | has thickness )({NUMBER})\b\)?"
)


def _upright(table: str) -> str:
    """A table with a line for each piece becomes a list. One with a line for each turn has none."""
    lines = [line.strip("| ") for line in table.splitlines() if re.search(r"\w", line)]
    cells = [[cell.strip() for cell in line.split("|")] for line in lines]
    if len(cells) < 3 or not all(re.match("[a-z#]", cell) for cell in cells[0]):
        return table
    if re.match("turn|move|step|round", cells[0][0]):
        return table.replace("|", ":")
    for at, heading in enumerate(cells[0] if len(cells[0]) < 4 else ()):
        column = [line[at] if at < len(line) else "" for line in cells[1:]]
        numeric = all(re.fullmatch(NUMBER, cell) for cell in column)
        if numeric and re.search("thick|size|weight|value", heading):
            return f"[{', '.join(column)}]\n"
    return table


def _keyed_as_list(text: str) -> str:
    """Rewrite "A=1, B=2, ..." or "piece 1: 3, piece 2: 4, ..." as a plain list."""
    run: list[re.Match[str]] = []
    for found in _KEYED.finditer(text):
        if run:
            last, this = (int(m[1]) if m[1] else ord(m[2]) for m in (run[-1], found))
            if this != last + 1 or found.start() - run[-1].end() > 6:
                if len(run) >= 4:
                    break
                run = []
        run.append(found)
    if len(run) < 4:
        return text
    return f"{text[: run[0].start()]}[{', '.join(m[3] for m in run)}]{text[run[-1].end() :]}"


def tidy(text: str) -> str:
    """The text in lower case, without markup, and with each list on one line."""
    text = text.lower()
    for spelling, plain in _TIDYING:
        text = spelling.sub(plain, text)
    text = _SLASHED.sub(lambda found: found[0].replace("/", ","), text)
    text = _BRACKETED.sub(lambda found: " ".join(found[0].split()), text)
    text = _SHEET.sub(lambda found: found[0].replace(found[1], "|"), text)
    text = _TABLE.sub(lambda found: _upright(found[0]), text)
    text = _ALONE.sub(lambda found: f"[{', '.join(re.findall(NUMBER, found[0]))}]\n", text)
    return _keyed_as_list(text)
