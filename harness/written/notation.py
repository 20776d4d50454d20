"""Reads big-O notation, as it is typed, typeset or flattened by a PDF."""

import re
from math import inf

EXPONENTIAL = inf

BOUND = re.compile(
    r"(?:(?<![a-z])(?:big[ -]?)?(?:oh?|θ|theta|order)|(?<![\w.])0) ?"
    r"\((?P<inside>(?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,20}\)){0,30}\)){1,60})\)"
    r"|(?<![\w(^*])(?P<bare>n ?\^ ?(?:\d(?!\.?\d)|\(\d\))|[2-4] ?\^ ?(?:n\b|\(n\)))"
    r"|\b(?P<word>quadratic|cubic|quartic|exponential|linear|constant(?=[ -]time))(?:ally|ly)?\b"
)
_WORDS = {"constant": 0, "linear": 1, "quadratic": 2, "cubic": 3, "quartic": 4}
_SPELLINGS = tuple(
    (re.compile(spelling), plain)
    for spelling, plain in (
        (r"\\(?:mathcal|mathrm|mathit|text|operatorname|left\b|right\b|big\b|[,;! ()])|[$`]", ""),
        (r"(?<=[\w)]) ?\*\* ?(?=\d|n\b|\(n)", "^"),
        (r"\{(o|n|\d)\}", r"\1"),
        (r"\\cdot|\\times|[×·⋅∗]", "*"),
        (r"\\|\*\*|__", ""),
        (r"\{", "("),
        (r"\}", ")"),
        (r"−", "-"),
        (r"\bn[ -]squared?\b", "n^2"),
        (r"\bn[ -]cubed?\b", "n^3"),
        (r"\b(?:2|two) to the (?:power (?:of )?)?n\b", "2^n"),
        (r"\bn to the (?:power (?:of )?)?(?=\d)", "n^"),
    )
)


def one_spelling(text: str) -> str:
    """The text in lower case, with wrapped lines joined and every power written with "^"."""
    text = re.sub(r" {2,}", " ", text)
    text = re.sub(r"( (?:is|be|takes?|so|of|in|than|to|from|not)|,)\n", r"\1 ", text)
    text = re.sub(r"(?<=\S)\n(?=[a-z(\d])(?![\w ]{1,25}:|o\(|\d[.)] )", " ", text).lower()
    for spelling, plain in _SPELLINGS:
        text = spelling.sub(plain, text)
    return text


def degree_of(bound: re.Match[str]) -> float | None:
    """The power of n in a match of BOUND, or None if it is not a plain function of one size."""
    if bound["word"]:
        return _WORDS.get(bound["word"], EXPONENTIAL)
    text = re.sub(r"log_?2? ?(?:\(\w\)|\w)", "*1", bound["inside"] or bound["bare"])
    text = re.sub(r"len\([\w.]+\)|pieces", "n", text).replace(" ", "")
    text = re.sub(r"(?<=[\w)])x(?=[\w(])", "*", text)
    if len(set(re.findall("[a-z]", text))) > 1:
        return None
    text = re.sub("[a-z]", "n", text)
    if re.search(r"n\^\(?n|n!", text) or text == "2n":  # the last may be a flattened 2^n
        return None
    if re.search(r"[\d)]\^\(?n", text):
        return EXPONENTIAL
    text = re.sub(r"\(n(?:[-+/]\d+)?\)", "n", re.sub(r"\^\((\d)\)", r"^\1", text))
    text = re.sub(r"^\((.*)\)/\d$", r"\1", text)
    if not re.fullmatch(r"[n0-9^*/+-]+", text) or re.search(r"/n|n\^?\d\d", text):
        return None
    terms = re.split("[+-]", text)
    return max(sum(int(power or 1) for power in re.findall(r"n\^?(\d)?", term)) for term in terms)
